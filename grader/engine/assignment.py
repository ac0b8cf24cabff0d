"""An assignment is content: a folder of checks/, staff/, solution/ and handout/. This file loads one."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType
from zlib import crc32

from ..rubric import Part
from .errors import UsageError

GRADER = Path(__file__).resolve().parent.parent  # the package, which also holds the default assignment


@dataclass(eq=False)
class Assignment:
    """What checks/__init__.py states as ASSIGNMENT."""

    title: str
    package: str  # the one that students write
    parts: Sequence[str]  # in the order that students meet them
    graded: Sequence[str] = ()  # the parts that a course grades unless it chooses others; none means all
    scenes: str = ""  # the package in checks/ that holds its animations, if it has any
    given: Sequence[str] = ()  # files of the solution's package that students get as they are
    imports: Sequence[str] = ()  # the installed packages that students may use
    folder: Path = field(default=GRADER, init=False)  # holds checks/ and staff/

    @property
    def checks(self) -> Path:
        """The folder of checks."""
        return self.folder / "checks"

    @property
    def staff(self) -> Path:
        """The folder of generators, known mistakes and right variants."""
        return self.folder / "staff"

    @property
    def content(self) -> Path:
        """The folder that holds solution/ and handout/. The default's is beside the package, or in a wheel in it."""
        if self.folder != GRADER:
            return self.folder
        return GRADER / "data" if (GRADER / "data").is_dir() else GRADER.parent

    @property
    def solution(self) -> Path:
        """The solution's package."""
        return self.content / "solution" / self.package

    @property
    def handout(self) -> Path:
        """The folder of the handout's pages."""
        return self.content / "handout"

    def given_files(self) -> dict[str, bytes]:
        """Return the given files by name. The students' download has no solution, and keeps them in checks/given/."""
        folder = self.checks / "given" if (self.checks / "given").is_dir() else self.solution
        return {name: (folder / name).read_bytes() for name in self.given}

    def module(self, name: str) -> ModuleType:
        """Import one of its files, named as in "checks.test_lists"."""
        return import_module(f"{import_name(self.folder)}.{name}")

    def part(self, name: str) -> Part:
        """Return a part, from its file of checks."""
        part: Part = self.module(f"checks.test_{name}").PART
        part.assignment = self
        return part

    def __reduce__(self) -> tuple[Callable[[Path], "Assignment"], tuple[Path]]:
        """Reach another process as a folder to load."""
        return load_assignment, (self.folder,)


def load_assignment(folder: Path | None = None) -> Assignment:
    """Return the assignment in a folder, or else the default one."""
    folder = folder.resolve() if folder else GRADER
    if not (folder / "checks" / "__init__.py").is_file():
        raise UsageError(f"{folder} is not an assignment: it has no checks/__init__.py.")
    name = import_name(folder)
    if name not in sys.modules:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(folder)]
    assignment: Assignment = import_module(f"{name}.checks").ASSIGNMENT
    assignment.folder = folder
    return assignment


def import_name(folder: Path) -> str:
    """Return the package that an assignment's folder is imported as. No two folders share one."""
    return "grader" if folder == GRADER else f"assignment_{crc32(bytes(folder)):08x}"
