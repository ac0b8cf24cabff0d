"""Carry a test's messages to the worker, and record them. Most students give the same replies, to the last byte.

Every call is made of every student. What is spared is running the test again on replies that it has already judged.
"""

import re
from collections import deque
from functools import cache
from hashlib import sha256

from ...rubric import Check, Task
from ..model.fault import Fault
from ..model.outcome import Outcome
from ..model.plain_test import PlainTest
from ..model.reply import Reply
from ..model.settings import Limits
from ..running.student_code import StudentCode
from ..running.watchdog import AT_MOST
from ..worker.protocol import Mode, Request

CPU_A_CALL, WAIT_A_CALL = 1e-4, 1e-3  # seconds that a message itself costs
LONGEST = 10**6  # characters of a tape that is kept
CLOCKS = r"time|timeit|\w*timeout\w*|_?thread(ing)?|multiprocessing|concurrent|asyncio|signal|resource|cProfile"
# An import of one of those modules, a use of `time` that came by `import *`, or another module's clock.
TIMES = re.compile(rf"(import|from)[ _].*\b({CLOCKS})\b|\btime\.\w|\.(now|utcnow|today|times?|perf_counter)\b")
Moment = tuple[Check, bytes]  # with a digest of all that its test can know by then
NEXT: dict[Moment, Request] = {}
ENDINGS: dict[Moment, Outcome | None] = {}  # None is a pass
UNREPEATABLE: set[Check] = set()  # as a test is that passes a random name


class Tape:
    """The requests of one run of one test."""

    room = 30 * LONGEST  # for all that are kept

    def __init__(self, test: PlainTest, task: Task, code: StudentCode, mode: Mode = "judge") -> None:
        self.test, self.task, self.code, self.mode = test, task, code, mode
        self.clock = code.clock(task.part)
        if code.limits.cpu_seconds == Limits.cpu_seconds:  # the course has set none
            self.clock.seconds = max(self.clock.seconds, test.seconds)
        self.so_far = repr(sorted(code.submission.modules)).encode()
        self.requests: dict[bytes, Request] = {}
        self.length = 0
        self.ahead: deque[tuple[str, Reply]] = deque()  # played, and not yet asked for by the test
        self.is_timed = False
        self.is_cut = False  # the worker has been ended after a sound reply

    def send(self, said: str, is_target: bool) -> Reply:
        """Return the reply to a message. The rules and the debugger are for the task's own code."""
        if self.ahead:
            return self.ahead.popleft()[1] if said == self.ahead[0][0] else Reply(fault=Fault("lost"))
        task = self.task
        mode: Mode = "judge" if self.mode == "debug" and not is_target else self.mode
        request = Request(action="talk", said=said, target=task.target[:], mode=mode)
        request["is_first"] = not self.length
        if is_target and (task.forbid or task.require):
            request["forbid"], request["require"] = list(task.forbid), list(task.require)
        return self.ask(request)

    def ask(self, request: Request) -> Reply:
        """Make a request, and record it. What a message itself costs is taken off the student's clock."""
        self.clock.cpu -= CPU_A_CALL
        self.clock.asleep -= WAIT_A_CALL
        self.clock.wall -= AT_MOST * WAIT_A_CALL
        reply = self.code.ask(request, 1, self.clock)[0]
        heard = reply.value if type(reply.value) is str and not reply.forbidden else ""
        self.length += 1000 + len(request["said"]) + len(heard) if heard else LONGEST
        if self.length < LONGEST:
            self.requests[self.so_far] = request
        self.so_far = sha256(ascii([self.so_far, request["said"], heard]).encode()).digest()
        return reply

    def play(self, check: Check) -> Moment:
        """Make the requests of earlier runs, for as long as the replies are the same. Return where that ends."""
        while check not in UNREPEATABLE and (request := NEXT.get((check, self.so_far))):
            reply = self.ask(request)
            self.ahead.append((request["said"], reply))
            if not self.code.running():
                self.is_cut = not reply.fault
                break
        self.code.loaded = set()
        return check, self.so_far

    def keep(self, check: Check, ending: Outcome | None) -> None:
        """Remember how this run has ended, unless that has cost the worker."""
        if 0 < self.length < min(LONGEST, Tape.room) and self.code.running() and not self.is_timed:
            Tape.room -= self.length
            for so_far, request in self.requests.items():
                last = NEXT.setdefault((check, so_far), request)
            last["is_last"] = True
            ENDINGS[check, self.so_far] = ending


@cache
def is_timed(text: str) -> bool:
    """Return whether a test's code may look at the time. The replies alone do not decide such a test."""
    return bool(TIMES.search(text))
