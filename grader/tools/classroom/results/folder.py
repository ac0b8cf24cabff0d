"""The folder of results. A run drafts its files out of sight, and then puts them all in place at once."""

import hashlib
import shutil
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from ....engine.model.errors import UsageError
from .store import Store

GRADES, GRADEBOOK, CHANGES, GROUPS, PAGE = "grades.csv", "gradebook.csv", "changes.csv", "groups.csv", "index.html"
LINKS, STUDENTS, REVIEW, UPLOAD, PREVIOUS = "ids.csv", "students", "review", "upload", "previous"
REPORT, FEEDBACK, CODE = "report.json", "feedback.html", "code"
REPLACED = (GRADES, GRADEBOOK, CHANGES, GROUPS, PAGE, STUDENTS, REVIEW, UPLOAD)
MARK = ".grader-class"  # says that an earlier run wrote here
STORE, DRAFTS = ".grader-class.sqlite", ".grader-class.drafts"
# What is taken for a run's work in a folder that has no record of its files, as the first release left it.
UNRECORDED = (GRADES, GRADEBOOK, PAGE, f"{STUDENTS}/*/{REPORT}", f"{STUDENTS}/*/{FEEDBACK}", f"{UPLOAD}/{GRADES}")
MOST_NAMED = 5


class Documents(NamedTuple):
    """The long texts that one grading made."""

    report: str  # JSON
    page: str  # the feedback, with no name and no final grade yet
    text: str  # the same, as a terminal shows it
    code: dict[str, str]  # each module's bytes, as Latin-1
    work: str  # HTML for staff: the failures beside the code
    examples: dict[str, str]  # HTML for each failing task: the call, and the function


def check_folder(out: Path, download: Path, inputs: list[Path | None]) -> list[str]:
    """Refuse a folder where results would replace other files. Return its name if it lies in the download."""
    place, source, ours = out.resolve(), download.resolve(), (out / MARK).exists()
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out must be a folder, and '{out}' is a file.")
    for path in filter(None, [download, *inputs]):
        if any(path.resolve().is_relative_to(place / name) for name in REPLACED):
            raise UsageError(f"The results would replace '{path}'. Move it, or choose another --out.")
    for name in REPLACED:
        if not ours and (out / name).exists():
            raise UsageError(f"'{out / name}' is not from an earlier run, and would be replaced. Choose another --out.")
    if not place.is_relative_to(source):
        return []
    if place.parent != source or (out.exists() and not ours and any(out.iterdir())):
        raise UsageError(f"'{out}' is among the submissions. Choose another --out.")
    return [place.name]


def recalled(out: Path, name: str) -> Any:
    """Return what the last finished run into a folder remembered under this name, or None. Nothing is written."""
    if not (out / STORE).is_file():
        return None
    with closing(Store(out / STORE)) as store:
        return store.get(f"memory/{name}")


