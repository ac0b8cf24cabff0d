"""An assignment is content: a folder of checks/, staff/, solution/ and handout/."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from ...rubric import Part
from .errors import UsageError

GRADER = Path(__file__).resolve().parents[2]  # the package, which also holds the default assignment
BARE = "handed_in"  # the package that files are imported into, where students write none


@dataclass(eq=False)
class Assignment:
    """What checks/__init__.py states as ASSIGNMENT."""

    title: str
    package: str = BARE  # the one that students write; by default they write bare files
    parts: Sequence[str] = ()  # in the order that students meet them
    graded: Sequence[str] = ()  # the parts that a course grades unless it chooses others; none means all
    scenes: str = ""  # the package in checks/ that holds its animations, if it has any
    given: Sequence[str] = ()  # files of the solution's package that students get as they are
    imports: Sequence[str] = ()  # the installed packages that students may use
    folder: Path = field(default=GRADER, init=False)  # holds checks/ and staff/
    module: Callable[[str], ModuleType] = field(init=False)  # imports one of its files, such as "checks.test_lists"
    part: Callable[[str], Part] = field(init=False)  # returns a part by its name, with all of its tasks

    def __post_init__(self) -> None:
        if not self.package.isidentifier() or self.package in (*sys.stdlib_module_names, "grader"):
            raise ValueError(f"the package cannot be named {self.package!r}")
        if any(isinstance(names, str) for names in (self.parts, self.graded, self.given, self.imports)):
            raise ValueError('parts, graded, given and imports are lists, such as parts=["lists"]')
        is_repeated = len({name.lower() for name in self.parts}) < len(self.parts)
        if not self.parts or is_repeated or not set(self.graded) <= set(self.parts):
            raise ValueError("parts must name each part once, and graded only some of those")
        if odd := [name for name in self.parts if not re.fullmatch(r"\w[\w -]*", name)]:
            raise ValueError(f"a part is named as its file is, less .py, and has no other dot or sign: not {odd[0]!r}")

    @property
    def prefix(self) -> str:
        """What stands before a part's file in its path: the package's folder, or nothing for bare files."""
        return "" if self.package == BARE else f"{self.package}/"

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
        """The folder of the solution's files."""
        return self.content / "solution" / self.prefix

    @property
    def handout(self) -> Path:
        """The folder of the handout's pages."""
        return self.content / "handout"

    def given_files(self) -> dict[str, bytes]:
        """Return the given files by name. The students' download has no solution, and keeps them in checks/given/."""
        folder = self.checks / "given" if (self.checks / "given").is_dir() else self.solution
        try:
            return {name: (folder / name).read_bytes() for name in self.given}
        except OSError as error:
            raise UsageError(f"{self.checks / '__init__.py'} gives {error.filename}: {error.strerror}.") from None
