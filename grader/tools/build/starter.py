"""The starter: the solution with a stub in place of every task, and a small main.py."""

from ...calls import Thing, walk
from ...engine.course import Course
from ...rubric import Part
from ..solution import solution_source
from ..source import with_stubs

HEADER = "# Name:\n# Section:\n# Date:\n"
UNGRADED = "# This part earns no points now, but your other files need it. Use your earlier work, if you have it.\n"
MAIN = '''"""Try your code with `python main.py`. Change this file as you like: it is not graded."""

{imports}

try:
{examples}
except NotImplementedError as task:
    print("Not written yet:", task)
'''


def starter_files(course: Course) -> dict[str, str]:
    """Return the files that students start from, by name."""
    package = course.assignment.package
    files = {f"{package}/{module}.py": stubs(course, course.part(module)) for module in course.modules}
    return files | {
        f"{package}/__init__.py": solution_source(course.assignment, "__init__"),
        "main.py": HEADER + main(course),
    }


def points_in_words(points: int) -> str:
    """Return '1 point' or '12 points'."""
    return "1 point" if points == 1 else f"{points} points"


def stubs(course: Course, part: Part) -> str:
    """Return one part's file."""
    labels = {task: f"{task.id} ({points_in_words(course.points_of(task))})" for task in part.tasks}
    header = HEADER if part.name in course.parts else HEADER + UNGRADED
    return header + with_stubs(solution_source(part.assignment, part.name), labels)


def main(course: Course) -> str:
    """Return a program that makes one call for each part: the first written case that is not a constructor's."""
    names: dict[str, set[str]] = {}
    examples = []
    for part in map(course.part, course.parts):
        task = min(part.tasks, key=lambda task: task.name == "__init__")
        call = task.checks[0].cases[0].call
        for thing in walk(call.arguments):
            if isinstance(thing, Thing):
                names.setdefault(thing.shape.module, set()).add(thing.shape.name)
        owner = task.id.partition(".")[0]
        names.setdefault(part.name, set()).add(task.name if owner == part.name else owner)
        examples.append(f"    print({call})")
    imports = [
        f"from {course.assignment.package}.{module} import {', '.join(sorted(names[module]))}"
        for module in sorted(names)
    ]
    return MAIN.format(imports="\n".join(imports), examples="\n".join(examples))
