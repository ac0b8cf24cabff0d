"""A student's work, once intake/ has settled which file is which module."""

from codecs import BOM_UTF8
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath

from .note import Note


@dataclass(frozen=True)
class Source:
    """One Python file, or the code of one notebook."""

    name: str  # as it was handed in
    data: bytes
    path: Path | None = None  # where these very bytes are on disk, if they are
    cells: tuple[int, ...] = ()  # of a notebook: how many lines stand before each code cell

    @cached_property
    def folder(self) -> tuple[str, ...]:
        """The folders that it lies in."""
        return PurePosixPath(self.name).parts[:-1]

    def cell_of(self, line: int) -> tuple[int, int] | None:
        """Return which code cell of a notebook a line is in, and which line of that it is."""
        starts = [start for start in self.cells if start < line]
        return (len(starts), line - starts[-1]) if starts else None

    @lru_cache(maxsize=16)  # noqa: B019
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
