"""The instructor's own gradebook export: its students, the column to fill, and what to import."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from typing import Literal

from ....engine.model.errors import UsageError
from ...settings.scheme import CENT
from .concerns import Concern
from .entries import Student
from .sheets import Sheet, bare_id, guarded, id_key, number, tidy

NO_GRADE = {"", "-", "needs grading", "needs marking", "in progress"}  # as platforms show it
# Headings of ids that the institution gives out, which other systems therefore know too.
SHARED_IDS = {"sis user id", "sis login id", "integration id", "username", "student id"}
SHARED_IDS |= {"orgdefinedid", "id number", "email", "email address"}
NAMES = ["student", "full name", "first name", "firstname", "last name", "lastname"]
State = Literal["submitted", "draft", "reopened", "none"]


@dataclass
class Column:
    """A column that can take grades."""

    index: int
    title: str  # its heading, less what the platform adds
    maximum: str  # as written; empty if the file does not say
    refusal: str = ""  # why points must not be written in it
    comments: int | None = None  # the column that takes its comments
    beside_comments: dict[int, str] = field(default_factory=dict)  # cells that a comment needs


@dataclass
class Work:
    """What a gradebook says of a student's work. Times are as written."""

    state: State
    late: str  # such as "2 days 3 hours late"; empty if it is not called late
    time: str
    dues: list[str]
    minutes_late: list[int]  # the least and the most that `late` can mean, if it tells
    saved: float = 0  # when the gradebook's file was saved


@dataclass(eq=False)
class Row:
    """One student's row."""

    id: str  # what the platform imports by
    name: str
    known_as: list[str]  # ids that hold beyond this platform, such as an email
    cells: list[str]  # the sheet's own
    label: str  # the id as the sheet shows it, such as "Participant 5512"
    work: Work | None = None
    locked: bool = False
    as_of: str | None = "-"  # until when its grade is known; None if that cannot be told

    @property
    def ids(self) -> list[str]:
        """Every id that the row shows."""
        return list(dict.fromkeys([self.id, *self.known_as, self.label]))


Found = list[Row] | Concern  # a submission's rows, or why it has none
Index = dict[str, list[Row]]


def rows_under(rows: list[Row], ids_of: Callable[[Row], Iterable[str]]) -> Index:
    """Return the rows that have each id, by its key."""
    index = defaultdict(list)
    for row in rows:
        for id in set(map(id_key, ids_of(row))):
            index[id].append(row)
    return dict(index)


