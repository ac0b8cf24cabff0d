"""The rubric: parts hold tasks, and tasks hold checks. The files in checks/ fill it in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from . import compare
from .calls import Call, Shape, Thing, walk

if TYPE_CHECKING:
    from .engine.assignment import Assignment
    from .engine.report.drawing import Draw

Same = Callable[[Call, Any, Any], bool]
Function = TypeVar("Function", bound=Callable[..., None])


class Case(NamedTuple):
    """A call and its right answer."""

    call: Call
    expected: Any


@dataclass(eq=False)
class Check:
    """One pytest function: all of its cases must pass for its points."""

    task: "Task"
    name: str
    title: str
    points: int
    cases: list[Case]
    generated: int
    by_laws: bool

    @cached_property
    def id(self) -> str:
        """Such as Ball.contact_wall/corner."""
        return f"{self.task.id}/{self.name}"

    @cached_property
    def shapes(self) -> dict[str, Shape]:
        """The classes that its cases build or expect, by name."""
        parts = walk([(case.call.arguments, case.expected) for case in self.cases])
        return {part.shape.name: part.shape for part in parts if isinstance(part, Thing)}


@dataclass(eq=False)
class Task:
    """One function or method that students write."""

    part: "Part"
    id: str
    uses: Sequence[str]
    same: Same
    drawing: "Draw | None" = None
    checks: list[Check] = field(default_factory=list)

    @property
    def name(self) -> str:
        """The function's own name, such as contact_wall."""
        return self.id.partition(".")[2]

    def __call__(self, *arguments: Any) -> Call:
        """Stand in for a call of this function."""
        return Call(self.id, arguments)

    def check(
        self, points: int, cases: Sequence[tuple[Any, Any]], generated: int = 20, by_laws: bool = False
    ) -> Callable[[Function], Function]:
        """Mark a pytest function as a check of this task. Its docstring is the title that students see.

        `cases` are (call, answer) pairs, and the official run adds `generated` more. If the check judges
        `by_laws` alone, a case's answer only gives the form that the student's must have.
        """

        def mark(function: Function) -> Function:
            written = [Case(self(*call.values) if isinstance(call, Thing) else call, answer) for call, answer in cases]
            assert all(case.call.task == self.id for case in written), f"{function.__name__} calls another task"
            name, title = function.__name__.removeprefix("test_"), (function.__doc__ or "").strip()
            self.checks.append(Check(self, name, title, points, written, generated, by_laws))
            vars(function)["check"] = self.checks[-1]
            return function

        return mark


@dataclass(eq=False)
class Part:
    """One file that students fill in. It `needs` the parts that it cannot be written without."""

    name: str
    title: str
    needs: Sequence[str] = ()
    simulates: bool = False  # and so has the longer time limit
    tasks: list[Task] = field(default_factory=list)
    assignment: "Assignment" = field(init=False, repr=False)  # set when that loads it

    def task(self, id: str, uses: Sequence[str] = (), same: Same = compare.same, drawing: "Draw | None" = None) -> Task:
        """Add a task.

        `uses` are the tasks of this part that it may call, `same` says when two answers agree, and `drawing`
        makes the picture of a wrong answer for the feedback page.
        """
        self.tasks.append(Task(self, id, uses, same, drawing))
        return self.tasks[-1]


def share(points: int, weights: list[int]) -> list[int]:
    """Split whole points in proportion to some weights. The largest remainders get what is left over."""
    total = sum(weights) or 1
    shares = [points * weight // total for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda index: -(points * weights[index] % total))
    for index in by_remainder[: points - sum(shares)]:
        shares[index] += 1
    return shares
