"""Run a failing task again in a worker, traced or with an edit. No score depends on these runs."""

import json
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Protocol

from ...answers import Answers, Failure
from ...rubric import Case, Check, Task
from ..model.errors import GraderFault
from ..model.outcome import Hidden, Outcome, WrongAnswer
from ..model.reply import Reply
from ..running.student_code import StudentCode
from ..running.watchdog import Clock
from ..worker.protocol import Request
from ..worker.tracing import Plan
from .hints import is_right

RunCheck = Callable[[Check, Answers], Failure | None]
SECONDS = 2  # for all of one task's runs. Only code that sleeps, or stalls in one step, needs it.
MOST_STEPS = 10_000  # for one call
IF_ENDLESS = 600  # steps that are followed of a call that would never end
ENDLESS = ("timeout", "alarm", "memory", "recursion", "overflow")


class Key(Protocol):
    """What the search needs of grading/key.py."""

    gives_clues: bool

    def generated(self, check: Check) -> list[Case]: ...
    def smaller(self, check: Check, case: Case) -> list[Case]: ...


class GaveUp(GraderFault):
    """A run has used up the time or the memory."""


@dataclass
class Seen:
    """What the worker saw under one plan. worker/tracing.py has the meanings."""

    used: int
    followed: int
    last_call: int
    stopped: bool
    lines: dict[str, list[int]]
    steps: list[Any]


class Reruns(StudentCode):
    """A copy of a student's code for one task, with one clock for all that it is asked."""

    def __init__(self, code: StudentCode, task: Task, passed: list[Task], key: Key, run: RunCheck):
        rescues, modules = deepcopy(code.rescues), code.submission.modules
        super().__init__(code.submission, code.course, code.launcher, rescues=rescues)
        self.task, self.passed, self.key, self.run_check = task, passed, key, run
        self.unruled = replace(task, forbid=(), require=())  # since looking out for those is slow
        self.time_left, self.steps_taken = Clock(SECONDS), 0
        self.avoided = {id: target for id, target in code.avoided.items() if id != task.id}
        tests = [check.test for each in code.course.uses for check in each.checks if check.test]
        self.has_secrets = not code.course.show_generated or any(test.hidden for test in tests)
        self.file = modules[task.part.name].name
        sources = [modules[task.part.name], *modules.values()]
        self.texts = {source.name: "\n".join(source.lines()) for source in sources}
        # A task that passes its own checks is stepped over, and so is never edited.
        others = [each for each in passed if each.name != task.name and each.part.name in modules]
        self.over = [(modules[each.part.name].name, each.name) for each in others]

    def take_worker(self, last: StudentCode) -> None:
        """Save a fresh worker, if the last is still there and avoids the same tasks."""
        if last.running() and last.avoided == self.avoided and not self.has_secrets:
            self.worker, self.loaded = last.worker, set(last.loaded)

    def forget_secrets(self) -> None:
        """Have a fresh worker for a run that will be shown: code can keep what it was given."""
        if self.has_secrets:
            self.launcher.stop_worker()

    def ask(self, request: Request, count: int, clock: Clock) -> list[Reply]:
        if self.time_left.expired:
            raise GaveUp
        replies = super().ask(request, count, self.time_left)
        if any(reply.fault and reply.fault.costly for reply in replies):
            raise GaveUp
        return replies

    def observe(self, **plan: Any) -> Seen:
        """Set the Plan for the calls that follow, and return what was seen of those before."""
        whole: Any = Plan(most=MOST_STEPS, in_all=2 * MOST_STEPS) | plan
        reply = self.ask(Request(action="observe", plan=whole), 1, self.time_left)[0]
        seen = Seen(**json.loads(reply.value))
        self.steps_taken += seen.used
        return seen

    def run(self, check: Check, cases: list[Case]) -> Failure | None:
        """Have pytest decide a check on some cases alone, or with none on all of its own."""
        answers = Answers(check, self, partial(self.key.generated, check))
        if cases:
            answers = Answers(replace(check, cases=cases, task=self.unruled), self, list)
        try:
            return self.run_check(check, answers)
        except GaveUp:
            raise
        except GraderFault:  # the check's own code was not written for such answers, or so few
            return Failure(Outcome("blocked"), None)

    def replies_to(self, cases: list[Case]) -> list[tuple[Case, Reply]]:
        """Put some cases, whatever comes of them."""
        replies = self.answer(self.unruled, cases, self.time_left, "all") if cases else []
        return list(zip(cases, replies, strict=False))

    def right_among(self, cases: list[Case]) -> list[Case]:
        """Return those of some cases that the code gets right. This is quicker than pytest."""
        return [case for case, reply in self.replies_to(cases) if is_right(self.task, case, reply)]


class FailingRun:
    """The run that an outcome is about, which can be made again and again."""

    def __init__(self, code: Reruns, check: Check, outcome: Outcome) -> None:
        self.code, self.check, self.outcome = code, check, outcome
        failure = outcome.cause if isinstance(outcome.cause, Hidden) else outcome
        self.is_endless = getattr(failure.cause, "kind", "") in ENDLESS
        self.is_unknown_name = outcome.fault is not None and outcome.fault.type == "NameError"
        self.breaks_law = isinstance(outcome.cause, WrongAnswer) and bool(outcome.cause.remark)
        self.fails = False  # when it was last made
        self.cases: list[Case] = []  # the failing one after any that it needs; none in a plain test
        if failure.call and check.cases:
            known = {case.call: case for case in [*check.cases, *code.key.generated(check)]}
            calls = [*outcome.earlier, failure.call]
            self.cases = [known.get(call) or Case(call, outcome.expected) for call in calls]

    def watch(self, *kept: tuple[int, int]) -> Seen:
        """Make the run, and have some ranges of its steps written down."""
        most = IF_ENDLESS if self.is_endless else MOST_STEPS
        self.code.observe(most=most, over=self.code.over, kept=kept)
        self.fails = self.code.run(self.check, self.cases) is not None
        return self.code.observe()

    @cached_property
    def seen(self) -> Seen:
        """How many steps it takes, and on which lines."""
        return self.watch()

    def lines_run(self) -> set[int]:
        """Return the lines of the task's file that it goes through."""
        return set(self.seen.lines.get(self.code.file, ()))
