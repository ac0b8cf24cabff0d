"""Load an assignment from its folder. Whatever goes wrong in one of its files is told with the file and the line."""

import copyreg
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from zlib import crc32

from ...rubric import Part
from ..model.assignment import GRADER, Assignment
from ..model.errors import UsageError

copyreg.pickle(Assignment, lambda assignment: (load_assignment, (assignment.folder,)))  # another process loads it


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
    assignment.folder, assignment.module = folder, partial(import_from, folder)
    assignment.part = partial(load_part, assignment)
    return assignment


def load_part(assignment: Assignment, name: str) -> Part:
    """Return a part from its file of checks, with a task for each thing that its plain tests are about."""
    part = getattr(assignment.module(f"checks.test_{name}"), "PART", None)
    if not isinstance(part, Part) or part.name != name:
        file = assignment.checks / f"test_{name}.py"
        raise UsageError(f'{file}, line 1: it needs PART = Part("{name}", "A title").')
    part.assignment = assignment
    if part.declared and not part.has_its_tests:
        from ..plain.declaring import add_tests  # only now, since most assignments need none of it

        add_tests(part)
        part.has_its_tests = True
    return part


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
