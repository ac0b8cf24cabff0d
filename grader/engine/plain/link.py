"""The judge's side of a plain test's conversation with a worker. Nothing that the worker says is taken on trust."""

import builtins
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from threading import RLock
from typing import Any, NoReturn

import pytest

from ..model.errors import GraderFault
from ..model.fault import Fault
from ..model.outcome import Forbidden
from ..worker.handles import UNPATCHED
from ..worker.handles.stand_ins import BINARY
from . import fairness
from .fence import Fence, Stopped
from .patches import Patches
from .tape import Tape
from .transcript import Transcript
from .wary import Wary, weight

__builtins__ = UNPATCHED
MOST_CALLS = 50_000  # in one test, in both directions; to look up an attribute is one too
MOST_HANDLES = 50_000
MOST_HEARD = 2**27  # characters in one test
MOST_PARTS = 10**7  # of a value, as `weight` counts them
ENDS_THE_RUN = (GraderFault, KeyboardInterrupt, pytest.exit.Exception)  # unless a test raises one


class Link(Wary):
    """One run of one test on one submission. In a survey that is the solution, and the test is being found out."""

    def __init__(self, tape: Tape, fence: Fence, is_survey: bool = False) -> None:
        super().__init__(fence, tape.code.course.assignment.imports)
        self.tape, self.code, self.task, self.test = tape, tape.code, tape.task, tape.test
        self.is_survey, self.is_program = is_survey, self.task.target.kind == "program"
        self.transcript, self.patches = Transcript(), Patches()
        self.faults: dict[int, Fault] = {}  # by the id of each exception that the worker has raised
        self.called: list[Any] = []  # the student's functions, in the mode `watch`
        self.printed = ""
        self.turn = RLock()  # since a test may call from a thread, to time the call
        self.apart: Callable[[], AbstractContextManager[None]] = fence.lowered  # is around each request
        self.calls = self.heard = self.depth = 0

    def ask(self, function: str, *operands: Any) -> Any:
        """Have the worker call one of its functions, and return or raise what that does."""
        with self.turn:
            if function == "operate" and operands[1] in BINARY and operands[2]:
                return fairness.operate(self, *operands)
            return self.step(function, *operands)

    def step(self, function: str, *operands: Any) -> Any:
        """Do the same, with no guard on operators, and write it down."""
        attribute = operands[1] if function == "getattr" else ""
        if attribute == "co_filename":
            self.fence.stop("source")
        is_shown = not (self.depth or self.reading) and (function != "import" or self.is_program)
        step = self.transcript.begin(function, operands, is_shown)
        is_target = self.is_program or step.origin == (self.task.target.cls, self.task.target.name)
        verb, value = self.converse((function, *operands), is_target)
        self.transcript.end(step, value if verb == "return" else None)
        if verb == "return":
            return value
        if not fairness.may_catch(self, self.faults[id(value)], attribute):
            self.stop(self.faults[id(value)])
        raise value

    def converse(self, body: Any, is_target: bool) -> tuple[str, Any]:
        """Make a request, serve the callbacks that it leads to, and return the answer's verb and body."""
        verb, body = self.exchange("do", body, is_target)
        while verb == "do":
            verb, body = self.exchange(*self.call_back(body), is_target)
        return verb, body

    def exchange(self, verb: str, body: Any, is_target: bool) -> tuple[str, Any]:
        """Send a message, and return the worker's next one."""
        if self.fence.cause:
            raise Stopped
        self.calls += 1
        if self.calls > MOST_CALLS or self.heard > MOST_HEARD:
            self.stop(Fault("calls", number=MOST_CALLS))
        said = self.write(verb, (body, self.patches.changed()))
        with self.apart():
            try:
                reply = self.tape.send(said, is_target)
            except BaseException as error:  # such as that of a test's own alarm; the reply may yet come
                self.drop()
                self.fence.stop(error)
        self.called += self.code.called
        if reply.forbidden:
            self.stop(Forbidden(reply.forbidden[0], [reply.forbidden[1]]))
        if reply.fault:
            self.drop()
            self.fence.stop(reply.fault)
        return self.believe(reply.value)

    def believe(self, text: str) -> tuple[str, Any]:
        """Return a message's verb and body, and print what the worker has. Stop at an unsound one."""
        try:
            self.heard += len(text)
            message = self.read(text) if text != "too large" else self.stop(Fault("too_large"))
            verb, body = message["verb"], message["body"]
            if weight([body, message["changed"]], {}) > MOST_PARTS:
                self.stop(Fault("too_large"))
            if verb == "raise":
                BaseException.with_traceback(body, None)  # which takes nothing but an exception
                self.faults.setdefault(id(body), self.code.fault_of(message["raised"]))
            elif verb not in ("do", "return"):
                raise ValueError("no such verb")
            printed = [(number, "" + each) for number, each in message["printed"]]
        except ENDS_THE_RUN as error:
            self.fence.stop(error)
        except Exception:
            self.stop(Fault("killed"))
        if len(self.objects) - len(self.shared) > MOST_HANDLES:
            self.stop(Fault("handles", number=MOST_HANDLES))
        for number, each in printed:
            self.printed = (self.printed + each)[: int(self.code.limits.output_kb * 1024)]
            (sys.stderr if number == 2 else sys.stdout).write(each)
        return verb, body

    def call_back(self, body: Any) -> tuple[str, Any]:
        """Do what the worker asks with something that the test has passed. Return the answer's verb and body."""
        self.depth += 1
        try:
            value = self.serve(*body)
            if body[0] == "operate" and body[1] is builtins.input and type(value) is str:
                self.transcript.typed.append(value)
            return "return", value
        except Stopped:
            self.drop()
            raise
        except BaseException as error:
            return "raise", error
        finally:
            self.depth -= 1

    def stop(self, cause: Fault | Forbidden) -> NoReturn:
        """End the test, whatever it catches. A worker that waits for a callback, or cannot be believed, ends too."""
        is_unsound = isinstance(cause, Fault) and (cause.costly or cause.kind in ("killed", "too_large"))
        if self.depth or is_unsound:
            self.drop()
        self.fence.stop(cause)

    def drop(self) -> None:
        """End the worker. The next check gets a fresh one."""
        with self.fence.lowered():
            self.code.finish()
