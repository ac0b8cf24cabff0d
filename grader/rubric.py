"""The rubric: parts hold tasks, tasks hold checks, and checks hold cases. The files in checks/ fill it in."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from . import compare
from .calls import After, Call, Shape, Thing, walk, with_keywords
from .cases import Changes, Effect, Raises, Several, as_one, each_answer
from .engine.model.plain_test import Declared, PlainTest
from .engine.model.target import Target

if TYPE_CHECKING:
    from .engine.model.assignment import Assignment

Same = Callable[[Call, Any, Any], bool]
Function = TypeVar("Function", bound=Callable[..., None])


class Case(NamedTuple):
    """A call and its right answer."""

    call: Call
    expected: Any = Several()

    @property
    def is_answered(self) -> bool:
        """Whether it has any answer. One that is written with none, or generated, has none until a key prepares it."""
        return bool(each_answer(self.expected))


@dataclass(eq=False)
class Check:
    """One pytest function: all of its cases must pass for its points."""

    task: "Task"
    name: str
    title: str
    points: float
    place: str  # the file and line that it is written on
    cases: list[Case] = field(default_factory=list)
    generated: int = 0
    by_laws: bool = False
    shapes: dict[str, Shape] = field(default_factory=dict)  # the classes that its cases build or expect, by name
    test: PlainTest | None = None  # which it runs, in place of cases

    @cached_property
    def id(self) -> str:
        """Such as Account.deposit/adds_up."""
        return f"{self.task.id}/{self.name}"


@dataclass(eq=False)
class Task:
    """One function, method, constant or program that students write. docs/tables.md explains the options."""

    part: "Part"
    target: Target
    uses: Sequence[str] = ()  # the tasks of its part that it may call
    same: Same = compare.same  # says when two answers agree
    drawing: Callable[..., Any] | None = None  # of a call, its wrong answer and the right one, as markup
    _: KW_ONLY
    may_change: bool = False  # a call may change what it is given
    exact_types: bool = False  # a list is no tuple, and 2.0 is not 2
    forbid: Sequence[str] = ()
    require: Sequence[str] = ()
    bonus: bool = False  # its points come on top of the maximum
    place: str = ""  # the file and line that it is written on
    checks: list[Check] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.id, self.name = self.target.id, self.target.name

    def __call__(self, /, *arguments: Any, **named: Any) -> Call:
        """Stand in for a call of this function, or for a run of this program."""
        if self.target.kind == "program":
            return run_of(self.target, *arguments, **named)
        return Call(self.target, with_keywords(arguments, named))

    def check(
        self, points: float, cases: Sequence[Any], generated: int = 20, by_laws: bool = False
    ) -> Callable[[Function], Function]:
        """Mark a pytest function as a check of this task. Its docstring is the title that students see.

        Each case is a call and its answers, and the official run adds `generated` more. If the check judges
        `by_laws` alone, a case's answer only gives the form that the student's must have.
        """
        if not is_points(points):
            raise ValueError("a check's points must be 0 or more, in whole numbers, halves or tenths")
        if not cases or not isinstance(cases, tuple | list):
            raise ValueError("a check needs a list of cases, each a call or (call, answer)")
        written, place = [self.case_of(each) for each in cases], place_of_caller()
        shapes = shapes_in(cases)
        if self.target.cls and self.target.cls not in shapes:
            raise ValueError(f"{self.id} is a function, so it must be named {self.part.name}.{self.name}")

        def mark(function: Function) -> Function:
            name, title = function.__name__.removeprefix("test_"), (function.__doc__ or "").strip()
            if name == function.__name__:
                raise ValueError(f"a check's name must start with test_, as in test_{name}")
            if twins := [check for task in self.part.tasks for check in task.checks if check.name == name]:
                raise ValueError(f"there is already a check named test_{name}, at {twins[0].place}")
            self.checks.append(Check(self, name, title, points, place, written, generated, by_laws, shapes))
            vars(function)["check"] = self.checks[-1]
            return function

        return mark

    def case_of(self, written: Any) -> Case:
        """Return a case as an author writes it: a call, with any answers after it."""
        first, *answers = written if isinstance(written, tuple | list) and written else [written]
        call = as_call(first)
        if not call.involves(self.target):
            raise ValueError(f"{call} calls {call.task}, and not {self.id}")
        returned = [each for each in answers if not isinstance(each, Effect)]
        changes = [each.value for each in answers if isinstance(each, Changes)]
        if len(returned) > 1 or any(isinstance(part, After | Call) for part in walk([returned, changes])):
            raise ValueError(f"{call} can return only one value, and after() and other calls are no answers")
        if call.target.kind == "program" and (returned or changes):
            raise ValueError('a program returns nothing. Say what it does, as in prints("…")')
        if changes and not call.arguments:
            raise ValueError("changes() is about a call's first argument, and this call has none")
        if isinstance(first, Thing) and not answers:
            answers = [first]
        call.is_open = not answers
        return Case(call, as_one(answers))


@dataclass(eq=False)
class Part:
    """One file that students fill in. It `needs` the parts that it cannot be written without."""

    name: str
    title: str
    needs: Sequence[str] = ()
    simulates: bool = False  # and so has the longer time limit
    tasks: list[Task] = field(default_factory=list)
    assignment: "Assignment" = field(init=False, repr=False)  # set when that loads it
    declared: list[Declared] = field(default_factory=list, init=False)  # its plain tests
    has_its_tests: bool = field(default=False, init=False)  # loading has made checks of those
    hidden_points: float = field(default=0, init=False)  # in a download: those of the tests that it lacks

    def task(self, id: str, *options: Any, **named: Any) -> Task:
        """Add a function or a method as a task. The options are the fields of Task."""
        if not re.fullmatch(r"\w+\.\w+", id):
            raise ValueError(f"a task's id is {self.name}.function or Class.method, not {id!r}")
        return self.add(Task(self, Target.named(id, self.name), *options, **named, place=place_of_caller()))

    def program(self, **options: Any) -> Task:
        """Add the part's file, run as a program, as a task."""
        return self.add(Task(self, Target("program", self.name), **options, place=place_of_caller()))

    def value(self, name: str, **options: Any) -> Task:
        """Add a constant as a task."""
        target = Target("value", self.name, name.removeprefix(f"{self.name}."))
        return self.add(Task(self, target, **options, place=place_of_caller()))

    def tests(self, file: str, points: float = 1, without: Sequence[str] = ()) -> None:
        """Make a check of each test in a pytest or unittest file, in checks/ or, to hide it, in staff/."""
        self.declared.append(Declared(file, "", points, tuple(without), place_of_caller()))

    def doctests(self, id: str, points: float = 1, without: Sequence[str] = ()) -> None:
        """Make one check of the examples in a docstring of the solution."""
        self.declared.append(Declared("", id, points, tuple(without), place_of_caller()))

    def add(self, task: Task) -> Task:
        """Add a task, unless there is one of its id."""
        if twins := [other for other in self.tasks if other.id == task.id]:
            raise ValueError(f"there is already a task {task.id}, at {twins[0].place}")
        if any(isinstance(words, str) for words in (task.uses, task.forbid, task.require)):
            raise ValueError('uses, forbid and require are lists, such as forbid=["sorted"]')
        self.tasks.append(task)
        return task


