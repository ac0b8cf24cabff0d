"""Find the clues to each failing task, by running it again."""

from contextlib import suppress
from dataclasses import replace

from ...rubric import Check, Task
from ..model.outcome import Outcome
from ..model.report import URGENCY
from ..running.student_code import StudentCode
from ..running.watchdog import Clock
from .blanks import is_blank
from .clues import Clues, has_run
from .pointer import Trials
from .reruns import SECONDS, FailingRun, GaveUp, Key, Reruns, RunCheck
from .smaller import smallest
from .traces import add_trace, never_true

Failing = dict[Task, dict[Check, Outcome]]
MOST_TRACED = 3  # failing checks of one task


def add_clues(tasks: Failing, passed: list[Task], code: StudentCode, key: Key, run: RunCheck) -> None:
    """Add clues to some tasks' outcomes. `code` learns nothing of the runs, and loses its worker."""
    if not (code.course.show_hints and key.gives_clues) or code.in_process:
        return
    last = code
    for task, outcomes in tasks.items():
        checks = [check for check, each in outcomes.items() if has_run(each) and not each.suspect]
        checks.sort(key=lambda check: URGENCY.index(outcomes[check].status))
        if not checks or task.part.name not in code.submission.modules or is_blank(task, code.submission):
            continue
        outcomes |= {check: replace(outcomes[check], clues=Clues()) for check in checks}
        with suppress(Exception):  # a worker can forge its replies, and no clue may cost a grade
            reruns = Reruns(code, task, passed, key, run)
            reruns.take_worker(last)
            last = reruns
            fill_in(*(FailingRun(reruns, check, outcomes[check]) for check in checks))
    if last is not code:
        code.launcher.stop_worker()


def fill_in(first: FailingRun, *others: FailingRun) -> None:
    """Find the clues to a task's failures. The first, which is shown in full, gets the most."""
    clues, hint = first.outcome.clues, first.outcome.hint
    clues.ran, smaller = first.lines_run(), None
    try:
        smaller = smallest(first)
        trials = Trials(first)
        edit, is_cure = trials.best(smaller.cases if smaller else [])
        if edit:
            for run in [first, *others] if is_cure else [first]:
                run.outcome.clues.pointer = trials.pointer_to(edit, is_cure)
        if edit and smaller and not trials.is_right_on(edit, smaller.cases):
            smaller = None  # it shows another mistake
    except GaveUp:  # an edit has stalled, which the student's own code need not
        first.code.time_left = Clock(SECONDS)
    clues.smaller = smaller and smaller.outcome
    add_trace(smaller or first, clues)
    is_crash = first.outcome.fault and not first.is_endless
    if clues.trace and not (clues.pointer or hint or is_crash):
        clues.facts += never_true(first.code, clues)
    if not (hint or first.check.test):  # a hint says more, and a plain test's runs cost more
        for run in others[: MOST_TRACED - 1]:
            run.outcome.clues.ran = run.lines_run()
            add_trace(run, run.outcome.clues)
