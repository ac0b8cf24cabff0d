"""Remember the conversations that have passed a test. Right work mostly gives the same replies, to the last byte.

Every call is still made of every student. What is spared is running the test again on the very same replies.
"""

from hashlib import sha256
from json import dumps

from ...rubric import Check
from ..running.student_code import StudentCode
from ..worker.protocol import Request
from .link import Link, clock_for, give_back

FOLDER = "/the folder of the test"  # in place of that of one run
MOST_KEPT = 50_000  # requests
NEXT: dict[tuple[Check, bytes], Request | None] = {}  # by all that has been said: what follows, or None for a pass


def add(check: Check, link: Link) -> None:
    """Keep the conversation of a test that has just passed."""
    if not link.said or len(NEXT) > MOST_KEPT:
        return
    folder, so_far = dumps(link.fence.folder)[1:-1], b""
    for request, reply in link.said:
        request["said"] = request["said"].replace(folder, FOLDER)
        if "folder" in request:
            request["folder"] = FOLDER
        NEXT.setdefault((check, so_far), request)
        so_far = digest(so_far, request, reply.replace(folder, FOLDER))
    NEXT[check, so_far], request["is_last"] = None, True


def has(check: Check, code: StudentCode) -> bool:
    """Make a test's requests for as long as the replies are ones that have passed. Return whether all of them are."""
    so_far, clock, has_called_back = b"", clock_for(check.task, check.test, code), False
    while request := NEXT.get((check, so_far)):
        give_back(clock)
        reply = code.ask(request, 1, clock)[0]
        said = reply.value if type(reply.value) is str and not reply.forbidden else ""
        so_far, has_called_back = digest(so_far, request, said), has_called_back or said.startswith('{"verb":"do"')
    has_passed = (check, so_far) in NEXT
    if has_called_back and not has_passed:  # the worker may be waiting for an answer
        code.finish()
    code.loaded = set()
    return has_passed


def digest(before: bytes, request: Request, reply: str) -> bytes:
    return sha256(before + dumps([request["said"], reply]).encode()).digest()
