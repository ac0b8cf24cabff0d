"""What a class run keeps in hand of each grading. The long texts stay in the store."""

from dataclasses import dataclass, field
from typing import Any

from ....rubric import total
from ..lms.concerns import Concern
from ..lms.entries import Student


@dataclass
class Summary:
    """What the class's tables need of one report."""

    scores: list[float]  # task by task
    statuses: list[str]
    mistakes: list[list[str]]  # for each task with wrong answers: its id, their group's id, the group's name
    first_failure: str  # a check's id and message
    notes: list[str]
    concerns: list[Concern]
    confined: bool
    own_text: str  # a digest of what the student added to the starter
    own_lines: int

    @property
    def score(self) -> float:
        """The automatic score."""
        return total(self.scores)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Summary":
        """Read what `asdict` made of one."""
        stored["concerns"] = [Concern(**each) for each in stored["concerns"]]
        return cls(**stored)


@dataclass
class Result:
    """How one student of the download has done."""

    student: Student
    summary: Summary | None = None  # None if they have no score
    concerns: list[Concern] = field(default_factory=list)  # what the grading found that a person must look at
    reused: bool = False  # an earlier run graded it

    @property
    def notes(self) -> list[str]:
        """All that the grading has to say, the urgent first."""
        urgent = [concern.detail for concern in self.concerns]
        return list(dict.fromkeys(urgent + (self.summary.notes if self.summary else [])))
