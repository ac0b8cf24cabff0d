"""Read a file of --marks: hand marks, adjustments, overrides, due dates and comments."""

import re
from collections.abc import Iterator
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
from .records import LineComment

FIELDS = ("adjust", "override", "due", "comment", "bonus")  # what a marker types, beside hand marks
GIVEN = ("id", "name", "work")  # the columns that the kit fills in, and that decide nothing
COLUMNS = (*GIVEN, *FIELDS, "accept", "file", "line")
FINGERPRINT = re.compile(r"'?(w[\da-f]{7}|none|)", re.IGNORECASE)


@dataclass
class Mark:
    """What a person has decided: in one row, or in all the rows that bear on one student."""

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
        cells = {"adjust": self.adjust, "bonus": self.bonus, "override": self.override}
        return {column: cell for column, cell in (cells | self.by_hand).items() if cell is not None}

    def __add__(self, closer: "Mark") -> "Mark":
        """Add a mark that is closer to the student. Its hand marks, override and date win."""
        return Mark(
            by_hand=self.by_hand | closer.by_hand,
            adjust=closer.adjust if self.adjust is None else self.adjust + (closer.adjust or 0),
            override=self.override if closer.override is None else closer.override,
            due=closer.due or self.due,
            comments=list(dict.fromkeys(self.comments + closer.comments)),
            bonus=closer.bonus if self.bonus is None else self.bonus + (closer.bonus or 0),
            accepted=self.accepted | closer.accepted,
            line_comments=list(dict.fromkeys(self.line_comments + closer.line_comments)),
        )

    def disagreement(self, other: "Mark") -> str:
        """Return a column in which it would matter which of two marks wins, if there is one."""
        forth, back = (each.points | {"due": str(each.due)} for each in (self + other, other + self))
        return next((column for column in forth if forth[column] != back[column]), "")


@dataclass
class MarkRow:
    """One row of a file. Two are equal if their place and their cells are."""

    file: str
    line: int
    cells: dict[str, str]  # those that are filled in, by their tidied headings
    flaw: str = ""  # why its cells may be out of place
    work: str = field(default="", compare=False)  # the fingerprint that it names, if any
    mark: Mark = field(default_factory=Mark, compare=False)

    @property
    def id(self) -> str:
        """Whom it is for, as typed."""
        return self.cells.get("id", "")

    @property
    def place(self) -> str:
        """Where it stands."""
        return f"line {self.line} of '{self.file}'"

    def read(self, scheme: Scheme) -> None:
        """Give it its mark and its work, and refuse any cell that is unclear or out of range."""
        if self.flaw:
            raise RowError(self, self.flaw)
        mark, cells = Mark(), dict(self.cells)
        for name, most in scheme.by_hand.items():
            if cells.pop(tidy(name), None):  # a hand mark keeps its column, even one called "bonus"
                mark.by_hand[name] = self.number(name, 0, Decimal(str(most)))
        if "adjust" in cells:
            mark.adjust = self.number("adjust", -scheme.maximum, scheme.maximum)
        if "bonus" in cells:
            mark.bonus = self.number("bonus", 0, scheme.maximum)
        if tidy(cells.get("override", "")) == "ex":
            mark.override = "EX"
        elif "override" in cells:
            extra = sum(Decimal(str(task.points)) for task in scheme.tasks if task.bonus)
            mark.override = self.number("override", 0, scheme.maximum + extra)
        if "due" in cells:
            try:
                mark.due = read_time(cells["due"].removeprefix("'"))
            except ValueError as wanted:
                raise self.must_be("due", str(wanted)) from None
        mark.accepted = set(re.findall(r"[^\s,;]+", tidy(cells.get("accept", ""))))
        if mark.accepted and mark.accepted - set(ACCEPTED_AS.values()):
            raise self.must_be("accept", "the word that a flag gives, such as lower")
        if not (work := FINGERPRINT.fullmatch(cells.get("work", ""))):
            raise self.must_be("work", "a fingerprint such as w3fa2c1d, or none")
        comment, file = (text_in(cells.get(column, "")) for column in ("comment", "file"))
        if file or "line" in cells:
            line = number(cells.get("line", ""))
            if not (file and line and line == int(line)):
                raise RowError(self, "a comment on a line needs a file, and a line such as 12.", "line")
            mark.line_comments = [LineComment(file, int(line), comment)] if comment else []
        elif comment:
            mark.comments = [comment]
        self.work, self.mark = work[1].lower(), mark

    def number(self, column: str, least: Decimal | int, most: Decimal) -> Decimal:
        """Read a number, with any sign, that must lie in a range."""
        text = self.cells[tidy(column)].removeprefix("'")
        sign = -1 if text.startswith(("-", "\N{MINUS SIGN}", "\N{EN DASH}")) else 1
        digits = text[1:].strip() if sign < 0 or text.startswith("+") else text
        points = number(digits)
        if THOUSANDS_OR_DECIMAL.fullmatch(digits):
            if int(re.sub(r"\D", "", digits)) <= most:
                raise self.must_be(column, "written so that thousands cannot be taken for a fraction")
            points = Decimal(digits.replace(",", "."))
        if points is None or not least <= sign * points <= most:
            kind = "EX or a number" if column == "override" else "a number"
            raise self.must_be(column, f"{kind} from {shown(Decimal(least))} to {shown(most)}")
        return sign * points

    def must_be(self, column: str, wanted: str) -> "RowError":
        """Return the refusal of one cell."""
        cell = self.cells[tidy(column)][:60]
        return RowError(self, f"{column} must be {wanted}, not {cell!r}.", column)