def as_call(call: Any) -> Call:
    """Return a call as it is, an object as the call of its constructor, and a constant's task as a look at it."""
    if type(call) is Thing:
        return Call(Target("constructor", call._shape.module, "__init__", call._shape.name), call._values)
    if isinstance(call, Task) and call.target.kind == "value":
        return call()
    if not isinstance(call, Call):
        raise TypeError(f"a case is a call or (call, answer), and must start with a call, not {call!r:.60}")
    return call


def shapes_in(written: Any) -> dict[str, Shape]:
    """Return the classes that some cases build or expect, by name."""
    shapes = {}
    for part in walk(written):
        if isinstance(part, Thing):
            shapes[part._shape.name] = part._shape
        elif isinstance(part, Call | Effect):
            shapes |= shapes_in(part.arguments if isinstance(part, Call) else part.value)
    return shapes


def run_of(program: Target, *lines: Any, argv: Sequence[str] = (), files: Mapping[str, str] | None = None) -> Call:
    """Return a run of a program, with these lines typed, this command line and these files."""
    if isinstance(argv, str) or not all(isinstance(word, str) for word in argv):
        raise TypeError('argv is a list of texts, such as argv=["in.csv"]')
    typed = tuple(str(line) if compare.is_number(line) else line for line in lines)
    return with_files(with_input(Call(program, typed, argv=tuple(argv)), *typed), files or {})


def with_input(call: Call | Thing, *lines: str) -> Call:
    """The call, with these lines for it to read."""
    if not all(isinstance(line, str) and "\n" not in line for line in lines):
        raise TypeError('each typed line is one line of text, such as "20"')
    return replace(as_call(call), typed=lines)


def with_files(call: Call | Thing, files: Mapping[str, str]) -> Call:
    """The call, among files that have these names and texts."""
    for name, text in files.items():
        if not isinstance(text, str) or not re.fullmatch(r"(\w[\w .-]*/)*\.?\w[\w .-]*", name):
            raise TypeError(f'a file has a plain name and some text, as in {{"data.txt": "1"}}, unlike {name!r}')
    return replace(as_call(call), files=dict(files))


def after(call: Call, despite: Raises | None = None) -> Any:
    """The object of a method's call, once that call is made, even if it does what `despite=raises(...)` says."""
    if not (isinstance(call, Call) and call.is_method) or call.files:
        raise TypeError("after() takes the call of a method, such as after(Account(10).deposit(5))")
    if despite and (not isinstance(despite, Raises) or despite.message):
        raise TypeError("despite takes an exception's class, as in despite=raises(ValueError)")
    return After(replace(call, despite=despite.value if despite else ""))


def is_points(number: Any) -> bool:
    """Return whether something is 0 or more, in tenths at the finest."""
    return compare.is_number(number) and 0 <= number <= 10**6 and round(number, 1) == number


def total(points: Sequence[float]) -> float:
    """Add up points with no noise. A whole number comes back as an int."""
    whole, tenths = divmod(round(sum(points) * 10), 10)
    return (whole * 10 + tenths) / 10 if tenths else whole


def place_of_caller() -> str:
    """Return the file and line from which the function that calls this was called."""
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"
