"""Where the gradebook exports of the four platforms keep ids, names, grades and maxima."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .sheets import Sheet, number, tidy

# Headings of ids that the institution gives out, which other systems therefore know too.
SHARED_IDS = {"sis user id", "sis login id", "integration id", "username", "student id", "orgdefinedid"}
SHARED_IDS |= {"id number", "email", "email address"}
NAMES = ["student", "full name", "first name", "firstname", "last name", "lastname"]
PARTICIPANT = re.compile(r"[^\d@]+\d+")  # "Participant 5512", in any language


@dataclass
class Column:
    """A column that can take grades."""

    index: int
    title: str  # its heading, less what the platform adds
    maximum: str  # as written; empty if the file does not say
    refusal: str = ""  # why points must not be written in it


@dataclass
class Layout:
    """The meaning of a sheet's rows and columns."""

    students: list[list[str]]  # the sheet's own rows
    id: int  # the column that the platform imports by
    columns: list[Column]
    names: list[int] = field(default_factory=list)  # if the headings do not tell


def platform_of(header: list[str], below: list[str]) -> str | None:
    """Return whose export has this tidied header, with this row below it."""
    if "id" in header and ("student" in header or "lastname" in header):
        return "canvas"
    if "username" in header or "orgdefinedid" in header:
        marks = ("end-of-line indicator", "points grade", "orgdefinedid")
        return "brightspace" if any(mark in cell for mark in marks for cell in header) else "blackboard"
    if "identifier" in header and "grade" in header:
        return "moodle"
    worded = sum(map(bool, header)) >= 5 and not any(re.search(r"\d", cell) for cell in header)
    if worded and below and PARTICIPANT.fullmatch(below[0]) and any(map(number, below)):
        return "moodle"  # in another language
    return None


def canvas(sheet: Sheet) -> Layout:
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


def moodle(sheet: Sheet) -> Layout:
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


def blackboard(sheet: Sheet) -> Layout:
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


def brightspace(sheet: Sheet) -> Layout:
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


LAYOUTS: dict[str, Callable[[Sheet], Layout]] = {
    "canvas": canvas,
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
}
