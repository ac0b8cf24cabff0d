"""What a student has added to the starter, with all spacing taken out. Two are the same or not: there is no score."""

from contextlib import suppress
from pathlib import Path

from ....engine.model.course import Course
from ....engine.model.errors import UsageError
from ....engine.model.submission import Submission
from ...build.starter import HEADER, starter_files

NOT_WORK = ("main", "__init__")  # modules that come with the starter, and are not graded
LABELS = tuple("".join(line.split()) for line in HEADER.splitlines())  # such as "#Name:", which everyone fills in
STARTERS: dict[Path, set[str]] = {}  # by the assignment's folder; a judge serves one course


def own_lines(submission: Submission, course: Course) -> list[str]:
    """Return the lines that are not the starter's, squeezed."""
    starter = starter_lines(course)
    files = {source.data: source for name, source in sorted(submission.modules.items()) if name not in NOT_WORK}
    lines = [squeezed(line) for source in files.values() for line in source.lines()]
    return [line for line in lines if line and line not in starter and not line.startswith(LABELS)]


def starter_lines(course: Course) -> set[str]:
    """Return the starter's lines, squeezed. There are none if it cannot be built, which grading does not need."""
    folder = course.assignment.folder
    if folder not in STARTERS:
        STARTERS[folder] = set()
        with suppress(LookupError, OSError, UsageError):
            STARTERS[folder] = {squeezed(line) for text in starter_files(course).values() for line in text.splitlines()}
    return STARTERS[folder]


def squeezed(line: str) -> str:
    """Return a line with no spacing at all."""
    return "".join(line.split())
