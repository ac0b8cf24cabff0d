"""The starter: the solution with a stub in place of every task, and a small main.py."""

import ast
import re
from textwrap import indent

from ...calls import Thing, walk
from ...cases import Changes, Prints, Raises
from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.report.pasting import lines_to_paste
from ...rubric import Case, Part, Task
from ..key.solution import solution_source
from ..key.source import with_stubs
from .package import template

HEADER = "# Name:\n# Section:\n# Date:\n"
UNGRADED = """# This part earns no points now, but your other files need it. Use your earlier work, if you have it.
# If not, its page in the handout says how to write it.
"""
RAISED = ["except Exception as error:", '    print("It raised", repr(error))']
MAIN = '''"""Try your code: press Run, or type `python main.py`. Change this file as you like: it is not graded."""

{imports}

try:
{examples}
except NotImplementedError as task:
    print("Not written yet:", task)
'''


def starter(course: Course) -> dict[str, bytes]:
    """Return the files that students start from, by name."""
    assignment, package = course.assignment, course.assignment.package
    sources = {module: stubs(course, course.part(module)) for module in course.modules}
    sources["__init__"] = solution_source(assignment, "__init__")
    files = {f"{package}/{package}.py": stand_in_for_package(assignment)}
    files |= {f"{package}/{name}.py": with_full_imports(text, assignment).encode() for name, text in sources.items()}
    for name, content in assignment.given_files().items():
        files[f"{package}/{name}"] = content
        if not name.endswith(".py"):  # so that open(name) works from main.py's folder too
            files[name] = content
    return files | {"main.py": (HEADER + main(course)).encode()}


def starter_files(course: Course) -> dict[str, str]:
    """Return the text of the starter's Python files, by name."""
    return {name: content.decode(errors="replace") for name, content in starter(course).items() if name.endswith(".py")}


def stand_in_for_package(assignment: Assignment) -> bytes:
    """Return the file by which `import PACKAGE` works when Python is started on a file inside the package."""
    tree = ast.parse(solution_source(assignment, "__init__"))
    text = template("student_run_button.py")
    if tree.body[bool(ast.get_docstring(tree)) :]:
        text += f'\nif __name__ != "__main__":\n    from {assignment.package}.__init__ import *\n'.encode()
    return text


def with_full_imports(source: str, assignment: Assignment) -> str:
    """Return a module that imports its neighbours by their full names, which alone work however it is started."""
    package = assignment.package
    neighbours = [*assignment.parts, *(name.removesuffix(".py") for name in assignment.given if name.endswith(".py"))]
    neighbour = "|".join(map(re.escape, neighbours))
    rewrites = {
        r"from \. import ": f"from {package} import ",
        rf"from (?:\.(\w[\w.]*)|({neighbour})) import ": rf"from {package}.\2\3 import ",
        rf"import ({neighbour})(?= as |\s*(?:#|$))": rf"from {package} import \2",
    }
    for old, new in rewrites.items():
        source = re.sub(rf"^([ \t]*){old}", rf"\g<1>{new}", source, flags=re.MULTILINE)
    return source


def points_in_words(points: float) -> str:
    """Return '1 point' or '12 points'."""
    return "1 point" if points == 1 else f"{points} points"


def stubs(course: Course, part: Part) -> str:
    """Return one part's file."""
    labels = {task: f"{task.id} ({points_in_words(course.points_of(task))})" for task in part.tasks}
    header = HEADER if part.name in course.parts else HEADER + UNGRADED
    return header + with_stubs(solution_source(part.assignment, part.name), labels)


def main(course: Course) -> str:
    """Return a program that makes one call for each part."""
    names: dict[str, set[str]] = {}
    examples = []
    for part in map(course.part, course.parts):
        task, case = example_of(part)
        for thing in walk(case.call.arguments):
            if isinstance(thing, Thing):
                names.setdefault(thing._shape.module, set()).add(thing._shape.name)
        if not case.call.is_method:
            names.setdefault(task.part.name, set()).add(case.call.target.cls or case.call.target.name)
        examples += example_lines(case)
    imports = [
        f"from {course.assignment.package}.{module} import {', '.join(sorted(names[module]))}"
        for module in sorted(names)
    ]
    return MAIN.format(imports="\n".join(imports), examples=indent("\n".join(examples), "    "))


def example_of(part: Part) -> tuple[Task, Case]:
    """Return a part's first written case that has something to show, and if possible neither raises nor reads input."""

    def awkwardness(example: tuple[Task, Case]) -> tuple[bool, bool, bool]:
        task, case = example
        reads_input = any(step.typed is not None for step in case.call.steps)
        return isinstance(case.expected, Raises), reads_input, task.target.kind == "constructor"

    return min(((task, case) for task in part.tasks for check in task.checks for case in check.cases), key=awkwardness)


def example_lines(case: Case) -> list[str]:
    """Return the lines that make a case's call, and print what comes of it."""
    *before, last = lines_to_paste(case.call, show_first=isinstance(case.expected, Changes))
    if isinstance(case.expected, Raises):
        return [*before, "try:", f"    {last}", *RAISED]
    return [*before, last if isinstance(case.expected, Prints) else f"print({last})"]
