"""Run a failing task again in a worker, traced or with an edit. The grade is settled by then."""

import json
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from ...answers import Answers, Failure
from ...rubric import Check
from ..model.errors import GraderFault
from ..model.reply import Reply
from ..running.student_code import StudentCode
from ..running.watchdog import Clock
from ..worker.protocol import Request
from ..worker.tracing import Plan

RunCheck = Callable[[Check, Answers], Failure | None]
SECONDS = 1  # for all of one task's runs. Only code that sleeps, or stalls within one step, comes near it.


class GaveUp(GraderFault):
    """A run has used up the time or the memory, or the worker has sent nonsense. There will be no more clues."""


@dataclass
class Seen:
    """What the worker saw under a plan. worker/tracing.py has the meanings."""

    used: int
    followed: int
    last_call: int
    lines: set[tuple[str, int]]
    steps: list[Any]


@dataclass
class Reruns(StudentCode):
    """A copy of a student's code, with one clock for all that it is asked."""

    time_left: Clock = field(default_factory=lambda: Clock(SECONDS))

    @classmethod
    def of(cls, code: StudentCode, last: StudentCode, task_id: str) -> "Reruns":
        """Return a copy for one task. It takes over the `last` worker, unless that one avoids the task."""
        copy = cls(code.submission, code.course, code.launcher, rescues=deepcopy(code.rescues))
        copy.avoided = {id: target for id, target in code.avoided.items() if id != task_id}
        if last.running() and last.avoided == copy.avoided and last.submission is code.submission:
            copy.worker, copy.loaded = last.worker, set(last.loaded)
        return copy

    def ask(self, request: Request, count: int, clock: Clock) -> list[Reply]:
        replies = [] if self.time_left.expired else super().ask(request, count, self.time_left)
        if not replies or (replies[-1].fault and replies[-1].fault.costly):
            raise GaveUp
        return replies

    def observe(self, plan: Plan) -> Seen:
        """Set how the calls that follow are watched, and return what was seen of those before."""
        reply = self.ask(Request(action="observe", plan=plan), 1, self.time_left)[0]
        with suppress(LookupError, TypeError, ValueError, OverflowError, RecursionError):
            seen = json.loads(reply.value)
            counts = (max(0, int(seen[name])) for name in ("used", "followed", "last_call"))
            return Seen(*counts, {(str(file), int(line)) for file, line in seen["lines"]}, list(seen["steps"]))
        raise GaveUp
