"""Find the solution's code in files that students will get.

It finds copies, whatever their spacing and comments. It cannot find the same idea in other words.
"""

import ast
import re
from collections.abc import Iterator

from ...engine.model.assignment import GRADER
from ...engine.model.course import Course
from ..key.solution import solution_source
from ..key.source import GIVEN, is_action, is_filler, is_free_form, is_function, is_given, statements_of
from .starter import own_starter, part_starter

SHORTEST = 24  # characters, less spaces; anything shorter turns up by chance
PLAIN_CALL = re.compile(r"([\w,]+=)?\w+\([\w,]*\)")  # such as `n,t=normal_tangent(a,b)`: any example has these
AUTHORS = ("handout/", "grader/checks/", "grader/course.json")  # with the starter, what an author has written
HELPER = f'If students are to have {{0}}, write "{GIVEN}" in its docstring. If not, make it a task or rename it _{{0}}.'
REWORD = "Reword that, or move a test that holds it to staff/."


def find_leaks(files: dict[str, bytes], course: Course) -> Iterator[str]:
    """Yield a few words on each piece of the solution, of any part, that is in one of the files, with the cure."""
    assignment = course.assignment
    starters = {f"{assignment.prefix}{module}.py": course.part(module) for module in course.modules}
    if assignment.folder != GRADER:  # what its solution shares with the kit is chance, and its author cannot mend it
        files = {name: content for name, content in files.items() if name in starters or name.startswith(AUTHORS)}
    texts = {name: squeezed(content.decode(errors="replace")) for name, content in files.items()}
    chosen = [part for part in starters.values() if is_free_form(part) or own_starter(part) is not None]
    shown_on_purpose = [squeezed(part_starter(course, part)) for part in chosen]
    shown_on_purpose += [squeezed(data.decode(errors="replace")) for data in assignment.given_files().values()]
    for name, part in starters.items():
        if texts.get(name) == squeezed(solution_source(assignment, part.name)):
            yield f"starter/{part.name}.py is the solution itself. Replace it, or delete it to have one made."
    for path in sorted(assignment.solution.glob("*.py")):
        for owner, line, code in secrets(solution_source(assignment, path.stem)):
            holders = [name for name in texts if code in texts[name]]
            if holders and not any(code in text for text in shown_on_purpose):
                cure = HELPER.format(owner) if holders[0] in starters and owner else REWORD
                yield f"{holders[0].removeprefix('grader/')} holds line {line} of the solution's {path.name}. {cure}"


def secrets(source: str) -> Iterator[tuple[str, int, str]]:
    """Yield the body of each function that is not given, each long statement in it, and a program's loops.

    Each comes after the name of the function or class that holds it, and its line number.
    """
    tree, lines = ast.parse(source), source.split("\n")
    for top in (node for node in tree.body if not is_given(node)):
        loops: list[ast.stmt] = [node for node in ast.walk(top) if isinstance(node, ast.While | ast.For)]
        stretches = [(loop, loop) for loop in loops if is_action(top)]
        for function in statements_of(ast.Module([top], [])):
            if is_function(function) and not is_given(function):
                body = [node for node in function.body if not is_filler(node)]
                statements = [each for node in body for each in ast.walk(node) if isinstance(each, ast.stmt)]
                stretches += [*zip(body[:1], body[-1:], strict=True), *zip(statements, statements, strict=True)]
        for first, last in stretches:
            code = squeezed("\n".join(lines[first.lineno - 1 : last.end_lineno])).removeprefix("return")
            if len(code) >= SHORTEST and not PLAIN_CALL.fullmatch(code):
                yield getattr(top, "name", ""), first.lineno, code


def squeezed(text: str) -> str:
    """Return text without its spaces, Python comments and prompts."""
    return re.sub(r"(?<!\S)# .*|^(>>>|\.\.\.)|\s", "", text, flags=re.MULTILINE)
