"""A student's work, once intake/ has settled which file is which module."""

from codecs import BOM_UTF8
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from .note import Note


@dataclass(frozen=True)
class Source:
    """One Python file, or the code of one notebook."""

    name: str  # as it was handed in
    data: bytes
    path: Path | None = None  # where these very bytes are on disk, if they are

    @cached_property
    def folder(self) -> tuple[str, ...]:
        """The folders that it lies in."""
        return PurePosixPath(self.name).parts[:-1]

    def lines(self) -> list[str]:
        """Return its lines, to quote from."""
        return [line.decode(errors="replace") for line in self.data.removeprefix(BOM_UTF8).splitlines()]


@dataclass
class Submission:
    """A student's modules, by the names that they are imported under. One Source may be several modules."""

    modules: dict[str, Source] = field(default_factory=dict)
    absent: dict[str, Note] = field(default_factory=dict)  # module: why it is not among them
    notes: list[Note] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)  # the student's spelling of a module: ours
