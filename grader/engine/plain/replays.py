"""Remember the conversations that have passed a test. Right work mostly gives the same replies, to the last byte.

Every call is still made of every student. What is spared is running the test again on the very same replies.
"""

from hashlib import sha256
from json import dumps

from ...rubric import Check, Task
from ..model.plain_test import PlainTest
from ..model.reply import Reply
from ..model.settings import Limits
from ..running.student_code import StudentCode
from ..running.watchdog import AT_MOST, Clock
from ..worker.protocol import Request

CPU_A_CALL, WAIT_A_CALL = 1e-4, 1e-3  # seconds
FOLDER = "/the folder of the test"  # in place of that of one run
MOST_KEPT = 50_000  # requests
NEXT: dict[tuple[Check, bytes], Request | None] = {}  # by all that has been said; None is a pass


def clock_for(task: Task, test: PlainTest, code: StudentCode) -> Clock:
    """Return a test's time. Unless the course has set a limit, one that is slow on the solution gets more."""
    clock = code.clock(task.part)
    if code.limits.cpu_seconds == Limits.cpu_seconds:
        clock.seconds = max(clock.seconds, test.seconds)
    return clock


def send(request: Request, code: StudentCode, clock: Clock) -> Reply:
    """Send one message. What that itself costs is taken off the student's clock."""
    clock.cpu -= CPU_A_CALL
    clock.asleep -= WAIT_A_CALL
    clock.wall -= AT_MOST * WAIT_A_CALL
    return code.ask(request, 1, clock)[0]


class Recording:
    """The requests of one run, each under a digest of all that the test could know by then."""

    def __init__(self, code: StudentCode, folder: str = FOLDER) -> None:
        self.folder = dumps(folder)[1:-1]  # as a message has it
        self.so_far = repr(sorted(code.submission.modules)).encode()  # a test can see which files there are
        self.requests: dict[bytes, Request] = {}
        self.room = 10**6  # characters; with none left, it is of no use

    def add(self, request: Request, reply: str) -> None:
        request["said"] = request["said"].replace(self.folder, FOLDER)
        if "folder" in request:
            request["folder"] = FOLDER
        self.room -= 1000 + len(request["said"])
        if self.room > 0:
            self.requests[self.so_far] = request
        said = dumps([request["said"], reply.replace(self.folder, FOLDER)])
        self.so_far = sha256(self.so_far + said.encode()).digest()

    def keep(self, check: Check) -> None:
        """Remember that this run has passed."""
        if self.requests and self.room > 0 and len(NEXT) < MOST_KEPT:
            for so_far, request in self.requests.items():
                NEXT.setdefault((check, so_far), request)
            NEXT[check, self.so_far], request["is_last"] = None, True


def passes_again(check: Check, code: StudentCode, clock: Clock) -> bool:
    """Make a test's requests for as long as the replies are ones that have passed. Return whether all are."""
    recording, has_called_back = Recording(code), False
    while request := NEXT.get((check, recording.so_far)):
        reply = send(request, code, clock)
        said = reply.value if type(reply.value) is str and not reply.forbidden else ""
        recording.add(request, said)
        has_called_back |= said.startswith('{"verb":"do"')
    has_passed = (check, recording.so_far) in NEXT
    if has_called_back and not has_passed:  # the worker may be waiting for an answer
        code.finish()
    code.loaded = set()
    return has_passed
