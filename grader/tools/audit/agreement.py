"""The rubric, the starter and the handout must agree with the solution on names, signatures and points."""

import ast
import doctest
import re
import sys
from collections.abc import Iterator
from dataclasses import replace

from ...engine.course import Course
from ...rubric import Part, Task
from ..build.starter import starter_files
from ..solution import solution_source
from ..source import definition
from .findings import Finding

HEADING = re.compile(r"^### `([\w.]+)(\(.*\))` \((\d+) points?\)", re.MULTILINE)


def undefined(course: Course) -> list[str]:
    """Return the tasks that the solution lacks. Nothing else can be tried until there are none."""
    gaps = []
    for task in course.uses:
        try:
            definition(ast.parse(solution_source(task.part.assignment, task.part.name)), task)
        except LookupError as error:
            gaps.append(str(error))
    return gaps


def check_agreement(course: Course, finding: Finding) -> None:
    """Compare each part's files. The committed ones hold the default points: a build rewrites them."""
    for part in map(course.part, course.parts):
        plain = replace(Course.of(course.assignment), parts=(part.name,))
        finding.add(*rubric_gaps(part))
        finding.add(*starter_gaps(part, plain))
        finding.add(*handout_gaps(part, plain))
        finding.add(*example_gaps(part))


def rubric_gaps(part: Part) -> Iterator[str]:
    """A public function that is no task would reach students with its body. A task needs checks to be graded."""
    tree, ids = ast.parse(solution_source(part.assignment, part.name)), [task.id for task in part.tasks]
    scopes = [(part.name, tree.body), *((node.name, node.body) for node in tree.body if isinstance(node, ast.ClassDef))]
    for owner, body in scopes:
        for node in body:
            public = isinstance(node, ast.FunctionDef) and not (owner.startswith("_") or node.name.startswith("_"))
            if isinstance(node, ast.FunctionDef) and public and f"{owner}.{node.name}" not in ids:
                yield f"The solution defines {owner}.{node.name}, but no task of checks/test_{part.name}.py grades it."
    for task in part.tasks:
        if not task.checks:
            yield f"{task.id} has no check."
        yield from (f"{task.id} uses {id}, which is no task of its part." for id in task.uses if id not in ids)
        yield from (f"{check.id} has no docstring for its title." for check in task.checks if not check.title)


def starter_gaps(part: Part, course: Course) -> Iterator[str]:
    """The committed starter is what a build would make now."""
    name = f"{course.assignment.package}/{part.name}.py"
    path = course.assignment.content / "starter" / name
    if not path.exists() or path.read_text(encoding="utf-8") != starter_files(course)[name]:
        yield f"starter/{name} is stale. Run: grader build starter --parts all --out starter"


def handout_gaps(part: Part, course: Course) -> Iterator[str]:
    """Each task has a heading with its signature and points, and the totals add up."""
    name, total = f"handout/{part.name}.md", sum(map(course.points_of, part.tasks))
    page, tasks = page_of(part, part.name), {task.id: task for task in part.tasks}
    headings = {id: (parameters, int(points)) for id, parameters, points in HEADING.findall(page)}
    yield from (f"{name} has a heading for {id}, which is no task." for id in headings if id not in tasks)
    for id, task in tasks.items():
        points, wanted = course.points_of(task), signatures(task)
        if id not in headings:
            yield f"{name} lacks the heading: ### `{id}{wanted[0]}` ({points} points)"
        elif headings[id][0] not in wanted:
            yield f"{name} has {id}{headings[id][0]}, but the solution has {id}{wanted[0]}."
        elif headings[id][1] != points:
            yield f"{name} gives {id} {headings[id][1]} points, but its checks give {points}."
    if not page.startswith(f"# {part.title} ({total} points)"):
        yield f"{name} should begin: # {part.title} ({total} points)"
    if not re.search(rf"\({part.name}\.md\).*\| {total} points \|", page_of(part, "README")):
        yield f"The table in handout/README.md should give {part.name}.md {total} points."


def signatures(task: Task) -> list[str]:
    """Return the ways a heading may write a task's parameters: with their defaults, or without."""
    arguments = definition(ast.parse(solution_source(task.part.assignment, task.part.name)), task).args
    names = [argument.arg for argument in arguments.args if argument.arg != "self"]
    defaults = [""] * (len(names) - len(arguments.defaults)) + [f"={ast.unparse(each)}" for each in arguments.defaults]
    return [f"({', '.join(map(str.__add__, names, defaults))})", f"({', '.join(names)})"]


def example_gaps(part: Part) -> Iterator[str]:
    """A page's examples, run in order against the solution, give what the page shows."""
    name, said = f"handout/{part.name}.md", list[str]()
    text = re.sub(r"^```.*$", "", page_of(part, part.name), flags=re.MULTILINE)  # a blank line ends an example's output
    if str(part.assignment.solution.parent) not in sys.path:
        sys.path.insert(0, str(part.assignment.solution.parent))
    examples = doctest.DocTestParser().get_doctest(text, {}, part.name, name, 0)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.REPORT_ONLY_FIRST_FAILURE)
    if runner.run(examples, out=said.append).failed:
        yield "An example is wrong. " + "".join(said).strip("*\n")


def page_of(part: Part, name: str) -> str:
    """Return a page of the handout that a part is in; one that is missing is empty."""
    path = part.assignment.handout / f"{name}.md"
    return path.read_text(encoding="utf-8-sig") if path.exists() else ""
