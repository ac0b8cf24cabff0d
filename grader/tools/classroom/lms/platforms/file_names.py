"""What the platforms that put a student's id into the names of files have in common."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from ..concerns import concern
from ..entries import Entry, Student

Matches = list[tuple[re.Match[str], Entry]]
LONGEST_NAME = 500  # a longer one would be slow to match


def matches_of(pattern: re.Pattern[str], entries: list[Entry]) -> Matches:
    """Return the entries whose whole names fit a pattern."""
    short = [entry for entry in entries if len(entry.name) <= LONGEST_NAME]
    return [(match, entry) for entry in short if (match := pattern.fullmatch(entry.name))]


def grouped(matches: Matches, key: Callable[[re.Match[str]], str]) -> dict[str, Matches]:
    """Gather the matches that have the same key."""
    groups = defaultdict(list)
    for match, entry in matches:
        groups[key(match)].append((match, entry))
    return groups


def renamed(matches: Matches) -> list[Entry]:
    """Return the entries under the names that their author gave them."""
    return [entry.renamed(match["file"] or entry.name) for match, entry in matches]


def latest(id: str, name: str, own: Matches, read_time: Callable[[str], datetime]) -> Student:
    """Return a student with the files of their latest attempt alone."""
    attempts = grouped(own, lambda match: match["time"])
    student = Student(id, name, renamed(own), attempts=len(attempts), originals=[entry for _, entry in own])
    with suppress(ValueError):
        time = max(attempts, key=read_time)
        originals = [entry for _, entry in attempts[time]]
        return replace(student, entries=renamed(attempts[time]), submitted=read_time(time), originals=originals)
    if len(attempts) > 1:
        student.gradable = False
        student.concerns.append(concern("attempts_unordered", dates="; ".join(attempts)))
    return student


def zip_of(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Return a zip of some files. The same files give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files:
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o644 << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
