"""What a class run keeps in hand of each grading. The long texts stay in the store."""

from dataclasses import dataclass, field

from ....rubric import total
from ..lms.concerns import Concern
from ..lms.entries import Student


@dataclass
class Summary:
    """What the class's tables need of one report."""

    scores: list[int | float]  # task by task
    statuses: list[str]
    mistakes: list[list[str]]  # for each task with wrong answers: its id, their name, and their groups' ids
    notes: list[str]
    concerns: list[Concern]
    confined: bool
    own_text: str  # a digest of what the student added to the starter
    own_lines: int
    is_empty: bool = False  # there is no code in it but the starter's

    @property
    def score(self) -> float:
        """The automatic score."""
        return total(self.scores)


@dataclass
class Result:
    """How one student of the download has done."""

    student: Student
    summary: Summary | None = None  # None if they have no score
    concerns: list[Concern] = field(default_factory=list)  # why they have none
    reused: bool = False  # an earlier run graded it
    work: str = "w0000000"  # the fingerprint of their files, if those can be read
    mending: str = ""  # if mended files were graded in their place: their id, and those files' fingerprint
