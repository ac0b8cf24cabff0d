"""What a results folder keeps of its class, so that marks can be tried on it without the download or the assignment."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec

from ....engine.model.errors import UsageError
from ...settings.scheme import Scheme
from ..lms.concerns import Concern
from ..results.folder import recalled
from ..results.groups import Group, groups_of
from ..results.origin import Origin
from ..results.summary import Result
from .people import People, Person
from .records import Record
from .settling import settled
from .table import MarkRow
from .whose_marks import Marks

LEDGER = "ledger/1"  # a new form takes a new name: every run makes the ledger afresh


@dataclass
class Ledger:
    """The last run's records, and all that it takes to settle them again."""

    scheme: Scheme
    origin: Origin
    persons: list[Person]
    records: list[Record]  # their students have no files
    concerns: list[Concern]  # those that are about no one student
    made_for: dict[str, str]  # as in Marks

    @cached_property
    def people(self) -> People:
        """Whom each id names."""
        return People(self.persons)

    @cached_property
    def groups(self) -> list[Group]:
        """The groups with the same wrong answers."""
        return groups_of([Result(record.student, record.summary) for record in self.records if record.student])

    def marks(self, rows: Iterable[MarkRow]) -> Marks:
        """Give some rows to those whom they name. A RowError is what `grader class` would raise."""
        marks = Marks(self.people, rows)
        marks.take_groups(self.groups)
        marks.made_for = self.made_for
        return marks

    def settled(self, record: Record, marks: Marks) -> Record:
        """Return a record as the next run would have it with these marks, but for what only the gradebook can tell."""
        return settled(record, marks, self.scheme)


def without_files(record: Record) -> Record:
    """Return a record that can be stored."""
    return replace(record, student=replace(record.student, entries=[], originals=[])) if record.student else record


def read_ledger(out: Path) -> Ledger:
    """Return the ledger of a results folder."""
    stored = recalled(out, LEDGER)
    if not stored:
        raise UsageError(f"'{out}' holds no results of this version of the kit. Run `grader class` with --out {out}.")
    return msgspec.convert(stored, Ledger)
