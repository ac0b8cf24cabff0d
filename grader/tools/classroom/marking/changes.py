"""The changes that a page can make. Each is checked as `grader class` would check it, and then saved."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from ....engine.model.errors import UsageError
from ..lms.links import set_link
from ..lms.sheets import Sheet, as_text, from_text, tidy
from ..marks.records import Record
from ..marks.table import Mark, RowError, row_in
from ..results.groups import Group
from .desk import Desk
from .saving import add_row, remove_row

ON_A_LINE = {"id", "name", "work", "file", "line", "comment"}  # the columns of a row that is only a comment on a line


@dataclass(frozen=True)
class Cell:
    """Where a value stands in a marker's file. Only a comment on a line of code has a file and a line."""

    key: str
    column: str
    file: str = ""
    line: str = ""

    def is_in(self, row: dict[str, str]) -> bool:
        """Return whether this cell belongs in one of its person's rows."""
        place = (from_text(row.get("file", "")), row.get("line", ""))
        if self.column == "comment":
            return place == (self.file, self.line)
        return place == ("", "") or any(heading not in ON_A_LINE and heading[:1] != "#" for heading in row)

    def value(self, desk: Desk) -> str:
        """Return what the cell holds, as a field shows it."""
        row = next(filter(self.is_in, desk.own_rows(self.key)), {})
        return re.sub(r"\r\n?", "\n", from_text(row.get(tidy(self.column), "")))


class Conflict(UsageError):
    """A cell no longer holds what the page showed."""

    def __init__(self, theirs: str) -> None:
        super().__init__(f"Meanwhile another tab or a spreadsheet has made this {repr(theirs) if theirs else 'empty'}.")
        self.theirs = theirs


@dataclass
class Changes:
    """Makes the changes, and remembers them, since a spreadsheet may later save its older copy over them."""

    desk: Desk
    held: dict[Cell, tuple[Record | Group, list[str]]] = field(default_factory=dict)  # whose, and each value in turn

    def set(self, subject: Record | Group, cell: Cell, was: str, now: str) -> None:
        """Put a new value in place of the one that the page showed."""
        now = now.strip()
        row_in({"id": cell.key, tidy(cell.column): now}, self.desk.ledger.scheme)
        with self.desk.editing() as sheet:
            before = cell.value(self.desk)
            if before not in (from_text(as_text(was)).strip(), now):
                raise Conflict(before)
            record = subject if isinstance(subject, Record) else None
            older = self.older(sheet, self.row_for(sheet, cell), record)
            is_waiting = older.points.keys() - {cell.column}  # other points of the row have yet to be confirmed
            if is_waiting and cell.column == "accept":
                raise UsageError("Their marks were given for older work. Confirm or clear those first.")
            self.write(sheet, cell, now, None if is_waiting else record)
        self.held.setdefault(cell, (subject, [before]))[1].append(cell.value(self.desk))

    def write(self, sheet: Sheet, cell: Cell, value: str, record: Record | None) -> None:
        """Fill a cell. Given a record, the row is now for their present work, and accepts no flag of older work."""
        row = self.row_for(sheet, cell)
        if self.older(sheet, row, record).accepted:
            row[sheet.column("accept")] = ""
        if record:
            row[sheet.column("work")] = record.work
        row[sheet.column(cell.column)] = as_text(value) if cell.column == "comment" else value
        if cell.file and sheet.cells(row).keys() <= ON_A_LINE - {"comment"}:
            remove_row(sheet, row)

    def row_for(self, sheet: Sheet, cell: Cell) -> list[str]:
        """Return the row in which a cell belongs. If there is none, it is added."""
        ids = sheet.header.index("id")
        for row in sheet.body:
            if self.desk.key_of(row[ids].strip()) == cell.key and cell.is_in(sheet.cells(row)):
                return row
        people, row = self.desk.ledger.people, add_row(sheet)
        person = people.by_key.get(cell.key)
        names = {"id": people.id_for(person), "name": person.names[0]} if person else {"id": cell.key}
        for column, text in (names | {"file": cell.file, "line": cell.line}).items():
            if text:
                row[sheet.column(column)] = as_text(text)
        return row

    def older(self, sheet: Sheet, row: list[str], record: Record | None) -> Mark:
        """Return what a row says of other work than a student's present work."""
        with suppress(RowError):  # a faulty cell may be the one that is being mended
            read = row_in(sheet.cells(row), self.desk.ledger.scheme)
            if record and self.desk.marks.work_of(read, record.work) != record.work:
                return read.mark
        return Mark()

    def confirm(self, record: Record, on_lines: bool) -> None:
        """Let the points for older work, or else the comments on its lines, hold. Another marker's are copied."""
        with self.desk.editing() as sheet:
            for old in self.desk.older_rows(record):
                key = self.desk.key_of(old.id)
                points = {Cell(key, column): str(each) for column, each in old.mark.points.items()}
                notes = {Cell(key, "comment", file, str(line)): text for file, line, text in old.mark.line_comments}
                for cell, value in (notes if on_lines else points).items():
                    self.write(sheet, cell, cell.value(self.desk) or value, record)

    def link(self, record: Record, ids: list[str]) -> None:
        """Link some work to students of the gradebook who have none. The next run matches them."""
        absent = [self.desk.absent.get(self.desk.key_of(id)) for id in ids]
        if not absent or not all(absent):
            raise UsageError("Choose a student of the gradebook who has no work.")
        members = {id: each.name for id, each in zip(ids, absent, strict=True) if each}
        set_link(self.desk.links, record.id, record.name, members)

    def lost(self) -> list[Cell]:
        """Return the cells that have gone back to a value that they had before this marker changed them."""
        return [cell for cell, (_, values) in self.held.items() if cell.value(self.desk) in {*values} - {values[-1]}]

    def mend(self, put_back: bool) -> None:
        """Save those changes again, or forget them."""
        for cell in self.lost():
            subject, values = self.held[cell]
            if put_back:
                self.set(subject, cell, cell.value(self.desk), values[-1])
            else:
                del self.held[cell]
