"""Run a part's plain tests on the solution, to learn what each is about, what it needs, and whether it can be used."""

import ast
import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from ...answers import Failure
from ...rubric import Part, Task, is_points
from ..model.assignment import Assignment
from ..model.course import Course
from ..model.errors import UsageError
from ..model.outcome import Unusable
from ..model.plain_test import Declared, PlainTest
from ..model.submission import Source, Submission
from ..model.target import Target
from ..report.outcome_words import message_of
from ..running.launcher import Launcher
from ..running.student_code import StudentCode
from .failures import failure_of
from .importing import REFUSED
from .inner_pytest import InnerPytest
from .running import Run
from .subjects import Subjects

SECONDS = 60  # of CPU time for one test. The course's own limit is tried when the solution is proven
HEADROOM = 4  # times the solution's own time, that a test may take unless the course sets a limit
CHECKING = re.compile("assert|raises|warns|fail|check|expect", re.IGNORECASE)  # in what a test calls
MEND = (
    "Mend the test or the solution. If pytest passes it, it may rely on an earlier test, on a file"
    " that belongs among the given ones, or on what a stand-in does not carry (docs/plain-tests.md)."
)


@dataclass
class Found:
    """A test. If it has a `problem`, it cannot be used, and its name is what leaves it out."""

    test: PlainTest
    target: Target
    title: str = ""
    points: float = 0
    problem: str = ""
    subject: Target | None = None  # the same as `target`, unless it is about nothing in particular


class Survey:
    """Looks at the tests of one part."""

    def __init__(self, assignment: Assignment, module: str, launcher: Launcher) -> None:
        files = {name: assignment.solution / f"{name}.py" for name in assignment.parts}
        if missing := [file for file in files.values() if not file.is_file()]:
            raise UsageError(f"The solution has no {missing[0]}.")
        sources = {name: Source(assignment.prefix + file.name, file.read_bytes()) for name, file in files.items()}
        course = Course(assignment, rescue=False)
        limits = replace(course.limits, cpu_seconds=SECONDS, memory_mb=4 * course.limits.memory_mb)
        self.code = StudentCode(Submission(sources), replace(course, limits=limits), launcher)
        self.assignment, self.subjects = assignment, Subjects(self.code.submission, module)
        self.task = Task(Part(module, ""), self.subjects.program)

    def of(self, declared: Declared) -> list[Found]:
        """Return the tests of a declaration, less those that it leaves out and those that the solution skips."""
        return self.doctest(declared) if declared.doctest else self.tests(declared)

    def tried(self, found: Found) -> Run:
        """Run a test, unless it has a problem. Keep in it what it needs, or else its problem."""
        test = found.test
        run = Run(test, self.task, self.code, "judge", is_survey=True)
        found.problem = found.problem or problem_of(run.failure())
        if not found.problem:
            code = [Path(file) for file in run.link.fence.files if not file.startswith("<")]
            test.files = sorted({*test.files, *map(self.name_of, code)})
            test.seconds = 2 ** math.ceil(math.log2(max(HEADROOM * run.tape.clock.cpu, 1)))
            if code and not any(map(can_fail, code)):
                found.problem = "Nothing in its file asserts, so wrong work would pass it. Add an assert."
        return run

    def tests(self, declared: Declared) -> list[Found]:
        """Return the tests of a file."""
        listed, without = self.listed(declared), set(declared.without)
        if unknown := without.difference(*(ways_to_name(each.test) for each in listed)):
            raise UsageError(f"{declared.place}: {declared.file} has no test named {min(unknown)}.")
        found, uses = [], []
        for each in listed:
            if without.isdisjoint(ways_to_name(each.test)) and not (run := self.tried(each)).was_skipped:
                found.append(each)
                uses.append([] if each.problem else self.subjects.among(run.names, run.link.transcript))
        counts = Counter(target for used in uses for target in set(used))
        for each, used in zip(found, uses, strict=True):
            each.subject = self.subjects.choose(each.test.name, used, counts)
        fallback = self.subjects.fallback([each.subject for each in found])
        return [replace(each, target=each.subject or fallback) for each in found]

    def listed(self, declared: Declared) -> list[Found]:
        """Return all the tests of a file, before any has been run."""
        checks, staff = self.assignment.checks, self.assignment.staff
        places = [(folder / declared.file).resolve() for folder in (checks, staff, self.assignment.folder)]
        path = next((each for each in places if each.is_file() and {checks, staff} & {*each.parents}), None)
        if not path:
            raise UsageError(f"{declared.place}: there is no {declared.file} in checks/ or in staff/.")
        data = sorted(map(self.name_of, data_beside(path)))
        test = PlainTest(path.name, self.name_of(path), hidden=staff in path.parents, files=data)
        file = Found(replace(test), self.task.target, points=declared.points, problem="It has no test.")
        run, found = Run(test, self.task, self.code, "judge", is_survey=True), []
        with run.surroundings():
            try:
                items = InnerPytest().collect(run.module(), path)
                for _, cases in groupby(items, key=lambda item: item.nodeid.partition("[")[0]):
                    found += [described(item, position, file) for position, item in enumerate(cases)]
            except BaseException as error:
                file.problem = f"It cannot be imported. {problem_of(failure_of(error, run.link))}"
        return found or [file]

    def doctest(self, declared: Declared) -> list[Found]:
        """Return the examples of a docstring that can be used, as one test, and then each of the others."""
        from doctest import DocTestParser

        target, node = self.subjects.nodes.get(declared.doctest, (self.task.target, None))
        examples = DocTestParser().get_examples((node and ast.get_docstring(node)) or "")
        without, unusable = set(declared.without), list[Found]()
        while examples := [each for each in examples if first_line(each.source) not in without]:
            typed = [(">>> " + each.source[:-1].replace("\n", "\n... ") + "\n", each.want) for each in examples]
            test = PlainTest(declared.doctest, examples=typed)
            found = Found(test, target, "The examples in its docstring", declared.points)
            begun = self.tried(found).link.transcript.examples or [examples[0].source]
            if not found.problem:
                return [found, *unusable]
            test.name = first_line(begun[-1])
            without.add(test.name)
            unusable.append(found)
        if not unusable:
            problem = f"the solution has no {declared.doctest} with examples in its docstring"
            raise UsageError(f"{declared.place}: {problem}.")
        return unusable

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.assignment.folder).as_posix()