class Gradebook:
    """An export, and the column to fill. Each platform's own kind says how it differs."""

    platform: str
    known_by: list[set[str]]  # its header has all of one of these
    import_step: str  # how to import the grades in {file}
    before_penalties = ""  # a step to take before importing grades with a late penalty in them
    has_one_column = False
    excusal = ""  # what it imports as an excusal, if anything
    not_assigned = ""  # what it shows in a cell that takes no grade
    reads_any_point = False  # it reads 9.70 in every language, so that is safer than 9,70
    quotes_all = False
    takes_byte_order_mark = True
    strips_comments = False  # it exports them as plain text, though it imports HTML
    row_sets_team = False  # one member's row sets the grade of all
    has_late_policy = False  # it takes points off late work, and writes 0 for missing work
    stops_at_maximum = False  # it skips a grade above the column's maximum
    decimals = 2  # to which it rounds the grades that it shows
    changed_at: int | None = None  # the column that takes each row's `as_of`
    is_as_downloaded = False  # it is known that no spreadsheet has saved the file since

    def __init__(self, sheet: Sheet, wanted: str | None, out_of: Decimal | None) -> None:
        self.sheet, self.headings = sheet, sheet.rows[sheet.top]
        self.rows: list[Row] = []
        self.columns: list[Column] = []
        self.not_imported: list[int] = []  # columns to leave out, beside other assignments'
        self.concerns: list[Concern] = []  # about the export as a whole
        self.warnings: list[str] = []
        self.last_steps: list[str] = []  # what is left to do after the upload
        self.read()
        if not self.rows:
            raise UsageError(f"'{sheet.name}' lists no students.")
        self.column = self.choose(wanted)
        self.heading = self.headings[self.column.index].strip()
        self.maximum = out_of or number(self.column.maximum)
        if not self.maximum and self.column.maximum.strip():
            stated = f"The maximum of '{self.heading}' in '{sheet.name}' is '{self.column.maximum}'"
            raise UsageError(f"{stated}, which is zero or not clear. Give it with --out-of.")
        if not self.maximum:
            self.warnings.append("The column states no maximum, so grades are not scaled. --out-of gives one.")
        if not sheet.is_unicode:
            self.warnings.append("The gradebook was read as Windows-1252. If names look wrong, save it as 'CSV UTF-8'.")
        self.decimal_mark = self.find_decimal_mark()

    @classmethod
    def is_header(cls, header: list[str], below: list[str]) -> bool:
        """Return whether a tidied row, with this row below it, is the header of this kind."""
        return any(headings <= set(header) for headings in cls.known_by)

    def read(self) -> None:
        """Find the rows and the columns."""
        raise NotImplementedError

    def match(self, students: list[Student]) -> dict[str, Found]:
        """Return the rows of this platform's own submissions, or nothing if their ids will do."""
        return {}

    def rows_by(self, *ids: int) -> list[Row]:
        """Return the rows that have an id in one of these columns. The fullest gives their own."""
        header, body = self.sheet.header, self.sheet.body
        names = [header.index(heading) for heading in NAMES if heading in header]
        shared = self.sheet.indexes(*SHARED_IDS)
        own = max(ids, key=lambda index: sum(bool(bare_id(cells[index])) for cells in body))
        rows = []
        for cells in body:
            if any(bare_id(cells[index]) for index in ids):
                known_as = [other for index in shared if (other := bare_id(cells[index]))]
                id = bare_id(cells[own]) or known_as[0]
                name = " ".join(cells[index].strip() for index in names).strip()
                rows.append(Row(id, name, known_as, cells, id))
        return rows

    def choose(self, wanted: str | None) -> Column:
        """Return the one column with this heading or title, or the only column there is."""
        name, found = self.sheet.name, self.columns
        if not found:
            raise UsageError(f"'{name}' has no column for points. Make the assignment, then export again.")
        if wanted:
            found = [each for each in found if tidy(wanted) in (tidy(each.title), self.sheet.header[each.index])]
        if len(found) != 1:
            headings = ", ".join(repr(self.headings[each.index]) for each in found or self.columns)
            problem = "several columns that could be meant" if found else f"no column '{wanted}'"
            raise UsageError(f"'{name}' has {problem}. Choose with --column, from: {headings}.")
        if found[0].refusal:
            raise UsageError(f"The column '{found[0].title.strip()}' cannot take points: {found[0].refusal}.")
        return found[0]

    def find_decimal_mark(self) -> str:
        """Return the mark that the file's maxima or grades use. The delimiter does not tell."""
        header = self.sheet.header  # no spreadsheet rewrites a maximum inside a heading
        maxima = [each.maximum for each in self.columns if each.maximum not in header[each.index]]
        grades = [row.cells[each.index] for row in self.rows for each in self.columns]
        for cell in maxima + grades:
            if number(cell) is not None and (marks := re.findall(r"[.,]", cell)):
                return str(marks[-1])
        return "."

    def cell(self, row: Row) -> str:
        """Return what a row has in the column."""
        return row.cells[self.column.index].strip()

    def has_grade(self, row: Row) -> bool:
        """Return whether a row has a grade or an excusal in the column."""
        return tidy(self.cell(row)) not in NO_GRADE

    def cell_key(self, row: Row) -> str:
        """Return what names a row's cell in every export of this gradebook."""
        return f"{self.platform}/{tidy(self.column.title)}/{row.id}"

    def awaiting(self, row: Row) -> str:
        """Return the old grade of a cell such as "Needs Grading(12.00)", where newer work waits."""
        cell = re.fullmatch(r"(.+?) ?\((.+)\)", tidy(self.cell(row)))
        return cell[2] if cell and cell[1] in NO_GRADE else ""

    def rounded(self, grade: Decimal) -> Decimal:
        """Return a grade as the platform shows it."""
        return grade.quantize(Decimal(10) ** -self.decimals, ROUND_HALF_UP)

    def shows(self, row: Row, grade: str) -> bool:
        """Return whether a row's cell shows this grade, if need be rounded: 95 for 95.45."""
        cell, points = self.cell(row), number(grade)
        if points is None:
            return tidy(cell) == tidy(grade)
        cell = re.sub(r"(?<=[.,]\d{3})$", "0", cell)  # 7.125 is no 7125
        return number(cell) in (points, self.rounded(points))

    def scaled(self, points: Decimal, out_of: Decimal) -> str:
        """Return a grade scaled to the column's maximum, with this file's decimal mark."""
        maximum = self.maximum or out_of
        grade = (maximum * points / (out_of or 1)).quantize(CENT, ROUND_HALF_UP)
        if points <= out_of or self.stops_at_maximum:  # only a bonus may pass it
            grade = min(grade, maximum.quantize(CENT, ROUND_DOWN))
        return str(grade).replace(".", self.decimal_mark)

    def for_the_record(self) -> bytes:
        """Return the whole export as it now is, with nothing in it that a spreadsheet would run."""
        return replace(self.sheet, rows=[[*map(guarded, row)] for row in self.sheet.rows]).content()
