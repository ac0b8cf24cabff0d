"""Find an author's own errors before anything is graded or built. Each is one line, with its file and line.

Loading a file of checks finds those that one line of it shows. These are the ones that lie between lines or files.
"""

from graphlib import CycleError, TopologicalSorter

from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.running.wire import why_it_cannot_cross
from ...rubric import Check, Part
from .generate import rules_of
from .places import place_of_text
from .rule_words import vet_rules
from .solution import solution_tree
from .source import definition


def vet(course: Course) -> None:
    """Raise the first error in the checks, the solution, the generators or the known mistakes of a course."""
    from .mistakes import staff_notes

    vet_checks(course)
    for part in map(course.part, course.modules):
        rules_of(part)
        staff_notes(part)
    for path in sorted(course.assignment.staff.glob("parts/*.toml")):
        if path.stem not in course.assignment.parts:
            raise UsageError(f"{path} is named after no part, so its mistakes would never be used.")


def vet_checks(course: Course) -> None:
    """Raise the first error in the tasks, or between them and the solution. This is quick enough for one grading."""
    course.assignment.given_files()
    for part in map(course.part, course.modules):
        vet_part(part)
        tree = solution_tree(course.assignment, part.name)
        for task in (task for task in part.tasks if task.target.kind != "program"):
            try:
                definition(tree, task)
            except LookupError:
                file = course.assignment.solution / f"{part.name}.py"
                raise UsageError(f"{task.place}: {task.id} is a task, but {file} does not define it.") from None


def vet_cases(check: Check) -> None:
    """Raise the error of a written case that holds a value which cannot cross to a worker and back."""
    for number, case in enumerate(check.cases, 1):
        if problem := why_it_cannot_cross(case.call.arguments) or why_it_cannot_cross(case.expected):
            raise UsageError(f"{check.place}: case {number} of this check: {problem}.")


def vet_part(part: Part) -> None:
    """Raise the first error in how a part's tasks hang together."""
    earlier = part.assignment.parts[: part.assignment.parts.index(part.name)]
    is_helper = bool(part.assignment.graded) and part.name not in part.assignment.graded  # other parts' checks try it
    if not (part.tasks or is_helper) or not set(part.needs) <= set(earlier):
        where = place_of_text(part.assignment.checks / f"test_{part.name}.py", "Part(")
        problem = "`needs` must be a list of earlier parts." if part.tasks else "this part has no task."
        raise UsageError(f"{where}: {problem}")
    tasks = {task.id: task for task in part.tasks}
    for task in part.tasks:
        if not task.checks:
            raise UsageError(f"{task.place}: {task.id} has no check.")
        vet_rules(task)
        if unknown := [id for id in task.uses if id not in tasks]:
            raise UsageError(f"{task.place}: {task.id} uses {unknown[0]!r}, which is no task of this part.")
    try:
        TopologicalSorter({id: set(task.uses) - {id} for id, task in tasks.items()}).prepare()
    except CycleError as error:
        circle = error.args[1]
        raise UsageError(f"{tasks[circle[0]].place}: `uses` goes in a circle: {', '.join(circle)}.") from None