def described(item: Any, position: int, file: Found) -> Found:
    """Return what a test says of itself. It has a position among the cases of its function."""
    function, mark = item.function, item.get_closest_marker("points")
    points = mark.args[0] if mark and mark.args else getattr(function, "__weight__", file.points)
    name, visibility = item.nodeid.partition("::")[2], getattr(function, "__visibility__", "")
    test = replace(file.test, name=name, position=position, visibility=visibility)
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", item.originalname.removeprefix("test")).strip()
    summary = " ".join((function.__doc__ or "").strip().partition("\n\n")[0].split())
    title = summary or words[:1].upper() + words[1:] or item.originalname
    title = f"{getattr(function, '__number__', '')} {title} {case_of(test)}".strip()
    found = Found(test, file.target, title, points)
    if refused := [name for name in REFUSED if hasattr(function, f"__{name}__")]:
        found.problem = f"Its decorator @{refused[0]} cannot be honoured. Take it off."
    elif hasattr(function, "hypothesis"):
        found.problem = "Hypothesis would give each run other cases. Use parametrize, or a table with a generator."
    elif not is_points(points):
        found.problem = "Its points must be 0 or more, in whole numbers, halves or tenths."
    elif visibility not in ("", "visible") and not test.hidden:
        found.problem = f"It is {visibility}, but students get all of checks/. Move its file to staff/."
    return found


def case_of(test: PlainTest) -> str:
    """Return a test's parameters in brackets, if it has any. A hidden test's would give it away, so it has a number."""
    _, bracket, parameters = test.name.partition("[")
    return f"[{test.position + 1}]" if bracket and test.hidden else bracket + parameters


def data_beside(path: Path) -> list[Path]:
    """Return the files beside a test that it, or a module beside it, names. A folder stands for all in it."""
    text = "".join(each.read_text("utf-8", "replace") for each in path.parent.glob("*.py"))
    named = [each for each in path.parent.iterdir() if re.search(rf"""["'/]{re.escape(each.name)}["'/]""", text)]
    files = [file for each in named for file in [each, *each.rglob("*")] if file.is_file()]
    return [file for file in files if file.suffix not in (".py", ".pyc")]


@cache
def can_fail(path: Path) -> bool:
    """Return whether a file has any way to say no."""
    nodes = list(ast.walk(ast.parse(path.read_bytes())))
    calls = " ".join(ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call))
    return any(isinstance(node, ast.Assert | ast.Raise) for node in nodes) or bool(CHECKING.search(calls))


def ways_to_name(test: PlainTest) -> list[str]:
    """Return what leaves a test out: its own name, its function's with or without the class, and its class's."""
    function = test.name.partition("[")[0]
    return [test.name, function, *function.split("::")]


def first_line(source: str) -> str:
    return source.partition("\n")[0].strip()


def problem_of(failure: Failure | None) -> str:
    """Return why a test fails on the solution, if it does, in one line."""
    if not failure:
        return ""
    outcome = replace(failure.outcome, printed="", lines=failure.outcome.lines[-1:])
    if isinstance(outcome.cause, Unusable):
        return message_of(replace(outcome, lines=()))
    return f"It fails on the solution: {' '.join(message_of(outcome).split()).rstrip('.')}. {MEND}"
