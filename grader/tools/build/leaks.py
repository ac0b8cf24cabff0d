"""Find the solution's code in files that students will get.

It finds copies, whatever their spacing and comments. It cannot find the same idea in other words.
"""

import ast
import re
from collections.abc import Iterator

from ...engine.model.assignment import GRADER, Assignment
from ..key.solution import solution_source

SHORTEST = 24  # characters, less spaces; anything shorter turns up by chance
PLAIN_CALL = re.compile(r"([\w,]+=)?\w+\([\w,]*\)")  # such as `n,t=normal_tangent(a,b)`: any example has these
GIVEN = "Given:"  # in the docstring of a function or class that students are meant to have


def find_leaks(files: dict[str, bytes], assignment: Assignment) -> list[str]:
    """Return a few words on each piece of the solution, of any part, that is in one of the files."""
    if assignment.folder != GRADER:  # what its solution shares with the engine is chance, and its author cannot mend it
        files = {name: content for name, content in files.items() if not name.startswith("grader/engine/")}
    texts = {name: squeezed(content.decode(errors="replace")) for name, content in files.items()}
    leaks = []
    for path in sorted(assignment.solution.glob("*.py")):
        if path.name in assignment.given:
            continue
        source = solution_source(assignment, path.stem)
        for line, code in secrets(ast.parse(source), source.splitlines()):
            leaks += [
                f"{name} holds line {line} of the solution's {path.name}" for name in texts if code in texts[name]
            ]
    return list(dict.fromkeys(leaks))


def secrets(node: ast.Module | ast.ClassDef, lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yield the body of each function that is not given, and each long statement in it, with its line number."""
    for child in node.body:
        if not isinstance(child, ast.FunctionDef | ast.ClassDef) or is_given(child):
            continue
        if isinstance(child, ast.ClassDef):
            yield from secrets(child, lines)
        elif body := child.body[bool(ast.get_docstring(child)) :]:
            statements = [each for top in body for each in ast.walk(top) if isinstance(each, ast.stmt)]
            for first, last in [(body[0], body[-1]), *zip(statements, statements, strict=True)]:
                code = squeezed("\n".join(lines[first.lineno - 1 : last.end_lineno])).removeprefix("return")
                if len(code) >= SHORTEST and not PLAIN_CALL.fullmatch(code):
                    yield first.lineno, code


def is_given(node: ast.FunctionDef | ast.ClassDef) -> bool:
    """Return whether students are meant to have a function or class as the solution has it."""
    return GIVEN in (ast.get_docstring(node) or "")


def squeezed(text: str) -> str:
    """Return text without its spaces, Python comments and prompts."""
    return re.sub(r"(?<!\S)# .*|^(>>>|\.\.\.)|\s", "", text, flags=re.MULTILINE)
