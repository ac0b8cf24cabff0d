"""The top level of a download, a zip or a folder alike, and the students whose work it is."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from ....engine.intake.archives import class_zip
from ....engine.intake.files import File, files_at, is_clutter
from ....engine.model.errors import Refused
from .concerns import Concern
from .sheets import decoded

PAPERWORK = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".toml", ".md", ".html", ".json", ".yml", ".ini", ".db")


@dataclass(frozen=True)
class Entry:
    """A file or a folder of the download. A folder on disk is not listed until it is wanted."""

    name: str
    files: Callable[[], Iterable[File]]
    inside: "Callable[[], list[Entry]] | None" = None  # what a folder holds; None for a file
    own_name: str = ""  # of a file, before the platform renamed it

    def text(self, most: int) -> str:
        """Return a file's text, or nothing if it is damaged or has more bytes than `most`."""
        try:
            return "".join(decoded(file.read()) for file in self.files() if file.size <= most)
        except (Refused, OSError):
            return ""


@dataclass
class Student:
    """One student, or one group, and the attempt to grade."""

    id: str
    name: str
    entries: list[Entry]
    late: bool = False
    submitted: datetime | None = None
    attempts: int = 1
    known_as: list[str] = field(default_factory=list)  # ids beyond this platform, such as an email
    concerns: list[Concern] = field(default_factory=list)
    doubt: Concern | None = None  # why the id must not be trusted to find a row of the gradebook
    mended: list[Entry] = field(default_factory=list)  # what staff have put in place of the entries
    group: str = ""  # names one submission that is listed for each of its members, as on Gradescope
    title: str = ""  # of the assignment, if the download says
    is_team: bool = False
    gradable: bool = True
    folder: str = ""  # a safe and distinct name, for the results

    def files(self) -> Iterator[File]:
        """List the attempt's files under the student's own names."""
        for entry in self.entries:
            for file in entry.files():
                yield file if entry.inside else replace(file, name=entry.own_name or file.name)


def entries_at(path: Path) -> list[Entry]:
    """List the top level of a folder or a zip."""
    if not path.is_dir():
        return _entries_in_zip(*class_zip(next(files_at(path))))
    entries = []
    for each in sorted(path.iterdir()):
        name = os.fsencode(each.name).decode(errors="backslashreplace")  # the same in any locale
        inside = partial(entries_at, each) if os.path.isdir(each) else None
        entries.append(Entry(name, partial(files_at, each), inside))
    return [entry for entry in entries if not is_clutter(entry.name)]


def _entries_in_zip(files: list[File], folders: set[str]) -> list[Entry]:
    """Gather files by the first step of their paths. An empty folder is a student too."""
    entries, files_in, folders_in = [], defaultdict(list), defaultdict(set)
    for file in files:
        first, slash, rest = file.name.partition("/")
        if slash:
            files_in[first].append(replace(file, name=rest))
        else:
            entries.append(Entry(file.name, [file].copy))
    for folder in folders:
        first, _, rest = folder.partition("/")
        if first and not is_clutter(first):
            folders_in[first].add(rest)
    for name in files_in.keys() | folders_in.keys():
        inside = partial(_entries_in_zip, files_in[name], folders_in[name])
        entries.append(Entry(name, files_in[name].copy, inside))
    return sorted(entries, key=lambda entry: entry.name)


def is_paperwork(entry: Entry) -> bool:
    """Return whether an entry is a loose table, page or note, and so nobody's work."""
    return not entry.inside and entry.name.lower().endswith(PAPERWORK)
