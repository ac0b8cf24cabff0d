"""Read the instructor's own table, --marks: hand marks, adjustments, overrides, due dates and comments."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from ....engine.model.errors import UsageError
from ...settings.scheme import Scheme
from ...settings.times import read_time
from ..lms.concerns import ACCEPTED_AS
from ..lms.links import link_key
from ..lms.sheets import THOUSANDS_OR_DECIMAL, Sheet, bare_id, from_text, number, read_sheet, tidy
from ..lms.words import shown
from ..results.digests import FINGERPRINT
from .records import LineComment

COLUMNS = ("id", "name", "adjust", "override", "due", "comment", "bonus", "accept", "work", "file", "line")
GIVEN = ("id", "name", "work")  # the columns that the kit fills in, and that decide nothing


@dataclass
class Mark:
    """What a person has decided: in one row of the table, or in all the rows that bear on one student."""

    by_hand: dict[str, Decimal] = field(default_factory=dict)
    adjust: Decimal | None = None
    override: Decimal | Literal["EX"] | None = None
    due: datetime | None = None
    comments: list[str] = field(default_factory=list)
    bonus: Decimal | None = None
    accepted: set[str] = field(default_factory=set)  # the words of the flags that may stand
    line_comments: list[LineComment] = field(default_factory=list)

    @property
    def points(self) -> dict[str, Decimal | str]:
        """The cells that give or take points, by their columns."""
        cells = {"adjust": self.adjust, "bonus": self.bonus, "override": self.override, **self.by_hand}
        return {column: cell for column, cell in cells.items() if cell is not None}

    def then(self, closer: "Mark") -> "Mark":
        """Add a mark that is closer to the student. It wins for a hand mark, an override or a date. The rest add up."""
        return Mark(
            by_hand=self.by_hand | closer.by_hand,
            adjust=_added(self.adjust, closer.adjust),
            override=self.override if closer.override is None else closer.override,
            due=closer.due or self.due,
            comments=list(dict.fromkeys(self.comments + closer.comments)),
            bonus=_added(self.bonus, closer.bonus),
            accepted=self.accepted | closer.accepted,
            line_comments=list(dict.fromkeys(self.line_comments + closer.line_comments)),
        )


@dataclass(eq=False)
class MarkRow:
    """One row of the table."""

    file: str
    line: int
    id: str = ""  # as typed
    name: str = ""
    work: str = ""  # the fingerprint of the work that it was written for, if it says
    mark: Mark = field(default_factory=Mark)

    @property
    def place(self) -> str:
        """Where it stands."""
        return f"line {self.line} of '{self.file}'"


class RowError(UsageError):
    """A row that cannot be used."""

    def __init__(self, row: MarkRow, problem: str, column: str = "") -> None:
        super().__init__(f"Line {row.line} of '{row.file}': {problem}")
        self.row, self.problem, self.column = row, problem, column


def marks_sheet(path: Path) -> Sheet:
    """Read a file of marks as cells."""
    return read_sheet(path, lambda header, _: "id" in header, "a file of marks: no header row has a column id")


def filled_cells(path: Path) -> list[str]:
    """Return the id and the column of each cell that a person has filled in, whatever the config says of it."""
    sheet = marks_sheet(path)
    rows = [sheet.cells(row) for row in sheet.body]
    return [f"{link_key(bare_id(row.get('id', '')))}/{column}" for row in rows for column in row if column not in GIVEN]


def read_marks(path: Path, scheme: Scheme) -> list[MarkRow]:
    """Read the table, and refuse any cell that is unclear or out of range."""
    return rows_in(marks_sheet(path), scheme)


def rows_in(sheet: Sheet, scheme: Scheme) -> list[MarkRow]:
    """Return the rows of a table that decide something."""
    _check_header(sheet, scheme)
    body = [(line, cells) for line, cells in zip(sheet.lines, sheet.rows, strict=True) if any(map(str.strip, cells))]
    body = [(line, cells) for line, cells in body if line > sheet.lines[sheet.top]]
    is_even = len(body) > 1 and len({len(cells) for _, cells in body}) == 1  # as when every row ends in a comma
    rows = []
    for line, cells in body:
        row = MarkRow(sheet.name, line)
        if len(cells) > len(sheet.header) and not is_even:
            raise RowError(row, 'it has more cells than the header. A number such as 7,5 needs quotes: "7,5".')
        if "" in (filled := sheet.cells(cells)):
            raise RowError(row, "it has a cell in a column with no heading.")
        if list(filled) == ["id"] and re.search("[,;\t]", filled["id"]):
            raise RowError(row, f"its cells must be parted by {sheet.delimiter!r}, as those of the header are.")
        rows.append(row_in(filled, scheme, sheet.name, line))
    return [row for row in rows if row.mark != Mark()]


def row_in(cells: dict[str, str], scheme: Scheme, file: str = "", line: int = 0) -> MarkRow:
    """Return what one row says, given its cells by their tidied headings."""
    cells = {heading: cell.strip() for heading, cell in cells.items() if cell.strip()}
    row = MarkRow(file, line, id=cells.get("id", ""), name=cells.get("name", ""))
    mark, maximum, zero = row.mark, scheme.maximum, Decimal(0)
    for name, most in scheme.by_hand.items():
        if cell := cells.pop(tidy(name), None):  # a hand mark keeps its column, even if it is called "bonus"
            mark.by_hand[name] = _points(row, name, cell, zero, Decimal(str(most)))
    if cell := cells.get("adjust"):
        mark.adjust = _points(row, "adjust", cell, -maximum, maximum)
    if cell := cells.get("bonus"):
        mark.bonus = _points(row, "bonus", cell, zero, maximum)
    if cell := cells.get("override"):
        highest = maximum + sum(Decimal(str(task.points)) for task in scheme.tasks if task.bonus)
        mark.override = "EX" if tidy(cell) == "ex" else _points(row, "override", cell, zero, highest, "EX or ")
    if cell := cells.get("due"):
        try:
            mark.due = read_time(cell.removeprefix("'"))
        except ValueError as wanted:
            raise RowError(row, f"due must be {wanted}, not {cell[:60]!r}.", "due") from None
    mark.accepted = set(re.findall(r"[^\s,;]+", tidy(cells.get("accept", ""))))
    if unknown := mark.accepted - set(ACCEPTED_AS.values()):
        raise RowError(
            row, f"accept takes the word that a flag gives, such as lower, not {min(unknown)[:60]!r}.", "accept"
        )
    row.work = tidy(cells.get("work", "")).removeprefix("'")
    if row.work and not FINGERPRINT.fullmatch(row.work):
        raise RowError(row, f"work must be a fingerprint such as w3fa2c1d, or none, not {row.work[:60]!r}.", "work")
    _add_comment(row, cells)
    if not row.id and mark != Mark():
        raise RowError(row, "it has no id.", "id")
    return row


def _check_header(sheet: Sheet, scheme: Scheme) -> None:
    known = list(dict.fromkeys([*COLUMNS, *map(tidy, scheme.by_hand)]))
    header = MarkRow(sheet.name, sheet.lines[sheet.top])
    for heading in sheet.header:
        if not heading or heading.startswith("#"):
            continue
        if heading not in known:
            near = get_close_matches(heading[:100], known, 1)
            advice = f"Did you mean {near[0]!r}?" if near else "A hand mark must be under [by_hand] in the config."
            columns = f"The columns are {', '.join(known)}, and any of your own that start with #."
            raise RowError(header, f"unknown column {heading[:100]!r}. {advice} {columns}", heading)
        if sheet.header.count(heading) > 1:
            raise RowError(header, f"there are two columns {heading!r}.", heading)


def _add_comment(row: MarkRow, cells: dict[str, str]) -> None:
    """Give a row's mark its comment, which is on one line of the code if the row has a file and a line."""
    text, file = (from_text(re.sub(r"\r\n?", "\n", cells.get(column, ""))) for column in ("comment", "file"))
    if not file and "line" not in cells:
        row.mark.comments = [text] if text else []
        return
    line = number(cells.get("line", ""))
    if not (file and line and line == int(line)):
        raise RowError(row, "a comment on a line needs a file, and a line that is a whole number above 0.", "line")
    row.mark.line_comments = [LineComment(file, int(line), text)] if text else []


def _points(row: MarkRow, column: str, cell: str, least: Decimal, most: Decimal, or_else: str = "") -> Decimal:
    """Read a number, with any sign, that must lie in a range."""
    text = cell.removeprefix("'")
    sign = -1 if text.startswith(("-", "\N{MINUS SIGN}", "\N{EN DASH}")) else 1
    digits = text[1:].strip() if sign < 0 or text.startswith("+") else text
    points = number(digits)
    if THOUSANDS_OR_DECIMAL.fullmatch(digits):
        if int(re.sub(r"\D", "", digits)) <= most:
            problem = f"{column} is {cell!r}, which could be thousands or a fraction. Write it another way."
            raise RowError(row, problem, column)
        points = Decimal(digits.replace(",", "."))
    if points is None or not least <= sign * points <= most:
        problem = f"{column} must be {or_else}a number from {shown(least)} to {shown(most)}, not {cell[:60]!r}."
        raise RowError(row, problem, column)
    return sign * points


def _added(one: Decimal | None, other: Decimal | None) -> Decimal | None:
    return other if one is None else one + (other or 0)
