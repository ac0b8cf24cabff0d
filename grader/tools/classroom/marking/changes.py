"""The changes that a page can make. Each is checked as `grader class` would check it, and saved."""

from contextlib import suppress
from typing import NamedTuple

from ....engine.model.errors import UsageError
from ..lms.links import set_link
from ..lms.sheets import Sheet, as_text, from_text, tidy
from ..marks.records import Record
from ..marks.table import GIVEN, Mark, MarkRow, RowError, text_in
from .desk import Desk

OF_A_LINE = {*GIVEN, "file", "line"}  # the columns that say which line a comment is on


class Cell(NamedTuple):
    """Where a value stands in a marker's file. Only a comment on a line has a file and a line."""

    key: str
    column: str
    file: str = ""
    line: str = ""

    def is_in(self, row: dict[str, str]) -> bool:
        """Return whether this cell belongs in one of its person's rows."""
        place = (from_text(row.get("file", "")), row.get("line", ""))
        if self.column == "comment":
            return place == (self.file, self.line)
        others = row.keys() - OF_A_LINE - {"comment"}
        return place == ("", "") or any(not heading.startswith("#") for heading in others)

    def value(self, desk: Desk) -> str:
        """Return what the cell holds, as a field shows it."""
        row = next(filter(self.is_in, desk.own_rows(self.key)), {})
        return text_in(row.get(tidy(self.column), ""))


class Conflict(UsageError):
    """A cell no longer holds what the page showed. The one argument is what it holds."""


class Changes:
    """Makes the changes, and remembers them, since a spreadsheet may save an older copy over them."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.made: dict[Cell, tuple[Record | None, list[str]]] = {}  # whose, and each value in turn

    def set(self, record: Record | None, cell: Cell, was: str, now: str) -> None:
        """Put a new value in place of the one that the page showed. A group has no record."""
        if now := now.strip():
            MarkRow("", 0, {tidy(cell.column): now}).read(self.desk.ledger.scheme)
        with self.desk.editing() as sheet:
            before = cell.value(self.desk)
            if before not in (from_text(as_text(was)).strip(), now):
                raise Conflict(before)
            older = self.older(sheet.cells(self.row_for(sheet, cell)), record)
            unconfirmed = older.points.keys() - {cell.column}
            if unconfirmed and cell.column == "accept":
                raise UsageError("Their marks were given for older work. Confirm or clear those first.")
            self.write(sheet, cell, now, None if unconfirmed else record)
        self.made.setdefault(cell, (record, [before]))[1].append(cell.value(self.desk))

    def write(self, sheet: Sheet, cell: Cell, value: str, record: Record | None) -> None:
        """Fill a cell. Given a record, the row is now for its work, and accepts no older flag."""
        row = self.row_for(sheet, cell)
        if self.older(sheet.cells(row), record).accepted:
            row[sheet.column("accept")] = ""
        if record:
            row[sheet.column("work")] = record.work
        row[sheet.column(cell.column)] = as_text(value) if cell.column == "comment" else value
        if cell.file and sheet.cells(row).keys() <= OF_A_LINE:  # the comment is gone
            sheet.rows, sheet.lines = [each for each in sheet.rows if each is not row], sheet.lines[:-1]

    def row_for(self, sheet: Sheet, cell: Cell) -> list[str]:
        """Return the row in which a cell belongs. If there is none, it is added."""
        marks, ids = self.desk.marks, sheet.header.index("id")
        for row in sheet.body:
            if marks.key_of(row[ids].strip()) == cell.key and cell.is_in(sheet.cells(row)):
                return row
        # Rows that are all too long pass for ending in a comma, so a lone long one is not imitated.
        row = [""] * (min(map(len, sheet.body)) if sheet.body[1:] else len(sheet.header))
        sheet.rows, sheet.lines = [*sheet.rows, row], [*sheet.lines, sheet.lines[-1] + 1]
        cells = {"id": cell.key, "file": cell.file, "line": cell.line}
        if person := marks.people.by_key.get(cell.key):
            cells |= {"id": marks.people.id_for(person), "name": person.names[0]}
        for column in filter(cells.get, cells):
            row[sheet.column(column)] = as_text(cells[column])
        return row

    def older(self, cells: dict[str, str], record: Record | None) -> Mark:
        """Return what a row says of other work than a student's present work."""
        row = MarkRow("", 0, cells)
        with suppress(RowError):  # a faulty cell may be the one that is being mended
            row.read(self.desk.ledger.scheme)
        return row.mark if record and self.desk.marks.older_work(row, record) else Mark()

    def confirm(self, record: Record, on_lines: bool) -> None:
        """Let the points for older work hold, or else its comments on lines. Others' are copied."""
        with self.desk.editing() as sheet:
            marks = self.desk.marks
            for row in (row for row in marks.rows_of(*record.shares) if marks.older_work(row, record)):
                key, mark = marks.key_of(row.id), row.mark
                points = {Cell(key, column): str(each) for column, each in mark.points.items()}
                notes = {Cell(key, "comment", file, str(line)): text for file, line, text in mark.line_comments}
                for cell, value in (notes if on_lines else points).items():
                    self.write(sheet, cell, cell.value(self.desk) or value, record)

    def link(self, record: Record, ids: list[str]) -> None:
        """Link some work to students of the gradebook who have none. The next run matches them."""
        desk = self.desk
        if not ids or any(desk.marks.key_of(id) not in desk.absent for id in ids):
            raise UsageError("Choose a student of the gradebook who has no work.")
        names = {id: desk.absent[desk.marks.key_of(id)].name for id in ids}
        set_link(desk.links, record.id, record.name, names)

    def lost(self) -> list[Cell]:
        """Return the cells that have gone back to a value from before this marker's last change."""
        earlier = {cell: {*values} - {values[-1]} for cell, (_, values) in self.made.items()}
        return [cell for cell in earlier if cell.value(self.desk) in earlier[cell]]

    def mend(self, put_back: bool) -> None:
        """Save those changes again, or forget them."""
        for cell in self.lost():
            record, values = self.made[cell]
            if put_back:
                self.set(record, cell, cell.value(self.desk), values[-1])
            else:
                del self.made[cell]
