"""Run a part's plain tests on the solution, to learn what each is about, what it needs, and whether it can be used."""

import ast
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pytest

from ...rubric import Part, Task, is_points
from ..model.assignment import Assignment
from ..model.course import Course
from ..model.errors import UsageError
from ..model.plain_test import Declared, PlainTest
from ..model.submission import Source, Submission
from ..model.target import Target
from ..report.outcome_words import message_of
from ..running.launcher import Launcher
from ..running.student_code import StudentCode
from .examples import run_examples
from .failures import failure_of
from .inner_pytest import needs_pytest
from .running import Run, inner_pytest
from .subjects import definitions_in, reads_input, subject_of

SECONDS = 60  # of CPU time for one test. The course's own limit is tried when the solution is proven


@dataclass
class Found:
    """A test. If it has a `problem`, it cannot be used, and its name is what leaves it out."""

    test: PlainTest
    title: str
    points: float
    target: Target
    problem: str = ""

    @property
    def name(self) -> str:
        return self.test.name


def survey(assignment: Assignment, module: str, declared: Declared, launcher: Launcher | None = None) -> list[Found]:
    """Return the tests of a declaration, less those that it leaves out and those that the solution skips."""
    if not launcher:
        with Launcher() as launcher:
            return survey(assignment, module, declared, launcher)
    files = {name: assignment.solution / f"{name}.py" for name in assignment.parts}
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
        self.tree = ast.parse(code.submission.modules[module].data)
        self.definitions = definitions_in(self.tree, module)

    def run(self, test: PlainTest) -> Run:
        return Run(test, self.task, self.code, "judge", is_survey=True)

    def tests(self) -> list[Found]:
        """Return the tests of a file."""
        assignment, declared = self.assignment, self.declared
        places = [folder / declared.file for folder in (assignment.checks, assignment.staff, assignment.folder)]
        path = next((place.resolve() for place in places if place.is_file()), None)
        if not path or not (path.is_relative_to(assignment.checks) or path.is_relative_to(assignment.staff)):
            raise UsageError(f"{declared.place}: there is no {declared.file} in checks/ or in staff/.")
        file = PlainTest("", self.name_of(path), hidden=path.is_relative_to(assignment.staff), files=self.data(path))
        run = self.run(file)
        with run.surroundings():
            try:
                found = [self.describe(item, file) for item in inner_pytest().collect(run.module(), path)]
            except BaseException as error:
                if isinstance(error, KeyboardInterrupt):
                    raise
                problem = words_for(failure_of(error, run.link, is_hidden=False))
                return [
                    Found(replace(file, name=path.name), "", 0, self.task.target, f"It cannot be imported. {problem}")
                ]
        names = {name for each in found for name in ways_to_name(each.name)}
        if unknown := [name for name in declared.without if name not in names]:
            raise UsageError(f"{declared.place}: {path.name} has no test named {unknown[0]}.")
        positions: Counter[str] = Counter()
        uses: dict[int, list[Target]] = {}
        for each in found:
            function = each.name.partition("[")[0]
            each.test.position, positions[function] = positions[function], positions[function] + 1
            if not set(ways_to_name(each.name)) & set(declared.without):
                run = self.run(each.test)
                failure = None if each.problem else run.failure()
                if not run.was_skipped:
                    each.problem = each.problem or (words_for(failure) if failure else "")
                    uses[id(each)] = [] if each.problem else self.targets_used(run)
        found = [each for each in found if id(each) in uses]
        counts = Counter(target for targets in uses.values() for target in set(targets))
        for each in found if not reads_input(self.tree) else ():
            each.target = subject_of(each.name, uses[id(each)], counts) or each.target
        return found

    def describe(self, item: pytest.Function, file: PlainTest) -> Found:
        """Return what a test says of itself."""
        function, mark = item.function, item.get_closest_marker("points")
        points: Any = mark.args[0] if mark and mark.args else getattr(function, "__weight__", self.declared.points)
        name, visibility = item.nodeid.partition("::")[2], getattr(function, "__visibility__", "")
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", item.originalname.removeprefix("test")).strip()
        title = " ".join((function.__doc__ or "").strip().partition("\n\n")[0].split()) or words[:1].upper() + words[1:]
        title = f"{getattr(function, '__number__', '')} {title} {item.name.removeprefix(item.originalname)}".strip()
        test = replace(file, name=name, needs_pytest=needs_pytest(item), visibility=visibility)
        found = Found(test, title or name, points, self.task.target)
        if refused := getattr(function, "__refused__", ""):
            found.problem = f"Its decorator @{refused} cannot be honoured: a test earns all of its points, or none."
        elif not is_points(points):
            found.problem = "Its points must be 0 or more, in whole numbers, halves or tenths."
        elif visibility not in ("", "visible") and not file.hidden:
            found.problem = f"It is {visibility}, but students get all of checks/. Move its file to staff/."
        return found

    def targets_used(self, run: Run) -> list[Target]:
        """Return the solution's definitions that a test has used, in the order of their last use."""
        named = [("", name) for name in sorted(run.constants)]
        constants = [
            key for key in named if key in self.definitions and self.definitions[key].kind in ("value", "class")
        ]
        return [self.definitions[key] for key in [*constants, *run.link.transcript.used] if key in self.definitions]

    def doctest(self) -> list[Found]:
        """Return the examples of a docstring as one test, and then each example that cannot be used."""
        import doctest

        declared, module = self.declared, self.task.part.name
        owner, _, name = declared.doctest.rpartition(".")
        key = ("", name) if owner == module else (owner, name)
        holders = [node for node in self.tree.body if getattr(node, "name", "") == key[0]] if key[0] else [self.tree]
        nodes: list[Any] = [node for holder in holders for node in holder.body if getattr(node, "name", "") == name]
        nodes, is_file = ([self.tree], True) if declared.doctest in (module, f"{module}.py") else (nodes, False)
        text = ast.get_docstring(nodes[0]) or "" if nodes else ""
        examples = [each for each in doctest.DocTestParser().get_examples(text) if each.source.strip()]
        examples = [each for each in examples if first_line(each.source) not in declared.without]
        if not examples:
            raise UsageError(
                f"{declared.place}: the solution has no {declared.doctest} with examples in its docstring."
            )
        written = [(">>> " + each.source[:-1].replace("\n", "\n... ") + "\n", each.want) for each in examples]
        test, target = (
            PlainTest(declared.doctest, examples=written),
            self.task.target if is_file else self.definitions[key],
        )
        run = self.run(test)
        with run.surroundings():
            errors: list[Any] = run_examples(test, run.importer)
            run.note_needs()
            problems = [(error.sources[-1][4:], words_for(failure_of(error, run.link, False))) for error in errors]
        unusable = [Found(PlainTest(first_line(source)), "", 0, target, problem) for source, problem in problems]
        return [Found(test, "The examples in its docstring", declared.points, target), *unusable]

    def data(self, path: Path) -> list[str]:
        """Return the files beside a test that it names, or that lie in a folder which it names."""
        text = path.read_text(encoding="utf-8", errors="replace")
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
    return " ".join(message_of(outcome).split())
