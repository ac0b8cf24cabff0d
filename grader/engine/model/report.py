"""The report. Every format is made from it, so points add up the same in all of them."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...compare import alike
from ..intake.submission import Submission
from ..report.drawing import Draw, Drawing
from ..report.harmless import harmless_line
from ..report.notes import Note
from ..report.outcome_words import LAST_POINT, advice_on, message_of
from ..running.wire import to_wire
from .course import Course
from .outcome import NOT_CHOSEN, Outcome, Unloadable, WrongAnswer
from .reply import Reply

VERSION = 1
URGENCY = ("timeout", "error", "failed", "todo", "blocked", "passed")


@dataclass
class CheckReport:
    """A check's outcome and its points."""

    id: str
    title: str
    outcome: Outcome
    score: int
    max_score: int
    draw: Draw | None = None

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

    @cached_property
    def message(self) -> str:
        """The outcome in words."""
        return LAST_POINT if self.status == "passed" and self.score < self.max_score else message_of(self.outcome)

    @property
    def advice(self) -> str | None:
        """The sentence of the message that explains a slip in Python, if it has one."""
        return advice_on(self.outcome) or None

    @property
    def file(self) -> str | None:
        """The file in which the student's code raised."""
        return harmless_line(self.outcome.place.file) if self.outcome.place else None

    @property
    def line(self) -> int | None:
        """The line on which it raised."""
        return self.outcome.place.line if self.outcome.place else None

    @property
    def compared(self) -> tuple[Any, Any] | None:
        """For a wrong answer: what it gave, or None if that has the wrong form, and what was expected."""
        answer = self.outcome.cause
        if not isinstance(answer, WrongAnswer) or answer.by_laws:
            return None
        gave = answer.gave if alike(answer.gave, answer.expected) else None
        return harmless_line(gave) if isinstance(gave, str) else gave, answer.expected

    @property
    def case(self) -> Any:
        """A wrong answer's case, as JSON."""
        if not (self.compared and self.outcome.call):
            return None
        values = map(to_wire, (self.outcome.call.arguments, *self.compared))
        case = dict(zip(("arguments", "gave", "expected"), values, strict=True))
        return json.loads(json.dumps(case), parse_constant=str)  # JSON has no infinity

    @property
    def drawing(self) -> Drawing | None:
        """A wrong answer's picture, if its task has one."""
        return (
            self.draw(self.outcome.call, *self.compared) if self.draw and self.compared and self.outcome.call else None
        )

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
    module: str
    mistake: str = ""  # for staff: the name of the known mistake that explains it
    probes: list[Reply] = field(default_factory=list)  # for staff: its answers to the calls that tell mistakes apart

    @property
    def heading(self) -> str:
        """What its failure is reported under: its id, or its file's name if that cannot be imported."""
        return f"{self.module}.py" if isinstance(self.worst.outcome.cause, Unloadable) else self.id

    @property
    def score(self) -> int:
        return sum(check.score for check in self.checks)

    @property
    def max_score(self) -> int:
        return sum(check.max_score for check in self.checks)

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

    title: str
    public: bool
    refunds: bool
    seed: int
    confined: bool
    remarks: list[Note]
    tasks: list[TaskReport]
    submission: Submission  # what was graded
    course: Course

    @property
    def notes(self) -> list[str]:
        """The remarks in words."""
        return [harmless_line(str(note)) for note in self.remarks]

    @property
    def attention(self) -> list[str]:
        """The notes that a person should act on."""
        return [harmless_line(str(note)) for note in self.remarks if note.flagged]

    @property
    def score(self) -> int:
        return sum(task.score for task in self.tasks)

    @property
    def max_score(self) -> int:
        return sum(task.max_score for task in self.tasks)

    @property
    def first_to_fix(self) -> TaskReport | None:
        """The first task that fails for a reason of its own."""
        failing = [task for task in self.tasks if task.status != "passed" and task.worst.was_chosen]
        return min(failing, key=lambda task: (task.status == "blocked", bool(task.worst.outcome.suspect)), default=None)

    @property
    def caveat(self) -> str:
        """What a public run must say of the official one."""
        if not self.public:
            return ""
        text = "These are the written cases. The official run may try more of the same kinds."
        if self.refunds and any(task.status == "blocked" or task.worst.outcome.suspect for task in self.tasks):
            text += " It may refund a failure that only follows from another."
        return text

    def to_json(self) -> str:
        """Return the report as JSON: the same bytes for the same submission, config and seed."""
        order = ("id", "title", "status", "score", "max_score", "message", "hint", "advice", "file", "line", "case")
        tasks = [
            {"id": task.id, "part": task.part, "score": task.score, "max_score": task.max_score, "status": task.status}
            | {"checks": [{name: getattr(check, name) for name in order} for check in task.checks]}
            for task in self.tasks
        ]
        names = ("score", "max_score", "title", "public", "refunds", "seed", "confined", "notes", "attention")
        head = {"version": VERSION} | {name: getattr(self, name) for name in names}
        return json.dumps(head | {"tasks": tasks}, allow_nan=False) + "\n"
