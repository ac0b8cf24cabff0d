"""Grade one submission, step by step. pytest decides each check; these steps say which to run, and on whose code."""

from dataclasses import replace

from ...rubric import Check, Task
from ..advice.blanks import mark_blanks
from ..advice.earlier_calls import calls_behind
from ..model.outcome import OwnMistake
from ..model.report import Report
from ..running.student_code import StudentCode
from .blame import Blame
from .key import Key, RunCheck
from .order import Runs
from .refunds import refund
from .scores import report_of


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
    standings = {task: runs.standings[task] for task in chosen if task in runs.standings}
    advise([task for task in standings if not standings[task].suspects], runs)  # while their worker is there
    if key.course.refunds and not key.public and not code.in_process:
        for task in failed:
            refund(task, runs)
    advise([task for task in standings if standings[task].suspects], runs)
    passed = [task for task, standing in standings.items() if not standing.failing and not standing.refunded_with]
    mark_blanks({task: standing.outcomes for task, standing in standings.items()}, code.submission)
    return report_of(code, key, standings, tasks, checks, key.doubts(code, passed))


def advise(tasks: list[Task], runs: Runs) -> None:
    """Give each of some tasks that has gone wrong its hint, and then its clues."""
    wrong = {task: runs.standings[task].outcomes for task in tasks if runs.standings[task].own_failures}
    for task in wrong:
        explain(task, runs)
    if wrong:
        from ..advice.search import add_clues

        passing = [task for task, standing in runs.standings.items() if not standing.failing]
        add_clues(wrong, passing, runs.code, runs.key, runs.run_check)


def explain(task: Task, runs: Runs) -> None:
    """Name a failing task that this one calls, or else give it the hint of the known mistake that explains it."""
    standing, code, key = runs.standings[task], runs.code, runs.key
    tried = [check for check in standing.own_failures if not isinstance(standing.outcomes[check].cause, OwnMistake)]
    # One that has been refunded is not at fault. Of two whose cases each call the other, neither is put first.
    suspects = [each for each in standing.suspects if runs.standings[each].failing]
    suspects = [each for each in suspects if task not in runs.standings[each].suspects]
    suspect, hint = suspects[0].id if suspects else "", ""
    wanted = key.course.show_hints or key.diagnoses
    if wanted and tried and standing.calls and not (suspect or standing.costly or code.in_process):
        table = key.hint_table(task)
        standing.probes = table.examine(code, task)
        diagnosis = table.diagnose(task, standing.probes)
        standing.mistake, hint = diagnosis.name, diagnosis.hint if key.course.show_hints else ""
    for check in tried:
        outcome = standing.outcomes[check]
        cases = [] if suspect or standing.costly else [*check.cases, *key.generated(check)]
        earlier = calls_behind(outcome, cases, task, code)
        standing.outcomes[check] = replace(outcome, suspect=suspect, hint=hint or None, earlier=earlier)
