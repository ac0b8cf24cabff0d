"""The changes that a page can make. Each is checked as `grader class` would check it, and then saved."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ....engine.model.errors import UsageError
from ..lms.links import set_link
from ..lms.sheets import Sheet, as_text, from_text, tidy
from ..marks.records import Record
from ..marks.table import MarkRow, RowError, row_in
from ..results.groups import Group
from .desk import Desk, key_for
from .saving import add_row, cells_of, editing, remove_row, set_cell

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
    held: dict[Cell, list[str]] = field(default_factory=dict)  # each cell's values, from the one that it had first
    subjects: dict[Cell, Record | Group] = field(default_factory=dict)

    @contextmanager
    def saving(self) -> Iterator[Sheet]:
        """Yield the marker's table, and save it unless the block has given it a new fault."""
        with editing(self.desk.file) as sheet:
            self.desk.take(sheet)
            known = {(error.row.id, error.column) for error in self.desk.errors()}
            yield sheet
            self.desk.take(sheet)
            for error in self.desk.errors():
                if (error.row.id, error.column) not in known:
                    raise error

    def set(self, subject: Record | Group, cell: Cell, was: str, now: str) -> None:
        """Put a new value in place of the one that the page showed."""
        now = now.strip()
        row_in({"id": cell.key, tidy(cell.column): now}, self.desk.ledger.scheme)
        with self.saving() as sheet:
            before = cell.value(self.desk)
            if before not in (from_text(as_text(was)).strip(), now):
                raise Conflict(before)
            row = self.row_for(sheet, cell)
            if isinstance(subject, Record):
                older = self.older(cells_of(sheet, row), subject)
                if not older or older.mark.points.keys() <= {cell.column}:  # other points wait to be confirmed
                    self.renew(sheet, row, subject)
                elif cell.column == "accept":
                    raise UsageError("Their marks were given for older work. Confirm or clear those first.")
            set_cell(sheet, row, cell.column, as_text(now) if cell.column == "comment" else now)
            if cells_of(sheet, row).keys() == ON_A_LINE - {"comment"}:
                remove_row(sheet, row)
        self.held.setdefault(cell, [before]).append(cell.value(self.desk))
        self.subjects[cell] = subject

    def row_for(self, sheet: Sheet, cell: Cell) -> list[str]:
        """Return the row in which a cell belongs. If there is none, it is added."""
        ids = sheet.header.index("id")
        for row in sheet.body:
            if self.desk.key_of(row[ids].strip()) == cell.key and cell.is_in(cells_of(sheet, row)):
                return row
        people, row = self.desk.ledger.people, add_row(sheet)
        person = people.by_key.get(cell.key)
        names = {"id": people.id_for(person), "name": person.names[0] or " "} if person else {"id": cell.key}
        for column, text in (names | {"file": cell.file, "line": cell.line}).items():
            if text:
                set_cell(sheet, row, column, as_text(text))
        return row

    def renew(self, sheet: Sheet, row: list[str], record: Record) -> None:
        """Say that a row is for the present work. The flags that it accepted of other work count again."""
        older = self.older(cells_of(sheet, row), record)
        if older and older.mark.accepted:
            set_cell(sheet, row, "accept", "")
        set_cell(sheet, row, "work", record.work)

    def older(self, cells: dict[str, str], record: Record) -> MarkRow | None:
        """Return a row as it reads, if it was written for other work than the present."""
        try:
            row = row_in(cells, self.desk.ledger.scheme)
        except RowError:  # a faulty cell is being mended
            row = MarkRow("", 0, work=cells.get("work", ""))
        return row if self.desk.marks.work_of(row, record.work) != record.work else None

    def accept(self, record: Record, word: str) -> None:
        """Let the flags of one kind stand."""
        cell = Cell(key_for(record), "accept")
        was = cell.value(self.desk)
        row = next(filter(cell.is_in, self.desk.own_rows(cell.key)), {})
        self.set(record, cell, was, word if self.older(row, record) else f"{was} {word}")

    def confirm(self, record: Record) -> None:
        """Let the points that were given for older work hold for the present. Another marker's are copied."""
        with self.saving() as sheet:
            for old in self.desk.older_rows(record):
                for column, points in old.mark.points.items():
                    row = self.row_for(sheet, Cell(self.desk.key_of(old.id), column))
                    if tidy(column) not in cells_of(sheet, row):
                        set_cell(sheet, row, column, str(points))
                    self.renew(sheet, row, record)

    def confirm_comments(self, record: Record) -> None:
        """Let the comments on lines of older work stand on the same lines of the present."""
        with self.saving() as sheet:
            for old in self.desk.older_rows(record):
                for file, line, _ in old.mark.line_comments:
                    if old.file != sheet.name:
                        raise UsageError(f"That comment is in '{old.file}', and can only be changed there.")
                    cell = Cell(self.desk.key_of(old.id), "comment", file, str(line))
                    self.renew(sheet, self.row_for(sheet, cell), record)

    def link(self, record: Record, ids: list[str]) -> None:
        """Link some work to students of the gradebook who have none. The next run matches them."""
        absent = [self.desk.absent.get(self.desk.key_of(id)) for id in ids]
        if not absent or not all(absent):
            raise UsageError("Choose a student of the gradebook who has no work.")
        members = {id: each.name for id, each in zip(ids, absent, strict=True) if each}
        set_link(self.desk.links, record.id, record.name, members)

    def lost(self) -> list[Cell]:
        """Return the cells that have gone back to a value that they had before this marker changed them."""
        return [cell for cell, values in self.held.items() if values[-1] != cell.value(self.desk) in values]

    def mend(self, put_back: bool) -> None:
        """Save those changes again, or forget them."""
        for cell in self.lost():
            if put_back:
                self.set(self.subjects[cell], cell, cell.value(self.desk), self.held[cell][-1])
            else:
                del self.held[cell]
