"""Why student code gave no answer, as facts, with the student's own lines. report/fault_words.py words them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .note import Note

# The status of each kind of fault that is not an error.
STATUSES = dict.fromkeys(["timeout", "alarm", "calls"], "timeout") | {"lost": "blocked"}
STATUSES |= dict.fromkeys(["absent", "missing", "unindented", "nested", "unwritten"], "todo")


class Frame(NamedTuple):
    """A line of the student's."""

    file: str
    line: int
    function: str
    code: str
    cell: tuple[int, int] | None = None  # in a notebook: which code cell, and which line of that


@dataclass
class Fault:
    """Why there is no answer."""

    kind: str  # a key of fault_words.SENTENCES
    type: str = ""  # the exception's class
    message: str = ""  # the exception's own text
    name: str = ""  # what is missing or avoided, the file that cannot be read, or the signal
    owner: str = ""  # where a missing name was looked for
    near: str = ""  # what may be a misspelling of it
    number: float = 0  # the limit that was passed, or the exit status
    bases: tuple[str, ...] = ()  # the names of the exception's classes, if the call itself raised it
    rescued: bool = False  # it lies in a part of a file that a rescue left out
    allowed: tuple[str, ...] = ()  # the packages that it could have imported
    note: Note | None = None  # why the submission has no such module
    frames: list[Frame] = field(default_factory=list)  # outermost first
    source: str = ""  # the text of the file that raised
    printed: bytes | None = None  # if the log would not tell it the same way twice

    @property
    def status(self) -> str:
        """The status of a check that ends in it."""
        return STATUSES.get(self.kind, "error")

    @property
    def costly(self) -> bool:
        """Whether it used up the time or the memory, so that it is not worth meeting again."""
        return self.kind in ("timeout", "alarm", "memory", "calls", "handles")

    @property
    def exception(self) -> str:
        """The last line of Python's own traceback."""
        return f"{self.type}: {self.message}" if self.message else self.type

    @property
    def functions(self) -> list[list[str]]:
        """The file and the function of each frame."""
        return [[frame.file, frame.function] for frame in self.frames]
