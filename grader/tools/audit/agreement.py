"""The rubric and any committed starter must agree with the solution. handout.py does the same for the handout."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from types import FunctionType

from ...engine.model.course import Course
from ...rubric import Part
from ..build.leaks import is_given
from ..build.starter import starter
from ..key.places import place
from ..key.solution import solution_tree
from .findings import Finding
from .handout import example_gaps, handout_gaps


def check_agreement(course: Course, finding: Finding) -> None:
    """Compare each part's files. The committed ones hold the default points: a build rewrites them."""
    for path in sorted(course.assignment.checks.glob("test_*.py")):
        if path.stem.removeprefix("test_") not in course.assignment.parts:
            finding.add(f"{path} is never run: `parts` in checks/__init__.py does not name it.")
    for part in map(course.part, course.parts):
        plain = replace(Course.of(course.assignment), parts=(part.name,))
        finding.add(*rubric_gaps(part))
        if (course.assignment.content / "starter").is_dir():
            finding.add(*starter_gaps(part, plain))
        finding.add(*handout_gaps(part, plain))
        finding.add(*example_gaps(part))


def rubric_gaps(part: Part) -> Iterator[str]:
    """A public function that is no task would reach students with its body. A check needs a task and a title."""
    tree, ids = solution_tree(part.assignment, part.name), [task.id for task in part.tasks]
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and is_public(node)]
    for owner, body in [(part.name, tree.body), *((node.name, node.body) for node in classes)]:
        for node in body:
            if isinstance(node, ast.FunctionDef) and is_public(node) and f"{owner}.{node.name}" not in ids:
                yield (
                    f"{place(part.assignment.solution / f'{part.name}.py', node.lineno)}: no task grades "
                    f'{owner}.{node.name}. Add one, start its name with _, or write "Given:" in its docstring.'
                )
    checks = part.assignment.module(f"checks.test_{part.name}")
    for name, function in vars(checks).items():
        if name.startswith("test_") and isinstance(function, FunctionType) and not hasattr(function, "check"):
            where = place(Path(function.__code__.co_filename), function.__code__.co_firstlineno)
            yield f"{where}: {name} is never run: it needs a line above it such as @task.check(points, cases)."
    for task in part.tasks:
        yield from (
            f"{each.place}: {each.id} has no docstring for its title." for each in task.checks if not each.title
        )


def is_public(node: ast.FunctionDef | ast.ClassDef) -> bool:
    """Return whether a definition is neither private nor marked as given to students."""
    return not node.name.startswith("_") and not is_given(node)


def starter_gaps(part: Part, course: Course) -> Iterator[str]:
    """The committed starter is what a build would make now."""
    name = f"{course.assignment.package}/{part.name}.py"
    path = course.assignment.content / "starter" / name
    if not path.exists() or path.read_text(encoding="utf-8").encode() != starter(course)[name]:
        yield f"starter/{name} is stale. Run: grader build starter --parts all --out starter"
