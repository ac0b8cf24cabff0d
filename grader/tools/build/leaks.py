"""Search the students' download for pieces of the solution."""

import ast
import re
from collections.abc import Iterator

from ...engine.model.assignment import GRADER
from ...engine.model.course import Course
from ..key.solution import solution_source, text_in
from ..key.source import is_action, is_free_form, own_functions, parsed, work_of
from .starter import own_starter, part_starter

SHORTEST_LEAK = 24  # characters, less spaces; anything shorter turns up by chance
PLAIN_CALL = re.compile(r"([\w,]+=)?\w+\([\w,]*\)")  # such as `n,t=axes(a,b)`, which examples have
AUTHORS = ("handout/", "grader/checks/", "grader/course.json")  # with the starter, an author's own
HELPER = 'If students are to have {name}, write "Given:" in its docstring. If not, make it a task or rename it _{name}.'
REWORD = "Reword that, or move a test that holds it to staff/."


def find_leaks(files: dict[str, bytes], course: Course) -> Iterator[str]:
    """Name each copy of a piece of the solution, of any part and however it is spaced, with its cure."""
    assignment = course.assignment
    starters = {f"{assignment.prefix}{module}.py": course.part(module) for module in course.modules}
    if assignment.folder != GRADER:  # what its solution shares with the kit is chance
        files = {name: files[name] for name in files if name in starters or name.startswith(AUTHORS)}
    texts = {name: squeezed(files[name].decode(errors="replace")) for name in files}
    on_purpose = [squeezed(data.decode(errors="replace")) for data in assignment.given_files().values()]
    for name, part in starters.items():
        if texts.get(name) == squeezed(solution_source(assignment, part.name)):
            yield f"starter/{part.name}.py is the solution itself. Replace it, or delete it to have one made."
        if is_free_form(part) or own_starter(part) is not None:
            on_purpose.append(squeezed(part_starter(course, part)))
    for path in sorted(assignment.solution.glob("*.py")):
        for owner, line, code in secrets(text_in(path)):
            holders = [name for name in texts if code in texts[name]]
            if holders and not any(code in text for text in on_purpose):
                cure = HELPER.format(name=owner) if holders[0] in starters and owner else REWORD
                file = holders[0].removeprefix("grader/")
                yield f"{file} holds line {line} of the solution's {path.name}. {cure}"


def secrets(source: str) -> Iterator[tuple[str, int, str]]:
    """Yield each function's body, each long statement in one, and a program's loops.

    Each comes after the name of the function or class that holds it, and its line number.
    """
    lines = source.split("\n")
    for top in parsed(source).body:
        loops = [node for node in ast.walk(top) if isinstance(node, ast.While | ast.For)]
        stretches: list[list[ast.stmt]] = [[loop] for loop in loops if is_action(top)]
        for body in filter(None, map(work_of, own_functions([top]))):
            inner = [each for node in body for each in ast.walk(node) if isinstance(each, ast.stmt)]
            stretches += [body, *([each] for each in inner)]
        for stretch in stretches:
            start, end = stretch[0].lineno, stretch[-1].end_lineno
            code = squeezed("\n".join(lines[start - 1 : end])).removeprefix("return")
            if len(code) >= SHORTEST_LEAK and not PLAIN_CALL.fullmatch(code):
                yield getattr(top, "name", ""), start, code


def squeezed(text: str) -> str:
    """Return text without its spaces, Python comments and prompts."""
    return re.sub(r"(?<!\S)# .*|^(>>>|\.\.\.)|\s", "", text, flags=re.MULTILINE)
