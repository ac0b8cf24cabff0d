"""Read the instructor's own table, --marks: hand marks, adjustments, overrides, due dates and comments."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from ....engine.model.course import Course
from ....engine.model.errors import UsageError
from ...settings.config import MARK_COLUMNS
from ...settings.late import final_maximum, read_time
from ..lms.sheets import THOUSANDS_OR_DECIMAL, Sheet, number, read_sheet, tidy
from ..lms.words import shown


@dataclass
class Mark:
    """What a person has decided: in one row of the table, or in all the rows that bear on one student."""

    by_hand: dict[str, Decimal] = field(default_factory=dict)
    adjust: Decimal | None = None
    override: Decimal | Literal["EX"] | None = None
    due: datetime | None = None
    comments: list[str] = field(default_factory=list)

    def then(self, closer: "Mark") -> "Mark":
        """Add a mark that is closer to the student. Adjustments and comments add up; for the rest, the closer wins."""
        adjustments = [each for each in (self.adjust, closer.adjust) if each is not None]
        return Mark(
            self.by_hand | closer.by_hand,
            sum(adjustments, Decimal(0)) if adjustments else None,
            self.override if closer.override is None else closer.override,
            closer.due or self.due,
            self.comments + closer.comments,
        )


@dataclass
class MarkRow:
    """One row of the table."""

    id: str  # as typed
    mark: Mark
    line: int
    file: str

    def error(self, problem: str) -> UsageError:
        """Return an error that names this row's line."""
        return UsageError(f"Line {self.line} of '{self.file}': {problem}")


def read_marks(path: Path, course: Course) -> list[MarkRow]:
    """Read the table, and refuse any cell that is unclear or out of range."""
    sheet = read_sheet(path, lambda header, _: "id" in header, "a file of marks: no header row has a column id")
    _check_header(sheet, course)
    body = [(line, cells) for line, cells in zip(sheet.lines, sheet.rows, strict=True) if any(map(str.strip, cells))]
    body = [(line, cells) for line, cells in body if line > sheet.lines[sheet.top]]
    is_even = len(body) > 1 and len({len(cells) for _, cells in body}) == 1  # as when every row ends in a comma
    rows = []
    for line, cells in body:
        named = {heading: cell.strip() for heading, cell in zip(sheet.header, cells, strict=False)}
        row = MarkRow(named["id"], Mark(), line, sheet.name)
        if len(cells) > len(sheet.header) and not is_even:
            raise row.error('it has more cells than the header. A number such as 7,5 needs quotes: "7,5".')
        if any(cell.strip() for heading, cell in zip(sheet.header, cells, strict=False) if not heading):
            raise row.error("it has a cell in a column with no heading.")
        try:
            row.mark = _mark_in(named, course)
        except ValueError as problem:
            raise row.error(str(problem)) from None
        if row.id:
            rows.append(row)
        elif row.mark != Mark():
            raise row.error("it has no id.")
    return rows


def _check_header(sheet: Sheet, course: Course) -> None:
    known = [*MARK_COLUMNS, *map(tidy, course.by_hand)]
    header = MarkRow("", Mark(), sheet.lines[sheet.top], sheet.name)
    for heading in filter(None, sheet.header):
        if heading not in known:
            near = get_close_matches(heading[:100], known, 1)
            advice = f"Did you mean {near[0]!r}?" if near else "A hand mark must be under [by_hand] in the config."
            raise header.error(f"unknown column {heading[:100]!r}. {advice} The columns are {', '.join(known)}.")
        if sheet.header.count(heading) > 1:
            raise header.error(f"there are two columns {heading!r}.")


def _mark_in(cells: dict[str, str], course: Course) -> Mark:
    """Return what a row's cells say. A ValueError says what is wrong with one."""
    mark, maximum = Mark(), final_maximum(course)
    for name, most in course.by_hand.items():
        if cell := cells.get(tidy(name)):
            mark.by_hand[name] = _points(name, cell, Decimal(0), Decimal(str(most)))
    if cell := cells.get("adjust"):
        mark.adjust = _points("adjust", cell, -maximum, maximum)
    if cell := cells.get("override"):
        mark.override = "EX" if tidy(cell) == "ex" else _points("override", cell, Decimal(0), maximum, "EX or ")
    if cell := cells.get("due"):
        try:
            mark.due = read_time(cell.removeprefix("'"))
        except ValueError as wanted:
            raise ValueError(f"due must be {wanted}, not {cell[:60]!r}.") from None
    if cell := cells.get("comment"):
        mark.comments = [re.sub(r"\r\n?", "\n", cell)]
    return mark


def _points(column: str, cell: str, least: Decimal, most: Decimal, or_else: str = "") -> Decimal:
    """Read a number, with any sign, that must lie in a range."""
    text = cell.removeprefix("'")
    sign = -1 if text.startswith(("-", "\N{MINUS SIGN}", "\N{EN DASH}")) else 1
    digits = text[1:].strip() if sign < 0 or text.startswith("+") else text
    points = number(digits)
    if THOUSANDS_OR_DECIMAL.fullmatch(digits):
        if int(re.sub(r"\D", "", digits)) <= most:
            raise ValueError(f"{column} is {cell!r}, which could be thousands or a fraction. Write it another way.")
        points = Decimal(digits.replace(",", "."))
    if points is None or not least <= sign * points <= most:
        raise ValueError(f"{column} must be {or_else}a number from {shown(least)} to {shown(most)}, not {cell[:60]!r}.")
    return sign * points
