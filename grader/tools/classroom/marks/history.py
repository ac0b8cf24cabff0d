"""What earlier runs into a folder saw, gave and wrote. docs/class.md has its form."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from ..lms.concerns import concern
from ..lms.freshness import moved_on
from ..lms.gradebook import Gradebook
from ..lms.sheets import number
from .origin import Origin
from .records import NO_WORK, UNKNOWN, Handed, Record
from .whose_marks import Marks

HISTORY = "memory/grades"  # its name in the store
VERSION = 2  # older.py reads the forms before this one


@dataclass(kw_only=True)
class History:
    """All that one run leaves for the next. The names are stored: to change one, raise VERSION."""

    version: int = VERSION
    origin: Origin | None = None
    finals: dict[str, list[str]] | None = None  # the last run's [name, grade], by id
    written: dict[str, list[str]] = field(default_factory=dict)  # each cell's grades, oldest first
    comments: dict[str, list[str]] = field(default_factory=dict)  # likewise
    works: dict[str, str] = field(default_factory=dict)  # the last fingerprint, by a person's key
    handed: dict[str, Handed] = field(default_factory=dict)  # likewise
    made_for: dict[str, str] = field(default_factory=dict)  # the work of decisions that name none

    def recall(self, marks: Marks, book: Gradebook | None) -> None:
        """Tell each share the last grade that was handed back, and what has become of that work."""
        times = []
        for record, share in ((each, share) for each in marks.ledger.records for share in each.shares):
            last = next(filter(None, map(self.works.get, share.known_by)), record.work)
            before = share.handed = next(filter(None, map(self.handed.get, share.known_by)), None)
            seen = before or Handed(last, "", None, Decimal(0))
            if not record.student and seen.work != NO_WORK:
                record.found = [concern("work_gone")]
                self.handed[share.known_by[0]] = seen  # so that the next run misses it too
            if before and share.told and before.work == record.work:
                times.append((share, (before.time, share.told.time)))
            if book and book.maximum and share.row and (waiting := number(book.awaiting(share.row))):
                share.handed = Handed(UNKNOWN, "", waiting, book.maximum)
            if len(share.keys) > 1:  # one who has just joined a team tells nothing of its work
                self.tie_decisions(record, record.key, marks, self.works.get(record.key, last))
            self.tie_decisions(record, share.keys[-1], marks, last)
        moved = moved_on([pair for _, pair in times])
        for share, pair in times:
            share.has_moved_on = pair in moved

    def tie_decisions(self, record: Record, key: str, marks: Marks, last: str) -> None:
        """Tie a new mending, and each new decision for a key that names no work, to the last run's.

        If that run showed none, only an override or an acceptance can be for none: points are for
        the work that has come since.
        """
        last_or_new = record.work if last == NO_WORK else last
        if record.mending:
            self.made_for.setdefault(record.mending, last_or_new)
        for row in (row for row in marks.rows[key] if not row.work):
            gives_points = row.mark.points and row.mark.override is None
            for name in marks.decisions_in(row):
                self.made_for.setdefault(name, last_or_new if gives_points else last)

    def add(self, record: Record, book: Gradebook | None) -> None:
        """Note a record's work, and the grades that this run hands back for it."""
        for share in record.shares:
            self.works |= dict.fromkeys([record.key, *share.known_by], record.work)
            final, saved = share.final, share.told.saved if share.told else 0
            if share.is_uploaded or (final.text and not book):
                grade = Handed(record.work, record.time_of(share), final.points, final.maximum, final.overridden)
                grade = replace(grade, cell=share.after, mending=record.mending, saved=saved)
                self.handed |= dict.fromkeys(share.known_by, grade)
