"""The handout must agree with the solution and the checks on names, parameters, points and examples."""

import ast
import doctest
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from ...engine.intake.files import write_whole
from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...rubric import Part, Task
from ..handout.handout import POINTS, in_words, part_points
from ..handout.markdown import FRONT, MARKDOWN, file_named_by, headings_of, references_in
from ..handout.task_headings import task_headings
from ..key.places import place, place_of_text
from ..key.solution import solution_tree
from ..key.source import definition

WORTH_POINTS = re.compile(rf"`([\w.]+)\(.*\)` \({POINTS}\)")  # the heading of a task, beyond doubt


def handout_gaps(part: Part, course: Course) -> Iterator[str]:
    """Each task has a heading. Wherever parameters or points are stated, they are the right ones."""
    path, front = part.assignment.handout / f"{part.name}.md", part.assignment.handout / FRONT
    if missing := [page for page in (front, path) if not page.is_file()]:
        yield from (f"{place(page)} is missing." for page in missing)
        return
    for page in (front, path):
        for name in map(file_named_by, references_in(MARKDOWN.parse(text_of(page)))):
            if name and ".." not in name and not (page.parent / name).exists():
                yield f"{place_of_text(page, name)}: the link to {name} leads nowhere."
    headings = headings_of(text_of(path))
    found, total = task_headings(part, headings), part_points(course, part.name)
    for heading in headings:
        where = place(path, heading.line + 1)
        tasks = [task for task in found if found[task] is heading]
        for task in tasks:
            yield from (f"{where}: {gap}" for gap in heading_gaps(task, heading.source, course.points_of(task)))
        if not tasks and (named := WORTH_POINTS.search(heading.source)):
            yield f"{where}: {named[1]} is no task, or has two headings."
        elif not tasks and heading is headings[0] and states_other(heading.source, total):
            yield f"{where}: the part is worth {total} points."
    for task in part.tasks:
        if task not in found:
            parameters = parameters_of(task)
            call = task.id if parameters is None else f"{task.id}({', '.join(parameters)})"
            wanted = f"`{call}` ({in_words(course.points_of(task), task.bonus)})"
            yield f"{task.place}: {place(path)} lacks the heading: ### {wanted}"
    link = f"{quote(part.name)}.md"
    links = [each for each in enumerate(text_of(front).split("\n"), 1) if re.search(rf"\b{link}\b", each[1])]
    if not links:
        yield f"{place(front)} has no link to {path.name}."
    for number, line in links:
        if re.match(r"\||[-*+] |\d+[.)] ", line) and f"{link})" in line and states_other(line, total):
            yield f"{place(front, number)}: {path.name} is worth {total} points."


def heading_gaps(task: Task, heading: str, points: float) -> Iterator[str]:
    """A heading may give the parameters, with their defaults or without, and the points."""
    wanted = parameters_of(task)
    names = [parameter.partition("=")[0] for parameter in wanted or []]
    stated = re.search(r"\w\((.*)\)", re.sub(rf" \([^()]*{POINTS}[^()]*\)", "", heading))
    if stated and wanted is not None and as_written(stated[1]) not in (wanted, names):
        yield f"the heading has {task.id}({stated[1]}), but the solution has {task.id}({', '.join(wanted)})."
    if states_other(heading, points):
        yield f"the checks give {task.id} {in_words(points)}, and the heading does not."
    if "bonus point" in heading and not task.bonus:
        yield f"the heading makes {task.id} a bonus, and the checks do not."


def states_other(text: str, points: float) -> bool:
    """Return whether some text states a number of points, and not this one."""
    stated = re.search(POINTS, text)
    return stated is not None and float(stated[1]) != points


def parameters_of(task: Task) -> list[str] | None:
    """Return the parameters of a task in the solution, if it is a function or a method."""
    if task.target.kind == "program":
        return None
    node = definition(solution_tree(task.part.assignment, task.part.name), task)
    return parameters_in(node.args) if isinstance(node, ast.FunctionDef) else None


def as_written(text: str) -> list[str] | None:
    """Return the parameters that a heading gives, if they are Python."""
    try:
        function = ast.parse(f"def task({text}): pass").body[0]
    except SyntaxError:
        return None
    return parameters_in(function.args) if isinstance(function, ast.FunctionDef) else None


def parameters_in(arguments: ast.arguments) -> list[str]:
    """Return each parameter but self, with any default and no type hint."""
    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults + arguments.kw_defaults
    pairs = zip(positional + arguments.kwonlyargs, defaults, strict=True)
    named = [f"{each.arg}={ast.unparse(default)}" if default else each.arg for each, default in pairs]
    rest = [f"{stars}{each.arg}" for stars, each in (("*", arguments.vararg), ("**", arguments.kwarg)) if each]
    return [parameter for parameter in named + rest if parameter != "self"]


def example_gaps(part: Part) -> Iterator[str]:
    """A page's examples, run in order against the solution, give what the page shows."""
    path = part.assignment.handout / f"{part.name}.md"
    if not path.is_file():
        return
    text = re.sub(r"^ *(```|~~~).*$", "", text_of(path), flags=re.MULTILINE)  # a blank line ends an example's output
    try:
        examples = doctest.DocTestParser().get_doctest(text, {}, part.name, path.name, 0)
        with as_at_home(part.assignment):
            doctest.DebugRunner(verbose=False).run(examples)
    except ValueError as error:  # its text names the line
        yield f"{place(path)}: {error}"
    except doctest.DocTestFailure as failure:
        gave, shown = failure.got.strip(), failure.example.want.strip()
        yield f"{place(path, failure.example.lineno + 1)}: this example gives {gave!r}, not {shown!r}."
    except doctest.UnexpectedException as failure:
        yield f"{place(path, failure.example.lineno + 1)}: this example raises {failure.exc_info[1]!r}."


@contextmanager
def as_at_home(assignment: Assignment) -> Iterator[None]:
    """Make the solution importable and the given files openable. Nobody types, so input() fails at once."""
    folder, stdin, solution = Path.cwd(), sys.stdin, str(assignment.content / "solution")
    with TemporaryDirectory(prefix="grader-") as scratch:
        for name, content in assignment.given_files().items():
            write_whole(Path(scratch, name), content)
        os.chdir(scratch)
        sys.path.insert(0, solution)
        sys.stdin = io.StringIO()
        try:
            yield
        finally:
            sys.stdin = stdin
            sys.path.remove(solution)
            os.chdir(folder)


def text_of(page: Path) -> str:
    """Return the text of a page. One that is not UTF-8 is refused by the build."""
    return page.read_text(encoding="utf-8-sig", errors="replace")
