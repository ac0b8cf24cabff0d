"""Watch the student's code line by line: count its steps, write some down, or try it with an edit.

This is for advice. A count of steps, unlike a clock, ends a run at the same place each time.
"""

import gc
import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, TypedDict

from .importing.package import Package

LONGEST_TEXT = 120  # characters of one value
MOST_VARIABLES = 30
LARGEST = 2**20  # bytes of one variable; one that doubles in a loop would soon use up the memory
IS_FUNCTION = 1  # among a code object's flags
PLAIN = (int, float, complex, bool, str, bytes, range, type(None))
WRITES_ITSELF = ("decimal", "fractions", "datetime", "numpy")
Edit = tuple[str, str, bool]  # a file, the new text of one function, and whether that is a program


class Plan(TypedDict, total=False):
    """How to watch the calls that follow."""

    most: int  # steps for one call
    in_all: int  # and for all of them
    edit: Edit  # made for each request
    edits: list[Edit]  # made in turn, for `edited_calls`
    over: list[tuple[str, str]]  # if given, follow all but these functions, each a file and a name
    kept: list[tuple[int, int]]  # the ranges of followed steps to write down


class OutOfSteps(BaseException):
    """The student's code has taken more steps than the plan allows."""


@dataclass
class Scope:
    """A running function of the student's."""

    frame: FrameType
    step: dict[str, Any] | None = None  # the one under way, if it is being written down
    raising: bool = False


