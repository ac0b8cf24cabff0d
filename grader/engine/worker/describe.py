"""Describe an exception of the student's in a few words, with the lines of theirs that led to it."""

import errno
import sys
from collections.abc import Callable
from types import TracebackType
from typing import Any, NoReturn

MOST_FRAMES = 3
RECURSION = "endless recursion. Does it call itself every time, directly or through another function?"


class Missing(Exception):
    """A class or function that the handout names is not there."""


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


def no_input(prompt: object = "") -> str:
    """Stand in for input()."""
    raise AskedForInput


def near_match(name: str, names: list[str]) -> str:
    """Return a sentence that offers the likeliest misspelling, if there is one."""
    from difflib import get_close_matches

    spellings = {other.lower(): other for other in sorted(names)}
    matches = get_close_matches(name.lower(), spellings, 1, 0.75)
    matches = matches or [other for other in spellings if name.lower().removesuffix(".py") in other]
    return f" There is '{spellings[matches[0]]}': is it misspelt?" if matches else ""


def describe(error: BaseException, filenames: set[str], package: str) -> dict[str, Any]:
    """Return the fault's kind, its text, and the innermost frames that lie in these files."""
    frames = student_frames(error.__traceback__, filenames)
    kind, text = "raised", f"{type(error).__name__}: {message_of(error)}".removesuffix(": ")
    if isinstance(error, Missing):
        kind, text = "missing", str(error)
    elif isinstance(error, Avoided):
        kind, text = "avoided", str(error)
    elif isinstance(error, Unreadable):
        text = f"Python cannot read the characters in '{error}'. Save it as UTF-8."
    elif isinstance(error, NotImplementedError):
        kind = "stub"
    elif isinstance(error, MemoryError):
        kind, text = "memory", ""
    elif isinstance(error, SyntaxError) and error.filename in filenames:
        text = f"{type(error).__name__}: {error.msg}"
        frames = [[error.filename, error.lineno or 1, "<module>"]]
    elif isinstance(error, RecursionError):
        text, frames = f"RecursionError: {RECURSION}", until_repeat(frames)
    elif isinstance(error, SystemExit):
        text = "SystemExit: it called sys.exit() or exit(), which ends the program with no answer."
    elif isinstance(error, AskedForInput | EOFError):
        text = "EOFError: it called input(), but nobody types while it is graded."
    elif isinstance(error, ModuleNotFoundError) and is_outside_package(error.name or "", package):
        text += ". Only the standard library and your own files are allowed."
    elif isinstance(error, ImportError) and error.path:
        text = text.removesuffix(f" ({error.path})")
    elif isinstance(error, OSError) and error.errno == errno.EFBIG:
        kind = "file"
    elif isinstance(error, BlockingIOError) or "can't start new thread" in text:
        text = f"{type(error).__name__}: it started too many threads or processes."
    return {"kind": kind, "text": text, "frames": frames[-MOST_FRAMES:]}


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


def student_frames(trace: TracebackType | None, filenames: set[str]) -> list[list[Any]]:
    """Return file, line and function for each frame in these files, outermost first."""
    frames: list[list[Any]] = []
    while trace and len(frames) < 1000:
        code = trace.tb_frame.f_code
        if code.co_filename in filenames:
            frames.append([code.co_filename, trace.tb_lineno or 1, code.co_name])
        trace = trace.tb_next
    return frames
