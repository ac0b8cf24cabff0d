"""What a marker has before them: the last run's class, with the marks as they are on disk now."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from ....engine.front.cli import save
from ....engine.model.errors import UsageError
from ..lms.links import link_key, read_links
from ..lms.sheets import Sheet, read_bytes, tidy
from ..lms.workbooks import is_workbook
from ..marks.grade_tables import blank_marks
from ..marks.ledger import LEDGER, Ledger
from ..marks.records import Record
from ..marks.settling import settle
from ..marks.table import marks_sheet
from ..marks.whose_marks import Marks
from ..results.folder import LINKS, would_replace
from ..results.store import STORE, recalled
from ..results.summary import Documents

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
LOCK, LOCK_SECONDS = ".grader-class.marking", 5  # in the results folder, held for each save


class Desk:
    """The class and its marks. After a change, only those whose rows differ are settled again."""

    def __init__(self, out: Path, file: Path) -> None:
        self.out, self.file = out, file
        if would_replace(out, file):
            raise UsageError(f"The next run would replace '{file}'. Choose a file of your own.")
        data = read_bytes(file) if file.exists() else b""
        self.refuse_workbook(data)
        self.load()
        if taken := {"work", "accept", "file", "line"} & {*map(tidy, self.ledger.scheme.by_hand)}:
            raise UsageError(f"The page needs the column {min(taken)}. Give that hand mark another name.")
        if not data:
            save(file, blank_marks(self.marks, []))
        self.refresh()

    def refuse_workbook(self, data: bytes) -> None:
        """Refuse a file that would lose its formulas, formats and other sheets if it were saved."""
        if self.file.suffix.lower() in WORKBOOKS or is_workbook(data):
            raise UsageError(
                f"'{self.file}' is a workbook, and saving to it would lose its formulas and formats. "
                "Save it as 'CSV UTF-8', or mark into a new .csv file and give both to grader class."
            )

    def load(self) -> None:
        """Read all that is needed of the results at once, so as not to lock `grader class` out."""
        out, advice = self.out, f"Run `grader class` with --out {self.out}."
        kept = recalled(out, LEDGER, "documents/", "code/")
        if LEDGER not in kept:
            raise UsageError(f"'{out}' holds no results of this version of the kit. {advice}")
        ledger = msgspec.convert(kept[LEDGER], Ledger)
        folders = [each.student.folder for each in ledger.records if each.student and each.summary]
        if any(f"documents/{folder}" not in kept for folder in folders):
            raise UsageError(f"The last run into '{out}' did not finish. {advice}")
        self.ledger, self.marks, self.kept = ledger, Marks(ledger), kept
        self.documents = {folder: Documents(*kept[f"documents/{folder}"]) for folder in folders}
        self.graded_at = modified(out / STORE)
        self.absent = {record.key: record for record in ledger.in_order if not record.student}
        self.linked: dict[Record, list[Record]] = {}  # work that was linked since, and to whom
        self.unsettled = set(ledger.records)
        self.contents: dict[Path, bytes] = {}  # of the files of marks, when they were last taken in
        files = ledger.origin.files("marks", out)
        self.others = [path for path in files if path.resolve() != self.file.resolve()]
        self.links = next(iter(ledger.origin.files("ids", out)), out / LINKS)

    def refresh(self) -> None:
        """Take in what another run, tab or program has changed."""
        with suppress(UsageError):  # a run is still at work
            if modified(self.out / STORE) != self.graded_at:
                self.load()
        contents = {path: read_bytes(path) for path in [*filter(Path.exists, self.others), self.file]}
        if contents != self.contents:
            self.refuse_workbook(contents[self.file])
            self.sheets = {path: marks_sheet(path) for path in contents}
            self.take_sheets()
            self.contents = contents
        for record in self.unsettled.union(self.linked, *self.linked.values()):
            settle(record, self.marks)
        self.unsettled.clear()
        self.take_links()

    def take_sheets(self) -> None:
        """Take in the tables, which need not be saved yet, and note whom their changes bear on."""
        changed = self.marks.take(self.sheets.values())
        self.errors = [*self.marks.errors(), *self.marks.errors_of_groups()]
        self.unsettled.update(*(group.members for group in self.ledger.groups if group.id in changed))
        for record in self.ledger.records:
            if any(key in changed for share in record.shares for key in share.keys):
                self.unsettled.add(record)

    def take_links(self) -> None:
        """Take away the flags that links made since the last run will settle at the next."""
        links = read_links(self.links) if modified(self.links) > self.graded_at else {}
        self.linked = {}
        for record in (record for record in self.ledger.records if record.unmatched):
            names = links.get(link_key(record.id), {})
            found = [self.absent[key] for key in map(self.marks.key_of, names) if key in self.absent]
            if found and [each.name for each in found] == list(names.values()):
                self.linked[record] = found
                record.concerns = [each for each in record.concerns if each != record.unmatched]
        for record in chain(*self.linked.values()):
            record.concerns = []

    @contextmanager
    def editing(self) -> Iterator[Sheet]:
        """Yield the marker's table as it is on disk, and then save it, unless it has a new fault."""
        try:
            with FileLock(self.out / LOCK, timeout=LOCK_SECONDS):  # against a second `grader mark`
                self.refresh()
                known = {(error.row.id, error.column) for error in self.errors}
                before = self.contents.pop(self.file)  # so that after a failure it is read again
                yield self.sheets[self.file]
                self.take_sheets()
                for error in self.errors:
                    if (error.row.id, error.column) not in known:
                        raise error
                after = self.sheets[self.file].content()
                replace_whole(self.file.resolve(), before, after)
                self.contents[self.file] = after
        except Timeout:
            raise UsageError(f"Another program is saving to '{self.file}'.") from None
        except PermissionError:
            raise UsageError(f"'{self.file}' is read-only, or open in a spreadsheet. Close it there.") from None
        except OSError as error:
            raise UsageError(f"Cannot write '{self.file}': {error.strerror}.") from None

    def own_rows(self, key: str) -> list[dict[str, str]]:
        """Return the cells of a person's or a group's rows in this marker's file."""
        return [row.cells for row in self.marks.typed[key] if row.file == str(self.file)]


def replace_whole(path: Path, before: bytes, after: bytes) -> None:
    """Put new bytes in a file's place in one step, if it still holds the old."""
    draft = path.with_name(f".{path.name}.part")
    path.open("r+b").close()  # a rename would take no notice of a file that is read-only
    try:
        with draft.open("wb") as stream:
            shutil.copymode(path, draft)
            stream.write(after)
            stream.flush()
            os.fsync(stream.fileno())
        if path.read_bytes() != before:
            raise UsageError(f"Another program saved '{path}' at the same moment.")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def modified(path: Path) -> float:
    """Return when a file was last changed, or 0 if there is none."""
    return path.stat().st_mtime if path.exists() else 0
