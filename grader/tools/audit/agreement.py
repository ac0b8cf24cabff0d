"""The rubric and any committed starter must agree with the solution. handout.py does the same for the handout."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from types import FunctionType

from ...engine.model.course import Course
from ...rubric import Part
from ..build.package import built_in
from ..build.starter import own_starter, part_starter
from ..key.places import place
from ..key.solution import solution_tree
from ..key.source import functions_in, is_free_form
from .findings import Finding
from .handout import example_gaps, handout_gaps


def check_agreement(course: Course, finding: Finding) -> None:
    """Compare each part's files. The committed ones hold the default points: a build rewrites them."""
    for path in sorted(course.assignment.checks.glob("test_*.py")):
        if path.stem.removeprefix("test_") not in course.assignment.parts:
            finding.add(f"{path} is never run: `parts` in checks/__init__.py does not name it.")
    for part in map(course.part, course.parts):
        plain = replace(Course.of(course.assignment), parts=(part.name,))
        finding.add(*ungraded_functions(part, plain), *rubric_gaps(part))
        finding.add(*starter_gaps(part, plain))
        if course.assignment.handout.is_dir():
            finding.add(*handout_gaps(part, plain))
            finding.add(*example_gaps(part))


def ungraded_functions(part: Part, course: Course) -> Iterator[str]:
    """A function that is no task, and that the starter keeps, would reach students with its body."""
    if own_starter(part) is not None or is_free_form(part):
        return
    kept = functions_in(ast.parse(part_starter(course, part)), part.name).keys() - {task.id for task in part.tasks}
    for id, node in functions_in(solution_tree(part.assignment, part.name), part.name).items():
        if id in kept and not re.search(r"\b_", id):
            yield (
                f"{place(part.assignment.solution / f'{part.name}.py', node.lineno)}: no task grades "
                f'{id}. Add one, start its name with _, or write "Given:" in its docstring.'
            )


def rubric_gaps(part: Part) -> Iterator[str]:
    """A check needs a task and a title."""
    checks = part.assignment.module(f"checks.test_{part.name}")
    for name, function in vars(checks).items():
        if name.startswith("test_") and isinstance(function, FunctionType) and not hasattr(function, "check"):
            where = place(Path(function.__code__.co_filename), function.__code__.co_firstlineno)
            yield f"{where}: {name} is never run: it needs a line above it such as @task.check(points, cases)."
    for task in part.tasks:
        yield from (
            f"{each.place}: {each.id} has no docstring for its title." for each in task.checks if not each.title
        )


def starter_gaps(part: Part, course: Course) -> Iterator[str]:
    """A starter that was built and committed is what a build would make now."""
    name, folder = f"{course.assignment.prefix}{part.name}.py", course.assignment.content / "starter"
    path = folder / name
    is_built = bool(built_in(folder)) or (course.assignment.prefix and path.parent.is_dir())
    if is_built and (not path.exists() or path.read_text(encoding="utf-8") != part_starter(course, part)):
        yield f"starter/{name} is stale. Run: grader build starter --parts all --out starter"
