"""What a class run knows of each student. The tables, the pages and the upload are made from it."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from ..lms.concerns import Concern
from ..lms.entries import Student
from ..lms.layout import Work
from ..lms.words import shown
from ..results.history import NO_WORK, Handed
from ..results.summary import Summary


class Line(NamedTuple):
    """One line of a final grade's sum, such as ("Late by 2 days", "-22")."""

    label: str
    points: str


class LineComment(NamedTuple):
    """A comment on one line of a student's code."""

    file: str
    line: int
    text: str


@dataclass
class Final:
    """A final grade, and how it came about."""

    points: Decimal | None  # None if they are excused, if it is held, or if a score or a hand mark is missing
    maximum: Decimal
    excused: bool = False
    lines: list[Line] = field(default_factory=list)  # the last is the total; empty if it is just the score
    comments: list[str] = field(default_factory=list)
    line_comments: list[LineComment] = field(default_factory=list)
    by_hand: dict[str, Decimal] = field(default_factory=dict)
    adjust: Decimal = Decimal(0)
    bonus: Decimal = Decimal(0)
    cut: Decimal = Decimal(0)  # what the sum lost by passing the maximum
    days_late: int | None = None  # None if it is not known
    penalty: Decimal = Decimal(0)
    overridden: bool = False
    held: str = ""  # what `text` would be, if the grade is held

    @property
    def text(self) -> str:
        """The grade as a table shows it: a number, EX, or nothing."""
        if self.excused:
            return "EX"
        return "" if self.points is None else shown(self.points)


# filled: the cell was empty. same: it held this grade. updated: it held an earlier run's grade.
# replaced: it held another grade. kept: it holds another grade. left: there is no grade to write.
Action = Literal["filled", "same", "updated", "replaced", "kept", "left"]


@dataclass
class Posting:
    """What became of one row of the gradebook."""

    id: str
    name: str
    final: Final  # a team's member may have marks of their own
    before: str  # the cell as it was exported
    after: str  # the cell now, scaled to the column's maximum
    action: Action
    ours: list[str] = field(default_factory=list)  # if it is uploaded: the grades that runs have put in the cell
    lines: list[Line] = field(default_factory=list)  # from the final grade to the number that the gradebook shows

    @property
    def is_uploaded(self) -> bool:
        """Whether the row is in the file to import."""
        return self.action not in ("kept", "left")


@dataclass
class Share:
    """One person's part in a record: what their final grade depends on, apart from the score and the marks."""

    keys: list[str]  # of those whose rows of marks are theirs: the submission's, then their own
    known_by: list[str]  # the keys that the history has for them
    whose: str = ""  # names a team's member in a concern
    told: Work | None = None  # what the gradebook says of their work
    cell: str = ""  # the grade that the gradebook has for them
    handed: Handed | None = None  # the last grade that a run handed back for them
    found: list[Concern] = field(default_factory=list)  # in the download and the grading
    posted: list[Concern] = field(default_factory=list)  # in filling their cell


@dataclass
class Record:
    """One submission, or one student of the gradebook who has none. settling.py fills in `final` and all after it."""

    id: str
    name: str
    ids: list[str]  # every id that the download or the gradebook shows, a team's members' too
    student: Student | None = None  # None if there is no work
    summary: Summary | None = None  # None if there is no score
    work: str = NO_WORK  # the fingerprint of their files
    mending: str = ""  # as in Result
    shares: list[Share] = field(default_factory=list)  # one for each of its rows of the gradebook, and at least one
    unmatched: Concern | None = None  # why it has no row
    platform_deducts: bool = False  # the platform takes points off for late work by itself
    postings: list[Posting] = field(default_factory=list)  # one for each share; none without a row

    final: Final = field(default_factory=lambda: Final(None, Decimal(0)))
    finals: list[Final] = field(default_factory=list)  # one for each share
    late: bool = False
    submitted: datetime | None = None
    due: datetime | None = None
    concerns: list[Concern] = field(default_factory=list)  # those that no person has settled

    def time_of(self, share: Share) -> str:
        """Return the time of handing in, as the download or the gradebook wrote it."""
        if self.student and self.student.submitted:
            return self.student.submitted.isoformat()
        return share.told.time if share.told else ""
