"""The solution, as text and as a submission."""

import ast
from functools import cache
from pathlib import Path

from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.model.submission import Source, Submission
from .places import place


@cache
def solution_source(assignment: Assignment, module: str) -> str:
    """Return the text of one module of the solution. It need have no __init__.py."""
    path = assignment.solution / f"{module}.py"
    return "" if module == "__init__" and not path.exists() else text_in(path)


def text_in(path: Path) -> str:
    """Return the text of one of an author's files."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def solution_tree(assignment: Assignment, module: str) -> ast.Module:
    """Return one module of the solution, parsed."""
    try:
        return ast.parse(solution_source(assignment, module))
    except SyntaxError as error:
        raise UsageError(f"{place(assignment.solution / f'{module}.py', error.lineno)}: {error.msg}") from None


def submission_of(assignment: Assignment, sources: dict[str, str]) -> Submission:
    """Return the submission that has these texts as its modules."""
    prefix = assignment.prefix
    return Submission({name: Source(f"{prefix}{name}.py", text.encode()) for name, text in sources.items()})


def solution_with(course: Course, changed: dict[str, str] | None = None) -> Submission:
    """Return the solution of a course's parts as a submission, with other texts for some of its modules."""
    sources = {module: solution_source(course.assignment, module) for module in course.modules}
    return submission_of(course.assignment, sources | (changed or {}))
