"""A folder of folders, clones or archives, each named for its student."""

from pathlib import PurePosixPath

from .....engine.intake.archives import ARCHIVE_ENDING
from ..entries import Entry, Student, is_paperwork
from .record import Platform, Roster


def named(entries: list[Entry]) -> list[Entry]:
    """Return every entry that may be work."""
    return [entry for entry in entries if not is_paperwork(entry)]


def students(entries: list[Entry], roster: Roster) -> list[Student]:
    """Return a student for each entry."""
    return [Student(id_of(entry), "", [entry], known_as=[id_of(entry)]) for entry in entries]


def id_of(entry: Entry) -> str:
    """Return a folder's name, or a file's without its ending."""
    if entry.inside:
        return entry.name
    return ARCHIVE_ENDING.sub("", entry.name) if ARCHIVE_ENDING.search(entry.name) else PurePosixPath(entry.name).stem


PLATFORM = Platform("plain", named, students)
