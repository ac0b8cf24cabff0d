"""Blackboard."""

import os
import re
from dataclasses import replace
from datetime import datetime

from ....engine.errors import Refused
from ..entries import Entry, Student
from ..layout import Column, Layout
from ..sheets import Sheet, tidy
from .file_names import grouped, latest, matches_of
from .record import Platform

# Collisions_aquill_attempt_2026-03-04-13-20-05_ball.py; its receipt has ".txt" after the time
BLACKBOARD = re.compile(r"(?P<id>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")


def named(entries: list[Entry]) -> list[Entry]:
    """Return the entries that are named as Blackboard names them."""
    return [entry for _, entry in matches_of(BLACKBOARD, entries)]


def students(entries: list[Entry]) -> list[Student]:
    """Read a Blackboard download. Title and username may both hold "_", so the receipts part them."""
    groups = grouped(matches_of(BLACKBOARD, entries), lambda match: match["id"])
    students = {stem: latest(stem, "", own, _blackboard_time) for stem, own in groups.items()}
    titles = set()
    for stem, student in students.items():
        receipts = [entry for entry in student.entries if BLACKBOARD.fullmatch(entry.name)]
        receipt = "".join(map(_text, receipts))
        original = {new: old for old, new in re.findall(r"Original filename: (.+)\s+Filename: (.+)", receipt)}
        front = f"{stem}_attempt_{student.submitted or datetime.min:%Y-%m-%d-%H-%M-%S}_"
        student.entries = [
            entry.renamed(original.get(front + entry.name, entry.name))
            for entry in student.entries
            if entry not in receipts
        ]
        who = re.match(r".*?: (.*) \((.+)\)", receipt)
        if who and stem.endswith(f"_{who[2]}"):
            student.name, student.id = who.groups()
            titles.add(stem.removesuffix(student.id))
    title = min(titles, default=os.path.commonprefix(list(groups)).rpartition("_")[0] + "_")
    for stem, student in students.items():
        if student.id == stem:
            student.id = stem.removeprefix(title)
        student.known_as = [student.id]
    return list(students.values())


def is_export(header: list[str], below: list[str]) -> bool:
    """Return whether this header, with this row below it, is Blackboard's."""
    return "username" in header


def layout(sheet: Sheet) -> Layout:
    """Read a Blackboard export, with headings such as "Collisions [Total Pts: 100 Score] |4417"."""
    id = sheet.header.index("username")
    columns = []
    for index, heading in enumerate(sheet.rows[sheet.top]):
        parts = re.fullmatch(r"(.*?)(?:\[total pts:\s*([^]]*)\])?\s*\|\s*\d+\s*", heading, re.I | re.DOTALL)
        if parts and not tidy(parts[2] or "").startswith("up to"):  # "up to" marks a calculated total
            maximum, _, display = tidy(parts[2] or "").partition(" ")
            refusal = f"it is shown as {display}; show it as Score" if display not in ("", "score") else ""
            columns.append(Column(index, parts[1], re.sub(r",(?=\d{3}\b)", "", maximum), refusal))
    return Layout([row for row in sheet.body if row[id].strip()], id, columns)


def _blackboard_time(text: str) -> datetime:
    return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")


def _text(receipt: Entry) -> str:
    """Return a receipt's text, or nothing if it is damaged: the file names are enough to grade by."""
    try:
        data = b"".join(replace(file, size=min(file.size, 2**16)).read() for file in receipt.files())
    except (Refused, OSError):
        return ""
    return data.decode("utf-8-sig", errors="replace").replace("\r", "")


PLATFORM = Platform("blackboard", named, students, is_export, layout, delimiters=",\t", imports_quoted=True)
