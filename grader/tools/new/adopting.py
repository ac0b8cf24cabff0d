"""Make an assignment's files out of the solution and the tests that a teacher brings."""

import ast
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from doctest import DocTestParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...engine.front.loading import load_assignment
from ...engine.intake.files import write_whole
from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.model.plain_test import Declared
from ...engine.plain.survey import Found, Survey
from ...engine.running.launcher import Launcher
from ..key.answer_key import AnswerKey
from ..key.solution import text_in, tree_of
from ..key.source import functions_in, is_given, left_as_it_is
from .brought import Brought
from .runs import Runs

PART = '''"""The checks of {name}.py. The kit's manual, docs/authoring.md, says how to add more."""

from grader import {imports}

PART = Part({name!r}, {title!r}{needs})
'''
# A bare file of one of these names would stand in the way of the download's own, or of Python's.
IN_THE_WAY = {"check", "hand_in", "grader", "handout", "conftest", "pytest", *sys.stdlib_module_names}


class Adoption:
    """An assignment in the making. Each test is tried on the solution, in a draft, before it becomes a check."""

    def __init__(self, brought: Brought, title: str, spare_package: str) -> None:
        self.brought, self.title = brought, title
        self.package = spare_package if IN_THE_WAY.intersection(brought.parts) else ""
        if brought.init:
            self.package = brought.init.parent.name
        self.declared = dict.fromkeys(brought.parts, "")  # the lines that make each part's checks
        self.test_files: dict[str, bytes] = {}
        self.unusable: list[str] = []  # each test that is left out, with the cure

    def files(self) -> dict[str, bytes]:
        """Return every file of the assignment, by name."""
        brought, package, files = self.brought, self.package, dict(self.test_files)
        solution = {f"{name}.py": path for name, path in brought.solution.items()} | brought.given
        solution |= {"__init__.py": brought.init} if brought.init else {}
        files |= {Path("solution", package, name).as_posix(): path.read_bytes() for name, path in solution.items()}
        files |= {f"starter/{name}.py": text_in(path).encode() for name, path in brought.starters.items()}
        graded = [name for name in brought.parts if self.declared[name]]
        settings = {
            "package": package,
            "parts": brought.parts,
            "graded": graded if graded != brought.parts else [],
            "given": list(brought.given),
            "imports": brought.installed_packages(),
        }
        stated = "".join(f", {name}={value!r}" for name, value in settings.items() if value)
        front = f"from grader import Assignment\n\nASSIGNMENT = Assignment({self.title!r}{stated})\n"
        checks = {f"checks/test_{name}.py": self.checks_of(name).encode() for name in brought.parts}
        return files | checks | {"checks/__init__.py": front.encode()}

    def checks_of(self, name: str) -> str:
        """Return a part's file of checks."""
        earlier = self.brought.parts[: self.brought.parts.index(name)]
        needs = [other for other in earlier if other in self.brought.needs[name]]
        imports = "Answers, Part, exits, prints" if self.brought.runs else "Part"
        start = PART.format(name=name, title=f"{name}.py", imports=imports, needs=f", needs={needs}" if needs else "")
        return start + self.declared[name]

    def adopt(self) -> None:
        """Make a check of each test that the solution passes. With no tests, the doctests are the tests."""
        folders = folders_for(self.brought.tests)
        for test, folder in folders.items():
            self.test_files |= self.copies(test, f"staff/{folder}")
        with drafted(self.files()) as draft, Launcher() as launcher:
            self.test_files = {}
            for test, folder in folders.items():
                self.adopt_tests(test, folder, draft.assignment, launcher)
            self.adopt_runs(AnswerKey(draft, launcher))
            for part in [] if self.brought.tests or self.brought.runs else self.brought.parts:
                self.adopt_doctests(part, draft.assignment, launcher)

    def adopt_tests(self, test: Path, folder: str, draft: Assignment, launcher: Launcher) -> None:
        """Declare a file of tests in each part that it is about. It is hidden if any of them is."""
        part, name = self.brought.part_of(test), f"{folder}/{test.name}"
        found = Survey(draft, part, launcher).of(Declared(file=name))
        without = self.without(test.name, found)
        if not found:
            self.unusable.append(f"{test.name}: pytest finds no test in it, or the solution's run skips them all.")
        elif not all(each.problem for each in found):
            is_shown = all(each.test.visibility in ("", "visible") for each in found)
            self.test_files |= self.copies(test, f"{'checks' if is_shown else 'staff'}/{folder}")
            subjects = [each.subject for each in found]
            others = {each.module for each in subjects if each} - {part}
            for other in others:  # a program would take every test for its own
                if [each.subject for each in Survey(draft, other, launcher).of(Declared(file=name))] == subjects:
                    self.declared[other] += f"PART.tests({name!r}, points=1{without})\n"
            self.declared[part] += f"PART.tests({name!r}, points=1{without})\n"

    def adopt_doctests(self, part: str, draft: Assignment, launcher: Launcher) -> None:
        """Declare the examples of each docstring, but for those of what students are given."""
        starter = self.brought.starters.get(part)
        for id in documented(tree_of(self.brought.solution[part]), part, text_in(starter) if starter else ""):
            found = Survey(draft, part, launcher).of(Declared(doctest=id))
            without = self.without(id, found)
            if not found[0].problem:
                self.declared[part] += f"PART.doctests({id!r}, points=1{without})\n"

    def without(self, source: str, found: list[Found]) -> str:
        """Note each test that cannot be used, and return the argument that leaves those out."""
        unusable = [each for each in found if each.problem]
        self.unusable += [f"{', '.join(dict.fromkeys([source, each.test.name]))}: {each.problem}" for each in unusable]
        return f", without={[each.test.name for each in unusable]}" if unusable else ""

    def copies(self, test: Path, folder: str) -> dict[str, bytes]:
        """Return a test file and what it needs, in a folder of the assignment."""
        return {f"{folder}/{name}": path.read_bytes() for name, path in self.brought.support_of(test).items()}

    def adopt_runs(self, key: AnswerKey) -> None:
        """Make a check of each NAME.in."""
        parts = {path: self.brought.part_of(path) for path in self.brought.runs}
        for part in dict.fromkeys(parts.values()):
            runs, checks = Runs(key.course.part(part).program(), key), ""
            for path in (path for path in parts if parts[path] == part):
                try:
                    checks += runs.check_of(path)
                except UsageError as problem:
                    self.unusable.append(f"{path.name}: {problem}")
            if checks:
                self.declared[part] += f"program = PART.program()\n{checks}"


