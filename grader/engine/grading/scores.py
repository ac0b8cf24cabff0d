"""Turn outcomes into points. Only a pass earns any, and the total never shrinks."""

from ...rubric import Check, Task, share
from ..model.course import Course
from ..model.outcome import NOT_CHOSEN
from ..model.report import CheckReport, Report, TaskReport
from ..report.notes import Note
from ..report.rescue_words import notes_on_python
from ..running.student_code import StudentCode
from .key import Key
from .standing import Standing, Standings


def report_of(code: StudentCode, key: Key, standings: Standings, tasks: list[Task], wanted: list[Check]) -> Report:
    """End a grading, and return its report. A check that was not wanted earns nothing."""
    faults = [outcome.fault for standing in standings.values() for outcome in standing.outcomes.values()]
    urgent = code.rescue_notes + notes_on_python(key.course.python, list(filter(None, faults)), code.left_out())
    return Report(
        title=key.course.title,
        public=key.public,
        refunds=key.course.refunds,
        seed=key.course.seed,
        confined=code.finish(),
        remarks=urgent
        + code.submission.notes
        + given_notes(code)
        + starter_notes(standings, key.course)
        + refund_notes(standings),
        tasks=[score_task(task, standings.get(task, Standing()), key.course, wanted) for task in tasks],
        submission=code.submission,
        course=key.course,
    )


def given_notes(code: StudentCode) -> list[Note]:
    """Return a note for each given module that the student has changed, since the run uses its own copy."""
    notes = []
    for name, data in code.course.assignment.given_files().items():
        theirs = code.submission.modules.get(name.removesuffix(".py"))
        if name.endswith(".py") and theirs and theirs.data.split() != data.split():
            notes.append(Note("given_changed", file=theirs.name))
    return notes


def starter_notes(standings: Standings, course: Course) -> list[Note]:
    """Return a note if every task of the course is still a stub."""
    faults = [outcome.fault for standing in standings.values() for outcome in standing.outcomes.values()]
    untouched = len(standings) == len(course.tasks) and all(fault and fault.kind == "unwritten" for fault in faults)
    return [Note("untouched")] if untouched else []


def refund_notes(standings: Standings) -> list[Note]:
    """Return a note for each loan that earned points."""
    refunded: dict[str, list[str]] = {}
    for task, standing in standings.items():
        if standing.refunded_with:
            refunded.setdefault(standing.refunded_with, []).append(task.id)
    return [Note("refund", tasks=", ".join(ids), lent=lent) for lent, ids in refunded.items()]


def score_task(task: Task, standing: Standing, course: Course, wanted: list[Check]) -> TaskReport:
    """Share a task's points among its checks, and give those of the ones that passed."""
    checks = []
    shares = share(course.points_of(task), [check.points for check in task.checks])
    for check, worth in zip(task.checks, shares, strict=True):
        outcome = standing.outcomes.get(check, NOT_CHOSEN) if check in wanted else NOT_CHOSEN
        score = worth if outcome.status == "passed" else 0
        checks.append(CheckReport(check.id, check.title, outcome, score, worth, task.drawing))
    report = TaskReport(task.id, task.part.title, checks, task.part.name, standing.mistake, standing.probes)
    if 0 < report.score == report.max_score and report.status != "passed":  # a check that is worth nothing has failed
        [check for check in checks if check.score][-1].score -= 1
    return report
