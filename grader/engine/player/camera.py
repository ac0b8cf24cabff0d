"""Take the frames that an assignment's driver gives.

This file is sent to the worker as text, with the driver, and both run there as modules of the student's package.
So neither can import the grader.
"""

import json
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from itertools import islice
from types import ModuleType, SimpleNamespace
from typing import Any, TypeVar

Plain = TypeVar("Plain")
LARGEST = 1e12  # of the numbers in an answer; nothing larger can be drawn
TOO_LARGE = "Its answer holds a number that is infinite, or far too large."


class BadAnswer(Exception):
    """A task returned something that the scene cannot go on from."""


class Student:
    """The driver's way to the student's code."""

    def __init__(self) -> None:
        self.last_task = ""
        self.broken_laws: dict[str, list[int]] = {}

    def find(self, module: str, name: str) -> Any:
        """Return a class or a function of the student's."""
        return getattr(module_named(module), name)

    def make(self, module: str, name: str, *arguments: Any) -> Any:
        """Return a new object of one of the student's classes."""
        self.last_task = f"{name}.__init__"
        return self.find(module, name)(*arguments)

    def ask(self, task: str, read: Callable[[Any], Plain], *arguments: Any) -> Plain:
        """Call a task, and `read` its answer into plain values. For a method, the object is the first argument."""
        self.last_task = task
        owner, name = task.split(".")
        if arguments and owner[0].isupper():
            answer = getattr(arguments[0], name)(*arguments[1:])
        else:
            answer = self.find(owner, name)(*arguments)
        try:
            plain = read(answer)
            require_drawable(plain)
        except OverflowError:
            raise BadAnswer(TOO_LARGE) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            gave = "None" if answer is None else f"a value of type {type(answer).__name__}"
            raise BadAnswer(f"It returned {gave}, which is not the answer that the handout describes.") from None
        return plain

    def breaks(self, law: str, *subjects: int) -> None:
        """Note that an answer has broken a law, and for which things. The scene's `symptoms` words it."""
        self.broken_laws.setdefault(law, list(subjects))


student = Student()
frames: Iterator[list[float]] | None = None


@cache
def module_named(name: str) -> ModuleType:
    """Return a module of the student's package. A scene asks many thousands of times."""
    return import_module(f"{__package__}.{name}")


def require_drawable(value: object) -> None:
    """Refuse a value that is, or holds, a number that cannot be drawn."""
    if isinstance(value, (list, tuple)):
        for each in value:
            require_drawable(each)
    elif isinstance(value, (int, float, complex)) and not abs(value) < LARGEST:
        raise BadAnswer("Its answer holds NaN, which means 'not a number'." if value != value else TOO_LARGE)


def next_frame(scene: str = "", first: int = 0) -> tuple[list[float], dict[str, list[int]]]:
    """Return the next frame, and the laws broken on the way to it.

    The first call of each batch has the scene, as JSON, and the frame to go on from, in case the worker is new.
    """
    global frames
    if frames is None:
        fields = json.loads(scene, object_hook=lambda values: SimpleNamespace(**values))
        frames = islice(student.find("_driver", "frames")(fields, student), first, None)
    student.broken_laws = {}
    return next(frames), student.broken_laws


def last_task() -> str:
    """Return the id of the task that was called last."""
    return student.last_task
