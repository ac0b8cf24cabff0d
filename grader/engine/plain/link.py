"""The judge's side of a plain test's conversation with a worker. Nothing that the worker says is taken on trust."""

import builtins
import os
import re
import sys
from abc import ABC
from collections.abc import Callable
from contextlib import AbstractContextManager
from json import dumps, loads
from threading import RLock
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, NoReturn

import pytest

from ...rubric import Task
from ..model.errors import GraderFault
from ..model.fault import Fault
from ..model.outcome import Forbidden
from ..model.plain_test import PlainTest
from ..model.settings import Limits
from ..running.student_code import StudentCode
from ..running.watchdog import AT_MOST, Clock
from ..worker.conversation import is_common
from ..worker.handles import UNPATCHED
from ..worker.handles.crossing import MOST_HANDLES, REAL, Side
from ..worker.handles.stand_ins import BINARY, is_stand_in, local
from ..worker.protocol import Mode, Request
from .callbacks import permitted
from .fence import Fence, Stopped
from .patches import Patches
from .transcript import Transcript

__builtins__ = UNPATCHED
MOST_CALLS = 50_000  # in one test, in both directions; to look up an attribute is one too
CPU_A_CALL, WAIT_A_CALL = 1e-4, 1e-3  # seconds
MOST_HEARD = 2**27  # characters in one test
MOST_PARTS = 10**7  # of a value, counting each list as often as it is held
CATCHABLE = {"raised", "syntax", "import", "package", "missing", "unindented", "nested", "recursion", "exit"}
CATCHABLE |= {"more_input"}
ENDS_THE_RUN = (GraderFault, KeyboardInterrupt, pytest.exit.Exception)  # if it is not a test that raises one
UNFIT = re.compile(r"\(\) (takes|missing|got) ")  # how Python says that a function has other parameters


class Abstract(ABC):  # noqa: B024
    """Is how `issubclass(cls, ABC)` comes to hold for a student's class, since Python asks each subclass of ABC."""

    @classmethod
    def __subclasshook__(cls, other: type) -> bool:
        return is_stand_in(other) and any(
            is_stand_in(each) and local(each, "__name__") == "ABC" for each in type.mro(other)
        )


