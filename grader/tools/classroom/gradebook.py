"""Fill one column of the instructor's own gradebook export, and leave every other cell as it was."""

import re
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from pathlib import Path

from ...engine.errors import UsageError
from . import platforms
from .layout import Column, Layout, Row
from .platforms.record import Platform
from .sheets import Sheet, bare_id, number, read_sheet, tidy

# Headings of ids that the institution gives out, which other systems therefore know too.
SHARED_IDS = {"sis user id", "sis login id", "integration id", "username", "student id", "orgdefinedid"}
SHARED_IDS |= {"id number", "email", "email address"}
NAMES = ["student", "full name", "first name", "firstname", "last name", "lastname"]
CENT = Decimal("0.01")
NO_GRADE = {"", "-", "needs grading", "needs marking", "in progress"}  # what platforms show in an empty cell
WANTED = (
    "a gradebook export of Canvas, Moodle (the grading worksheet), Blackboard or Brightspace: "
    "no header row has Student and ID, Identifier and Grade, Username, or OrgDefinedId"
)


@dataclass
class Gradebook:
    """An export, and the column to fill."""

    platform: Platform
    sheet: Sheet
    rows: list[Row]
    column: Column
    maximum: Decimal | None  # None if the file does not say
    decimal_mark: str

    @property
    def heading(self) -> str:
        """Return the heading of the column to fill."""
        return self.sheet.rows[self.sheet.top][self.column.index].strip()

    def scaled(self, score: int, max_score: int) -> Decimal:
        """Return a score as a share of the column's maximum."""
        maximum = self.maximum or Decimal(max_score)
        grade = (maximum * score / (max_score or 1)).quantize(CENT, ROUND_HALF_UP)
        return min(grade, maximum.quantize(CENT, ROUND_DOWN))  # Moodle skips a grade above the maximum

    def fill(self, row: Row, score: int, max_score: int, overwrite: bool) -> str | None:
        """Write a score, scaled. If another grade is there and must stay, return that grade."""
        grade, old = self.scaled(score, max_score), row.cells[self.column.index].strip()
        if number(old) == grade:
            return None
        if tidy(old) not in NO_GRADE and not overwrite:
            return old
        row.cells[self.column.index] = str(grade).replace(".", self.decimal_mark)
        return None

    def says_late(self, row: Row) -> bool:
        """Return whether the export marks this student's work as late."""
        return self.platform.says_late(dict(zip(self.sheet.header, row.cells, strict=False)))

    def warnings(self) -> list[str]:
        """Return what the instructor should know before importing."""
        warnings = []
        if self.maximum is None:
            warnings.append("The column states no maximum, so scores are not scaled. --out-of gives one.")
        if self.sheet.top:
            warnings.append("The rows above the gradebook's header were kept. Delete them before you import it.")
        if self.sheet.delimiter not in self.platform.delimiters:
            warnings.append(f"{self.platform.name.title()} imports commas. Save the gradebook with them first.")
        return warnings


def read_gradebook(path: Path, column: str | None = None, out_of: Decimal | None = None, usual: str = "") -> Gradebook:
    """Read an export of any of the four platforms, and find the column to fill: this one, or the config's."""
    sheet = read_sheet(path, lambda header, below: platform_of(header, below) is not None, WANTED)
    platform = platform_of(sheet.header, [tidy(cell) for row in sheet.body[:1] for cell in row])
    assert platform
    layout = platform.layout(sheet)
    if not layout.students:
        raise UsageError(f"'{path}' lists no students.")
    chosen = _choose(sheet, layout.columns, column or (None if platform.has_one_column else usual))
    maximum = out_of or number(chosen.maximum)
    if not maximum and chosen.maximum.strip():
        raise UsageError(
            f"The maximum of '{chosen.title.strip()}' in '{path}' is '{chosen.maximum}', "
            "which is zero or not clear. Give it with --out-of."
        )
    sheet.byte_order_mark &= platform.imports_byte_order_mark
    sheet.quote_all |= platform.imports_quoted and sheet.delimiter == ","
    return Gradebook(platform, sheet, _rows(platform, sheet, layout), chosen, maximum, _decimal_mark(sheet, layout))


def platform_of(header: list[str], below: list[str]) -> Platform | None:
    """Return whose export has this tidied header, with this row below it."""
    candidates = map(platforms.platform_named, reversed(platforms.NAMES))
    return next((platform for platform in candidates if platform.is_export(header, below)), None)


def _choose(sheet: Sheet, columns: list[Column], wanted: str | None) -> Column:
    """Return the one column with this heading or title, or the only column there is."""
    if not columns:
        raise UsageError(f"'{sheet.name}' has no column for points. Make the assignment, then export again.")
    header = sheet.header
    found = [c for c in columns if not wanted or tidy(wanted) in (tidy(c.title), header[c.index])]
    if len(found) != 1:
        headings = ", ".join(repr(sheet.rows[sheet.top][column.index]) for column in found or columns)
        problem = "has several columns that could be meant" if found else f"has no column '{wanted}'"
        raise UsageError(f"'{sheet.name}' {problem}. Choose with --column, from: {headings}.")
    if found[0].refusal:
        raise UsageError(f"The column '{found[0].title.strip()}' cannot take points: {found[0].refusal}.")
    return found[0]


def _rows(platform: Platform, sheet: Sheet, layout: Layout) -> list[Row]:
    header = sheet.header
    names = layout.names or [header.index(heading) for heading in NAMES if heading in header]
    shared = [index for index, heading in enumerate(header) if heading in SHARED_IDS]
    rows = []
    for cells in layout.students:
        id = platform.row_id(cells[layout.id])
        known_as = [other for index in shared if (other := bare_id(cells[index]))]
        name = " ".join(cells[index].strip() for index in names).strip()
        rows.append(Row(id or "".join(known_as[:1]), name, known_as, cells))
    return rows


def _decimal_mark(sheet: Sheet, layout: Layout) -> str:
    """Return the mark that the file's grades or maxima use, or else the one that goes with its delimiter."""
    grades = [row[column.index] for row in layout.students for column in layout.columns]
    header = sheet.header  # a maximum inside a heading tells nothing, since no spreadsheet rewrites it
    maxima = [column.maximum for column in layout.columns if column.maximum not in header[column.index]]
    for cell in maxima + grades:
        if number(cell) is not None and (marks := re.findall(r"[.,]", cell)):
            return str(marks[-1])
    return "," if sheet.delimiter == ";" else "."
