"""The starter: the solution with a stub in place of every task, and a small main.py."""

import ast
import re
from collections import defaultdict
from textwrap import indent

from ...cases import Changes, Effect, Prints, Raises, Shows, each_answer
from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.report.pasting import lines_to_paste
from ...rubric import Case, Part, shapes_in
from ..handout.points import in_words
from ..key.solution import own_modules, solution_source, text_in
from ..key.source import is_filler, is_free_form, parsed, with_blanks, with_stubs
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
    texts = {"main.py": HEADER + examples} if (examples := main(course)) else {}
    if prefix:
        package, front = assignment.package, solution_source(assignment, "__init__")
        stand_in = template("student_run_button.py").decode()
        if not all(map(is_filler, parsed(front).body)):
            stand_in += f'\nif __name__ != "__main__":\n    from {package}.__init__ import *\n'
        texts[f"{prefix}__init__.py"] = with_full_imports(front, assignment)
        texts[f"{prefix}{package}.py"] = stand_in
    texts |= {f"{prefix}{name}.py": part_starter(course, course.part(name)) for name in course.modules}
    files = {name: text.encode() for name, text in texts.items()}
    for name, content in assignment.given_files().items():
        files[prefix + name] = content
        if not name.endswith(".py"):  # so that open(name) works from main.py's folder too
            files[name] = content
    return files


def starter_files(course: Course) -> dict[str, str]:
    """Return the text of the starter's Python files, by name."""
    return {name: content.decode(errors="replace") for name, content in starter(course).items() if name.endswith(".py")}


def own_starter(part: Part) -> str | None:
    """Return the starter that a part's author has written, if there is one."""
    path = part.assignment.content / "starter" / f"{part.name}.py"
    return text_in(path) if path.is_file() and path.name not in built_in(path.parent) else None


def part_starter(course: Course, part: Part) -> str:
    """Return one part's file: its author's own, or the solution less what students are to write."""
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
    return header + with_full_imports(with_stubs(part, source, labels, asked), part.assignment)


def names_tested(course: Course) -> set[str]:
    """Return each name that a plain test, or a helper of one, may want from the student's files."""
    files = files_of_tests(course, hidden=True)
    nodes = [node for name in files if name.endswith(".py") for node in ast.walk(ast.parse(files[name]))]
    names = {alias.name for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names}
    names |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return names | {node.id for node in nodes if isinstance(node, ast.Name) and "*" in names}


def names_in_examples(part: Part) -> set[str]:
    """Return each word that a part's doctests type and do not assign to."""
    tests = [check.test for task in part.tasks for check in task.checks if check.test]
    typed = "".join(source for test in tests for source, _ in test.examples)
    return set(re.findall(r"\w+", typed)) - set(re.findall(r">>> (\w+) *=[^=]", typed))


def with_full_imports(source: str, assignment: Assignment) -> str:
    """Return a module that imports its neighbours by their full names, which always work."""
    if not assignment.prefix:
        return source
    package, neighbour = assignment.package, "|".join(map(re.escape, own_modules(assignment)))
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
    names: dict[str, set[str]] = defaultdict(set)
    lines = []
    for part in map(course.part, course.parts):
        cases = [case for task in part.tasks for check in task.checks for case in check.cases]
        cases = [case for case in cases if case.call.target.kind not in ("program", "value")]
        if case := min((case for case in cases if not case.call.files), key=awkwardness, default=None):
            target = case.call.target
            names[target.module].add(target.cls or target.name)
            for name, shape in shapes_in(case.call).items():
                names[shape.module].add(name)
            lines += example_lines(case)
    prefix = course.assignment.prefix.replace("/", ".")
    imports = [f"from {prefix}{module} import {', '.join(sorted(names[module]))}" for module in sorted(names)]
    examples = indent("\n".join(lines), "    ")
    return MAIN.format(imports="\n".join(imports), examples=examples) if lines else ""


def awkwardness(case: Case) -> tuple[bool, bool, bool]:
    """Return what makes a case a poor example: it raises, reads input, or has nothing to show."""
    reads_input = any(step.typed is not None for step in case.call.steps)
    raises = Raises in map(type, each_answer(case.expected))
    return raises, reads_input, case.call.target.kind == "constructor"


def example_lines(case: Case) -> list[str]:
    """Return the lines that make a case's call, and print what comes of it."""
    kinds = {type(answer) for answer in each_answer(case.expected) if answer is not None}
    *before, last = lines_to_paste(case.call, show_first=Changes in kinds)
    if Raises in kinds:
        return [*before, "try:", f"    {last}", *RAISED]
    has_value = Changes in kinds or not all(issubclass(kind, Effect) for kind in kinds)
    return [*before, last if kinds & {Prints, Shows} and not has_value else f"print({last})"]
