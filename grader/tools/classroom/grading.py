"""Grade every student in parallel. The judges write the feedback, and only a summary of it comes back."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.course import Course
from ...engine.errors import GraderFault
from ...engine.intake.submission import Submission, gather
from ...engine.report.model import Report
from ...engine.report.notes import Note
from ...engine.report.page import to_html
from ..pool import Pool
from .entries import Student
from .folder import FEEDBACK, REPORT, STUDENTS, remove_feedback, save_all

if TYPE_CHECKING:
    from ...engine.grading.session import PytestSession

MOST_FAULTS = 10  # if the grader fails on so many before it has graded one, the others need not wait


@dataclass
class Summary:
    """What the class's tables need of one report."""

    scores: list[int]  # task by task
    passed: list[bool]
    hints: list[tuple[str, str]]  # (task, hint)
    notes: list[str]
    attention: list[str]
    confined: bool

    @property
    def score(self) -> int:
        return sum(self.scores)


@dataclass
class Result:
    """How one student of the download has done."""

    student: Student
    summary: Summary | None = None  # None if they have no score
    attention: list[str] = field(default_factory=list)  # why a person must look

    @property
    def notes(self) -> list[str]:
        """All that there is to say, the urgent first."""
        return list(dict.fromkeys(self.attention + (self.summary.notes if self.summary else [])))


def grade_class(students: list[Student], course: Course, jobs: int | None, out: Path) -> Generator[Result, None, None]:
    """Yield every student's result, as they finish."""
    by_folder = {student.folder: student for student in students}
    unread: list[Result] = []

    def ungraded(student: Student, *why: str) -> Result:
        remove_feedback(out / STUDENTS / student.folder)
        return Result(student, None, [*student.attention, *why])

    def submissions() -> Iterator[tuple[Path, Submission]]:
        for student in students:
            if not student.gradable:
                unread.append(ungraded(student))
                continue
            try:
                yield out / STUDENTS / student.folder, submission_of(student, course)
            except Exception as error:  # one student's files never stop the class
                unread.append(ungraded(student, f"Not graded: the files could not be read. {error}"))

    faults: list[GraderFault] = []
    graded = False
    with Pool(course, jobs) as judges:
        for (folder, _), answer in judges.map(grade_one, submissions()):
            student = by_folder[folder.name]
            if isinstance(answer, Summary):
                graded = True
                yield Result(student, answer, student.attention + answer.attention)
            else:
                faults.append(answer)
                yield ungraded(student, f"Not graded: the grader itself failed. {answer}")
            if len(faults) >= MOST_FAULTS and not graded:
                break
    if faults and not graded:
        raise faults[0]
    yield from unread


def submission_of(student: Student, course: Course) -> Submission:
    """Read a student's files."""
    submission = gather(student.files(), course)
    if student.attempts > 1:
        when = f", handed in {student.submitted:%Y-%m-%d %H:%M %Z}".rstrip() if student.submitted else ""
        submission.notes.insert(0, Note("latest_attempt", attempts=student.attempts, when=when))
        missing = [f"{module}.py" for module, note in submission.absent.items() if not note.flagged]
        if missing:
            submission.notes.append(Note("earlier_attempt", files=" or ".join(missing)))
    return submission


def grade_one(session: "PytestSession", item: tuple[Path, Submission]) -> Summary:
    """In a judge: grade a submission, and write its feedback in a folder."""
    folder, submission = item
    report = session.grade(submission)
    save_all(folder, {REPORT: report.to_json(), FEEDBACK: to_html(report)})
    return summarise(report)


def summarise(report: Report) -> Summary:
    """Return the little that is kept of a report."""
    hints = [(task.id, check.hint) for task in report.tasks for check in task.checks if check.hint]
    return Summary(
        scores=[task.score for task in report.tasks],
        passed=[task.status == "passed" for task in report.tasks],
        hints=list(dict.fromkeys(hints)),
        notes=report.notes,
        attention=report.attention,
        confined=report.confined,
    )
