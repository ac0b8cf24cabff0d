"""A folder of folders, clones or zips, each named for its student."""

from pathlib import PurePosixPath

from ..entries import Entry, Student, is_paperwork
from .record import Platform


def named(entries: list[Entry]) -> list[Entry]:
    """Return every entry that may be work."""
    return [entry for entry in entries if not is_paperwork(entry)]


def students(entries: list[Entry]) -> list[Student]:
    """Return a student for each entry."""
    ids = [entry.name if entry.inside else PurePosixPath(entry.name).stem for entry in entries]
    return [Student(id, "", [entry], known_as=[id]) for id, entry in zip(ids, entries, strict=True)]


PLATFORM = Platform("plain", named, students)
