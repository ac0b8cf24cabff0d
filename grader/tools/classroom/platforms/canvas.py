"""Canvas."""

import re

from ..entries import Entry, Student
from ..layout import Column, Layout
from ..sheets import Sheet, number, tidy
from .file_names import grouped, matches_of, renamed
from .record import Platform

# quillada_LATE_4821_99310_ball.py, team_2_4821_text.html, LATE_anon_x7Ab2_99310_ball.py
CANVAS = re.compile(
    r"""(?: (?P<early>LATE_)? (?P<anonymous>anon_[A-Za-z0-9]{5})
          | (?P<name>.*? (?:_\d\d? (?=_\d{4,}_\d{4,}_))? ) _ (?P<late>LATE_|late_)? (?P<id>\d+) )
        _ (?: \d+_ | (?=(?:text|link)\.html$) ) (?P<file>.+)""",
    re.VERBOSE,
)


def named(entries: list[Entry]) -> list[Entry]:
    """Return the entries that are named as Canvas names them."""
    return [entry for _, entry in matches_of(CANVAS, entries) if not entry.inside]


def students(entries: list[Entry]) -> list[Student]:
    """Read a Canvas download, which holds only each student's latest attempt."""
    students = []
    for id, own in grouped(matches_of(CANVAS, entries), lambda match: match["id"] or match["anonymous"]).items():
        late = any(match["late"] or match["early"] for match, _ in own)
        students.append(Student(id, own[0][0]["name"] or "", renamed(own), late))
    return students


def is_export(header: list[str], below: list[str]) -> bool:
    """Return whether this header, with this row below it, is Canvas's."""
    return "id" in header and ("student" in header or "lastname" in header)


def layout(sheet: Sheet) -> Layout:
    """Read a Canvas export. The rows of maxima and posting policies have no ID."""
    header, id = sheet.header, sheet.header.index("id")
    maxima = next((row for row in sheet.body if "points possible" in map(tidy, row)), [""] * len(header))
    columns = []
    for index, heading in enumerate(sheet.rows[sheet.top]):
        titled = re.fullmatch(r"(.*)\(\d+\)", heading.strip(), re.DOTALL)
        if titled or number(maxima[index]):
            columns.append(Column(index, titled[1] if titled else heading, maxima[index]))
    students = [row for row in sheet.body if row[id].strip() and "student, test" not in map(tidy, row)]
    return Layout(students, id, columns)


PLATFORM = Platform("canvas", named, students, is_export, layout, imports_byte_order_mark=False)
