"""Run a part's plain tests on the solution, to learn what each is about, what it needs, and whether it can be used."""

import ast
import re
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import pytest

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
from .examples import run_examples
from .failures import failure_of
from .importing import REFUSED
from .inner_pytest import needs_pytest
from .running import Run, inner_pytest
from .subjects import Subjects

SECONDS = 60  # of CPU time for one test. The course's own limit is tried when the solution is proven
CHECKING = re.compile("assert|raises|warns|fail|check|expect", re.IGNORECASE)  # in the name of what a test calls
MEND = (
    "Mend the test or the solution. If pytest passes it, it may rely on an earlier test, on a file that belongs among"
    " the given ones, or on what a stand-in does not carry (docs/plain-tests.md)."
)


@dataclass
class Found:
    """A test. If it has a `problem`, it cannot be used, and its name is what leaves it out."""

    test: PlainTest
    title: str
    points: float
    target: Target
    problem: str = ""
    subject: Target | None = None  # the same as `target`, unless it is about nothing in particular

    @property
    def name(self) -> str:
        return self.test.name

    @property
    def case(self) -> str:
        """Its parameters in brackets, if it has any. A hidden test's would give it away, so it has a number."""
        _, bracket, parameters = self.name.partition("[")
        return f"[{self.test.position + 1}]" if bracket and self.test.hidden else bracket + parameters


def survey(assignment: Assignment, module: str, declared: Declared, launcher: Launcher | None = None) -> list[Found]:
    """Return the tests of a declaration, less those that it leaves out and those that the solution skips."""
    if not launcher:
        with Launcher() as launcher:
            return survey(assignment, module, declared, launcher)
    files = {name: assignment.solution / f"{name}.py" for name in assignment.parts}
    if missing := [file for file in files.values() if not file.is_file()]:
        raise UsageError(f"The solution has no {missing[0]}.")
    sources = {name: Source(assignment.prefix + file.name, file.read_bytes()) for name, file in files.items()}
    course = Course(assignment, rescue=False)
    course = replace(course, limits=replace(course.limits, cpu_seconds=SECONDS, memory_mb=4 * course.limits.memory_mb))
    surveyor = Surveyor(StudentCode(Submission(sources), course, launcher), module, declared)
    return surveyor.doctest() if declared.doctest else surveyor.tests()


