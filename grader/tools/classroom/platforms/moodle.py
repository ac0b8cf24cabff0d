"""Moodle."""

import re
from collections import defaultdict

from ..entries import Entry, Student
from ..layout import Column, Layout, Row
from ..sheets import Sheet, letters, number
from .file_names import grouped, matches_of, renamed
from .record import Platform

PARTICIPANT = re.compile(r"[^\d@]+\d+")  # "Participant 5512", in any language


# Ada Quill_5512_assignsubmission_file_, as a folder or in front of a file's name
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")


def named(entries: list[Entry]) -> list[Entry]:
    """Return the entries that are named as Moodle names them."""
    return [entry for _, entry in matches_of(MOODLE, entries)]


def students(entries: list[Entry]) -> list[Student]:
    """Read a Moodle download. A group's id may equal a participant's, so the name keeps them apart."""
    groups = grouped(matches_of(MOODLE, entries), lambda match: f"{match['name']}_{match['id']}").values()
    return [Student(own[0][0]["id"] or own[0][0]["name"], own[0][0]["name"], renamed(own)) for own in groups]


def is_export(header: list[str], below: list[str]) -> bool:
    """Return whether this header, with this row below it, is Moodle's."""
    if "identifier" in header and "grade" in header:
        return True
    worded = sum(map(bool, header)) >= 5 and not any(re.search(r"\d", cell) for cell in header)
    return bool(worded and below and PARTICIPANT.fullmatch(below[0]) and any(map(number, below)))


def layout(sheet: Sheet) -> Layout:
    """Read a Moodle grading worksheet. In any language, the grade stands just before the maximum."""
    header = sheet.header
    id = header.index("identifier") if "identifier" in header else 0
    students = [row for row in sheet.body if re.search(r"\d\s*$", row[id])]
    if "grade" in header:
        grade = header.index("grade")
        maxima = [row[header.index("maximum grade")] for row in students if "maximum grade" in header]
        maximum = next(filter(str.strip, maxima), "")
        refusal = "it is graded on a scale, not in points" if "scale" in header else ""
        return Layout(students, id, [Column(grade, "Grade", maximum, refusal)])
    for index in range(len(header) - 1, 1, -1):
        cells = {row[index] for row in students}
        if len(cells) == 1 and number(maximum := cells.pop()):
            return Layout(students, id, [Column(index - 1, sheet.rows[sheet.top][index - 1], maximum)], [1])
    return Layout(students, id, [])


def teams(students: list[Student], rows: list[Row], grade: int) -> dict[str, list[Row]]:
    """Return the members of each group that handed in, if any did. A group's number is no participant's."""
    members, own = defaultdict(list), defaultdict(list)
    for row in rows:  # the heading of the Group column depends on the language, so all are tried
        own[row.id].append(row)
        for cell in {letters(cell) for cell in row.cells[1:grade] if cell.strip() != row.name} - {""}:
            members[cell].append(row)
    groups = {}
    for student in students:
        name = letters(student.name)
        if not any(row.name and letters(row.name) in name for row in own[student.id]):
            groups[student.id] = members.get(name, [])
    return groups if any(groups.values()) else {}


def says_late(cells: dict[str, str]) -> bool:
    """Return whether a worksheet, in English, marks this student's work as late."""
    return bool(re.search(r"\blate\b", cells.get("status", ""), re.IGNORECASE))


PLATFORM = Platform(
    "moodle",
    named,
    students,
    is_export,
    layout,
    has_one_column=True,
    row_id=lambda cell: re.findall(r"\d+", cell)[-1],
    says_late=says_late,
    teams=teams,
)
