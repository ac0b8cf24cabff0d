"""Describe an exception of the student's as facts, with the lines of theirs that led to it."""

import ast
import builtins
import errno
import sys
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from traceback import walk_tb
from types import CodeType, ModuleType
from typing import Any, NoReturn

from .records import Raised

MOST_FRAMES = 3  # that are told
MOST_DEPTH = 2000  # frames that are looked at


class Missing(Exception):
    """A class or function that the handout names is not there. Its argument is the Raised that says so."""


class Skipped(BaseException):
    """The student's code needs a part that was left out. Its argument is the Raised that says why."""


class Unreadable(Exception):
    """The file of this name is not text that Python can read."""


class Avoided(BaseException):
    """The student's code has reached this task, or module, which uses up the time or the memory."""


class AskedForInput(BaseException):
    """The student's code called input(). It is no Exception, so that a loop which asks again ends too."""


class EndOfInput(EOFError):
    """The student's code called input() after the last line that its case gives, as it may mean to."""


class OutOfInput(BaseException):
    """The student's code is stopped, since it waits for a line that its case does not give."""


KINDS = {
    Avoided: "avoided",
    Unreadable: "unreadable",
    NotImplementedError: "stub",
    MemoryError: "memory",
    RecursionError: "recursion",
    SystemExit: "exit",
    BlockingIOError: "processes",
    AskedForInput: "input",
    EndOfInput: "more_input",
    OutOfInput: "more_input",
}
BY_ERRNO = {errno.EFBIG: "file", errno.ENOSPC: "scratch", errno.EDQUOT: "scratch"}


@lru_cache(maxsize=64)
def compiled(source: str | bytes | ast.Module, filename: str) -> CodeType:
    """Return the code of a file, or of some of its statements. Raise Unreadable if it is not text."""
    try:
        return compile(source, filename, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        if any(sign in error.args[0].lower() for sign in ("null bytes", "utf-8")):
            raise Unreadable(filename) from None
        raise


def raising(error: type[BaseException], argument: object) -> Callable[..., NoReturn]:
    """Return a stand-in for a function, which raises this whatever it is given."""

    def function(*arguments: object, **named: object) -> NoReturn:
        raise error(argument)

    return function


def near_match(name: str, names: list[str]) -> str:
    """Return the one of some names that is likeliest to be a misspelling of this one, if any is."""
    from difflib import get_close_matches

    spellings = {other.lower(): other for other in sorted(names)}
    longer = [other for other in spellings if name.lower().removesuffix(".py") in other]
    matches = get_close_matches(name.lower(), spellings, 1, 0.75) or longer
    return spellings[matches[0]] if matches else ""


def describe(error: BaseException, filenames: set[str], package: str) -> Raised:
    """Return what was raised, with the innermost frames that lie in these files."""
    stack = ((frame.f_code, line or 1) for frame, line in islice(walk_tb(error.__traceback__), MOST_DEPTH))
    frames = [(code.co_filename, line, code.co_name) for code, line in stack if code.co_filename in filenames]
    raised = Raised(kind=kind_of(error, package), type=type(error).__name__, message=message_of(error))
    match error:
        case Skipped() | Missing():
            raised = error.args[0].copy()
            cause = raised.get("frames", [])
            if frames and cause and frames[-1][::2] == cause[-1][::2]:  # the stand-in of a broken function
                frames.pop()
            frames += cause
        case Avoided() | Unreadable():
            raised["name"] = str(error)
        case SyntaxError(filename=file) if file in filenames:
            raised.update({"kind": "syntax", "message": error.msg})
            frames = [(str(file), error.lineno or 1, "<module>")]
        case SystemExit(code=code):
            raised["status"] = int.__int__(code) % 256 if isinstance(code, int) else int(code is not None)
        case RecursionError():
            frames = until_repeat(frames)
        case ImportError():
            raised["name"] = error.name or ""
            raised["message"] = raised["message"].removesuffix(f" ({error.path})")
        case AttributeError() | NameError():
            raised["name"] = error.name or ""
            if isinstance(holder := getattr(error, "obj", None), ModuleType):
                raised["owner"] = holder.__name__
    raised["frames"] = frames[-MOST_FRAMES:]
    return raised


def kind_of(error: BaseException, package: str) -> str:
    """Return an exception's kind of fault."""
    message = message_of(error)
    if isinstance(error, ImportError):
        is_outside = (error.name or "").partition(".")[0] not in {package, *sys.stdlib_module_names}
        return "package" if isinstance(error, ModuleNotFoundError) and is_outside else "import"
    if isinstance(error, OSError) and type(error.errno) is int and error.errno in BY_ERRNO:
        return BY_ERRNO[error.errno]
    if isinstance(error, SystemError) and "without exception set" in message:
        return "memory"  # Python 3.11, with no room for a frame
    if "can't start new thread" in message:
        return "processes"
    if type(error) is EOFError and message == "EOF when reading a line":
        return "input"  # the real input(), with no keyboard
    return next((kind for cls, kind in KINDS.items() if isinstance(error, cls)), "raised")


def class_names(error: BaseException) -> list[str]:
    """Return the names of an exception's classes, less any that only borrows a built-in one's name."""
    return [cls.__name__ for cls in type(error).__mro__ if getattr(builtins, cls.__name__, cls) is cls]


def message_of(error: BaseException) -> str:
    """Return the start of an exception's text, which the student's own code may compute."""
    try:
        return str(error)[:300]
    except BaseException:
        return ""


def until_repeat(frames: list[Any]) -> list[Any]:
    """Return frames as far as the first that comes again. Where a recursion stops differs from run to run."""
    for count, frame in enumerate(frames, 1):
        if frame in frames[count:]:
            return frames[:count]
    return frames
