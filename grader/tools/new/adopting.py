"""Make an assignment's files out of the solution and the tests that a teacher brings."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ...engine.front.loading import load_assignment
from ...engine.intake.files import write_whole
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.running.launcher import Launcher
from ..key.answer_key import AnswerKey
from ..key.solution import text_in
from .brought import Brought
from .runs import Runs

PART = '''"""The checks of {name}.py. The kit's manual, docs/authoring.md, says how to add more."""

from grader import {imports}

PART = Part({name!r}, {title!r}{needs})
'''
# A bare file of one of these names would stand in the way of the download's own, or of Python's.
IN_THE_WAY = {"check", "hand_in", "grader", "handout", "conftest", "pytest", *sys.stdlib_module_names}


@dataclass
class Adoption:
    """An assignment in the making. Each test is tried on the solution, in a draft, before it becomes a check."""

    brought: Brought
    title: str
    spare_package: str  # for files that cannot be bare
    declared: dict[str, str] = field(default_factory=dict)  # by part: the lines that make its checks
    test_files: dict[str, bytes] = field(default_factory=dict)
    unusable: list[str] = field(default_factory=list)  # each test that is left out, with the cure

    def files(self) -> dict[str, bytes]:
        """Return every file of the assignment, by name."""
        brought, files = self.brought, dict(self.test_files)
        package = brought.init.parent.name if brought.init else ""
        if not package and IN_THE_WAY.intersection(brought.parts):
            package = self.spare_package
        solution = {f"{name}.py": path for name, path in brought.solution.items()} | brought.given
        solution |= {"__init__.py": brought.init} if brought.init else {}
        files |= {Path("solution", package, name).as_posix(): path.read_bytes() for name, path in solution.items()}
        files |= {f"starter/{name}.py": text_in(path).encode() for name, path in brought.starters.items()}
        graded = [name for name in brought.parts if self.declared.get(name)]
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
        return start + self.declared.get(name, "")

    def declare(self, part: str, lines: str) -> None:
        """Add to a part's file of checks."""
        self.declared[part] = self.declared.get(part, "") + lines

    def adopt(self) -> None:
        """Make a check of each test that the solution passes. With no tests, the doctests are the tests."""
        folders = folders_for(self.brought.tests)
        for test in self.brought.tests:
            self.test_files |= self.copies(test, f"checks/{folders[test]}")
        with drafted(self.files()) as draft:
            self.test_files = {}
            self.adopt_runs(draft)

    def copies(self, test: Path, folder: str) -> dict[str, bytes]:
        """Return a test file and what it needs, in a folder of the assignment."""
        claimed = {path for other in self.brought.tests for path in self.brought.support_of(other).values()}
        loose = [path for path in self.brought.extras if path not in claimed and path.is_relative_to(test.parent)]
        paths = [*self.brought.support_of(test).values(), *loose]
        return {f"{folder}/{path.relative_to(test.parent).as_posix()}": path.read_bytes() for path in paths}

    def adopt_runs(self, draft: Course) -> None:
        """Make a check of each NAME.in."""
        parts = {path: self.brought.part_of(path) for path in self.brought.runs}
        for part in dict.fromkeys(parts.values()):
            with Launcher() as launcher:
                runs, checks = Runs(draft.part(part).program(), AnswerKey(draft, launcher)), ""
                for path in (path for path in parts if parts[path] == part):
                    try:
                        checks += runs.check_of(path)
                    except UsageError as problem:
                        self.unusable.append(f"{path.name}: {problem}")
            self.declared[part] = f"program = PART.program()\n{self.declared.get(part, '')}{checks}" if checks else ""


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
