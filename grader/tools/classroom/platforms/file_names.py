"""What the platforms that put a student's id into the names of files have in common."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from ..entries import Entry, Student

Matches = list[tuple[re.Match[str], Entry]]


def matches_of(pattern: re.Pattern[str], entries: list[Entry]) -> Matches:
    """Return the entries whose whole names fit a pattern."""
    short = [entry for entry in entries if len(entry.name) < 500]  # a longer name would be slow to match
    return [(match, entry) for entry in short if (match := pattern.fullmatch(entry.name))]


def grouped(matches: Matches, key: Callable[[re.Match[str]], str]) -> dict[str, Matches]:
    groups = defaultdict(list)
    for match, entry in matches:
        groups[key(match)].append((match, entry))
    return groups


def renamed(matches: Matches) -> list[Entry]:
    return [entry.renamed(match["file"] or entry.name) for match, entry in matches]


def latest(id: str, name: str, own: Matches, read_time: Callable[[str], datetime]) -> Student:
    """Return a student with the files of their latest attempt alone."""
    attempts = grouped(own, lambda match: match["time"])
    student = Student(id, name, renamed(own), attempts=len(attempts))
    with suppress(ValueError):
        latest = max(attempts, key=read_time)
        return replace(student, entries=renamed(attempts[latest]), submitted=read_time(latest))
    if len(attempts) > 1:
        student.gradable = False
        dates = "; ".join(attempts)
        student.attention.append(f"Cannot tell which attempt is the latest ({dates}). Remove the others.")
    return student
