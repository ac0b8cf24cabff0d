"""What running a failing task again has shown, and the sentences for that. `search` finds it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..model.outcome import Outcome
from .reading import holds

QUESTIONS = {
    "comparison": "Is its comparison the right one? Think of the case where the two sides are equal.",
    "condition": "Does its condition test what you mean?",
    "elif": "Should it be tested only when the test above it is false?",
    "empty": "Does its test fit an empty list and an empty tuple alike?",
    "operator": "Is each operator in it the right one?",
    "order": "Are its values in the right order?",
    "constant": "Is each fixed value in it right?",
    "name": "Is each name in it the one that you mean?",
    "method": "Does it use the right function, method or attribute?",
    "by_one": "Is a position, a count or a bound in it off by one?",
    "item": "Does it take a whole list where it needs one item or a length, or the other way round?",
    "call": "Does each call in it have round brackets?",
    "result": "What becomes of the value that it works out?",
    "return": "What should it return there?",
    "copy": "Does the loop change the very list that it goes over? Then it skips items, or meets them twice.",
    "indent": "Should it be inside the loop or the branch above it, or come after that?",
    "leaving": "Should the loop stop there, or go on?",
    "needless": "What does it do there, and is that wanted?",
}


@dataclass(frozen=True)
class Pointer:
    """A line where one small edit makes all of a task's checks pass. The edit itself is not kept."""

    file: str
    line: int
    code: str
    kind: str  # a key of QUESTIONS
    crashes_remain: bool  # the cases that crashed without the edit were left out

    @property
    def question(self) -> str:
        """What was tried, and what sort of thing to look at."""
        mended = "every case that does not crash" if self.crashes_remain else "all of this task's checks"
        return f"One small change there passes {mended}. {QUESTIONS[self.kind]}"


@dataclass
class Step:
    """One line of the student's as it ran, or a run of steps that is left out."""

    file: str
    line: int
    depth: int  # 1 in the outermost function
    changed: dict[str, str]  # the new value of each variable, as text
    called: str = ""  # the function that starts here
    returned: str = ""
    raised: str = ""
    way: str = ""  # true or false for an `if` or a `while`, and ended for a `for` with no more items
    folded: int = 0  # how many steps it stands for


@dataclass
class Clues:
    """The clues to one failing check."""

    pointer: Pointer | None = None
    meant: str = ""  # a name that was tried in place of an unknown one, and worked
    ran: set[int] = field(default_factory=set)  # the lines of the task's file that the first failure went through
    smaller: Outcome | None = None  # a smaller call that fails in the same way; the trace is then of that
    trace: list[Step] = field(default_factory=list)
    stopped: bool = False  # the run went on past the end of the trace
    at_crash: dict[str, str] = field(default_factory=dict)  # the variables of the line that raised
    stuck: tuple[int, dict[str, str]] | None = None  # a `while`, and the values in it that no longer change
    never_true: list[int] = field(default_factory=list)  # the lines of conditions that no case made true

    def has_run(self, node: ast.stmt | ast.expr) -> bool:
        """Return whether the first failure went through some code of the task's file."""
        return any(holds(node, line) for line in self.ran)

    def may_blame(self, node: ast.stmt | ast.expr) -> bool:
        """Return whether some code can be the cause: it has run, and no edit elsewhere mends the task."""
        if not self.pointer:
            return self.has_run(node)
        return self.pointer.line == node.lineno or (self.pointer.kind == "indent" and holds(node, self.pointer.line))

    def facts(self) -> Iterator[str]:
        """Yield a sentence for each thing that the runs have shown."""
        if self.at_crash:
            yield f"When it failed, {listed([f'{name} was {text}' for name, text in self.at_crash.items()])}."
        if self.stuck:
            staying = listed([f"{name} stays {text}" for name, text in self.stuck[1].items()])
            yield f"The loop on line {self.stuck[0]} goes round and round, while {staying}. What should end it?"
        for line in self.never_true:
            yield f"The condition on line {line} was never true, in any case that was tried."


def listed(parts: list[str]) -> str:
    """Return some words as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
