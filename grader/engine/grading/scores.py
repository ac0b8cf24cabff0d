"""Turn outcomes into points. Only a pass earns any, and the total never shrinks."""

from ...rubric import Check, Task, share
from ..course import Course
from ..key import Key
from ..report.harmless import harmless_line
from ..report.model import NOT_RUN, CheckReport, Outcome, Report, TaskReport
from ..worker.student_code import StudentCode
from .grade import Grading, Run, Standing


def grade(
    student: StudentCode, key: Key, run: Run, tasks: list[Task], checks: list[Check], most_failures: int
) -> Report:
    """Grade some checks of some tasks. Any other check of those tasks earns nothing."""
    chosen = [task for task in tasks if not set(checks).isdisjoint(task.checks)]
    standings = Grading(student, key, run, chosen).grade(most_failures)
    confined = student.finish()
    refunds: dict[str, list[str]] = {}
    for task in chosen:
        if task in standings and standings[task].refunded_with:
            refunds.setdefault(standings[task].refunded_with, []).append(task.id)
    notes = student.submission.notes + [
        f"A mistake costs points once: {', '.join(ids)} earned more with a working {lent} in place of yours."
        for lent, ids in refunds.items()
    ]
    return Report(
        title=key.course.title,
        public=key.public,
        refunds=key.course.refunds,
        seed=key.course.seed,
        confined=confined,
        notes=[harmless_line(note) for note in notes],
        attention=[harmless_line(note) for note in student.submission.attention],
        tasks=[score_task(task, standings.get(task, Standing()), key.course, checks) for task in tasks],
    )


def score_task(task: Task, standing: Standing, course: Course, wanted: list[Check]) -> TaskReport:
    """Share a task's points among its checks, and give those of the ones that passed."""
    checks = []
    shares = share(course.points_of(task), [check.points for check in task.checks])
    for check, worth in zip(task.checks, shares, strict=True):
        outcome = (check in wanted and standing.outcomes.get(check)) or Outcome("blocked", NOT_RUN)
        score = worth * (outcome.status == "passed")
        checks.append(CheckReport(**vars(outcome), id=check.id, title=check.title, score=score, max_score=worth))
    report = TaskReport(task.id, task.part.title, checks)
    if 0 < report.score == report.max_score and report.status != "passed":  # fewer points than checks
        last = [check for check in checks if check.score][-1]
        last.score -= 1
        last.message = "The task's last point needs all of its checks to pass."
    return report
