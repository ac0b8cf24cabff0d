"""The rubric, the handout and any committed starter must agree with the solution.

They are held to the default points, since a build writes a course's own into them.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from types import FunctionType
from urllib.parse import quote

from ...engine.model.course import Course
from ...rubric import Part, Task
from ..build.package import built_in
from ..build.proof import run_among
from ..build.starter import own_starter, part_starter
from ..handout.handout import task_headings
from ..handout.markdown import FRONT, files_linked_by, headings_of
from ..handout.points import POINTS, in_words, part_points
from ..key.solution import place, place_of_text, solution_tree, text_in
from ..key.source import definition, functions_in, is_free_form, parsed
from .findings import Finding

TASK_HEADING = re.compile(rf"`([\w.]+)\(.*\)` \({POINTS}\)")  # one that is beyond doubt
FAILED_EXAMPLE = re.compile(r"line (\d+), in .*\n((?s:.*?))\n\*{70}")  # as doctest reports it


def check_agreement(course: Course, finding: Finding) -> None:
    """Compare the files of each part."""
    assignment = course.assignment
    for path in sorted(assignment.checks.glob("test_*.py")):
        if path.stem.removeprefix("test_") not in assignment.parts:
            finding.add(f"{path} is never run: `parts` in checks/__init__.py does not name it.")
    for part in map(course.part, course.parts):
        plain = replace(Course.of(assignment), parts=(part.name,))
        finding.add(*rubric_gaps(part))
        finding.add(*starter_gaps(part, plain))
        if assignment.handout.is_dir():
            pages = [assignment.handout / name for name in (FRONT, f"{part.name}.md")]
            if missing := [f"{page} is missing." for page in pages if not page.is_file()]:
                finding.add(*missing)
            else:
                finding.add(*link_gaps(part, plain), *heading_gaps(part, plain))
                finding.add(example_gap(part))


def rubric_gaps(part: Part) -> Iterator[str]:
    """A check needs a task and a title."""
    for name, function in vars(part.assignment.module(f"checks.test_{part.name}")).items():
        if name.startswith("test_") and isinstance(function, FunctionType):
            where = place(function.__code__.co_filename, function.__code__.co_firstlineno)
            if not hasattr(function, "check"):
                yield f"{where}: {name} is never run: it needs @task.check(points, cases) above it."
            elif not function.check.title:
                yield f"{where}: {function.check.id} has no docstring for its title."


def starter_gaps(part: Part, course: Course) -> Iterator[str]:
    """The starter has no function that is not graded or given, and a built one is up to date."""
    assignment, starter = part.assignment, part_starter(course, part)
    if own_starter(part) is None and not is_free_form(part):
        kept = functions_in(parsed(starter), part.name).keys() - {task.id for task in part.tasks}
        for id, node in functions_in(solution_tree(assignment, part.name), part.name).items():
            if id in kept and not re.search(r"\b_", id):
                where = place(assignment.solution / f"{part.name}.py", node.lineno)
                cure = 'Add one, start its name with _, or write "Given:" in its docstring.'
                yield f"{where}: no task grades {id}. {cure}"
    name, folder = f"{assignment.prefix}{part.name}.py", assignment.content / "starter"
    is_built = built_in(folder) or (assignment.prefix and (folder / assignment.prefix).is_dir())
    if is_built and not ((folder / name).exists() and text_in(folder / name) == starter):
        yield f"starter/{name} is stale. Run: grader build starter --parts all --out starter"


def link_gaps(part: Part, course: Course) -> Iterator[str]:
    """Each link leads somewhere, and the front page has one to the part, with the right points."""
    folder, total = part.assignment.handout, part_points(course, part.name)
    for page in (folder / FRONT, folder / f"{part.name}.md"):
        for name in files_linked_by(text_in(page)):
            if ".." not in name and not (folder / name).exists():
                yield f"{place_of_text(page, name)}: the link to {name} leads nowhere."
    front, link = text_in(folder / FRONT), f"{quote(part.name)}.md"
    if not re.search(rf"\b{link}\b", front):
        yield f"{folder / FRONT} has no link to {part.name}.md."
    for number, line in enumerate(front.split("\n"), 1):
        if re.match(rf"(\||[-*+] |\d+[.)] ).*\b{link}\)", line) and states_other(line, total):
            yield f"{place(folder / FRONT, number)}: {part.name}.md is worth {total} points."


def heading_gaps(part: Part, course: Course) -> Iterator[str]:
    """Each task has a heading. Wherever parameters or points are stated, they are the right ones."""
    path, total = part.assignment.handout / f"{part.name}.md", part_points(course, part.name)
    headings, found = headings_of(text_in(path)), task_headings(part, text_in(path))
    for heading in headings:
        where, text = place(path, heading.line + 1), heading.source
        if heading in found.values():
            continue
        if named := TASK_HEADING.search(text):
            yield f"{where}: {named[1]} is no task, or has two headings."
        elif heading is headings[0] and states_other(text, total):
            yield f"{where}: the part is worth {total} points."
    for task in part.tasks:
        points, forms = course.points_of(task), signatures_of(task)
        call = f"{task.id}({forms[0]})" if forms else task.id
        if task not in found:
            yield f"{task.place}: {path} lacks the heading: ### `{call}` ({in_words(points, task.bonus)})"
            continue
        where, text = place(path, found[task].line + 1), found[task].source
        stated = re.search(r"\w\((.*)\)", re.sub(rf" \([^()]*{POINTS}[^()]*\)", "", text))
        if stated and forms and signature(stated[1]) not in forms:
            yield f"{where}: the heading has {task.id}({stated[1]}), but the solution has {call}."
        if states_other(text, points):
            yield f"{where}: the checks give {task.id} {in_words(points)}, and the heading does not."
        if "bonus point" in text and not task.bonus:
            yield f"{where}: the heading makes {task.id} a bonus, and the checks do not."


def states_other(text: str, points: float) -> bool:
    """Return whether some text states a number of points, and not this one."""
    stated = re.search(POINTS, text)
    return stated is not None and float(stated[1]) != points


def signatures_of(task: Task) -> list[str]:
    """Return the parameters of a function or a method, with their defaults and without."""
    tree = solution_tree(task.part.assignment, task.part.name)
    node = task.target.kind != "program" and definition(tree, task)
    if not isinstance(node, ast.FunctionDef):
        return []
    return [signature(ast.unparse(node.args), defaults) for defaults in (True, False)]


def signature(parameters: str, defaults: bool = True) -> str:
    """Return some parameters in one spelling, less self, type hints and the signs * and /."""
    try:
        tree = ast.parse(f"def task({parameters}): pass")
    except SyntaxError:
        return parameters
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.arguments) and not defaults:
            node.defaults, node.kw_defaults = [], [None] * len(node.kwonlyargs)
    each = ast.unparse(vars(tree.body[0])["args"]).split(", ")
    return ", ".join(parameter for parameter in each if parameter not in ("self", "*", "/"))


def example_gap(part: Part) -> str:
    """A page's examples, run in order against the solution, give what the page shows."""
    assignment, path = part.assignment, part.assignment.handout / f"{part.name}.md"
    text = re.sub(r"^ *(```|~~~).*$", "", text_in(path), flags=re.MULTILINE)  # so that an output ends
    files = assignment.given_files() | {path.name: text.encode()}
    done = run_among(files, "-m", "doctest", "-f", path.name, path=assignment.content / "solution")
    if failed := FAILED_EXAMPLE.search(done.stdout):
        return f"{place(path, int(failed[1]))}: {failed[2]}"
    return f"{path}: {done.stderr.strip().rpartition(chr(10))[2]}" if done.returncode else ""
