"""The solution, as text and as a submission."""

from functools import cache

from ..engine.assignment import Assignment
from ..engine.course import Course
from ..engine.intake.submission import Source, Submission


@cache
def solution_source(assignment: Assignment, module: str) -> str:
    """Return the text of one module of the solution."""
    return (assignment.solution / f"{module}.py").read_text(encoding="utf-8")


def submission_of(assignment: Assignment, sources: dict[str, str]) -> Submission:
    """Return the submission that has these texts as its modules."""
    package = assignment.package
    return Submission({name: Source(f"{package}/{name}.py", text.encode()) for name, text in sources.items()})


def solution_with(course: Course, changed: dict[str, str] | None = None) -> Submission:
    """Return the solution of a course's parts as a submission, with other texts for some of its modules."""
    sources = {module: solution_source(course.assignment, module) for module in course.modules}
    return submission_of(course.assignment, sources | (changed or {}))
