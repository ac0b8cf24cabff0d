"""The rubric: parts hold tasks, and tasks hold checks. The files in checks/ fill it in."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from . import compare
from .calls import After, Call, Effect, Shape, Thing, is_effect, walk, with_keywords
from .cases import as_call
from .engine.running.wire import why_it_cannot_cross

if TYPE_CHECKING:
    from .engine.model.assignment import Assignment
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
    shapes: dict[str, Shape]  # the classes that its cases build or expect, by name
    place: str  # the file and line that it is written on

    @cached_property
    def effects(self) -> set[str]:
        """The kinds of Effect that its written cases expect."""
        return {case.expected.kind for case in self.cases if type(case.expected) is Effect}

    @cached_property
    def id(self) -> str:
        """Such as Account.deposit/adds_up."""
        return f"{self.task.id}/{self.name}"


@dataclass(eq=False)
class Task:
    """One function or method that students write."""

    part: "Part"
    id: str
    uses: Sequence[str]
    same: Same
    drawing: "Draw | None" = None
    may_change: bool = False
    exact_types: bool = False
    forbid: Sequence[str] = ()
    place: str = ""  # the file and line that it is written on
    checks: list[Check] = field(default_factory=list)

    @property
    def name(self) -> str:
        """The function's own name, such as deposit."""
        return self.id.partition(".")[2]

    @property
    def owner(self) -> str:
        """Its class, or else its module."""
        return self.id.partition(".")[0]

    def expects(self, kind: str) -> bool:
        """Return whether any of its written cases expects an Effect of this kind."""
        return any(kind in check.effects for check in self.checks)

    def __call__(self, /, *arguments: Any, **named: Any) -> Call:
        """Stand in for a call of this function."""
        return Call(self.id, with_keywords(arguments, named))

    def check(
        self, points: int, cases: Sequence[tuple[Any, Any]], generated: int = 20, by_laws: bool = False
    ) -> Callable[[Function], Function]:
        """Mark a pytest function as a check of this task. Its docstring is the title that students see.

        `cases` are (call, answer) pairs, and the official run adds `generated` more. If the check judges
        `by_laws` alone, a case's answer only gives the form that the student's must have.
        """

        if type(points) is not int or points < 0:
            raise ValueError("a check's points must be a whole number, 0 or more")
        if not cases or not all(isinstance(case, tuple | list) and len(case) == 2 for case in cases):
            raise ValueError("a check needs a list of cases, each a pair: (call, answer)")
        written, place = [Case(as_call(call), answer) for call, answer in cases], place_of_caller()
        roots = [(call if isinstance(call, Thing) else call.arguments, answer) for call, answer in cases]
        shapes = {part.shape.name: part.shape for part in walk(roots) if isinstance(part, Thing)}
        if self.owner != self.part.name and self.owner not in shapes:
            raise ValueError(f"{self.id} is a function, so it must be named {self.part.name}.{self.name}")
        for number, case in enumerate(written, 1):
            if problem := self.problem_with(case):
                raise ValueError(f"case {number} of this check: {problem}")

        def mark(function: Function) -> Function:
            name, title = function.__name__.removeprefix("test_"), (function.__doc__ or "").strip()
            if name == function.__name__:
                raise ValueError(f"a check's name must start with test_, as in test_{name}")
            if twins := [check for task in self.part.tasks for check in task.checks if check.name == name]:
                raise ValueError(f"there is already a check named test_{name}, at {twins[0].place}")
            self.checks.append(Check(self, name, title, points, written, generated, by_laws, shapes, place))
            vars(function)["check"] = self.checks[-1]
            return function

        return mark

    def problem_with(self, case: Case) -> str:
        """Say why a case cannot be one of this task's, if it cannot."""
        if not case.call.involves(self.id):
            return f"it calls {case.call.task}, and not {self.id}"
        if is_effect(case.expected, "changes") and not case.call.arguments:
            return "changes() is about a call's first argument, and this call has none"
        if any(isinstance(part, After) for part in walk(case.expected)):
            return "after() belongs in the call, not in the answer"
        return why_it_cannot_cross(case.call.arguments) or why_it_cannot_cross(case.expected)


@dataclass(eq=False)
class Part:
    """One file that students fill in. It `needs` the parts that it cannot be written without."""

    name: str
    title: str
    needs: Sequence[str] = ()
    simulates: bool = False  # and so has the longer time limit
    tasks: list[Task] = field(default_factory=list)
    assignment: "Assignment" = field(init=False, repr=False)  # set when that loads it

    def task(
        self,
        id: str,
        uses: Sequence[str] = (),
        same: Same = compare.same,
        drawing: "Draw | None" = None,
        *,
        may_change: bool = False,
        exact_types: bool = False,
        forbid: Sequence[str] = (),
    ) -> Task:
        """Add a task. docs/authoring.md has examples.

        `uses` are the tasks of this part that it may call, `same` says when two answers agree, and `drawing`
        makes the picture of a wrong answer for the feedback page. With `may_change`, a call may change what it is
        given. With `exact_types`, a list is no tuple and 2.0 is not 2. `forbid` names what it must not use.
        """
        if not re.fullmatch(r"\w+\.\w+", id):
            raise ValueError(f"a task's id is {self.name}.function or Class.method, not {id!r}")
        if twins := [task for task in self.tasks if task.id == id]:
            raise ValueError(f"there is already a task {id}, at {twins[0].place}")
        if isinstance(uses, str) or isinstance(forbid, str):
            raise ValueError('uses and forbid are lists, such as forbid=["sorted"]')

        def same_with_types(call: Call, got: Any, expected: Any) -> bool:
            return same(call, got, expected) and not compare.other_type(got, expected)

        agree = same_with_types if exact_types else same
        self.tasks.append(Task(self, id, uses, agree, drawing, may_change, exact_types, forbid, place_of_caller()))
        return self.tasks[-1]


def place_of_caller() -> str:
    """Return the file and line from which the function that calls this was called."""
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"


def share(points: int, weights: list[int]) -> list[int]:
    """Split whole points in proportion to some weights. The largest remainders get what is left over."""
    total = sum(weights) or 1
    shares = [points * weight // total for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda index: -(points * weights[index] % total))
    for index in by_remainder[: points - sum(shares)]:
        shares[index] += 1
    return shares
