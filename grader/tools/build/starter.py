"""The starter: the solution with a stub in place of every task, and a small main.py."""

import ast
import re
from textwrap import indent

from ...calls import Thing, walk
from ...cases import Changes, Effect, Prints, Raises, Shows, each_answer
from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.report.pasting import lines_to_paste
from ...rubric import Case, Part
from ..handout.handout import in_words
from ..key.solution import solution_source, text_in
from ..key.source import (
    Function,
    is_action,
    is_free_form,
    is_function,
    is_given,
    names_made_by,
    replaced,
    statements_of,
    with_stubs,
)
from .package import built_in, files_of_tests, template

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
    assignment, prefix = course.assignment, course.assignment.prefix
    files = {f"{prefix}{module}.py": part_starter(course, course.part(module)).encode() for module in course.modules}
    if prefix:
        files[f"{prefix}__init__.py"] = with_full_imports(solution_source(assignment, "__init__"), assignment).encode()
        files.setdefault(f"{prefix}{assignment.package}.py", stand_in_for_package(assignment))
    for name, content in assignment.given_files().items():
        files[prefix + name] = content
        if not name.endswith(".py"):  # so that open(name) works from main.py's folder too
            files[name] = content
    if examples := main(course):
        files.setdefault("main.py", (HEADER + examples).encode())
    return files


def starter_files(course: Course) -> dict[str, str]:
    """Return the text of the starter's Python files, by name."""
    return {name: content.decode(errors="replace") for name, content in starter(course).items() if name.endswith(".py")}


def own_starter(part: Part) -> str | None:
    """Return the starter that a part's author has written, if there is one."""
    path = part.assignment.content / "starter" / f"{part.name}.py"
    if not path.is_file() or path.name in built_in(path.parent):
        return None
    return text_in(path)


def part_starter(course: Course, part: Part) -> str:
    """Return one part's file: its author's own, or else the solution less all that students are to write."""
    if (own := own_starter(part)) is not None:
        return own
    if not part.tasks:
        return f"{HEADER}# Your other files need this one. Write it as the assignment says.\n"
    source, asked = solution_source(part.assignment, part.name), set()
    if is_free_form(part):
        tested = names_tested(course)
        source, asked = with_blanks(source, tested), tested | names_in_examples(part)
    labels = {task: f"{task.id} ({in_words(course.points_of(task), task.bonus)})" for task in part.tasks}
    header = HEADER if part.name in course.parts else HEADER + UNGRADED
    return header + with_full_imports(with_stubs(source, labels, asked), part.assignment)


def names_tested(course: Course) -> set[str]:
    """Return each name that a plain test, or a helper of one, may want from the student's files."""
    paths = [course.assignment.folder / name for name in files_of_tests(course, hidden=True) if name.endswith(".py")]
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]
    names = {alias.name for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names}
    names |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return names | {node.id for node in nodes if isinstance(node, ast.Name) and "*" in names}


def names_in_examples(part: Part) -> set[str]:
    """Return each word that a part's doctests type and do not assign to."""
    tests = [check.test for task in part.tasks for check in task.checks if check.test]
    typed = "".join(source for test in tests for source, _ in test.examples)
    return set(re.findall(r"\w+", typed)) - set(re.findall(r">>> (\w+) *=[^=]", typed))


def with_blanks(source: str, tested: set[str]) -> str:
    """Return a free-form module with no method's body, and nothing in the functions and constants that are tested."""
    tree = ast.parse(source)
    blanks = dict.fromkeys(filter(is_action, tree.body), "")
    for node in statements_of(tree):
        names = sorted(names_made_by(node) & tested)
        if is_function(node) and not is_given(node) and (names or node not in tree.body):
            blanks[node] = "raise NotImplementedError"
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value and names:
            blanks[node] = "\n".join(f"{name} = ...  # for you to define" for name in names)
    source = replaced(source, blanks)
    for name in {node.name for node in tree.body if isinstance(node, Function | ast.ClassDef) and not is_given(node)}:
        source = re.sub(rf"^[ \t]*@{name}\b.*\n", "", source, flags=re.MULTILINE)  # a decorator of the solution's own
    return source


def stand_in_for_package(assignment: Assignment) -> bytes:
    """Return the file by which `import PACKAGE` works when Python is started on a file inside the package."""
    tree = ast.parse(solution_source(assignment, "__init__"))
    text = template("student_run_button.py")
    if tree.body[bool(ast.get_docstring(tree)) :]:
        text += f'\nif __name__ != "__main__":\n    from {assignment.package}.__init__ import *\n'.encode()
    return text


def with_full_imports(source: str, assignment: Assignment) -> str:
    """Return a module that imports its neighbours by their full names, which alone work however it is started."""
    if not assignment.prefix:
        return source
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


def main(course: Course) -> str:
    """Return a program that makes one call for each part that has a table of calls, if any has."""
    names: dict[str, set[str]] = {}
    examples = []
    for case in filter(None, (example_of(course.part(name)) for name in course.parts)):
        for thing in walk(case.call.arguments):
            if isinstance(thing, Thing):
                names.setdefault(thing._shape.module, set()).add(thing._shape.name)
        if not case.call.is_method:
            names.setdefault(case.call.target.module, set()).add(case.call.target.cls or case.call.target.name)
        examples += example_lines(case)
    prefix = course.assignment.prefix.replace("/", ".")
    imports = [f"from {prefix}{module} import {', '.join(sorted(names[module]))}" for module in sorted(names)]
    return MAIN.format(imports="\n".join(imports), examples=indent("\n".join(examples), "    ")) if examples else ""


def example_of(part: Part) -> Case | None:
    """Return a part's first written call that has something to show, and if possible neither raises nor reads input."""

    def awkwardness(case: Case) -> tuple[bool, bool, bool]:
        reads_input = any(step.typed is not None for step in case.call.steps)
        return expects(case, Raises), reads_input, case.call.target.kind == "constructor"

    cases = [case for task in part.tasks for check in task.checks for case in check.cases]
    calls = [case for case in cases if case.call.target.kind not in ("program", "value") and not case.call.files]
    return min(calls, key=awkwardness, default=None)


def expects(case: Case, kind: type) -> bool:
    """Return whether a case has an answer of some kind."""
    return any(isinstance(answer, kind) for answer in each_answer(case.expected))


def example_lines(case: Case) -> list[str]:
    """Return the lines that make a case's call, and print what comes of it."""
    *before, last = lines_to_paste(case.call, show_first=expects(case, Changes))
    if expects(case, Raises):
        return [*before, "try:", f"    {last}", *RAISED]
    returns = [answer for answer in each_answer(case.expected) if answer is not None and not isinstance(answer, Effect)]
    only_prints = (expects(case, Prints) or expects(case, Shows)) and not (returns or expects(case, Changes))
    return [*before, last if only_prints else f"print({last})"]
