"""What running a failing task again has shown. search.py finds it."""

import ast
from dataclasses import dataclass, field

from ..model.fault import Fault
from ..model.outcome import OfTable, Outcome, Unmet
from .reading import lines_in


@dataclass(frozen=True)
class Pointer:
    """A line where one small edit makes a task pass. The edit itself is not kept."""

    file: str
    line: int
    code: str
    question: str  # what was tried, and what sort of thing to look at
    meant: str  # the name that was put in, if it looks like an unknown one that it replaced


@dataclass
class Step:
    """One line of the student's as it ran, or a run of steps that is left out."""

    file: str
    line: int
    depth: int  # 1 in the outermost function
    variables: dict[str, str]  # all of its function's, as text, as the step left them
    changed: dict[str, str] = field(default_factory=dict)
    called: str = ""  # the function that starts here
    returned: str = ""
    raised: str = ""
    way: str = ""  # true or false for an `if` or a `while`; ended for a `for` with no more items
    folded: int = 0  # how many steps it stands for


@dataclass
class Clues:
    """The clues to one failing check."""

    pointer: Pointer | None = None
    ran: set[int] = field(default_factory=set)  # the lines of the task's file, on the first failure
    smaller: Outcome | None = None  # a smaller call that fails alike; the trace is then of that
    trace: list[Step] = field(default_factory=list)
    stopped: bool = False  # the run went on past the end of the trace
    facts: list[str] = field(default_factory=list)  # what the runs have shown, in sentences

    def reached(self, node: ast.stmt | ast.expr) -> bool:
        """Return whether the first failure went through some code of the task's file."""
        return not self.ran.isdisjoint(lines_in(node))

    def may_blame(self, node: ast.stmt | ast.expr) -> bool:
        """Return whether some code can be the cause: it ran, and no edit elsewhere mends it."""
        return self.pointer.line in lines_in(node) if self.pointer else self.reached(node)


def has_run(outcome: Outcome) -> bool:
    """Return whether a check went wrong in the student's own code, and they may be told how."""
    if isinstance(outcome.cause, Fault):
        return outcome.status in ("error", "timeout") and not outcome.cause.rescued
    return isinstance(outcome.cause, OfTable | Unmet)