class Link(Side):
    """One run of one test on one submission.

    `liberties` are what the solution does in this test: the operators between its objects and plain values, "stub" if
    it raises NotImplementedError, "unfit" if it lacks a call's parameters, and "absent" if it lacks the task's method.
    With None this is the solution, and `taken` will tell of them.
    """

    def __init__(self, code: StudentCode, task: Task, fence: Fence, liberties: list[str] | None, mode: Mode) -> None:
        super().__init__(1, fence.folder)
        self.code, self.task, self.fence, self.liberties, self.mode = code, task, fence, liberties, mode
        self.clock, self.transcript, self.patches = code.clock(task.part), Transcript(), Patches()
        self.taken: set[str] = set()
        self.faults: dict[int, tuple[BaseException, Fault]] = {}  # by the id of each exception that the worker raised
        self.passed: set[int] = set()  # the ids of the classes that the test has handed over
        self.called: list[Any] = []
        self.printed = ""
        self.turn = RLock()  # since a test may call from a thread, to time the call
        self.withheld: list[str] = []  # the test's data files, which may hold its answers
        self.said: list[tuple[Request, str]] | None = []  # each request and reply, if those alone decide the test
        self.apart: Callable[[], AbstractContextManager[None]] = fence.lowered  # is around each request
        self.room = 10**6  # characters, for that list
        self.calls = self.heard = self.depth = 0

    def ask(self, function: str, *operands: Any) -> Any:
        with self.turn:
            return self.ask_in_turn(function, operands)

    def ask_in_turn(self, function: str, operands: tuple[Any, ...]) -> Any:
        """Make a request, serve the callbacks that it leads to, and return or raise its answer."""
        if function == "getattr" and operands[1] == "co_filename":
            self.fence.stop("source")
        line, origin = self.transcript.begin(function, operands)
        _, _, name, cls = self.task.target
        is_target = self.task.target.kind == "program" or origin == (cls, name)
        value = None
        try:
            message = self.exchange("do", (function, *operands), is_target)
            while message["verb"] == "do":
                message = self.exchange(*self.call_back(message.pop("body")), is_target)
            value = message["body"]
        finally:
            is_shown = not self.depth and (function != "import" or self.task.target.kind == "program")
            returned = None if id(value) in self.faults else value
            self.transcript.end(function, line if is_shown else "", origin, returned)
        if message["verb"] == "return":
            return value
        error, fault = self.faults[id(value)]
        if fault.kind == "stub" and self.may("stub"):
            raise error
        is_unfit = fault.type == "TypeError" and UNFIT.search(fault.message)
        is_absent = function == "getattr" and cls and operands[1] == name
        if (is_unfit or is_absent) and not fault.frames and not self.may("unfit" if is_unfit else "absent"):
            self.stop(fault)
        if fault.kind not in CATCHABLE or fault.rescued or (fault.status == "todo" and fault.name in (cls, name)):
            self.stop(fault)
        raise error

    def stop(self, cause: Fault | Forbidden) -> NoReturn:
        """End the test, whatever it catches. A worker that waits for a callback, or cannot be believed, ends too."""
        is_sound = isinstance(cause, Forbidden) or not (cause.costly or cause.kind in ("killed", "too_large"))
        if self.depth or not is_sound:
            self.drop()
        self.fence.stop(cause)

    def drop(self) -> None:
        """End the worker. The next check gets a fresh one."""
        with self.fence.lowered():
            self.code.finish()

    def may(self, liberty: str) -> bool:
        """Return whether this test lets student code do something that could otherwise pass it unfairly."""
        self.taken.add(liberty)
        return self.liberties is None or liberty in self.liberties

    def exchange(self, verb: str, body: Any, is_target: bool) -> dict[str, Any]:
        """Send a message, and return the worker's next one."""
        self.fence.raise_if_stopped()
        self.calls += 1
        give_back(self.clock)
        if self.calls > MOST_CALLS or self.heard > MOST_HEARD:
            self.stop(Fault("calls", number=MOST_CALLS))
        said = self.write(verb, (body, self.patches.changed()))
        request = Request(action="talk", said=said, target=self.task.target[:], mode=self.mode)
        if self.mode == "debug" and not is_target:
            request["mode"] = "judge"
        if self.calls == 1:
            request["folder"] = self.fence.folder
        if is_target and (self.task.forbid or self.task.require):
            request.update({"forbid": list(self.task.forbid), "require": list(self.task.require)})
        with self.apart():
            try:
                reply = self.code.ask(request, 1, self.clock)[0]
            except BaseException as error:  # such as that of a test's own alarm; the reply may yet come
                self.drop()
                self.fence.stop(error)
        self.called += self.code.called
        if self.said is not None:
            self.said.append((request, reply.value))
            self.room -= 1000 + len(said)
            self.said = self.said if self.room > 0 else None
        if reply.forbidden:
            self.stop(Forbidden(reply.forbidden[0], [reply.forbidden[1]]))
        return self.believe(reply.value) if not reply.fault else self.stop(reply.fault)

    def write(self, verb: str, body: Any, **more: Any) -> str:
        """Return a message. With it goes each of the test's data files that it names, or whose folder it names."""
        text = super().write(verb, body, **more)
        named = [name for name in self.withheld if is_named(name, text)]
        if not named:
            return text
        self.withheld = [name for name in self.withheld if name not in named]
        message = loads(text)
        message["files"] = self.files.whole(named) | message["files"]
        return dumps(message)

    def believe(self, text: str) -> dict[str, Any]:
        """Return one of the worker's messages, and print what it has printed. Stop at one that is not in order."""
        try:
            self.heard, self.is_tangled = self.heard + len(text), False
            message = self.read(text) if text != "too large" else self.stop(Fault("too_large"))
            if self.is_tangled and weight([message["body"], message["changed"]], {}) > MOST_PARTS:
                self.stop(Fault("too_large"))
            if message["verb"] == "raise":
                error = message["body"]
                BaseException.with_traceback(error, None)  # which takes nothing but an exception
                self.faults.setdefault(id(error), (error, self.code.fault_of(message["raised"])))
            elif message["verb"] not in ("do", "return"):
                raise ValueError("no such verb")
            printed = [(sys.stderr if number == 2 else sys.stdout, "" + each) for number, each in message["printed"]]
        except ENDS_THE_RUN as error:
            self.fence.stop(error)
        except Exception:
            self.stop(Fault("killed"))
        if len(self.objects) - len(self.shared) > MOST_HANDLES:
            self.stop(Fault("handles", number=MOST_HANDLES))
        for stream, each in printed:
            self.printed += each[: max(0, int(self.code.limits.output_kb * 1024) - len(self.printed))]
            stream.write(each)
        return message

    def call_back(self, body: Any) -> tuple[str, Any]:
        """Do what the worker asks with something that the test has passed to it. Return the answer's verb and body."""
        self.depth += 1
        try:
            action = permitted(self, body) or self.stop(Fault("killed"))
            value = action()
            if body[0] == "operate" and body[2] is builtins.input and type(value) is str:
                self.transcript.typed.append(value)
            return "return", value
        except Stopped:
            self.drop()
            raise
        except BaseException as error:
            return "raise", error
        finally:
            self.depth -= 1

    def encode(self, value: Any) -> Any:
        if type(value) is not int and isinstance(value, type):
            self.passed.add(id(value))
        return super().encode(value)

    def known(self, number: int) -> Any:
        value = super().known(number)
        if number > 0 and isinstance(value, type) and id(value) not in self.passed:  # only the class of some object
            return value if is_common(value) or value.__module__ in self.fence.modules else None
        return value

    def name_of(self, value: Any) -> tuple[str, str] | None:
        if type(value) is ModuleType:
            module, name = value.__name__, ""
        elif issubclass(type(value), type | FunctionType | BuiltinFunctionType | MethodType):  # a mock fools isinstance
            module, name = value.__module__ or "", value.__name__
        else:
            return None
        module = "builtins" if module == "_io" and name == "open" else module
        is_shared = module.partition(".")[0] in (*sys.stdlib_module_names, *self.code.course.assignment.imports)
        found = getattr(sys.modules.get(module), name, None) if name else value
        return (module, name) if is_shared and found is value and not module.startswith("unittest") else None

    def find(self, module: str, name: str) -> Any:
        found = REAL.get(name) if module == "builtins" else vars(sys.modules.get(module, os)).get(name)
        return found if isinstance(found, type) and not is_stand_in(found) and is_common(found) else None

    def built(self, form: str, parts: list[Any]) -> Any:
        if form.partition(".")[0] not in sys.stdlib_module_names and not self.code.course.assignment.imports:
            raise ValueError("the assignment allows no package")
        return super().built(form, parts)

    def operate(self, owner: type, instance: Any, name: str, arguments: tuple[Any, ...], named: Any) -> Any:
        """Apply a special method. An object does not get to say for itself that it is the expected answer."""
        if name not in BINARY or not arguments:
            return super().operate(owner, instance, name, arguments, named)
        if not is_stand_in(arguments[0]) and not self.may(name):
            held = self.ask("plain", instance)
            held = None if is_stand_in(held) else held
            if name == "__contains__":
                return arguments[0] in (iter(instance) if held is None else held)
            return getattr(held, name, lambda other: NotImplemented)(*arguments) if held is not None else NotImplemented
        answer = super().operate(owner, instance, name, arguments, named)
        if name not in ("__eq__", "__ne__") or answer is NotImplemented or instance is arguments[0]:
            return answer
        says_equal = bool(answer) == (name == "__eq__")
        return NotImplemented if says_equal and self.equals_anything(instance, arguments[0]) else answer

    def equals_anything(self, instance: Any, other: Any) -> bool:
        """Return whether an object that equals some value also claims to equal a plain one that is unlike it."""
        decoys: Any = {str: "\0?", bytes: b"\0?", list: ["\0?"], tuple: ("\0?",), set: {"\0?"}, dict: {"\0?": 0}}
        decoy = 2 * abs(other) + 12345 if type(other) in (int, float) else decoys.get(type(other), "\0?")
        is_open, self.transcript.is_open = self.transcript.is_open, False
        try:
            claim = self.ask("operate", type(instance), instance, "__eq__", (decoy,), ())
            return claim is not NotImplemented and bool(claim)
        except Exception:
            return False
        finally:
            self.transcript.is_open = is_open


