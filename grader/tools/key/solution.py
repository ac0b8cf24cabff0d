"""Read an author's files: the solution as text, tree and submission, and the places of errors."""

import ast
import traceback
from functools import cache
from pathlib import Path

from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.model.submission import Source, Submission


def text_in(path: Path) -> str:
    """Return the text of one of an author's files."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def tree_of(path: Path) -> ast.Module:
    """Return one of an author's Python files, parsed."""
    try:
        return ast.parse(text_in(path))
    except SyntaxError as error:
        raise UsageError(f"{place(path, error.lineno)}: {error.msg}") from None


@cache
def solution_source(assignment: Assignment, module: str) -> str:
    """Return the text of one module of the solution. It need have no __init__.py."""
    path = assignment.solution / f"{module}.py"
    return "" if module == "__init__" and not path.exists() else text_in(path)


def solution_tree(assignment: Assignment, module: str) -> ast.Module:
    """Return one module of the solution, parsed."""
    return tree_of(assignment.solution / f"{module}.py")


def own_modules(assignment: Assignment) -> list[str]:
    """Return the names of the modules that students write, and of those that they are given."""
    given = [name.removesuffix(".py") for name in assignment.given if name.endswith(".py")]
    return [*assignment.parts, *given]


def solution_with(course: Course, changed: dict[str, str] | None = None) -> Submission:
    """Return the solution as a submission, with other texts for some of its modules."""
    texts = {module: solution_source(course.assignment, module) for module in course.modules}
    texts |= changed or {}
    prefix = course.assignment.prefix
    return Submission({name: Source(f"{prefix}{name}.py", texts[name].encode()) for name in texts})


def place(path: Path | str, line: int | None = None) -> str:
    """Return a file and a line in words."""
    return f"{path}, line {line}" if line else str(path)


def place_of_text(path: Path, text: str, skip: int = 0) -> str:
    """Return the place of the first line of a file that holds some text, or of a later one."""
    lines = text_in(path).split("\n")
    found = [number for number, line in enumerate(lines, 1) if text in line.partition("#")[0]]
    return place(path, found[skip] if skip < len(found) else None)


def place_of_error(error: Exception, folder: Path) -> str:
    """Return the last place within a folder that an exception passed through, if there is one."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_relative_to(folder):
            return place(frame.filename, frame.lineno)
    return ""