class Surveyor:
    """Looks at one declaration."""

    def __init__(self, code: StudentCode, module: str, declared: Declared) -> None:
        self.code, self.declared, self.assignment = code, declared, code.course.assignment
        self.task = Task(Part(module, ""), Target("program", module))
        self.subjects = Subjects(code.submission, module)

    def run(self, test: PlainTest) -> Run:
        return Run(test, self.task, self.code, "judge", is_survey=True)

    def tests(self) -> list[Found]:
        """Return the tests of a file."""
        listed, without = self.listed(), set(self.declared.without)
        if unknown := without.difference(*(ways_to_name(each.name) for each in listed)):
            raise UsageError(f"{self.declared.place}: {self.declared.file} has no test named {min(unknown)}.")
        found, uses = [], []
        for each in [each for each in listed if without.isdisjoint(ways_to_name(each.name))]:
            run = self.run(each.test)
            if not each.problem and (failure := run.failure()):
                each.problem = words_for(failure)
            elif not each.problem and not self.can_fail(each.test):
                each.problem = "Nothing in its file asserts, so wrong work would pass it. Add an assert."
            if not run.was_skipped:
                found.append(each)
                uses.append([] if each.problem else self.subjects.among(run.names, run.link.transcript))
        subjects = self.subjects.of([each.name for each in found], uses)
        fallback = self.subjects.fallback(subjects)
        for each, subject in zip(found, subjects, strict=True):
            each.target, each.subject = subject or fallback, subject
        return found

    def can_fail(self, test: PlainTest) -> bool:
        """Return whether a test's file, or a module that it imports from beside it, has any way to say no."""
        files = [self.assignment.folder / name for name in test.files if name.endswith(".py")]
        nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
        calls = [ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)]
        return any(isinstance(node, ast.Assert | ast.Raise) for node in nodes) or any(map(CHECKING.search, calls))

    def listed(self) -> list[Found]:
        """Return all the tests of a file, before any has been run."""
        checks, staff, name = self.assignment.checks, self.assignment.staff, self.declared.file
        places = [(folder / name).resolve() for folder in (checks, staff, self.assignment.folder)]
        path = next((place for place in places if place.is_file() and {checks, staff} & {*place.parents}), None)
        if not path:
            raise UsageError(f"{self.declared.place}: there is no {name} in checks/ or in staff/.")
        file = PlainTest(path.name, self.name_of(path), hidden=staff in path.parents, files=self.data(path))
        run, found, problem = self.run(file), [], "It has no test."
        with run.surroundings():
            try:
                items = inner_pytest().collect(run.module(), path)
                for _, cases in groupby(items, key=lambda item: item.nodeid.partition("[")[0]):
                    found += [self.describe(item, file, position) for position, item in enumerate(cases)]
            except BaseException as error:
                problem = f"It cannot be imported. {words_for(failure_of(error, run.link, is_hidden=False))}"
        return found or [Found(file, "", 0, self.task.target, problem)]

    def describe(self, item: pytest.Function, file: PlainTest, position: int) -> Found:
        """Return what a test says of itself. It has a position among the cases of its function."""
        function, mark = item.function, item.get_closest_marker("points")
        points: Any = mark.args[0] if mark and mark.args else getattr(function, "__weight__", self.declared.points)
        name, visibility = item.nodeid.partition("::")[2], getattr(function, "__visibility__", "")
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", item.originalname.removeprefix("test")).strip()
        title = " ".join((function.__doc__ or "").strip().partition("\n\n")[0].split()) or words[:1].upper() + words[1:]
        test = replace(file, name=name, position=position, needs_pytest=needs_pytest(item), visibility=visibility)
        found = Found(test, title or item.originalname, points, self.task.target)
        found.title = f"{getattr(function, '__number__', '')} {found.title} {found.case}".strip()
        if refused := [name for name in REFUSED if hasattr(function, f"__{name}__")]:
            found.problem = f"Its decorator @{refused[0]} cannot be honoured. Take it off."
        elif hasattr(function, "hypothesis"):
            found.problem = "Hypothesis would give each run other cases. Use parametrize, or a table with a generator."
        elif not is_points(points):
            found.problem = "Its points must be 0 or more, in whole numbers, halves or tenths."
        elif visibility not in ("", "visible") and not file.hidden:
            found.problem = f"It is {visibility}, but students get all of checks/. Move its file to staff/."
        return found

    def doctest(self) -> list[Found]:
        """Return the examples of a docstring as one test, and then each example that cannot be used."""
        from doctest import DocTestParser

        id, without = self.declared.doctest, self.declared.without
        target, docstring = self.subjects.documented(id)
        examples = [each for each in DocTestParser().get_examples(docstring) if first_line(each.source) not in without]
        if not examples:
            raise UsageError(f"{self.declared.place}: the solution has no {id} with examples in its docstring.")
        sources = [">>> " + each.source[:-1].replace("\n", "\n... ") + "\n" for each in examples]
        test = PlainTest(id, examples=[(source, each.want) for source, each in zip(sources, examples, strict=True)])
        found, run = [Found(test, "The examples in its docstring", self.declared.points, target)], self.run(test)
        with run.surroundings():
            errors = run_examples(test, run.importer)
            run.note_needs()
            for error in errors:
                problem = words_for(failure_of(error, run.link, is_hidden=False))
                found.append(Found(PlainTest(first_line(error.sources[-1][4:])), "", 0, target, problem))
        return found

    def data(self, path: Path) -> list[str]:
        """Return the files beside a test that it, or a module beside it, names. A folder stands for all in it."""
        text = "".join(each.read_text(encoding="utf-8", errors="replace") for each in path.parent.glob("*.py"))
        named = [each for each in path.parent.iterdir() if re.search(rf"""["'/]{re.escape(each.name)}["'/]""", text)]
        files = [file for each in named for file in [each, *each.rglob("*")] if file.is_file()]
        return sorted(self.name_of(file) for file in files if file.suffix not in (".py", ".pyc"))

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.assignment.folder).as_posix()


def ways_to_name(name: str) -> list[str]:
    """Return what leaves a test out: its own name, its function's with or without the class, and its class's."""
    function = name.partition("[")[0]
    return [name, function, *function.split("::")]


def first_line(source: str) -> str:
    return source.partition("\n")[0].strip()


def words_for(failure: Any) -> str:
    """Return why a test fails on the solution, in one line."""
    outcome = replace(failure.outcome, printed="", lines=failure.outcome.lines[-1:])
    if isinstance(outcome.cause, Unusable):
        return message_of(replace(outcome, lines=()))
    return f"It fails on the solution: {' '.join(message_of(outcome).split()).rstrip('.')}. {MEND}"
