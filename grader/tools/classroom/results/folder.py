"""The folder of results. A run drafts its files out of sight, then puts all in place at once."""

import hashlib
import os
import shutil
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any

from ....engine.model.errors import UsageError
from .digests import digest_of
from .store import STORE, Store
from .summary import Documents

GRADES, GRADEBOOK, CHANGES, GROUPS = "grades.csv", "gradebook.csv", "changes.csv", "groups.csv"
PAGE, STUDENTS, REVIEW, UPLOAD = "index.html", "students", "review", "upload"
REPLACED = (GRADES, GRADEBOOK, CHANGES, GROUPS, PAGE, STUDENTS, REVIEW, UPLOAD)
REPORT, FEEDBACK, CODE = "report.json", "feedback.html", "code"  # in each student's folder
LINKS, MARKS = "ids.csv", "marks.csv"  # offered to be filled in
MARK = ".grader-class"  # says that an earlier run wrote here
# What is taken for a run's work in a folder of the first release, which has no record of its files.
UNRECORDED = (GRADES, GRADEBOOK, PAGE, f"students/*/{REPORT}", f"students/*/{FEEDBACK}", f"upload/{GRADES}")
MOST_NAMED = 5


def check_folder(out: Path, download: Path, inputs: list[Path | None]) -> None:
    """Refuse a folder where the results would replace other files, or be taken for a student's."""
    place, source, is_ours = out.resolve(), download.resolve(), (out / MARK).exists()
    advice = "Choose another --out."
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out must be a folder, and '{out}' is a file.")
    for path in filter(None, [download, *inputs]):
        if would_replace(out, path):
            raise UsageError(f"The results would replace '{path}'. Move it, or choose another --out.")
    for path in (out / name for name in REPLACED):
        if path.exists() and not is_ours:
            raise UsageError(f"'{path}' is not from an earlier run, and would be replaced. {advice}")
    is_free = is_ours or not any(out.glob("*"))
    if place.is_relative_to(source) and not (place.parent == source and is_free):
        raise UsageError(f"'{out}' is among the submissions. {advice}")


def would_replace(out: Path, path: Path) -> bool:
    """Return whether a file lies where a run into `out` writes."""
    return any(path.resolve().is_relative_to(out.resolve() / name) for name in REPLACED)


class ResultsFolder:
    """The folder, locked while the `with` block lasts. Nothing visible changes until publish()."""

    def __init__(self, out: Path) -> None:
        self.out, self.drafts = out, out / ".grader-class.drafts"
        self.is_new = not out.exists()
        self.added: dict[str, str] = {}  # each file of this run, with the digest of its bytes
        self.drafted: dict[str, Path] = {}  # those that are not in place already

    def __enter__(self) -> "ResultsFolder":
        try:
            self.out.mkdir(parents=True, exist_ok=True)
            (self.out / MARK).open("a").close()
            self.store = Store(self.out)
            shutil.rmtree(self.drafts, ignore_errors=True)  # of a run that was killed
            self.drafts.mkdir(exist_ok=True)
        except OSError as error:
            raise UsageError(f"Cannot write {self.out}: {error.strerror}.") from None
        self.recorded: dict[str, str] = self.store.get("files") or {}  # as `added`, of the last run
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        shutil.rmtree(self.drafts, ignore_errors=True)
        self.store.close()
        if self.is_new and isinstance(error, UsageError):
            with suppress(OSError):
                (self.out / STORE).unlink()
                if os.listdir(self.out) == [MARK]:
                    shutil.rmtree(self.out)

    def documents(self, student: str) -> Documents:
        """Return the texts of the grading of the student who has this folder."""
        return Documents(*self.store.get(f"documents/{student}"))

    def add(self, name: str, content: str | bytes) -> None:
        """Draft one file of the results, such as "upload/grades.csv"."""
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        self.added[name] = hashlib.sha256(data).hexdigest()
        if self.added[name] == self.recorded.get(name) == digest_of(self.out / name):
            return
        draft = self.drafted.setdefault(name, self.drafts / str(len(self.drafted)))
        try:
            draft.write_bytes(data)
        except OSError as error:
            raise UsageError(f"Cannot write {self.out / name}: {error.strerror}.") from None

    def publish(self, memories: dict[str, Any]) -> list[str]:
        """Replace the last run's files and memories, all or none. Say what went to previous/."""
        old = self.recorded or sorted(
            path.relative_to(self.out).as_posix() for each in UNRECORDED for path in self.out.glob(each)
        )
        gone = [name for name in old if name not in self.added]
        saved: dict[str, Path] = {}
        with ExitStack() as undo:
            for number, name in enumerate([*gone, *self.drafted]):
                path = self.out / name
                try:
                    if digest_of(path) in (self.recorded.get(name), self.added.get(name)):
                        move(path, self.drafts / f"old-{number}", undo)
                    elif path.is_file():
                        saved[name] = unused(self.out / "previous" / name)
                        move(path, saved[name], undo)
                    if name in self.drafted:
                        move(self.drafted[name], path, undo)
                except OSError as error:
                    raise UsageError(
                        f"Cannot replace {path}: {error.strerror}. If it is open in another program, "
                        "close it and run again. The last results are as they were."
                    ) from None
            self.store.put(memories | {"files": self.added})
            undo.pop_all()
        return self.lines_on(saved) if saved else []

    def lines_on(self, saved: dict[str, Path]) -> list[str]:
        """Say which files went to previous/, and why."""
        edited = [name for name in saved if name in self.recorded][:MOST_NAMED]
        lines = [f"{name} had been edited, and is saved as {saved[name]}." for name in edited]
        if others := len(saved) - len(edited):
            lines.append(f"Old files that may have been edited, and are saved in previous/: {others:,}.")
        return [*lines, "No run reads such edits. Put marks, overrides and comments in a file for --marks."]


def move(source: Path, target: Path, undo: ExitStack) -> None:
    """Rename a file to a free name, making and removing folders as needed, and note the way back."""

    def move_back() -> None:
        with suppress(OSError):
            if target.exists() and not source.exists():
                os.renames(target, source)

    undo.callback(move_back)  # first, since Ctrl+C may come just after the rename
    os.renames(source, target)


def unused(path: Path) -> Path:
    """Return a path, or if it is taken the first free one of grades-2.csv, grades-3.csv and so on."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in numbered if not each.exists()) if path.exists() else path
