"""What earlier runs into a folder saw, gave and wrote. docs/class.md, "What the folder remembers", has its form."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from ..lms.concerns import concern
from ..lms.freshness import moved_on
from ..lms.gradebook import Gradebook
from ..lms.sheets import number
from ..results.origin import Origin
from .records import NO_WORK, UNKNOWN, Handed, Record, Share
from .whose_marks import Marks

HISTORY = "grades"  # its name in the store
VERSION = 2  # older.py reads the forms before this one


@dataclass(kw_only=True)
class History:
    """All that one run leaves for the next. The names of the fields are stored: to rename one, raise VERSION."""

    version: int = VERSION
    origin: Origin | None = None
    finals: dict[str, list[str]] | None = None  # the last run's [name, grade], by id; None before the first run
    written: dict[str, list[str]] = field(default_factory=dict)  # the grades put in a cell, oldest first
    comments: dict[str, list[str]] = field(default_factory=dict)  # likewise
    works: dict[str, str] = field(default_factory=dict)  # the last fingerprint seen, by a person's key
    handed: dict[str, Handed] = field(default_factory=dict)  # likewise
    made_for: dict[str, str] = field(default_factory=dict)  # the work of each decision that names none

    def recall(self, records: list[Record], book: Gradebook | None) -> None:
        """Tell each share the last grade that was handed back, and what has become of that work."""
        times = []
        for record in records:
            for share in record.shares:
                before = share.handed = next(filter(None, map(self.handed.get, share.known_by)), None)
                seen = before or Handed(self.last_work(record, share), "", None, Decimal(0))
                if not record.student and seen.work != NO_WORK:
                    record.found = [concern("work_gone")]
                    self.handed[share.known_by[0]] = seen  # so that the next run misses it too
                if before and share.told and before.work == record.work:
                    times.append((share, (before.time, share.told.time)))
                if book and book.maximum and share.row and (waiting := number(book.awaiting(share.row))):
                    share.handed = Handed(UNKNOWN, "", waiting, book.maximum)
        moved = moved_on([pair for _, pair in times])
        for share, pair in times:
            share.has_moved_on = pair in moved

    def last_work(self, record: Record, share: Share) -> str:
        """Return the work that the last run showed for someone, or the present work if they are new."""
        return next(filter(None, map(self.works.get, share.known_by)), record.work)

    def decisions(self, record: Record, marks: Marks) -> dict[str, str]:
        """Return the work that a record's mending was made for, and each decision in a row that names none.

        A new decision was typed since the last run, and so is for the work that that run showed. Where it showed none,
        only an override or an acceptance can be: points are for the work that has come since.
        """
        works = {}
        for share in record.shares:
            last = self.last_work(record, share)
            last_or_new = record.work if last == NO_WORK else last
            if record.mending:
                works[record.mending] = last_or_new
            for row in (row for row in marks.rows_of(share) if not row.work):
                gives_points = row.mark.points and row.mark.override is None
                works |= dict.fromkeys(marks.decisions_in(row), last_or_new if gives_points else last)
        return {name: self.made_for.get(name, work) for name, work in works.items()}

    def add(self, record: Record, book: Gradebook | None) -> None:
        """Note a record's work, and the grades and comments that this run hands back for it."""
        for share in record.shares:
            self.works |= dict.fromkeys(share.known_by, record.work)
            final, saved = share.final, share.told.saved if share.told else 0
            if share.is_uploaded or (final.text and not book):
                grade = Handed(record.work, record.time_of(share), final.points, final.maximum, final.overridden)
                grade = replace(grade, cell=share.after, mending=record.mending, saved=saved)
                self.handed |= dict.fromkeys(share.known_by, grade)
            if book and share.row and share.is_uploaded:
                cell = book.cell_key(share.row)
                self.written[cell] = share.ours
                self.comments[cell] = list(dict.fromkeys(self.comments.get(cell, []) + final.comments))
