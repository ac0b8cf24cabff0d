"""A whole class as plain data. A results folder keeps it, so that marking needs no download."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...settings.scheme import Scheme
from ..lms.concerns import Concern, concern
from ..lms.entries import Student
from ..lms.gradebook import Found, Gradebook
from .origin import Origin
from .records import Record, Share, key_of

LEDGER = "memory/ledger/3"  # its name in the store. Every run makes it afresh, so any form may change.


@dataclass(eq=False)
class Group:
    """One set of wrong answers, or one known mistake, and whose it is."""

    id: str
    task: str
    name: str  # the known mistake's, or else what the task does
    members: list[Record] = field(default_factory=list)
    is_shown: bool = True  # not if another group says the same of all its members

    @property
    def key(self) -> str:
        """The key of its rows of marks."""
        return self.id


@dataclass
class Ledger:
    """A run's records, and all but the marks that it takes to settle them."""

    scheme: Scheme
    origin: Origin
    records: list[Record]
    concerns: list[Concern] = field(default_factory=list)  # those that are about no one student
    made_for: dict[str, str] = field(default_factory=dict)  # as in the history

    @cached_property
    def in_order(self) -> list[Record]:
        """The records in order of name, and of id among namesakes."""
        return sorted(self.records, key=lambda each: (sort_key(each.name or each.id), sort_key(each.id)))

    @cached_property
    def groups(self) -> list[Group]:
        """The groups, the largest first. Those of one count, so that a comment outlasts a regrade."""
        groups: dict[str, Group] = {}
        nested = []  # the id of a known mistake, with that of one set of answers to which it leads
        for record in self.records:
            if not record.summary:
                continue
            for task, name, *ids in record.summary.mistakes:
                for id in ids:
                    groups.setdefault(id, Group(id, task, name)).members.append(record)
                if len(ids) > 1:
                    nested.append(ids)
        for known, answers in nested:
            is_wider = len(groups[known].members) > len(groups[answers].members)
            groups[answers if is_wider else known].is_shown = False
        return sorted(groups.values(), key=lambda group: (-len(group.members), group.id))


def sort_key(text: str) -> list[str]:
    """Return what orders names as people do: whatever their accents or case, and 9 before 10."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", plain)]


def records_of(students: list[Student], matches: dict[str, Found], book: Gradebook | None) -> list[Record]:
    """Return a record of each submission, and of each student of the gradebook who has none."""
    records = [_with_work(student, matches.get(student.id, [])) for student in students]
    if not book:
        return records
    ids = {student.id for student in students}  # a team or unmatched work may have a row's number
    taken = {share.row for record in records for share in record.postings}
    for row in (row for row in book.rows if row not in taken):
        free = next((id for id in (row.id, row.label) if id not in ids), f"{row.id} (gradebook)")
        records.append(Record(free, row.name, row.ids, [Share(row.id, row.name, [key_of(row)], row)]))
        state = row.work.state if row.work else "none"
        # A grade that is there has settled it. If nothing at all matched, that is the one concern.
        if taken and state != "reopened" and not book.has_grade(row):
            records[-1].found.append(concern("no_work" if state == "none" else "not_downloaded"))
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
