"""A whole class as plain data. A results folder keeps it, so that marks can be tried without the download."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import msgspec

from ....engine.model.errors import UsageError
from ...settings.scheme import Scheme
from ..lms.concerns import Concern, concern
from ..lms.entries import Student
from ..lms.gradebook import Gradebook
from ..lms.platforms.plain import Found
from ..results.folder import recalled
from ..results.groups import Group, groups_of
from ..results.origin import Origin
from .people import People
from .records import Record, Share, key_of
from .settling import settled
from .table import MarkRow
from .whose_marks import Marks

LEDGER = "ledger/2"  # a new form takes a new name: every run makes the ledger afresh


@dataclass
class Ledger:
    """A run's records, and all that it takes to settle them."""

    scheme: Scheme
    origin: Origin
    records: list[Record]
    concerns: list[Concern] = field(default_factory=list)  # those that are about no one student
    made_for: dict[str, str] = field(default_factory=dict)  # as in Marks

    @cached_property
    def people(self) -> People:
        """Whom each id names."""
        return People(self.records)

    @cached_property
    def groups(self) -> list[Group]:
        """The groups with the same wrong answers, once the class is graded."""
        return groups_of([(each.student, each.summary) for each in self.records if each.student and each.summary])

    def marks(self, rows: Iterable[MarkRow]) -> Marks:
        """Give some rows to those whom they name, and to the members of the groups."""
        marks = Marks(self.people, rows, self.made_for)
        marks.take_groups(self.groups)
        return marks

    def settled(self, record: Record, marks: Marks) -> Record:
        """Return a record as a run would have it with these marks, but for what only the gradebook can tell."""
        return settled(record, marks, self.scheme)

    def storable(self) -> "Ledger":
        """Return it without the students' files."""
        bare = [each.student and replace(each.student, entries=[], originals=[], mended=[]) for each in self.records]
        return replace(self, records=[replace(each, student=own) for each, own in zip(self.records, bare, strict=True)])


def read_ledger(out: Path) -> Ledger:
    """Return the ledger of a results folder."""
    stored = recalled(out, LEDGER)
    if not stored:
        raise UsageError(f"'{out}' holds no results of this version of the kit. Run `grader class` with --out {out}.")
    return msgspec.convert(stored, Ledger)


def records_of(students: list[Student], matches: dict[str, Found], book: Gradebook | None) -> list[Record]:
    """Return a record of each submission, and of each student of the gradebook who has none."""
    records = [_with_work(student, matches.get(student.id, [])) for student in students]
    ids, taken = {student.id for student in students}, {share.row for each in records for share in each.postings}
    if not book:
        return records
    for row in book.rows:
        if row not in taken:  # a team or unmatched work may have the same number
            free = next((id for id in (row.id, row.label) if id not in ids), f"{row.id} (gradebook)")
            record = Record(free, row.name, row.ids, [Share(row.id, row.name, [key_of(row)], row)])
            state = row.work.state if row.work else "none"
            # A grade that is there has settled it. If nothing at all matched, that is the one concern.
            if taken and state != "reopened" and not book.has_grade(row):
                record.found.append(concern("no_work" if state == "none" else "not_downloaded"))
            records.append(record)
    return records


def _with_work(student: Student, found: Found) -> Record:
    """Return a submission's record, with a share for each of its rows."""
    key, rows = key_of(student), [] if isinstance(found, Concern) else found
    shares = [Share(row.id, row.name, [key, key_of(row)] if student.is_team else [key], row) for row in rows]
    return Record(
        id=student.id,
        name=student.name,
        ids=list(dict.fromkeys([student.id, *student.known_as, *(id for row in rows for id in row.ids)])),
        shares=shares or [Share(student.id, student.name, [key])],
        student=student,
        unmatched=replace(found, cure="link") if isinstance(found, Concern) else None,
        found=list(student.concerns),
    )
