"""What a marker has before them: the last run's class, settled with the files of marks as they are on disk now."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from pathlib import Path

from ....engine.model.errors import UsageError
from ..lms.links import link_key, read_links
from ..lms.sheets import Sheet, bare_id, read_bytes
from ..marks.ledger import read_ledger
from ..marks.records import Record
from ..marks.table import Mark, MarkRow, RowError, marks_sheet, row_in, rows_in
from ..marks.whose_marks import GROUP
from ..pages.overview import by_name
from ..results.folder import LINKS, STORE, Documents
from ..results.groups import Group
from ..results.store import Store
from .saving import locked, refuse_workbook, replace_whole


@dataclass
class Typed:
    """One row of a file of marks, as text."""

    file: str
    cells: dict[str, str]  # those that are filled in
    line: int = field(compare=False)


class Desk:
    """The class and its marks. After a change, only those whose rows differ are settled again."""

    def __init__(self, out: Path, file: Path) -> None:
        self.out, self.file = out, file
        self.load()

    def load(self) -> None:
        """Read all that is needed of the results folder at once, so that `grader class` is not locked out of it."""
        ledger = read_ledger(self.out)
        with closing(Store(self.out / STORE)) as store:
            self.documents = {name.partition("/")[2]: Documents(*store.get(name)) for name in store.names("documents/")}
            self.code = {name: store.get(name) for name in store.names("code/")}  # of older work too
        if any(each.student.folder not in self.documents for each in ledger.records if each.student and each.summary):
            raise UsageError(f"The last run into '{self.out}' did not finish. Run `grader class` again.")
        self.ledger, self.graded_at = ledger, modified(self.out / STORE)
        self.made = f"{datetime.fromtimestamp(self.graded_at).astimezone():%Y-%m-%d %H:%M %Z}"
        self.key_of = cache(self.key_named_by)
        self.marks = ledger.marks([])
        self.records = {record.id: ledger.settled(record, self.marks) for record in sorted(ledger.records, key=by_name)}
        self.typed: dict[str, list[Typed]] = {}  # by the key of whom they name
        self.refused: dict[str, list[RowError]] = {}  # likewise: the rows that `grader class` would refuse
        self.contents: dict[Path, bytes] = {}  # of the files of marks, when they were last taken in
        self.absent = {key_for(record): record for record in ledger.records if not record.student}
        self.linked: dict[str, list[Record]] = {}  # by the id of work that was linked to them since the last run

        places = [(self.out / each.beside, Path(each.path)) for each in ledger.origin.marks]
        found = [beside if beside.exists() else path for beside, path in places]
        self.others = [path for path in found if path.resolve() != self.file.resolve()]
        has_own_links = any(word.startswith("--ids") for word in ledger.origin.command)
        self.links = Path(ledger.origin.links) if has_own_links else self.out / LINKS

    def refresh(self) -> None:
        """Take in what another run, tab or program has changed."""
        with suppress(UsageError):  # a run is still at work
            if modified(self.out / STORE) != self.graded_at:
                self.load()
        contents = {path: read_bytes(path) for path in [*filter(Path.exists, self.others), self.file]}
        if contents != self.contents:
            refuse_workbook(self.file, contents[self.file])
            self.sheets = {path: marks_sheet(path) for path in contents}
            self.take()
            self.contents = contents
        links = read_links(self.links) if modified(self.links) > self.graded_at else {}
        self.linked = {}
        if not links:
            return
        for record in self.ledger.records:
            names = links.get(link_key(record.id), {})
            found = [self.absent[key] for key in map(self.key_of, names) if key in self.absent]
            if record.unmatched and found and [each.name for each in found] == list(names.values()):
                self.linked[record.id] = found

    @contextmanager
    def editing(self) -> Iterator[Sheet]:
        """Yield the marker's table as it is on disk, and then save it, unless the block has given it a new fault."""
        with locked(self.file):
            self.refresh()
            known = {(error.row.id, error.column) for error in self.errors()}
            before, sheet = self.contents.pop(self.file), self.sheets[self.file]  # after a failure it is read again
            yield sheet
            self.take()
            for error in self.errors():
                if (error.row.id, error.column) not in known:
                    raise error
            after = sheet.content()
            replace_whole(self.file.resolve(), before, after)
            self.contents[self.file] = after

    def key_named_by(self, id: str) -> str:
        """Return the key of the person or the group that an id names, or else the id."""
        named = self.ledger.people.named_by(id)
        return named[0].key if len(named) == 1 else link_key(bare_id(id))

    def take(self) -> None:
        """Settle the class with the tables, which need not be saved yet."""
        typed: dict[str, list[Typed]] = defaultdict(list)
        self.unusable: list[str] = []
        for sheet in self.sheets.values():
            start = sheet.top + 1
            try:  # to check the header alone
                rows_in(replace(sheet, rows=sheet.rows[:start], lines=sheet.lines[:start]), self.ledger.scheme)
            except RowError as error:
                self.unusable.append(str(error))
            for line, row in zip(sheet.lines[start:], sheet.rows[start:], strict=True):
                cells = sheet.cells(row)
                typed[self.key_of(cells.get("id", ""))].append(Typed(sheet.name, cells, line))
        changed = {key for key in {*typed, *self.typed} if typed.get(key) != self.typed.get(key)}
        self.typed = dict(typed)
        for key in changed:
            self.take_rows(key)
        if any(key.startswith(GROUP) for key in changed):
            changed |= self.take_groups()
        if not changed:
            return
        for record in self.ledger.records:
            if any(key in changed for share in record.shares for key in share.keys):
                self.records[record.id] = self.ledger.settled(record, self.marks)

    def take_rows(self, key: str) -> None:
        """Read the rows of one person or group again. One that cannot be used is set aside."""
        self.marks.rows.pop(key, None)
        self.refused[key] = []
        for each in self.typed.get(key, []):
            try:
                row = row_in(each.cells, self.ledger.scheme, each.file, each.line)
                if row.mark != Mark():
                    self.marks.take(row)
            except RowError as error:
                self.refused[key].append(error)

    def take_groups(self) -> set[str]:
        """Give the groups' rows to their members again, and return the keys of those who had or have any."""
        before = set(self.marks.of_groups)
        for key in [key for key in self.typed if key.startswith(GROUP)]:
            self.take_rows(key)
        while True:
            try:
                self.marks.take_groups(self.ledger.groups)
                return before | set(self.marks.of_groups)
            except RowError as error:
                key = self.key_of(error.row.id)
                self.marks.rows[key].remove(error.row)
                self.refused[key].append(error)

    def errors(self) -> list[RowError]:
        """Return what is wrong with the rows."""
        return [error for errors in self.refused.values() for error in errors]

    def own_rows(self, key: str) -> list[dict[str, str]]:
        """Return the cells of a person's or a group's rows in this marker's file."""
        return [each.cells for each in self.typed.get(key, []) if each.file == str(self.file)]

    def older_rows(self, record: Record) -> list[MarkRow]:
        """Return a student's rows, in any file, that were written for other work than the present."""
        rows = dict.fromkeys(row for share in record.shares for row in self.marks.rows_of(share))
        return [row for row in rows if self.marks.work_of(row, record.work) != record.work]

    def class_now(self) -> list[Record]:
        """Return the records in order of name, less the flags that a new link will settle."""
        records = dict(self.records)
        for work, absent in self.linked.items():
            others = [each for each in records[work].concerns if each != records[work].unmatched]
            records[work] = replace(records[work], concerns=others)
            records |= {each.id: replace(records[each.id], concerns=[]) for each in absent}
        return list(records.values())


def key_for(subject: Record | Group) -> str:
    """Return the key of the rows that a student's or a group's page writes. For a team, they are the whole team's."""
    return subject.id if isinstance(subject, Group) else subject.shares[0].keys[0]


def modified(path: Path) -> float:
    """Return when a file was last changed, or 0 if there is none."""
    return path.stat().st_mtime if path.exists() else 0