class ResultsFolder:
    """The folder, locked while the `with` block lasts. Nothing that can be seen in it changes until publish()."""

    def __init__(self, out: Path) -> None:
        self.out, self.drafts = out, out / DRAFTS
        self.is_new = not out.exists()
        self.added: dict[str, str] = {}  # each file of this run, with the digest of its bytes
        self.drafted: dict[str, Path] = {}  # those that are not in place already
        self.memories: dict[str, Any] = {}

    def __enter__(self) -> "ResultsFolder":
        if not (self.out / MARK).exists():
            try:
                self.out.mkdir(parents=True, exist_ok=True)
                (self.out / MARK).touch()
            except OSError as error:
                raise UsageError(f"Cannot write {self.out}: {error.strerror}.") from None
        self.store = Store(self.out / STORE)
        self.recorded: dict[str, str] = self.store.get("files") or {}  # as `added`, of the last finished run
        shutil.rmtree(self.drafts, ignore_errors=True)  # of a run that was killed
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        shutil.rmtree(self.drafts, ignore_errors=True)
        self.store.close()
        if self.is_new and isinstance(error, UsageError):
            with suppress(OSError):
                (self.out / STORE).unlink()
                if [path.name for path in self.out.iterdir()] == [MARK]:
                    shutil.rmtree(self.out)

    def recall(self, name: str) -> Any:
        """Return what the last finished run remembered under this name, or None."""
        return self.store.get(f"memory/{name}")

    def remember(self, name: str, value: Any) -> None:
        """Keep a value for the next run, if this one finishes."""
        self.memories[f"memory/{name}"] = value

    def documents(self, student: str) -> Documents:
        """Return the texts of the grading of the student who has this folder."""
        return Documents(*self.store.get(f"documents/{student}"))

    def add(self, name: str, content: str | bytes) -> None:
        """Draft one file of the results, such as "upload/grades.csv"."""
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        self.added[name] = hashlib.sha256(data).hexdigest()
        if name in self.drafted or not self.added[name] == self.recorded.get(name) == digest_of(self.out / name):
            draft = self.drafted.setdefault(name, self.drafts / str(len(self.drafted)))
            try:
                self.drafts.mkdir(exist_ok=True)
                draft.write_bytes(data)
            except OSError as error:
                raise UsageError(f"Cannot write {self.out / name}: {error.strerror}.") from None

    def publish(self) -> list[str]:
        """Put the drafts in place of the last run's files, all or none. Return lines on any that went to previous/."""
        moves, saved = Moves(), dict[str, Path]()
        unrecorded = (path.relative_to(self.out).as_posix() for each in UNRECORDED for path in self.out.glob(each))
        gone = [name for name in self.recorded or sorted(unrecorded) if name not in self.added]
        try:
            for number, name in enumerate([*gone, *self.drafted]):
                path = self.out / name
                digest = digest_of(path)
                if digest and digest in (self.recorded.get(name), self.added.get(name)):
                    moves.make(path, self.drafts / f"old-{number}")
                elif digest or path.is_file():
                    saved[name] = unused(self.out / PREVIOUS / name)
                    moves.make(path, saved[name])
                if name in self.drafted:
                    moves.make(self.drafted[name], path)
            self.store.put(self.memories | {"files": self.added})
        except BaseException as error:
            moves.undo(self.out)
            if isinstance(error, OSError):
                raise UsageError(
                    f"Cannot replace {path}: {error.strerror}. If it is open in another program, close it and "
                    "run again. The last results are as they were."
                ) from None
            raise
        for name in gone:
            remove_empty_folders(self.out / name, self.out)
        return self.saved_lines(saved)

    def saved_lines(self, saved: dict[str, Path]) -> list[str]:
        """Say which files went to previous/, and why."""
        edited = [name for name in saved if name in self.recorded]
        lines = [f"{name} had been edited, and is saved as {saved[name]}." for name in edited[:MOST_NAMED]]
        if len(edited) > MOST_NAMED:
            lines.append(f"Edited files that are also in {PREVIOUS}/: {len(edited) - MOST_NAMED:,}.")
        if others := len(saved) - len(edited):
            why = "may have been edited, since the folder has no record of them"
            lines.append(f"Files that {why}, are saved in {PREVIOUS}/: {others:,}.")
        advice = "No run reads such edits. Put marks, overrides and comments in a file of your own, for --marks."
        return [*lines, advice] if saved else []


class Moves:
    """Renames that can be taken back."""

    def __init__(self) -> None:
        self.made: list[tuple[Path, Path]] = []

    def make(self, source: Path, target: Path) -> None:
        """Rename a file to a name that is free."""
        self.made.append((source, target))  # first, since Ctrl+C may come just after the rename
        try:
            source.rename(target)
        except FileNotFoundError:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)

    def undo(self, top: Path) -> None:
        """Put every file back, and remove the folders below `top` that this leaves empty."""
        for source, target in reversed(self.made):
            with suppress(OSError):
                if not source.exists():
                    target.rename(source)
        for _, target in self.made:
            remove_empty_folders(target, top)


def digest_of(path: Path) -> str:
    """Return the SHA-256 of a file, or "" if there is none to read."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return ""


def unused(path: Path) -> Path:
    """Return a path, or if it is taken the first free one of grades-2.csv, grades-3.csv and so on."""
    numbered = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(each for each in numbered if not each.exists())


def remove_empty_folders(file: Path, top: Path) -> None:
    """Remove each empty folder that a file lay in, below `top`."""
    with suppress(OSError):
        for folder in file.parents[: file.parents.index(top)]:
            folder.rmdir()
