"""Grade one submission, step by step. pytest decides each check; these steps say which to run, and on whose code."""

from dataclasses import replace

from ...rubric import Check, Task
from ..key import Key
from ..report.model import Report
from ..worker.student_code import StudentCode
from .blame import Blame
from .order import RunCheck, Runs
from .refunds import refund
from .scores import report_of
from .standing import Standing


def grade(
    code: StudentCode, key: Key, run_check: RunCheck, tasks: list[Task], checks: list[Check], most_failures: int = 0
) -> Report:
    """Grade some checks of some tasks. The tasks that those may call are run too, for no points."""
    chosen = [task for task in tasks if not set(checks).isdisjoint(task.checks)]
    runs = Runs(Blame(code, chosen), key, run_check)
    runs.first_runs(chosen, most_failures)
    failed = [task for task, standing in runs.standings.items() if standing.failing]
    for task in failed:
        runs.find_suspects(task)
    for task in failed:
        if task in chosen:
            explain(task, runs.standings[task], code, key)
    if key.course.refunds and not key.public and not code.in_process:
        for task in failed:
            refund(task, runs)
    return report_of(
        code, key, {task: runs.standings[task] for task in chosen if task in runs.standings}, tasks, checks
    )


def explain(task: Task, standing: Standing, code: StudentCode, key: Key) -> None:
    """Name a failing task that this one calls, or else give it the hint of the known mistake that explains it."""
    suspect, hint = "", None
    if standing.suspects:
        suspect = standing.suspects[0].id
    elif (
        standing.own_failures and standing.calls and key.course.show_hints and not (standing.costly or code.in_process)
    ):
        table = key.hint_table(task)
        hint = table.hint(task, table.examine(code, task))
    for check in standing.own_failures:
        standing.outcomes[check] = replace(standing.outcomes[check], suspect=suspect, hint=hint)
