"""Find an author's own errors before anything is graded or built. Each is one line, with its file and line.

Loading the checks finds those that they hold. These are the ones between the checks and the other folders.
"""

from ..engine.course import Course
from ..engine.errors import UsageError
from .generate import rules_of
from .mistakes import staff_notes
from .places import place
from .solution import solution_tree
from .source import definition


def vet(course: Course) -> None:
    """Raise the first error in the solution, the generators or the known mistakes of a course's parts."""
    assignment = course.assignment
    for part in map(course.part, course.modules):
        tree = solution_tree(assignment, part.name)
        for task in part.tasks:
            try:
                definition(tree, task)
            except LookupError:
                file = place(assignment.solution / f"{part.name}.py")
                raise UsageError(f"{task.place}: {task.id} is a task, but {file} does not define it.") from None
        rules_of(part)
        staff_notes(part)
    for path in sorted(assignment.staff.glob("parts/*.toml")):
        if path.stem not in assignment.parts:
            raise UsageError(f"{place(path)} is named after no part, so its mistakes would never be used.")
