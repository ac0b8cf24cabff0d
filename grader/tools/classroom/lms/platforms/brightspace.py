"""Brightspace. A folder is named 7301-5520 - Ada Quill - Mar 4, 2026 120 PM, and a file has " - work.py" after that.

The first number is in no gradebook, but some sites put an id that is before the student's name.
"""

import re
from datetime import datetime

from ....settings.times import read_time
from ..entries import Entry, Student
from ..layout import Column, Layout, rows_of
from ..sheets import Sheet
from .plain import ByPattern, Feedback, Roster, grouped, latest

DASHED = re.compile(
    r"""(?P<id>\d+)-\d+ \ -\ (?P<name>.+?) \ ?-\ (?P<time> (?:(?!\ -\ ).)* \b20\d\d\b (?:(?!\ -\ ).)*? \d\d
        (?:\s?[AaPp]\.?[Mm]\.?)? ) (?:\ -\ (?P<file>.+))?""",
    re.VERBOSE,
)
# 7301-5520 - A00123456_Ada_Quill_Mar 4, 2026 120 PM_work.zip
UNDERSCORED = re.compile(
    r"""(?P<id>\d+)-\d+ \ -\ (?P<name> (?:(?!\ -\ ).)+? ) _ (?P<time> (?:(?!\ -\ )[^_])*? 20\d\d [^_]*?
        \ \d\d?:?\d\d (?:\s?[AaPp]\.?[Mm]\.?)? ) (?:_(?P<file>.+))?""",
    re.VERBOSE,
)


class Brightspace(ByPattern):
    """D2L Brightspace."""

    name = "brightspace"
    patterns = [DASHED, UNDERSCORED]
    shares_ids = False
    checks_names = True
    import_step = "In Grades, choose Import, and upload {file}. Read the preview before you accept it."
    feedback_step = "On the submissions page, choose Add Feedback Files, and upload {file}."
    feedback_goes_first = True

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        """Read a download."""
        matches = self.matches(entries)
        found = [latest(own[0][0]["name"], own, time_in_name) for own in grouped(matches, "id")]
        between = " - " if matches[0][0].re is DASHED else "_"
        if all(re.match(rf"\S+{between}.", student.name) for student in found):
            for student in found:
                id, _, name = student.name.partition(between)
                student.known_as, student.name = [id], name.replace("_", " ")
        return found

    def is_header(self, header: list[str], below: list[str]) -> bool:
        """Return whether a row is the header of an export."""
        marks = ("end-of-line indicator", "points grade", "orgdefinedid")
        has_id = "username" in header or "orgdefinedid" in header
        return has_id and any(mark in cell for mark in marks for cell in header)

    def layout(self, sheet: Sheet) -> Layout:
        """Read an export, with headings such as "Lab 3 Points Grade <Numeric MaxPoints:10>"."""
        ids = [index for index, heading in enumerate(sheet.header) if heading in ("orgdefinedid", "username")]
        listed = [row for row in sheet.body if any(row[index].strip("# ") for index in ids)]
        columns, others = [], []
        for index, heading in enumerate(sheet.rows[sheet.top]):
            if parts := re.fullmatch(r"(.*)\spoints\s+grade\s*(<.*>)?\s*", heading, re.I | re.DOTALL):
                maximum = re.search(r"max\s?points:\s*([\d.,]+)", parts[2] or "", re.I)
                columns.append(Column(index, parts[1], maximum[1] if maximum else ""))
            elif re.search(r"\b(grade|symbol|numerator|denominator)\b", heading, re.I):
                others.append(index)
        fullest = max(ids, key=lambda index: sum(bool(row[index].strip("# ")) for row in listed))
        return Layout(rows_of(sheet, listed, fullest), columns, not_imported=others)

    def feedback_file(self, student: Student, feedback: Feedback) -> tuple[str, bytes]:
        """Put a page in a folder that is named as the attempt was in the download."""
        match, entry = self.matches(student.originals)[0]
        return f"{entry.name[: match.end('time')]}/feedback.html", feedback.page.encode()


def time_in_name(text: str) -> datetime:
    """Read "Mar 4, 2026 120 PM", "4 March 2026 13:20" and the like. Raise ValueError for other languages."""
    time = re.fullmatch(r"(.+?),?\s(\d\d?)[:_]?(\d\d)\s?(?:([ap])\.?m\.?)?", text.lower())
    if not time:
        raise ValueError(text)
    date, hour, minute, half = time.groups()
    return read_time(f"{date} {hour}:{minute} {half + 'm' if half else ''}")