class Tracer:
    """Carries out one plan at a time."""

    def __init__(self, package: Package, observers: list[Any]) -> None:
        self.package, self.observers = package, observers
        self.scopes: list[Scope] = []
        self.take(Plan())

    def take(self, plan: Plan) -> None:
        """Start on a plan."""
        self.plan, self.left, self.used, self.stopped = plan, 0, 0, False
        self.followed = self.last_call = 0  # steps in all, and those before the last call
        self.steps: list[dict[str, Any]] = []
        self.lines: dict[str, set[int]] = {}  # that were followed, by file
        self.observers[:] = [self.watching] if plan else []

    def observe(self, plan: Plan) -> str:
        """Take a new plan, and return as JSON what was seen under the last."""
        names = "used", "followed", "last_call", "stopped", "lines", "steps"
        seen = json.dumps({name: getattr(self, name) for name in names}, default=sorted)
        self.take(plan)
        return seen

    @contextmanager
    def edited(self, edit: Edit) -> Iterator[None]:
        """Have an edit made meanwhile. A function's needs no import, so the file's trials never meet it."""
        file, text, is_program = edit
        setup = self.package.setup
        sources, codes = setup["sources"], {}
        if is_program:
            program = file, text.encode().decode("latin-1")
            setup["sources"] = {name: program if old[0] == file else old for name, old in sources.items()}
        elif module := self.package.ran.get(file):
            with suppress(SyntaxError, ValueError):  # then it stays as it was, and fails as before
                new = function_in(text, file)
                for function in functions_of(module):
                    old = function.__code__
                    if (old.co_filename, old.co_name, old.co_firstlineno) == (file, new.co_name, new.co_firstlineno):
                        codes[function], function.__code__ = old, new
        try:
            yield
        finally:
            if is_program:
                setup["sources"] = sources
            for function, code in codes.items():
                function.__code__ = code

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Be around one entry to the student's code. One from a test's callback is part of the outer."""
        if sys.gettrace() == self.enter:
            yield
            return
        allowed = min(self.plan["most"], self.plan["in_all"] - self.used)
        self.left, before = allowed, self.followed
        sys.settrace(self.enter)
        try:
            yield
        finally:
            sys.settrace(None)
            self.scopes.clear()
            self.used += allowed - self.left
            if self.followed > before:
                self.last_call = before

    def enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Return what is to watch a function that starts."""
        if frame.f_code.co_filename not in self.package.filenames:
            return None
        if "over" not in self.plan or not self.is_followed(frame):
            return self.count
        self.scopes.append(Scope(frame))
        if frame.f_code.co_flags & IS_FUNCTION:
            self.begin_step(called=frame.f_code.co_name)
        return self.follow

    def is_followed(self, frame: FrameType) -> bool:
        """Return whether this is a program or a named function, and not within one to step over."""
        code = frame.f_code
        is_program = code.co_name == "<module>" and frame.f_globals.get("__name__") == "__main__"
        if not (is_program or (code.co_flags & IS_FUNCTION and code.co_name.isidentifier())):
            return False
        within: FrameType | None = frame
        while within and not (self.scopes and within is self.scopes[-1].frame):
            if (within.f_code.co_filename, within.f_code.co_name) in self.plan["over"]:
                return False
            within = within.f_back
        return True

    def count(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Count a step, and end a run that has had its share."""
        self.left -= 1
        if self.left < 0 or (not self.left % 16 and max(map(sys.getsizeof, [0, *frame.f_locals.values()])) > LARGEST):
            self.stopped = True
            raise OutOfSteps
        return frame.f_trace

    def follow(self, frame: FrameType, event: str, argument: Any) -> Any:
        """End one step of a followed function, and begin the next."""
        scope = self.scopes[-1]
        if scope.step is not None:
            scope.step["variables"] = self.variables(frame)
            if event == "return" and not scope.raising and frame.f_code.co_flags & IS_FUNCTION:
                scope.step["returned"] = self.text_of(argument)
            if event == "exception" and argument[0] is not StopIteration:
                scope.step["raised"] = argument[0].__name__
        scope.raising = event == "exception"
        self.count(frame, event, argument)
        if event == "line":
            self.begin_step()
        elif event == "return":
            self.scopes.pop()
            if self.scopes and self.scopes[-1].frame is frame.f_back:
                self.begin_step()  # the rest of the line that called it
        return self.follow

    def begin_step(self, **more: str) -> None:
        """Note the line that is about to run, and write its step down if the plan asks."""
        scope = self.scopes[-1]
        code = scope.frame.f_code
        file, line = code.co_filename, scope.frame.f_lineno or code.co_firstlineno
        self.lines.setdefault(file, set()).add(line)
        scope.step = None
        if any(start <= self.followed < end for start, end in self.plan.get("kept", ())):
            place = {"number": self.followed, "file": file, "line": line, "depth": len(self.scopes)}
            scope.step = {**place, "variables": {}, **more}
            self.steps.append(scope.step)
        self.followed += 1

    def variables(self, frame: FrameType) -> dict[str, str]:
        """Return a frame's own variables, and the globals that it names, as text."""
        values = dict(frame.f_locals) if frame.f_code.co_flags & IS_FUNCTION else {}
        for name in frame.f_code.co_names:
            if name in frame.f_globals and not callable(frame.f_globals[name]):
                values.setdefault(name, frame.f_globals[name])
        names = [name for name in values if name[:2] != "__" and not isinstance(values[name], ModuleType)]
        return {name: self.text_of(values[name]) for name in names[:MOST_VARIABLES]}

    def text_of(self, value: Any, room: int = LONGEST_TEXT) -> str:
        """Return a value as Python writes it, as far as there is room. No student's __repr__ is run."""
        kind = type(value)
        with suppress(Exception):
            if kind in PLAIN or kind.__module__ in WRITES_ITSELF:
                text = repr(value)
                return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}... ({len(text):,} characters)"
            if isinstance(value, dict):
                keys = (f"{self.text_of(key, 30)}: " for key in value)
                return "{" + self.listed(value.values(), room, keys) + "}"
            if isinstance(value, set | frozenset):
                items = sorted(value, key=lambda item: self.text_of(item, 30)) if len(value) < 100 else value
                return "{" + self.listed(items, room) + "}" if value else "set()"
            if isinstance(value, tuple):
                return f"({self.listed(value, room)}{',' if len(value) == 1 else ''})"
            if isinstance(value, list | deque):
                return f"[{self.listed(value, room)}]"
            if kind.__module__.partition(".")[0] in (self.package.name, "__main__"):
                names = getattr(kind, "__slots__", None) or vars(value)
                fields = [object.__getattribute__(value, name) for name in names]
                return f"{kind.__name__}({self.listed(fields, room, (f'{name}=' for name in names))})"
        return "<a function>" if callable(value) and kind is not type else f"<{kind.__name__}>"

    def listed(self, parts: Any, room: int, labels: Iterable[str] = ()) -> str:
        """Return as many of a value's parts as there is room for, each after any label."""
        texts: list[str] = []
        label = iter(labels)
        for part in parts:
            if room <= 0:
                return ", ".join([*texts, f"... {len(parts):,} in all"])
            texts.append(next(label, "") + self.text_of(part, room - 20))
            room -= len(texts[-1]) + 2
        return ", ".join(texts)


@lru_cache(maxsize=1)
def functions_of(module: ModuleType) -> list[FunctionType]:
    """Return a module's functions, however its classes and decorators hold them."""
    return [each for each in gc.get_referrers(vars(module)) if type(each) is FunctionType]


@lru_cache(maxsize=1)
def function_in(text: str, file: str) -> CodeType:
    """Return the code of the one function that a text defines, in a class or not."""
    code = compile(text, file, "exec", dont_inherit=True)
    while not code.co_flags & IS_FUNCTION:
        code = [each for each in code.co_consts if isinstance(each, CodeType)][-1]
    return code


@contextmanager
def noting_calls(filenames: set[str], called: set[tuple[str, str]]) -> Iterator[None]:
    """Note the file and the name of each function of these files that is called meanwhile."""

    def note(frame: FrameType, event: str, argument: object) -> None:
        if frame.f_code.co_filename in filenames:
            called.add((frame.f_code.co_filename, frame.f_code.co_name))

    sys.settrace(note)
    try:
        yield
    finally:
        sys.settrace(None)


def debugged(function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    """Make a call in the debugger, stopping at its first line, and again if it raises."""
    import pdb

    try:
        return pdb.runcall(function, *arguments, **named)
    except Exception as error:
        pdb.post_mortem(error.__traceback__)
        raise
