"""The report. Every format is made from it, so points add up the same in all of them."""

import json
from dataclasses import dataclass
from typing import Any

from .drawing import Drawing

VERSION = 1
NOT_RUN = "Not run this time."
KNOCK_ON = "which fails too. Fix that first."
URGENCY = ("timeout", "error", "failed", "todo", "blocked", "passed")


@dataclass
class Outcome:
    """How one check ended."""

    status: str  # one of URGENCY
    message: str = ""
    hint: str | None = None
    file: str | None = None  # where the student's code raised
    line: int | None = None
    case: dict[str, Any] | None = None  # for a wrong answer: its arguments, gave and expected, to draw
    drawing: Drawing | None = None


@dataclass(kw_only=True)
class CheckReport(Outcome):
    """A check's outcome and its points."""

    id: str
    title: str
    score: int
    max_score: int

    @property
    def feedback(self) -> str:
        """The message, then the hint."""
        return self.message + (f"\nHint: {self.hint}" if self.hint else "")


@dataclass
class TaskReport:
    """A task's checks."""

    id: str
    part: str  # its part's title
    checks: list[CheckReport]

    @property
    def score(self) -> int:
        return sum(check.score for check in self.checks)

    @property
    def max_score(self) -> int:
        return sum(check.max_score for check in self.checks)

    @property
    def worst(self) -> CheckReport:
        """The first of its most urgent checks."""
        return min(self.checks, key=lambda check: URGENCY.index(check.status))

    @property
    def status(self) -> str:
        return self.worst.status


@dataclass
class Report:
    """One submission's grade and feedback."""

    title: str
    public: bool
    refunds: bool
    seed: int
    confined: bool
    notes: list[str]
    attention: list[str]  # the notes that a person should act on
    tasks: list[TaskReport]

    @property
    def score(self) -> int:
        return sum(task.score for task in self.tasks)

    @property
    def max_score(self) -> int:
        return sum(task.max_score for task in self.tasks)

    @property
    def first_to_fix(self) -> TaskReport | None:
        """The first task that fails for a reason of its own."""
        failing = [task for task in self.tasks if task.status != "passed" and task.worst.message != NOT_RUN]
        return min(failing, key=lambda task: (task.status == "blocked", KNOCK_ON in task.worst.message), default=None)

    @property
    def caveat(self) -> str:
        """What a public run must say of the official one."""
        if not self.public:
            return ""
        text = "These are the written cases. The official run tries more of the same kinds."
        knock_on = any(task.status == "blocked" or KNOCK_ON in task.worst.message for task in self.tasks)
        return text + " It may refund a failure that only follows from another." * (self.refunds and knock_on)

    def to_json(self) -> str:
        """Return the report as JSON: the same bytes for the same submission, config and seed."""
        order = ("id", "title", "status", "score", "max_score", "message", "hint", "file", "line", "case")
        tasks = [
            {"id": task.id, "part": task.part, "score": task.score, "max_score": task.max_score}
            | {"checks": [{name: getattr(check, name) for name in order} for check in task.checks]}
            for task in self.tasks
        ]
        head = {"version": VERSION, "score": self.score, "max_score": self.max_score}
        return json.dumps(head | vars(self) | {"tasks": tasks}, allow_nan=False) + "\n"