def is_named(file: str, message: str) -> bool:
    """Return whether a text in a message ends with the path of a file, or of one of its folders."""
    pieces = dumps(file).strip('"').split("/")
    paths = [r"[/\\]+".join(map(re.escape, pieces[: end + 1])) for end in range(len(pieces))]
    return any(re.search(rf'{path}/?"', message) for path in paths)


def clock_for(task: Task, test: PlainTest | None, code: StudentCode) -> Clock:
    """Return a test's time. Unless the course has set a limit, one that is slow on the solution gets more."""
    clock = code.clock(task.part)
    if test and code.limits.cpu_seconds == Limits.cpu_seconds:
        clock.seconds = max(clock.seconds, test.seconds)
    return clock


def give_back(clock: Clock) -> None:
    """Take off a clock what one message costs, which is no fault of the student's."""
    clock.cpu -= CPU_A_CALL
    clock.asleep -= WAIT_A_CALL
    clock.wall -= AT_MOST * WAIT_A_CALL


def end_talk(code: StudentCode) -> None:
    """Tell a worker that a test is over. One that has left something running is ended."""
    if code.running():
        code.ask(Request(action="end_talk"), 1, Clock(30))
    code.loaded = set()


def weight(value: Any, weights: dict[int, int]) -> int:
    """Return how many parts a comparison of a value could visit."""
    if type(value) in (str, int, float) or is_stand_in(value) or not hasattr(value, "__len__"):
        return 1
    if id(value) not in weights and local(type(value), "__module__") in ("builtins", "collections"):
        weights[id(value)] = 1
        parts = () if isinstance(value, range | type) else value.values() if isinstance(value, dict) else value
        weights[id(value)] = 1 + sum(weight(part, weights) for part in parts)
    return weights.get(id(value), 1)
