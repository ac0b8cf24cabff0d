"""Watch the student's code line by line: count its steps, write some of them down, or try it with a small edit.

This is for advice, once the grade is settled. A count of steps, unlike a clock, ends a run at the same place each time.
"""

import gc
import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, TypedDict

from .importing.package import Package

LONGEST_TEXT = 120  # characters of one value
MOST_VARIABLES = 30
LARGEST = 2**20  # bytes of one variable; a value that doubles in a loop would use up the memory in a few steps
IS_FUNCTION = 1  # among a code object's flags
PLAIN = (int, float, complex, bool, str, bytes, range, type(None))
WRITES_ITSELF = ("decimal", "fractions", "datetime", "numpy")
Edit = tuple[str, str, int, str]  # a function's file, name, line and new code; with no name, a whole program


class Plan(TypedDict, total=False):
    """How to watch the calls that follow."""

    most: int  # steps for one call
    in_all: int  # and for all of them, if that is limited
    edit: Edit  # made for each request
    edits: list[Edit]  # made in turn, for `edited_calls`
    over: list[tuple[str, str]]  # if given, follow all but these functions, each as its file and name
    kept: list[tuple[int, int]]  # the ranges of followed steps to write down


class OutOfSteps(BaseException):
    """The student's code has taken more steps than the plan allows."""


@dataclass
class Scope:
    """A running function of the student's."""

    frame: FrameType
    step: dict[str, Any] | None = None  # the one under way, if it is being written down
    texts: dict[str, str] = field(default_factory=dict)  # its variables, as they were last written down
    raising: bool = False


class Tracer:
    """Carries out one plan at a time."""

    def __init__(self, package: Package, observers: list[Any]) -> None:
        self.package, self.observers = package, observers
        self.scopes: list[Scope] = []
        self.module: ModuleType | None = None  # the last that was edited
        self.functions: list[FunctionType] = []  # that module's
        self.take(Plan())

    def take(self, plan: Plan) -> None:
        """Start on a plan."""
        self.plan, self.left, self.used, self.stopped = plan, 0, 0, False
        self.followed = self.last_call = 0  # how many steps were followed, and how many of them before the last call
        self.steps: list[dict[str, Any]] = []
        self.lines: set[tuple[str, int]] = set()

    def observe(self, plan: Plan) -> str:
        """Take a new plan, and return as JSON what was seen under the last."""
        counts = {"used": self.used, "followed": self.followed, "last_call": self.last_call}
        seen = json.dumps({**counts, "stopped": self.stopped, "lines": sorted(self.lines), "steps": self.steps})
        self.take(plan)
        self.observers[:] = [self.watching] if plan else []
        return seen

    @contextmanager
    def edited(self, edit: Edit | None) -> Iterator[None]:
        """Have an edit made meanwhile. A function's needs no new import, so the file's own trials do not meet it."""
        if not edit:
            yield
            return
        file, name, line, text = edit
        setup, module = self.package.setup, self.package.ran.get(file)
        if module and name and module is not self.module:
            self.module = module
            self.functions = [each for each in gc.get_referrers(vars(module)) if type(each) is FunctionType]
        sources, codes = setup["sources"], {each: each.__code__ for each in self.functions}
        if not name:
            program = file, text.encode().decode("latin-1")
            setup["sources"] = {own: program if source[0] == file else source for own, source in sources.items()}
        for function, code in codes.items():
            if (code.co_filename, code.co_name, code.co_firstlineno) == (file, name, line):
                with suppress(SyntaxError, ValueError):  # then it stays as it was, and fails as before
                    function.__code__ = function_in(text, file)
        try:
            yield
        finally:
            setup["sources"] = sources
            for function, code in codes.items():
                function.__code__ = code

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Be around one entry to the student's code. One that comes of a test's callback belongs to the outer one."""
        if sys.gettrace() == self.enter:
            yield
            return
        allowed = min(self.plan["most"], self.plan.get("in_all", sys.maxsize) - self.used)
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
        """Return whether this is a program, or a named function that is not within one to be stepped over."""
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
            scope.step["changed"] |= self.changes(scope)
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
        file, line = scope.frame.f_code.co_filename, scope.frame.f_lineno or scope.frame.f_code.co_firstlineno
        self.lines.add((file, line))
        scope.step = None
        if any(start <= self.followed < end for start, end in self.plan.get("kept", ())):
            place = {"number": self.followed, "file": file, "line": line, "depth": len(self.scopes)}
            scope.step = {**place, "earlier": self.changes(scope) if not more else {}, "changed": {}, **more}
            self.steps.append(scope.step)
        else:
            scope.texts = {}  # so that the first step after a gap tells of every variable
        self.followed += 1

    def changes(self, scope: Scope) -> dict[str, str]:
        """Return the variables that differ from when they were last written down, with the globals that it names."""
        frame = scope.frame
        named = {name: frame.f_globals[name] for name in frame.f_code.co_names if name in frame.f_globals}
        values = {name: value for name, value in named.items() if not callable(value)}
        if frame.f_code.co_flags & IS_FUNCTION:
            values = dict(frame.f_locals) | {name: values[name] for name in values if name not in frame.f_locals}
        names = [name for name in values if name[:2] != "__" and not isinstance(values[name], ModuleType)]
        before, scope.texts = scope.texts, {name: self.text_of(values[name]) for name in names[:MOST_VARIABLES]}
        return {name: text for name, text in scope.texts.items() if before.get(name) != text}

    def text_of(self, value: Any, room: int = LONGEST_TEXT) -> str:
        """Return a value as Python writes it, as far as there is room. No __repr__ of the student's is run."""
        kind = type(value)
        with suppress(Exception):
            if kind in PLAIN or kind.__module__ in WRITES_ITSELF:
                text = repr(value)
                return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}... ({len(text):,} characters)"
            if isinstance(value, dict):
                items: Any = ((f"{self.text_of(key, 30)}: ", value[key]) for key in value)
                return f"{{{self.listed(items, value, room)}}}"
            if isinstance(value, set | frozenset):
                items = sorted(value, key=lambda item: self.text_of(item, 30)) if len(value) < 100 else value
                return "{" + self.listed((("", item) for item in items), value, room) + "}" if value else "set()"
            if isinstance(value, list | tuple | deque):
                inside = self.listed((("", item) for item in value), value, room)
                if not isinstance(value, tuple):
                    return f"[{inside}]"
                return f"({inside},)" if len(value) == 1 else f"({inside})"
            if kind.__module__.partition(".")[0] in (self.package.name, "__main__"):
                names = getattr(kind, "__slots__", None) or vars(value)
                fields = ((f"{name}=", object.__getattribute__(value, name)) for name in names)
                return f"{kind.__name__}({self.listed(fields, names, room)})"
        return "<a function>" if callable(value) and kind is not type else f"<{kind.__name__}>"

    def listed(self, parts: Iterable[tuple[str, Any]], whole: Any, room: int) -> str:
        """Return as many of a value's parts, each after its label, as there is room for."""
        texts: list[str] = []
        for label, part in parts:
            if room <= 0:
                return ", ".join([*texts, f"... {len(whole):,} in all"])
            texts.append(label + self.text_of(part, room - 20))
            room -= len(texts[-1]) + 2
        return ", ".join(texts)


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
