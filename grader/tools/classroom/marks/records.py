"""What a class run knows of each student. The tables, the pages and the upload are made from it."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from ..lms.concerns import Concern
from ..lms.entries import Student
from ..lms.gradebook import Row, Work
from ..lms.words import shown, who
from ..results.summary import Summary

NO_WORK, UNKNOWN = "none", "unknown"  # in place of a fingerprint
# filled: the cell was empty. same: it held this grade. updated: it held an earlier run's grade.
# replaced: it held another grade. kept: it holds another grade. left: there is no grade to write.
Action = Literal["filled", "same", "updated", "replaced", "kept", "left"]
Line = tuple[str, str]  # of a final grade's sum, such as ("Late by 2 days", "-22")


class LineComment(NamedTuple):
    """A comment on one line of a student's code."""

    file: str
    line: int
    text: str


@dataclass
class Final:
    """A final grade, and how it came about."""

    points: Decimal | None = None  # None if they are excused or held, or if a term is missing
    maximum: Decimal = Decimal(0)
    excused: bool = False
    lines: list[Line] = field(default_factory=list)  # the last is the total; none for a bare score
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


@dataclass(frozen=True)
class Handed:
    """A final grade that an earlier run made ready to hand back. The history stores these names."""

    work: str
    time: str  # of handing in, as it was written; "" if there was none
    points: Decimal | None  # None for an excusal
    maximum: Decimal
    overridden: bool = False
    cell: str = ""  # as the gradebook got it
    mending: str = ""
    saved: float = 0  # when the worksheet that gave its time was saved


@dataclass
class Share:
    """One person's part in a record: their row of the gradebook, their grade, what became of it."""

    id: str
    name: str
    keys: list[str]  # whose rows of marks count: the submission's, and then a team's member's own
    row: Row | None = None
    handed: Handed | None = None
    has_moved_on: bool = False  # the gradebook has a later time than it had then, for the same files
    # settling.py works these out from the marks.
    final: Final = field(default_factory=Final)
    concerns: list[Concern] = field(default_factory=list)  # those that no person has settled
    # posting.py notes here what it did with their cell.
    action: Action = "left"
    before: str = ""  # the cell as it was exported
    after: str = ""  # the cell now, scaled to the column's maximum
    lines: list[Line] = field(default_factory=list)  # from the final grade to the gradebook's
    posted: list[Concern] = field(default_factory=list)

    @property
    def known_by(self) -> list[str]:
        """The keys that the history has for them. A member may be in another team next time."""
        return [key_of(self.row), self.keys[-1]] if self.row else self.keys

    @property
    def whose(self) -> str:
        """The words that name a team's member in a concern."""
        return f" for {who(self.name, self.id)}" if len(self.keys) > 1 else ""

    @property
    def told(self) -> Work | None:
        """What the gradebook says of their work."""
        return self.row.work if self.row else None

    @property
    def is_held(self) -> bool:
        """Whether their grade waits for a person."""
        return any(each.blocking for each in self.concerns)

    @property
    def is_uploaded(self) -> bool:
        """Whether their row is in the file to import."""
        return self.action not in ("kept", "left")


@dataclass(eq=False)
class Record:
    """One submission, or one student of the gradebook who has none."""

    id: str
    name: str
    ids: list[str]  # every id that the download or the gradebook shows, a team's members' too
    shares: list[Share]  # one for each of its rows of the gradebook, and at least one
    student: Student | None = None  # None if there is no work
    unmatched: Concern | None = None  # why it has no row
    found: list[Concern] = field(default_factory=list)  # in the download and the grading
    # grading.py fills these in.
    work: str = NO_WORK  # the fingerprint of their files
    mending: str = ""  # if mended files were graded: their id, and those files' fingerprint
    summary: Summary | None = None  # None if there is no score
    reused: bool = False  # an earlier run graded it
    # settling.py works these out from the marks.
    final: Final = field(default_factory=Final)
    late: bool = False
    concerns: list[Concern] = field(default_factory=list)  # all that no person has settled

    @property
    def key(self) -> str:
        """The key of its rows of marks. For a team, they are the whole team's."""
        return self.shares[0].keys[0]

    @property
    def postings(self) -> list[Share]:
        """Those of its shares that have a row of the gradebook."""
        return [share for share in self.shares if share.row]

    def time_of(self, share: Share) -> str:
        """Return the time of handing in, as the download or the gradebook wrote it."""
        if self.student and self.student.submitted:
            return self.student.submitted.isoformat()
        return share.told.time if share.told else ""


def key_of(whom: Student | Row) -> str:
    """Return what names a submission's author, or a student of the gradebook, from run to run."""
    return f"work/{whom.id}" if isinstance(whom, Student) else f"row/{whom.id}"
