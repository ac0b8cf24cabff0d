"""What a class run keeps of one report: a short summary for the tables, and the long texts."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ....engine.intake.submission import listed
from ....engine.model.course import Course
from ....engine.model.errors import UsageError
from ....engine.model.report import Report
from ....engine.report.notes import is_flagged, notes_of, sentence_of
from ....rubric import total
from ..lms.concerns import Concern, concern
from .wrong_answers import group_ids, name_of

NOT_PYTHON = (b"%PDF", b"PK\3\4", b"{\\rtf", b"<!DOCTYPE")  # how documents begin, however named
NOT_WORK = ("main", "__init__")  # modules that come with the starter, unless a part has the name
STARTERS: dict[Path, set[str]] = {}  # by the assignment's folder; a judge serves one course


class Documents(NamedTuple):
    """The long texts that one grading made."""

    report: str  # JSON
    page: str  # the feedback, with no name and no final grade yet
    text: str  # the same, as a terminal shows it
    code: dict[str, str]  # each module's bytes, as Latin-1
    work: str  # HTML for staff: the failures beside the code
    examples: dict[str, str]  # HTML for each failing task: the call, and the function


@dataclass
class Summary:
    """What the class's tables need of one report."""

    scores: list[int | float]  # task by task
    statuses: list[str]
    mistakes: list[list[str]]  # for each task with wrong answers: its id, their name, their groups
    notes: list[str]
    concerns: list[Concern]
    confined: bool
    own_text: str  # a digest of what the student added to the starter, but for spacing
    own_lines: int
    is_empty: bool = False  # there is no code in it but the starter's

    @property
    def score(self) -> float:
        """The automatic score."""
        return total(self.scores)


def summarise(report: Report, unread: list[str]) -> Summary:
    """Sum up a report. `unread` names the student's other files that may hold work."""
    own, concerns = own_lines(report), concerns_in(report, unread)
    kinds = {each.kind for each in concerns}
    is_blank = not report.score and all(line.startswith("#") for line in own)
    if is_blank and not kinds & {"untouched", "not_graded"}:
        concerns.append(concern("empty"))
    return Summary(
        scores=[task.score for task in report.tasks],
        statuses=[task.status for task in report.tasks],
        mistakes=[[task.id, name_of(task), *ids] for task in report.tasks if (ids := group_ids(task))],
        notes=notes_of(report),
        concerns=concerns,
        confined=report.confined,
        own_text=hashlib.sha256("".join(own).encode()).hexdigest(),
        own_lines=len(own),
        is_empty=(is_blank or "untouched" in kinds) and "not_graded" not in kinds and not unread,
    )


def concerns_in(report: Report, unread: list[str]) -> list[Concern]:
    """Return a concern for each flagged note, and for work that may be there and was not graded."""
    modules, concerns = report.submission.modules, []
    for note in filter(is_flagged, report.remarks):
        is_ungraded = not modules or note in report.submission.absent.values()
        concerns.append(concern("not_graded" if is_ungraded else note.kind, note=sentence_of(note)))
    code = {name: modules[name].data if name in modules else b"" for name in report.course.parts}
    documents = [name for name, data in code.items() if data.startswith(NOT_PYTHON)]
    unread = unread + [modules[name].name for name in documents]
    lacking = [f"{name}.py" for name, data in code.items() if name in documents or not data.strip()]
    if lacking and unread and not any(each.kind == "not_graded" for each in concerns):
        why = f"No code was found for {listed(lacking)}. Not read: {listed(unread)}."
        concerns.append(concern("not_graded", note=why))
    return concerns


def own_lines(report: Report) -> list[str]:
    """Return the lines that a student has added to the starter, less its heading and all spacing."""
    from ...build.starter import HEADER  # it takes a while, and only judges need it

    labels = tuple(map(squeezed, HEADER.splitlines()))  # such as "#Name:", which everyone fills in
    starter, modules = starter_lines(report.course), report.submission.modules
    names = [name for name in modules if name in report.course.modules or name not in NOT_WORK]
    files = {modules[name].data: modules[name] for name in sorted(names)}
    lines = [squeezed(line) for source in files.values() for line in source.lines()]
    return [line for line in lines if line and line not in starter and not line.startswith(labels)]


def starter_lines(course: Course) -> set[str]:
    """Return the starter's lines, squeezed, or none if it cannot be built: grading needs none."""
    from ...build.starter import starter_files

    if (folder := course.assignment.folder) not in STARTERS:
        STARTERS[folder] = set()
        with suppress(LookupError, OSError, UsageError):
            texts = starter_files(course).values()
            STARTERS[folder] = {squeezed(line) for text in texts for line in text.splitlines()}
    return STARTERS[folder]


def squeezed(line: str) -> str:
    """Return a line with no spacing at all."""
    return "".join(line.split())
