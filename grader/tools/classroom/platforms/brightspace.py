"""Brightspace."""

import re
from datetime import datetime

from ..entries import Entry, Student
from ..layout import Column, Layout
from ..sheets import Sheet
from .file_names import grouped, latest, matches_of
from .record import Platform

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


# 7301-5520 - Ada Quill - Mar 4, 2026 120 PM, as a folder or in front of " - ball.py"
BRIGHTSPACE = re.compile(
    r"""(?P<id>\d+)-\d+ \ -\ (?P<name>.+?) \ ?-\ (?P<time> (?:(?!\ -\ ).)* \b20\d\d\b (?:(?!\ -\ ).)*? \d\d
        (?:\s?[AaPp]\.?[Mm]\.?)? ) (?:\ -\ (?P<file>.+))?""",
    re.VERBOSE,
)


def named(entries: list[Entry]) -> list[Entry]:
    """Return the entries that are named as Brightspace names them."""
    return [entry for _, entry in matches_of(BRIGHTSPACE, entries)]


def students(entries: list[Entry]) -> list[Student]:
    """Read a Brightspace download. Its ids are in no gradebook, but some sites add the username."""
    groups = grouped(matches_of(BRIGHTSPACE, entries), lambda match: match["id"])
    students = [latest(id, own[0][0]["name"], own, _brightspace_time) for id, own in groups.items()]
    if all(re.match(r"\S+ - ", student.name) for student in students):
        for student in students:
            username, _, student.name = student.name.partition(" - ")
            student.known_as = [username]
    return students


def is_export(header: list[str], below: list[str]) -> bool:
    """Return whether this header, with this row below it, is Brightspace's."""
    marks = ("end-of-line indicator", "points grade", "orgdefinedid")
    has_id = "username" in header or "orgdefinedid" in header
    return has_id and any(mark in cell for mark in marks for cell in header)


def layout(sheet: Sheet) -> Layout:
    """Read a Brightspace export, with headings such as "Collisions Points Grade <Numeric MaxPoints:10>"."""
    ids = [index for index, heading in enumerate(sheet.header) if heading in ("orgdefinedid", "username")]
    students = [row for row in sheet.body if any(row[index].strip("# ") for index in ids)]
    columns = []
    for index, heading in enumerate(sheet.rows[sheet.top]):
        if parts := re.fullmatch(r"(.*)\spoints\s+grade\s*(<.*>)?\s*", heading, re.I | re.DOTALL):
            maximum = re.search(r"max\s?points:\s*([\d.,]+)", parts[2] or "", re.I)
            columns.append(Column(index, parts[1], maximum[1] if maximum else ""))
    fullest = max(ids, key=lambda index: sum(bool(row[index].strip("# ")) for row in students))
    return Layout(students, fullest, columns)


def _brightspace_time(text: str) -> datetime:
    """Read "Mar 4, 2026 120 PM", "4 March 2026 13:20" and the like. Raise ValueError for other languages."""
    time = re.fullmatch(r"(.+?),?\s(\d\d?)[:_]?(\d\d)\s?(?:([ap])\.?m\.?)?", text.lower())
    if not time:
        raise ValueError(text)
    date, hour, minute, half = time.groups()
    if words := re.findall(r"[^\W\d]+", date):
        day, year = map(int, re.findall(r"\d+", date))
        date = f"{year}-{MONTHS.index(words[-1][:3]) + 1:02}-{day:02}"
    hour = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return datetime.fromisoformat(date).replace(hour=hour, minute=int(minute))


PLATFORM = Platform("brightspace", named, students, is_export, layout, shares_ids=False, delimiters=",")
