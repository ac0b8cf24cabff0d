"""What one call of the student's code did."""

from dataclasses import dataclass
from typing import Any

from .fault import Fault, Frame


@dataclass(slots=True)
class Reply:
    """A value or a fault, and what else the worker saw. It tells of printing and files only if the case asks."""

    value: Any = None
    fault: Fault | None = None
    before: Any = None  # its arguments as the student's code had made them, if the case does not tell
    after: Any = None  # its arguments, if they came back different
    earlier: Any = None  # the value of the call before, as it was and as it is now, if those differ
    changed: tuple[Any, Any] | None = None  # an argument that it should have left, as it was and as it is
    printed: str = ""  # to standard output
    screen: str = ""  # the same, with standard error
    files: dict[str, str | None] | None = None  # those that it wrote, or with None removed
    lines_read: int = 0  # of those that were typed
    asked_again: bool = False  # it wanted a line after the last
    forbidden: tuple[str, Frame] | None = None  # a name that it must not use, and where it did
