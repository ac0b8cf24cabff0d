"""How one check ended, as facts. report/outcome_words.py puts them into words, and no code reads those."""

from dataclasses import dataclass
from typing import Any

from ...calls import Call
from ...rubric import Task
from .fault import Fault, Frame


@dataclass(frozen=True)
class WrongAnswer:
    """A call returned something else."""

    gave: Any
    expected: Any
    task: Task
    source: str  # the text of the task's file
    remark: str = ""  # the check's own sentence
    by_laws: bool = False  # then `expected` only gives the form


@dataclass(frozen=True)
class Changed:
    """A call changed an argument, or else the answer of the call before it."""

    gave: Any
    before: Any
    after: Any
    argument: bool


@dataclass(frozen=True)
class Unread:
    """A call read fewer of the typed lines than the solution does."""

    read: int
    expected: int


@dataclass(frozen=True)
class Hidden:
    """A generated case failed, and the course does not show those. Staff may still see what these hold."""

    call: Call
    cause: "Cause"


@dataclass(frozen=True)
class Unmet:
    """A plain test has found something wrong. If it compared an answer, `gave` and `expected` show the two."""

    message: str = ""
    line: str = ""  # of the test
    gave: str = ""
    expected: str = ""
    fault: Fault | None = None  # which the test had caught


@dataclass(frozen=True)
class Unusable:
    """A plain test has tried what no test may."""

    what: str  # subprocess, network, source, exec or files


@dataclass(frozen=True)
class Withheld:
    """A hidden test has failed. Only staff may see how."""

    outcome: "Outcome"


@dataclass(frozen=True)
class Forbidden:
    """It uses a name that its task forbids."""

    name: str
    frames: list[Frame]


@dataclass(frozen=True)
class Unused:
    """None of the task's cases has made it use a word that the task requires."""

    name: str


@dataclass(frozen=True)
class Unloadable:
    """The task's file cannot be imported."""

    module: str
    fault: Fault
    by_trial: bool  # the fault comes of code outside every function


@dataclass(frozen=True)
class Waits:
    """It cannot be judged until a task, or a file, works."""

    awaited: str
    because: "Outcome | None" = None  # the awaited task's own outcome, if the report does not show that task


@dataclass(frozen=True)
class OwnMistake:
    """It fails with the reference's version of a task or a file that it needs."""

    awaited: str
    known: bool  # not if a whole file was lent, since the task may need something of the student's own in that file


@dataclass(frozen=True)
class NotRun:
    """The check was left out."""

    why: str  # not_chosen, after_timeout or after_import


OfPlainTest = Unmet | Unusable | Withheld
OfTable = WrongAnswer | Changed | Unread | Hidden
Cause = OfTable | OfPlainTest | Forbidden | Unused | Fault | Unloadable | Waits | OwnMistake | NotRun


@dataclass(frozen=True)
class Outcome:
    """A check's status, and the cause of any but a pass."""

    status: str  # one of report.URGENCY
    cause: Cause | None = None
    call: Call | None = None  # the one that failed
    expected: Any = None  # of that call
    printed: str = ""  # by that call, up to the limit
    earlier: tuple[Call, ...] = ()  # the calls before it that it needs in order to fail so
    lines: tuple[str, ...] = ()  # in place of a call: what a plain test did, as Python
    typed: tuple[str, ...] = ()  # and what it gave to input()
    suspect: str = ""  # a failing task that it calls
    hint: str | None = None
    clues: Any = None  # the Clues of advice/clues.py, if it was run again

    @property
    def fault(self) -> Fault | None:
        """The fault that it shows, if any."""
        if isinstance(self.cause, Unloadable):
            return self.cause.fault
        return self.cause if isinstance(self.cause, Fault) else None

    @property
    def place(self) -> Frame | None:
        """The student's line that it points at, if any."""
        holder = self.cause if isinstance(self.cause, Forbidden) else self.fault
        return holder.frames[-1] if holder and holder.frames else None

    @classmethod
    def of(cls, fault: Fault) -> "Outcome":
        """Return the outcome of a check that a fault has ended."""
        return cls(fault.status, fault)


PASSED = Outcome("passed")
NOT_CHOSEN = Outcome("blocked", NotRun("not_chosen"))
