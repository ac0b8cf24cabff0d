"""What a class run keeps in hand of each grading, and the groups of students whose wrong answers are the same."""

from dataclasses import dataclass, field

from ....engine.report.harmless import harmless_line
from ....rubric import total
from ..lms.concerns import Concern
from ..lms.entries import Student
from ..lms.sheets import csv_text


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
class Group:
    """One set of wrong answers, and who gave it."""

    id: str
    task: str
    name: str  # the known mistake's, or else what the task does
    members: list[Student] = field(default_factory=list)
    is_shown: bool = True  # not if another group says the same of all its members. Its id still holds.


def groups_of(graded: list[tuple[Student, Summary]]) -> list[Group]:
    """Return the groups, the largest first. Those of one are among them, so that a comment outlasts a regrade."""
    groups: dict[str, Group] = {}
    nested = set()  # the id of a known mistake, with that of one set of answers to which it leads
    for student, summary in graded:
        for task, name, *ids in summary.mistakes:
            for id in ids:
                groups.setdefault(id, Group(id, task, name)).members.append(student)
            if len(ids) > 1:
                nested.add(tuple(ids))
    for known, answers in nested:
        is_wider = len(groups[known].members) > len(groups[answers].members)
        groups[answers if is_wider else known].is_shown = False
    return sorted(groups.values(), key=lambda group: (-len(group.members), group.id))


def groups_csv(groups: list[Group]) -> str:
    """Return a row for each member of each group."""
    rows = [["group", "task", "id", "name"]]
    for group in groups:
        for student in group.members:
            rows.append([group.id, group.task, harmless_line(student.id), harmless_line(student.name)])
    return csv_text(rows)
