"""An assignment is content: a folder of checks/, staff/, solution/ and handout/. This file loads one."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from zlib import crc32

from ...rubric import Part
from .errors import UsageError

GRADER = Path(__file__).resolve().parents[2]  # the package, which also holds the default assignment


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

    def __post_init__(self) -> None:
        if not self.package.isidentifier() or self.package in (*sys.stdlib_module_names, "grader"):
            raise ValueError(f"the package cannot be named {self.package!r}")
        if any(isinstance(names, str) for names in (self.parts, self.graded, self.given, self.imports)):
            raise ValueError('parts, graded, given and imports are lists, such as parts=["lists"]')
        if not self.parts or len(set(self.parts)) < len(self.parts) or not set(self.graded) <= set(self.parts):
            raise ValueError("parts must name each part once, and graded only some of those")
        if odd := [name for name in self.parts if not name.isidentifier() or name != name.lower() or name == "all"]:
            raise ValueError(f"a part is named as a module is, in small letters, and not {odd[0]!r}")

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
        try:
            return {name: (folder / name).read_bytes() for name in self.given}
        except OSError as error:
            raise UsageError(f"{self.checks / '__init__.py'} gives {error.filename}: {error.strerror}.") from None

    def module(self, name: str) -> ModuleType:
        """Import one of its files, named as in "checks.test_lists"."""
        return import_from(self.folder, name)

    def part(self, name: str) -> Part:
        """Return a part, from its file of checks."""
        part = getattr(self.module(f"checks.test_{name}"), "PART", None)
        if not isinstance(part, Part) or part.name != name:
            raise UsageError(f'{self.checks / f"test_{name}.py"}, line 1: it needs PART = Part("{name}", "A title").')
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
    assignment = getattr(import_from(folder, "checks"), "ASSIGNMENT", None)
    if not isinstance(assignment, Assignment):
        raise UsageError(f"{folder / 'checks' / '__init__.py'}, line 1: it needs ASSIGNMENT = Assignment(...).")
    assignment.folder = folder
    return assignment


def import_from(folder: Path, name: str) -> ModuleType:
    """Import one of an assignment's files. Whatever that raises is its author's error, told with its line."""
    full_name = f"{import_name(folder)}.{name}"
    try:
        return import_module(full_name)
    except Exception as error:
        places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
        own = [(file, line) for file, line in places if {folder / "checks", folder / "staff"} & {*Path(file).parents}]
        if own:
            text = error.msg if isinstance(error, SyntaxError) else error
            raise UsageError(f"{own[-1][0]}, line {own[-1][1]}: {type(error).__name__}: {text}") from None
        if isinstance(error, ModuleNotFoundError) and error.name == full_name:
            raise UsageError(f"{folder} has no {name.replace('.', '/')}.py.") from None
        raise


def import_name(folder: Path) -> str:
    """Return the package that an assignment's folder is imported as. No two folders share one."""
    return "grader" if folder == GRADER else f"assignment_{crc32(bytes(folder)):08x}"
