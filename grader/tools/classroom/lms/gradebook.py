"""Read the instructor's own gradebook export, and find the column to fill and its maximum."""

import re
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from pathlib import Path

from ....engine.model.errors import UsageError
from ...settings.late import CENT
from .layout import Column, Layout, Row
from .platforms import PLATFORMS
from .platforms.plain import Platform
from .sheets import Sheet, guarded, number, read_sheet, tidy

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
    layout: Layout
    column: Column
    maximum: Decimal | None  # None if the file does not say
    decimal_mark: str

    @property
    def rows(self) -> list[Row]:
        """The students' rows."""
        return self.layout.rows

    @property
    def heading(self) -> str:
        """The heading of the column to fill."""
        return self.sheet.rows[self.sheet.top][self.column.index].strip()

    def cell(self, row: Row) -> str:
        """Return what a row has in the column."""
        return row.cells[self.column.index].strip()

    def has_grade(self, row: Row) -> bool:
        """Return whether a row has a grade or an excusal in the column."""
        return tidy(self.cell(row)) not in NO_GRADE

    def cell_key(self, row: Row) -> str:
        """Return what names a row's cell in every export of this gradebook."""
        return f"{self.platform.name}/{tidy(self.column.title)}/{row.id}"

    def awaiting(self, row: Row) -> str:
        """Return the old grade in a cell which says that newer work waits for one, as "Needs Grading(12.00)" does."""
        cell = re.fullmatch(r"(.+?) ?\((.+)\)", tidy(self.cell(row)))
        return cell[2] if cell and cell[1] in NO_GRADE else ""

    def rounded(self, grade: Decimal) -> Decimal:
        """Return a grade as the platform shows it."""
        return grade.quantize(Decimal(10) ** -min(self.column.decimals, 5), ROUND_HALF_UP)

    def shows(self, row: Row, grade: str) -> bool:
        """Return whether a row's cell is what the platform shows for a grade: 95 for 95.45, if it has no decimals."""
        cell, points = self.cell(row), number(grade)
        if points is None:
            return tidy(cell) == tidy(grade)
        return number(re.sub(r"(?<=[.,]\d{3})$", "0", cell)) in (points, self.rounded(points))  # 7.125 is no 7125

    def scaled(self, points: Decimal, out_of: Decimal) -> str:
        """Return a grade as a share of the column's maximum, written as this file writes numbers."""
        maximum = self.maximum or out_of
        grade = (maximum * points / (out_of or 1)).quantize(CENT, ROUND_HALF_UP)
        if points <= out_of or self.platform.stops_at_maximum:  # only a bonus may pass it
            grade = min(grade, maximum.quantize(CENT, ROUND_DOWN))
        return str(grade).replace(".", self.decimal_mark)

    def warnings(self) -> list[str]:
        """Return what the instructor should know before importing."""
        warnings = []
        if self.maximum is None:
            warnings.append("The column states no maximum, so grades are not scaled. --out-of gives one.")
        if not self.sheet.is_unicode:
            warnings.append("The gradebook was read as Windows-1252. If names look wrong, save it as 'CSV UTF-8'.")
        return warnings

    def for_the_record(self) -> bytes:
        """Return the whole export as it now is, with nothing in it that a spreadsheet would run."""
        return replace(self.sheet, rows=[[*map(guarded, row)] for row in self.sheet.rows]).content()


def read_gradebook(path: Path, column: str | None = None, out_of: Decimal | None = None, usual: str = "") -> Gradebook:
    """Read an export of any platform, and find the column to fill: this one, or the config's."""
    sheet = read_sheet(path, lambda header, below: _platform_of(header, below) is not None, WANTED)
    platform = _platform_of(sheet.header, [tidy(cell) for row in sheet.body[:1] for cell in row])
    assert platform
    layout = platform.layout(sheet)
    if not layout.rows:
        raise UsageError(f"'{path}' lists no students.")
    chosen = _choose(sheet, layout.columns, column or (None if platform.has_one_column else usual))
    maximum = out_of or number(chosen.maximum)
    if not maximum and chosen.maximum.strip():
        raise UsageError(
            f"The maximum of '{chosen.title.strip()}' in '{path}' is '{chosen.maximum}', "
            "which is zero or not clear. Give it with --out-of."
        )
    if sheet.encoding == "utf-8-sig" and not platform.takes_byte_order_mark:
        sheet.encoding = "utf-8"
    sheet.quote_all |= platform.quotes_all and sheet.delimiter == ","
    return Gradebook(platform, sheet, layout, chosen, maximum, _decimal_mark(sheet, layout))


def _platform_of(header: list[str], below: list[str]) -> Platform | None:
    """Return whose export has this tidied header, with this row below it."""
    return next((each for each in reversed(PLATFORMS.values()) if each.is_header(header, below)), None)


def _choose(sheet: Sheet, columns: list[Column], wanted: str | None) -> Column:
    """Return the one column with this heading or title, or the only column there is."""
    if not columns:
        raise UsageError(f"'{sheet.name}' has no column for points. Make the assignment, then export again.")
    found = [each for each in columns if not wanted or tidy(wanted) in (tidy(each.title), sheet.header[each.index])]
    if len(found) != 1:
        headings = ", ".join(repr(sheet.rows[sheet.top][column.index]) for column in found or columns)
        problem = "has several columns that could be meant" if found else f"has no column '{wanted}'"
        raise UsageError(f"'{sheet.name}' {problem}. Choose with --column, from: {headings}.")
    if found[0].refusal:
        raise UsageError(f"The column '{found[0].title.strip()}' cannot take points: {found[0].refusal}.")
    return found[0]


def _decimal_mark(sheet: Sheet, layout: Layout) -> str:
    """Return the mark that the file's grades or maxima use, or else a point. The delimiter does not tell."""
    grades = [row.cells[column.index] for row in layout.rows for column in layout.columns]
    # A maximum inside a heading tells nothing, since no spreadsheet rewrites it.
    maxima = [column.maximum for column in layout.columns if column.maximum not in sheet.header[column.index]]
    for cell in maxima + grades:
        if number(cell) is not None and (marks := re.findall(r"[.,]", cell)):
            return str(marks[-1])
    return "."
