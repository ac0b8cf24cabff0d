"""The report. Every format is made from it, so points add up the same in all of them."""

from dataclasses import dataclass, field
from functools import cached_property

from ...rubric import Task, total
from .course import Course
from .note import Note
from .outcome import NOT_CHOSEN, Outcome
from .reply import Reply
from .submission import Submission

URGENCY = ("timeout", "error", "failed", "todo", "blocked", "passed")


@dataclass(eq=False)
class CheckReport:
    """A check's outcome and its points."""

    id: str
    title: str
    outcome: Outcome
    score: float
    max_score: float

    @property
    def status(self) -> str:
        return self.outcome.status

    @property
    def hint(self) -> str | None:
        return self.outcome.hint

    @property
    def was_chosen(self) -> bool:
        """Whether this run was asked to grade it."""
        return self.outcome is not NOT_CHOSEN


@dataclass
class TaskReport:
    """A task's checks."""

    task: Task
    checks: list[CheckReport]
    mistake: str = ""  # for staff: the name of the known mistake that explains it
    probes: list[Reply] = field(default_factory=list)  # for staff: its answers to the calls that tell mistakes apart

    def __post_init__(self) -> None:
        self.id, self.module, self.part = self.task.id, self.task.part.name, self.task.part.title

    @property
    def score(self) -> float:
        return total([check.score for check in self.checks])

    @property
    def max_score(self) -> float:
        return total([check.max_score for check in self.checks])

    @cached_property
    def worst(self) -> CheckReport:
        """The first of its most urgent checks."""
        return min(self.checks, key=lambda check: URGENCY.index(check.status))

    @property
    def status(self) -> str:
        return self.worst.status


@dataclass
class Report:
    """One submission's grade and feedback."""

    course: Course
    submission: Submission  # what was graded
    tasks: list[TaskReport]
    remarks: list[Note]
    public: bool  # only the written cases were run
    confined: bool

    @property
    def score(self) -> float:
        return total([task.score for task in self.tasks])

    @property
    def max_score(self) -> float:
        """The points of every task but the bonus ones, which can take the score past this."""
        return total([each.max_score for each in self.tasks if not each.task.bonus])

    @property
    def has_full_marks(self) -> bool:
        """Whether no point is lost. Bonus tasks count only if they are all that was run."""
        required = [each for each in self.tasks if not each.task.bonus] or self.tasks
        return all(each.score == each.max_score for each in required)
