"""Draw a check's generated calls, by the generator that staff/parts/ has for it."""

from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import Any

from ...calls import Call, Thing
from ...engine.model.assignment import Assignment
from ...engine.model.errors import UsageError
from ...engine.running.wire import why_it_cannot_cross
from ...rubric import Case, Check, Part
from .solution import place, place_of_error, place_of_text

Generator = Callable[[Random], list[Call]]  # calls that belong together, such as a yes and a no
MOST_TRIES = 500  # for each call


@cache
def rules_of(part: Part) -> dict[str, Any]:
    """Return the names in parts/PART.py, if there is such a file."""
    path = part.assignment.staff / "parts" / f"{part.name}.py"
    rules = vars(part.assignment.module(f"staff.parts.{part.name}")) if path.exists() else {}
    generators = rules.get("GENERATORS", {})
    if not isinstance(generators, dict) or not all(map(callable, generators.values())):
        where = place_of_text(path, "GENERATORS")
        raise UsageError(f"{where}: GENERATORS must be a dict of ids and functions.")
    ids = [task.id for task in part.tasks] + [check.id for task in part.tasks for check in task.checks]
    for id in generators:
        if id not in ids:
            where = place_of_text(path, str(id))
            raise UsageError(f"{where}: {id!r} is the id of no task or check of {part.name}.")
    return rules


@cache
def shared_rules(assignment: Assignment) -> dict[str, Any]:
    """Return the names in parts/__init__.py, which hold for every part, if there is such a file."""
    path = assignment.staff / "parts" / "__init__.py"
    return vars(assignment.module("staff.parts")) if path.exists() else {}


def is_clear(check: Check, call: Call) -> bool:
    """Return whether a call is far from every boundary. Runs that are judged by laws are exempt."""
    rule = rules_of(check.task.part).get("is_clear")
    return check.by_laws or rule is None or bool(rule(call))


def generator_of(check: Check) -> Any:
    """Return a check's own generator, or its task's, or the assignment's `fallback`, or None."""
    generators = rules_of(check.task.part).get("GENERATORS", {})
    fallback = shared_rules(check.task.part.assignment).get("fallback")
    own = generators.get(check.id) or generators.get(check.task.id)
    return own or (fallback and partial(fallback, check))


def generator_error(check: Check, problem: str, where: str = "") -> UsageError:
    """Return the author's error that the generator of a check has some problem."""
    generator = generator_of(check)
    code = getattr(getattr(generator, "func", generator), "__code__", None)
    where = where or (place(code.co_filename, code.co_firstlineno) if code else "staff/parts")
    return UsageError(f"{where}: the generator of {check.id} {problem}")


def generate(check: Check, seed: int | str, count: int) -> list[Case]:
    """Return at least so many clear cases, or none without a generator. One seed, one result."""
    generator = check.cases and generator_of(check)
    random = Random(f"{seed}/{check.id}")
    cases: list[Case] = []
    for _ in range(MOST_TRIES * count + 1):
        if not generator or len(cases) >= count:
            return cases
        try:
            group = as_cases(check, generator(random))
            if all(is_clear(check, case.call) for case in group):
                cases += group
        except UsageError:
            raise
        except Exception as error:
            where = place_of_error(error, check.task.part.assignment.staff)
            raise generator_error(check, f"raised {type(error).__name__}: {error}", where) from None
    raise generator_error(check, "hardly ever makes a clear case.")


def as_cases(check: Check, made: Any) -> list[Case]:
    """Return what a generator made, if that is a list of calls of the task, answered or not."""
    if not isinstance(made, list | tuple) or not all(isinstance(each, Call | Thing | tuple) for each in made):
        raise generator_error(check, f"must return a list of calls of {check.task.id}.")
    cases = []
    for each in made:
        case = check.task.case_of(each)
        if problem := why_it_cannot_cross(case.call.arguments):
            raise generator_error(check, f"makes a call that is no use: {problem}.")
        cases.append(case if isinstance(each, tuple) else Case(case.call))
    return cases


def between(random: Random, low: float, high: float, decimals: int = 2) -> float:
    """Return a number that is short enough to read in a message."""
    return round((low + (high - low) * random.random()) * 10.0**decimals) / 10.0**decimals
