"""Find an author's own errors before anything is graded or built.

Loading a file of checks finds those that one line shows. These lie between lines or files.
"""

import builtins
import keyword
import pkgutil
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from ...engine.model.assignment import Assignment
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.worker.rules.constructs import CONSTRUCTS
from ...rubric import Part, Task
from .generate import rules_of
from .mistakes import staff_notes
from .solution import own_modules, place_of_text, solution_tree
from .source import definition, functions_in

# The modules whose members `forbid` and `require` may name without them, as sqrt and most_common.
COMMON_MODULES = """builtins math cmath random statistics itertools functools operator collections
heapq bisect string re copy decimal fractions datetime time calendar textwrap array queue csv json
io os os.path sys pathlib"""
HOW_TO_NAME = (
    "Name a function with its module, as in math.sqrt, or a method, a module, a keyword, "
    "an operator, comprehension or recursion."
)


def vet(course: Course) -> None:
    """Raise the first error in the checks, the solution, the generators or the known mistakes."""
    vet_checks(course)
    for part in map(course.part, course.modules):
        rules_of(part)
        staff_notes(part)
    for path in sorted(course.assignment.staff.glob("parts/*.toml")):
        if path.stem not in course.assignment.parts:
            raise UsageError(f"{path} is named after no part, so its mistakes would never be used.")


def vet_checks(course: Course) -> None:
    """Raise the first error in the tasks, or between them and the solution. This is quick."""
    course.assignment.given_files()
    for part in map(course.part, course.modules):
        vet_part(part)
        tree = solution_tree(course.assignment, part.name)
        for task in part.tasks:
            vet_task(task)
            try:
                if task.target.kind != "program":
                    definition(tree, task)
            except LookupError as problem:
                raise UsageError(f"{task.place}: {problem}.") from None


def vet_part(part: Part) -> None:
    """Raise the first error in how a part's tasks hang together."""
    names, graded = part.assignment.parts, part.assignment.graded
    file = part.assignment.checks / f"test_{part.name}.py"
    if not part.tasks and part.name in (graded or names):
        raise UsageError(f"{place_of_text(file, 'Part(')}: this part has no task.")
    if not set(part.needs) <= set(names[: names.index(part.name)]):
        raise UsageError(f"{place_of_text(file, 'Part(')}: `needs` must list earlier parts.")
    try:
        TopologicalSorter({task.id: set(task.uses) - {task.id} for task in part.tasks}).prepare()
    except CycleError as error:
        circle = error.args[1]
        where = next(task.place for task in part.tasks if task.id == circle[0])
        raise UsageError(f"{where}: `uses` goes in a circle: {', '.join(circle)}.") from None


def vet_task(task: Task) -> None:
    """Raise the first error in a task's options. A word that cannot be looked for is one."""
    start = f"{task.place}: {task.id}"
    if not task.checks:
        raise UsageError(f"{start} has no check.")
    for id in task.uses:
        if id not in [other.id for other in task.part.tasks]:
            raise UsageError(f"{start} uses {id!r}, which is no task of this part.")
    for word in map(str, [*task.forbid, *task.require]):
        if word in task.forbid and word in task.require:
            raise UsageError(f"{start} both forbids and requires {word!r}.")
        if word not in known_words(word, task.part.assignment):
            known = sorted(set(known_words(word, task.part.assignment)))
            near = [each for each in known if each.endswith(f".{word}")]
            near += get_close_matches(word, CONSTRUCTS, 1, 0.75)
            near += get_close_matches(word, known, 1, 0.75)
            cure = f"Did you mean {near[0]!r}?" if near else HOW_TO_NAME
            raise UsageError(f"{start}: the kit cannot look for {word!r}. {cure}")


def known_words(word: str, assignment: Assignment) -> Iterator[str]:
    """Yield the words that can be looked for and may be like this one, the quickest first."""
    packages = [name.partition(".")[0] for name in assignment.imports]
    modules = {*sys.stdlib_module_names, *packages}
    yield from CONSTRUCTS | modules | {"exit", "quit", "help"}  # not every Python has the last
    owner = word.rpartition(".")[0]
    if owner.partition(".")[0] in modules or hasattr(builtins, owner):
        members = members_of(f"builtins.{owner}") or members_of(owner)
        yield from (f"{owner}.{name}" for name in members)
        yield from [word] if members_of(word) else []  # a submodule
    for module in [*COMMON_MODULES.split(), *packages]:
        for name, value in members_of(module).items():
            yield f"{module}.{name}" if owner else name
            yield from dir(value) if isinstance(value, type) else []
    for module in own_modules(assignment):
        yield from functions_in(solution_tree(assignment, module), module, given_too=True)


def members_of(name: str) -> dict[str, object]:
    """Return what a module or a class of this dotted name holds, or nothing if there is none."""
    try:
        holder = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        return {}
    values = getattr(holder, "__dict__", {})
    return {each: values.get(each) for each in dir(holder) if not keyword.iskeyword(each)}
