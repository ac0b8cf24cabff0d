"""Describe an exception of the student's as facts, with the lines of theirs that led to it."""

import builtins
import errno
import sys
from collections.abc import Callable
from types import ModuleType, TracebackType
from typing import Any, NoReturn

from .records import Place, Raised

MOST_FRAMES = 3


class Missing(Exception):
    """A class or function that the handout names is not there."""

    def __init__(self, kind: str, name: str, owner: str, near: str = "") -> None:
        self.raised = Raised(kind=kind, name=name, owner=owner, near=near)


class Unreadable(Exception):
    """The file of this name is not text that Python can read."""


class Avoided(BaseException):
    """The student's code has reached this task, or module, which is known to use up the time or the memory."""

    def stand_in(self) -> Callable[..., NoReturn]:
        """Return a function that raises this at once."""

        def function(*arguments: object, **named: object) -> NoReturn:
            raise Avoided(*self.args)

        return function


class AskedForInput(BaseException):
    """The student's code called input(). It is no Exception, so that a loop which asks again ends too."""


class EndOfInput(EOFError):
    """The student's code called input() after the last line that its case gives. It may be waiting for just that."""


class OutOfInput(BaseException):
    """The student's code is stopped, since it waits for a line that its case does not give."""


class Skipped(BaseException):
    """The student's code has needed a part of its file that was left out, for the fault that this holds."""

    def __init__(self, raised: Raised) -> None:
        self.raised = raised


KINDS = {
    Avoided: "avoided",
    Unreadable: "unreadable",
    NotImplementedError: "stub",
    MemoryError: "memory",
    RecursionError: "recursion",
    SystemExit: "exit",
    AskedForInput: "input",
    EndOfInput: "more_input",
    OutOfInput: "more_input",
}


def near_match(name: str, names: list[str]) -> str:
    """Return the one of some names that is likeliest to be a misspelling of this one, if any is."""
    from difflib import get_close_matches

    spellings = {other.lower(): other for other in sorted(names)}
    matches = get_close_matches(name.lower(), spellings, 1, 0.75)
    matches = matches or [other for other in spellings if name.lower().removesuffix(".py") in other]
    return spellings[matches[0]] if matches else ""


def describe(error: BaseException, filenames: set[str], package: str) -> Raised:
    """Return what was raised, with the innermost frames that lie in these files."""
    frames = student_frames(error.__traceback__, filenames)
    raised = Raised(kind=kind_of(error, package), type=type(error).__name__, message=message_of(error))
    if isinstance(error, Skipped):
        raised = error.raised.copy()
        raised["skipped"] = True
        cause = raised["frames"]
        if frames and cause and frames[-1][::2] == cause[-1][::2]:  # the function that stands in for a broken one
            frames.pop()
        frames += cause
    elif isinstance(error, Missing):
        raised = error.raised.copy()
    elif isinstance(error, Avoided | Unreadable):
        raised["name"] = str(error)
    elif isinstance(error, SyntaxError) and error.filename in filenames:
        raised.update({"kind": "syntax", "message": error.msg})
        frames = [(str(error.filename), error.lineno or 1, "<module>")]
    elif isinstance(error, SystemExit):
        raised["status"] = int.__int__(error.code) % 256 if isinstance(error.code, int) else int(error.code is not None)
    elif isinstance(error, RecursionError):
        frames = until_repeat(frames)
    elif isinstance(error, ImportError):
        raised.update({"name": error.name or "", "message": raised["message"].removesuffix(f" ({error.path})")})
    elif isinstance(error, AttributeError | NameError):
        raised["name"] = getattr(error, "name", None) or ""
        if isinstance(holder := getattr(error, "obj", None), ModuleType):
            raised["owner"] = holder.__name__
    raised["frames"] = frames[-MOST_FRAMES:]
    return raised


def kind_of(error: BaseException, package: str) -> str:
    """Return an exception's kind of fault."""
    if isinstance(error, ImportError):
        outside = isinstance(error, ModuleNotFoundError) and is_outside_package(error.name or "", package)
        return "package" if outside else "import"
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return "file"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "scratch"
    if isinstance(error, SystemError) and "without exception set" in message_of(
        error
    ):  # 3.11, with no room for a frame
        return "memory"
    if isinstance(error, BlockingIOError) or "can't start new thread" in message_of(error):
        return "processes"
    if type(error) is EOFError and message_of(error) == "EOF when reading a line":  # the real input(), with no keyboard
        return "input"
    return next((kind for cls, kind in KINDS.items() if isinstance(error, cls)), "raised")


def class_names(error: BaseException) -> list[str]:
    """Return the names of an exception's classes, less any that only borrows the name of a built-in one."""
    return [cls.__name__ for cls in type(error).__mro__ if getattr(builtins, cls.__name__, cls) is cls]


def is_outside_package(name: str, package: str) -> bool:
    """Return whether a module that was not found is neither standard nor meant to be the student's."""
    return name.partition(".")[0] not in {package, *sys.stdlib_module_names}


def message_of(error: BaseException) -> str:
    """Return the start of an exception's text, which the student's own code may compute."""
    try:
        return str(error)[:300]
    except BaseException:
        return ""


def until_repeat(frames: list[Any]) -> list[Any]:
    """Return frames as far as the first that comes again. Where a recursion was stopped differs from run to run."""
    return next((frames[: index + 1] for index, frame in enumerate(frames) if frame in frames[index + 1 :]), frames)


def student_frames(trace: TracebackType | None, filenames: set[str]) -> list[Place]:
    """Return file, line and function for each frame in these files, outermost first."""
    frames: list[Place] = []
    while trace and len(frames) < 1000:
        code = trace.tb_frame.f_code
        if code.co_filename in filenames:
            frames.append((code.co_filename, trace.tb_lineno or 1, code.co_name))
        trace = trace.tb_next
    return frames
