"""Blackboard Original. A file is named Lab 3_aquill_attempt_2026-03-04-13-20-05_work.py."""

import os
import re
from dataclasses import replace
from datetime import datetime

from ..concerns import concern
from ..entries import Entry, Student
from ..gradebook import Column, Gradebook
from ..sheets import id_key, tidy
from .plain import ByPattern, Roster

HEADING = re.compile(r"(?P<title>.*?)(?:\[total pts:\s*(?P<points>[^]]*)\])?\s*\|\s*\d+\s*", re.I | re.DOTALL)


class Blackboard(ByPattern):
    """Its download. Each attempt has a receipt, whose name ends in the time and .txt."""

    name = "blackboard"
    pattern = re.compile(r"(?P<whose>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
    checks_names = True

    @staticmethod
    def time_in(text: str) -> datetime:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        """Part title from username by the receipts, or else the gradebook: both may hold "_"."""
        found = super().students(entries, roster)
        for student in found:
            read_receipt(student)
        titles = sorted({student.title for student in found if student.title})[:1]
        titles = titles or likely_titles([student.id for student in found], roster)
        for student in found:
            own = [student.title] if student.title else titles
            ids = [student.id.removeprefix(f"{title}_") for title in own]
            if len(ids) > 1:
                student.doubt = concern("two_readings", file=student.id, ids=" or ".join(ids))
            student.id, student.known_as, student.title = ids[0], ids[:1], own[0]
        return found


class GradeCenter(Gradebook):
    """Its export, with headings such as "Lab 3 [Total Pts: 100 Score] |4417"."""

    platform = "blackboard"
    known_by = [{"username"}]
    import_step = (
        "In the Grade Center, choose Work Offline, then Upload, and upload {file}. Read the preview before you submit."
    )
    quotes_all = True

    def read(self) -> None:
        header = self.sheet.header
        self.rows = self.rows_by(header.index("username"))
        for index, heading in enumerate(self.headings):
            if parts := HEADING.fullmatch(heading):
                maximum, _, display = tidy(parts["points"] or "").partition(" ")
                refusal = "" if display in ("", "score") else f"it is shown as {display}; show it as Score"
                if maximum != "up":  # "up to 120" marks a calculated total
                    self.columns.append(Column(index, parts["title"], re.sub(r",(?=\d{3}\b)", "", maximum), refusal))
            elif self.columns and header[index] == "feedback to learner":
                self.columns[-1].comments = index
                if header[index + 1 : index + 2] == ["feedback format"]:
                    self.columns[-1].beside_comments = {index + 1: "SMART_TEXT"}


def read_receipt(student: Student) -> None:
    """Remove the receipt from a student's files, and read their name and their files' from it."""
    receipt = "".join(entry.text(2**16) for entry in student.entries if not entry.own_name).replace("\r", "")
    own = {new: old for old, new in re.findall(r"Original filename: (.+)\s+Filename: (.+)", receipt)}
    work = [entry for entry in student.entries if entry.own_name]
    student.entries = [replace(entry, own_name=own.get(entry.name, entry.own_name)) for entry in work]
    who = re.match(r".*?: (.*) \((.+)\)", receipt)
    if who and student.id.endswith(f"_{who[2]}"):
        student.name, student.title = who[1], student.id.removesuffix(f"_{who[2]}")


def likely_titles(stems: list[str], roster: Roster) -> list[str]:
    """Return the titles that leave the most usernames of the gradebook, or else the longest."""
    shared = os.path.commonprefix(stems)
    titles = [shared[: match.start()] for match in re.finditer("_", shared)] or [""]
    known = {title: sum(id_key(stem.removeprefix(f"{title}_")) in roster for stem in stems) for title in titles}
    most = max(known.values())
    return [title for title in titles if known[title] == most] if most else titles[-1:]
