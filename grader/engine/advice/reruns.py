"""Run a failing task again in a worker, traced or with an edit. The grade is settled by then."""

import json
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ...answers import Answers, Failure
from ...rubric import Case, Check, Task
from ..model.errors import GraderFault
from ..model.outcome import Outcome
from ..model.reply import Reply
from ..running.student_code import StudentCode
from ..running.watchdog import Clock
from ..running.wire import case_to_wire
from ..worker.protocol import Request
from ..worker.tracing import Plan

RunCheck = Callable[[Check, Answers], Failure | None]
Generated = Callable[[Check], list[Case]]
SECONDS = 2  # for all of one task's runs. Only code that sleeps, or stalls within one step, comes near it.


class GaveUp(GraderFault):
    """A run has used up the time or the memory, or the worker has sent nonsense. There will be no more clues."""


@dataclass
class Seen:
    """What the worker saw under a plan. worker/tracing.py has the meanings."""

    used: int
    followed: int
    last_call: int
    stopped: bool
    lines: set[tuple[str, int]]
    steps: list[Any]


class Reruns(StudentCode):
    """A copy of a student's code for one task, with one clock for all that it is asked."""

    def __init__(self, code: StudentCode, task: Task, run_check: RunCheck, generated: Generated) -> None:
        super().__init__(code.submission, code.course, code.launcher, rescues=deepcopy(code.rescues))
        self.run_check, self.generated, self.time_left = run_check, generated, Clock(SECONDS)
        self.avoided = {id: target for id, target in code.avoided.items() if id != task.id}
        tests = [check.test for each in code.course.uses for check in each.checks if check.test]
        self.has_secrets = not code.course.show_generated or any(test.hidden for test in tests)

    def take_worker(self, last: StudentCode) -> None:
        """Save a fresh worker, if the last is still there and avoids the same tasks."""
        if last.running() and last.avoided == self.avoided and not self.has_secrets:
            self.worker, self.loaded = last.worker, set(last.loaded)

    def forget_secrets(self) -> None:
        """Have a fresh worker for a run that will be shown, since student code could keep what it was given."""
        if self.has_secrets:
            self.launcher.stop_worker()

    def ask(self, request: Request, count: int, clock: Clock) -> list[Reply]:
        if self.time_left.expired:
            raise GaveUp
        replies = super().ask(request, count, self.time_left)
        if any(reply.fault and reply.fault.costly for reply in replies):
            raise GaveUp
        return replies

    def run(self, check: Check, cases: list[Case] | None = None) -> Failure | None:
        """Have pytest decide a check: whole, or on some cases alone."""
        answers = Answers(check, self, partial(self.generated, check))
        if cases:
            answers = Answers(replace(check, cases=cases, task=unwatched(check.task)), self, list)
        try:
            return self.run_check(check, answers)
        except GaveUp:
            raise
        except GraderFault:  # the check's own code was not written for such answers, or for so few
            return Failure(Outcome("blocked"), None)

    def make_calls(self, check: Check, cases: list[Case]) -> list[Reply]:
        """Make the calls of some cases, whatever comes of them, or else those of a plain test."""
        if not cases:
            self.run(check)
        return self.answer(unwatched(check.task), cases, self.time_left, "all") if cases else []

    def edited_answers(self, task: Task, case: Case, count: int) -> list[Reply]:
        """Put a case once for each of the plan's edits."""
        if task.target.kind != "program":
            self.load(task.part)
        request = Request(action="edited_calls", calls=[case_to_wire(case)], target=task.target[:], mode="all")
        return self.ask(request | Request(forgets=True), count, self.time_left)

    def observe(self, plan: Plan) -> Seen:
        """Set how the calls that follow are watched, and return what was seen of those before."""
        reply = self.ask(Request(action="observe", plan=plan), 1, self.time_left)[0]
        with suppress(LookupError, TypeError, ValueError, OverflowError, RecursionError):
            seen = json.loads(reply.value)
            used, followed, last_call = (max(0, int(seen[name])) for name in ("used", "followed", "last_call"))
            lines = {(str(file), int(line)) for file, line in seen["lines"]}
            return Seen(used, followed, last_call, bool(seen["stopped"]), lines, list(seen["steps"]))
        raise GaveUp


def unwatched(task: Task) -> Task:
    """Return a task less the words that it forbids or requires, since looking for those is slow."""
    return replace(task, forbid=(), require=())
