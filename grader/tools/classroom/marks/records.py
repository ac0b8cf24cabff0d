"""What a class run knows of each student once it is done. The tables, the pages and the upload are made from it."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from ..lms.concerns import Concern
from ..lms.entries import Student
from ..lms.words import shown
from ..results.summary import Summary


class Line(NamedTuple):
    """One line of a final grade's sum, such as ("Late by 2 days", "-22")."""

    label: str
    points: str


@dataclass
class Final:
    """A final grade, and how it came about."""

    points: Decimal | None  # None if they are excused, or a score or a hand mark is missing
    maximum: Decimal
    excused: bool = False
    lines: list[Line] = field(default_factory=list)  # the last is the total; empty if it is just the score
    comments: list[str] = field(default_factory=list)
    by_hand: dict[str, Decimal] = field(default_factory=dict)
    adjust: Decimal = Decimal(0)
    days_late: int | None = None  # None if it is not known
    penalty: Decimal = Decimal(0)
    overridden: bool = False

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

    @property
    def is_uploaded(self) -> bool:
        """Whether the row is in the file to import."""
        return self.action not in ("kept", "left")


@dataclass
class Record:
    """One submission, or one student of the gradebook who has none."""

    id: str
    name: str
    ids: list[str]  # every id that the download or the gradebook shows, a team's members' too
    student: Student | None  # None if there is no work
    summary: Summary | None  # None if there is no score
    final: Final
    late: bool = False
    submitted: datetime | None = None
    due: datetime | None = None
    postings: list[Posting] = field(default_factory=list)  # several for a team; none without a row
    concerns: list[Concern] = field(default_factory=list)  # all of them: the download's, the grading's, the grade's
