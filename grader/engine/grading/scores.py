"""Turn outcomes into points. Only a pass earns any, and the total never shrinks."""

from ...rubric import Check, Task, total
from ..model.course import Course
from ..model.note import Note
from ..model.outcome import NOT_CHOSEN
from ..model.report import CheckReport, Report, TaskReport
from ..report.rescue_words import notes_on_python, notes_on_rescues
from ..running.student_code import StudentCode
from .key import Key
from .standing import Standing, Standings


def report_of(
    code: StudentCode, key: Key, standings: Standings, tasks: list[Task], wanted: list[Check], doubts: list[Note]
) -> Report:
    """End a grading, and return its report. A check that was not wanted earns nothing."""
    faults = [outcome.fault for standing in standings.values() for outcome in standing.outcomes.values()]
    left_out = code.left_out()
    told = [each.fault for task in standings.keys() & tasks for each in standings[task].outcomes.values() if each.fault]
    notes = notes_on_rescues(left_out, told) + notes_on_python(key.course.python, list(filter(None, faults)), left_out)
    notes += doubts + code.submission.notes
    if 0 < len(standings) == len(key.course.tasks) and all(fault and fault.kind == "unwritten" for fault in faults):
        notes.append(Note("untouched"))
    if hidden := total([key.course.part(name).hidden_points for name in key.course.parts]):
        notes.append(Note("hidden_tests", points=hidden))
    scored = [score_task(task, standings.get(task, Standing()), key.course, wanted) for task in tasks]
    notes += refund_notes(standings)
    return Report(key.course, code.submission, scored, notes, public=key.public, confined=code.finish())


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
        checks.append(CheckReport(check.id, check.title, outcome, score, worth))
    report = TaskReport(task, checks, standing.mistake, standing.probes)
    if 0 < report.score == report.max_score and report.status != "passed":  # a check that is worth nothing has failed
        last = [check for check in checks if check.score][-1]
        last.score = total([max(0, last.score - 1)])
    return report


def share(points: float, weights: list[float]) -> list[float]:
    """Split points in proportion to some weights: whole ones if all are whole, or else tenths.

    The largest remainders get what is left over.
    """
    units = 1 if all(each == int(each) for each in (points, *weights)) else 10
    count, counts = round(points * units), [round(weight * units) for weight in weights]
    whole = sum(counts) or 1
    shares = [count * each // whole for each in counts]
    by_remainder = sorted(range(len(counts)), key=lambda index: -(count * counts[index] % whole))
    for index in by_remainder[: count - sum(shares)]:
        shares[index] += 1
    return [total([each / units]) for each in shares]
