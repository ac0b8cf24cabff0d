"""The folder of results: what is in it, and how a run replaces an earlier one's files and nobody else's."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ...engine.cli import save
from ...engine.errors import UsageError

GRADES, GRADEBOOK, PAGE, LINKS, STUDENTS = "grades.csv", "gradebook.csv", "index.html", "ids.csv", "students"
REPORT, FEEDBACK = "report.json", "feedback.html"
SUMMARIES = (GRADES, GRADEBOOK, PAGE)
MARK = ".grader-class"  # says that an earlier run wrote here


def check_folder(out: Path, download: Path, inputs: list[Path]) -> list[str]:
    """Refuse a folder where results would replace other files. Return its name if it lies in the download."""
    place, source, ours = out.resolve(), download.resolve(), (out / MARK).exists()
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out must be a folder, and '{out}' is a file.")
    for path in [download, *inputs]:
        if any(path.resolve().is_relative_to(place / name) for name in (*SUMMARIES, STUDENTS)):
            raise UsageError(f"The results would replace '{path}'. Move it, or choose another --out.")
    for name in () if ours else (*SUMMARIES, STUDENTS):
        if (out / name).exists():
            raise UsageError(f"'{out / name}' is not from an earlier run, and would be replaced. Choose another --out.")
    if not place.is_relative_to(source):
        return []
    if place.parent != source or (out.exists() and not ours and any(out.iterdir())):
        raise UsageError(f"'{out}' is among the submissions. Choose another --out.")
    return [place.name]


def clear_folder(out: Path, students: Collection[str]) -> None:
    """Remove an earlier run's summaries, and its reports on anyone but these students."""
    save(out / MARK, "")
    remove(out, SUMMARIES)
    for folder in out.glob(f"{STUDENTS}/*"):
        if folder.name not in students and folder.is_dir():
            remove_feedback(folder)


def save_all(folder: Path, files: dict[str, str]) -> None:
    """Write each file whole. If that is interrupted, leave none of them, and no draft."""
    try:
        for name, text in files.items():
            save(folder / name, text)
    except BaseException:
        with suppress(UsageError):
            remove(folder, files)
        raise


def remove_feedback(folder: Path) -> None:
    """Remove a student's report and page, and their folder unless somebody has put more in it."""
    remove(folder, (REPORT, FEEDBACK))
    with suppress(OSError):
        folder.rmdir()


def remove(folder: Path, names: Collection[str]) -> None:
    """Remove some files, and any drafts of them."""
    for path in (folder / each for name in names for each in (name, f".{name}.part")):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise UsageError(f"Cannot replace {path}: {error.strerror}.") from None