def documented(tree: ast.Module, part: str, starter: str) -> list[str]:
    """Return the id of each thing that students write and that has examples in its docstring."""
    functions, given = functions_in(tree, part), left_as_it_is(tree, starter, part)
    nodes: dict[str, Any] = {part: tree} | {id: node for id, node in functions.items() if id not in given}
    for node in tree.body:
        if isinstance(node, ast.ClassDef) and not is_given(node):
            methods = {id for id in functions if id.startswith(f"{node.name}.")}
            nodes |= {} if methods and methods <= given else {f"{part}.{node.name}": node}
    ids = [id for id, node in nodes.items() if DocTestParser().get_examples(ast.get_docstring(node) or "")]
    return sorted(ids, key=lambda id: getattr(nodes[id], "lineno", 0))


def folders_for(tests: list[Path]) -> dict[Path, str]:
    """Return the folder that each test file goes into. Those from different folders stay apart."""
    parents = list(dict.fromkeys(test.parent for test in tests))
    return {test: f"tests_{parents.index(test.parent) + 1}" if len(parents) > 1 else "tests" for test in tests}


@contextmanager
def drafted(files: dict[str, bytes]) -> Iterator[Course]:
    """Load an assignment from its files, in a folder that is thrown away. Errors do not name that folder."""
    with TemporaryDirectory(prefix="grader-") as name:
        folder = Path(name).resolve()
        for path, content in files.items():
            write_whole(folder / path, content)
        try:
            yield Course.of(load_assignment(folder))
        except UsageError as error:
            raise UsageError(str(error).replace(f"{folder}{os.sep}", "")) from None