class RowError(UsageError):
    """A row that cannot be used."""

    def __init__(self, row: MarkRow, problem: str, column: str = "") -> None:
        super().__init__(f"Line {row.line} of '{row.file}': {problem}")
        self.row, self.problem, self.column = row, problem, column


def marks_sheet(path: Path) -> Sheet:
    """Read a file of marks as cells."""
    wanted = "a file of marks: no header row has a column id"
    return read_sheet(path, lambda header, _: "id" in header, wanted)


def rows_in(sheet: Sheet) -> Iterator[MarkRow]:
    """Yield the rows that are not empty, as yet unread."""
    is_even = len(sheet.body) > 1 and len({*map(len, sheet.body)}) == 1  # as if each ends in a comma
    for line, cells in list(zip(sheet.lines, sheet.rows, strict=True))[sheet.top + 1 :]:
        row = MarkRow(sheet.name, line, sheet.cells(cells))
        if len(cells) > len(sheet.header) and not is_even:
            row.flaw = 'it has more cells than the header. A number such as 7,5 needs quotes: "7,5".'
        elif "" in row.cells:
            row.flaw = "it has a cell in a column with no heading."
        elif len(row.cells) == 1 and re.search("[,;\t]", row.id):
            row.flaw = f"its cells must be parted by {sheet.delimiter!r}, as those of the header are."
        if row.cells:
            yield row


def filled_cells(path: Path) -> list[str]:
    """Return the id and the column of each cell that a person has filled in, whatever the config."""
    filled = []
    for row in rows_in(marks_sheet(path)):
        is_hand_mark = not FINGERPRINT.fullmatch(row.cells.get("work", ""))  # one may be called work
        columns = row.cells.keys() - ({"id", "name"} if is_hand_mark else GIVEN)
        filled += [f"{link_key(bare_id(row.id))}/{column}" for column in sorted(columns)]
    return filled


def faulty_headings(sheet: Sheet, scheme: Scheme) -> Iterator[RowError]:
    """Yield an error for each column that is unknown or repeated."""
    known = list(dict.fromkeys([*COLUMNS, *map(tidy, scheme.by_hand)]))
    header = MarkRow(sheet.name, sheet.lines[sheet.top], {})
    for heading in dict.fromkeys(each for each in sheet.header if each and not each.startswith("#")):
        if heading not in known:
            advice = "A hand mark must be under [by_hand] in the config."
            if near := get_close_matches(heading[:100], known, 1):
                advice = f"Did you mean {near[0]!r}?"
            columns = f"The columns are {', '.join(known)}, and any of your own that start with #."
            yield RowError(header, f"unknown column {heading[:100]!r}. {advice} {columns}", heading)
        elif sheet.header.count(heading) > 1:
            yield RowError(header, f"there are two columns {heading!r}.", heading)


def text_in(cell: str) -> str:
    """Return a cell of words as it was typed."""
    return from_text(re.sub(r"\r\n?", "\n", cell))
