"""Blackboard. A file is named Lab 3_aquill_attempt_2026-03-04-13-20-05_work.py, and its receipt ends in -05.txt."""

import os
import re
from datetime import datetime

from ..concerns import concern
from ..entries import Entry, Student
from ..layout import Column, Layout, rows_of
from ..sheets import Sheet, id_key, tidy
from .plain import ByPattern, Roster, grouped, latest

NAME = re.compile(r"(?P<id>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
TIME = "%Y-%m-%d-%H-%M-%S"


class Blackboard(ByPattern):
    """Blackboard Original, and its Grade Center."""

    name = "blackboard"
    patterns = [NAME]
    checks_names = True
    import_step = (
        "In the Grade Center, choose Work Offline, then Upload, and upload {file}. Read the preview before you submit."
    )
    quotes_all = True

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        """Read a download. Title and username may both hold "_", so the receipts part them, or else the gradebook."""
        groups = grouped(self.matches(entries), "id")
        found = [latest("", own, lambda text: datetime.strptime(text, TIME)) for own in groups]
        stems = [student.id for student in found]
        for student in found:
            read_receipt(student)
        titles = sorted({student.title for student in found if student.title})[:1] or likely_titles(stems, roster)
        for student in found:
            if not student.title:
                ids = [student.id.removeprefix(f"{title}_") for title in titles]
                if len(ids) > 1:
                    student.doubt = concern("two_readings", file=student.id, ids=" or ".join(ids))
                student.id, student.title = ids[0], titles[0]
            student.known_as = [student.id]
        return found

    def is_header(self, header: list[str], below: list[str]) -> bool:
        """Return whether a row is the header of an export."""
        return "username" in header

    def layout(self, sheet: Sheet) -> Layout:
        """Read an export, with headings such as "Lab 3 [Total Pts: 100 Score] |4417". Its feedback follows a column."""
        id = sheet.header.index("username")
        columns: list[Column] = []
        for index, heading in enumerate(sheet.rows[sheet.top]):
            parts = re.fullmatch(r"(.*?)(?:\[total pts:\s*([^]]*)\])?\s*\|\s*\d+\s*", heading, re.I | re.DOTALL)
            if parts and not tidy(parts[2] or "").startswith("up to"):  # "up to" marks a calculated total
                maximum, _, display = tidy(parts[2] or "").partition(" ")
                refusal = f"it is shown as {display}; show it as Score" if display not in ("", "score") else ""
                columns.append(Column(index, parts[1], re.sub(r",(?=\d{3}\b)", "", maximum), refusal))
            elif columns and tidy(heading) == "feedback to learner":
                columns[-1].comments = index
                if sheet.header[index + 1 : index + 2] == ["feedback format"]:
                    columns[-1].beside_comments = {index + 1: "SMART_TEXT"}
        return Layout(rows_of(sheet, [row for row in sheet.body if row[id].strip()], id), columns)


def read_receipt(student: Student) -> None:
    """Take the receipt out of a student's files, and from it their name and the names that they gave the files."""
    stem = student.id
    receipts = [entry for entry in student.entries if NAME.fullmatch(entry.name)]
    receipt = "".join(each.text(2**16) for each in receipts).replace("\r", "")  # without one, the names must do
    original = {new: old for old, new in re.findall(r"Original filename: (.+)\s+Filename: (.+)", receipt)}
    front = f"{stem}_attempt_{student.submitted or datetime.min:{TIME}}_"
    work = [entry for entry in student.entries if entry not in receipts]
    student.entries = [entry.renamed(original.get(front + entry.name, entry.name)) for entry in work]
    who = re.match(r".*?: (.*) \((.+)\)", receipt)
    if who and stem.endswith(f"_{who[2]}"):
        student.name, student.id = who.groups()
        student.title = stem.removesuffix(f"_{student.id}")


def likely_titles(stems: list[str], roster: Roster) -> list[str]:
    """Return the shared starts of the names that leave the most usernames of the gradebook, or else the longest."""
    shared = os.path.commonprefix(stems)
    titles = [shared[: match.start()] for match in re.finditer("_", shared)] or [""]
    known = {title: sum(id_key(stem.removeprefix(f"{title}_")) in roster for stem in stems) for title in titles}
    most = max(known.values())
    return [title for title in titles if known[title] == most] if most else titles[-1:]
