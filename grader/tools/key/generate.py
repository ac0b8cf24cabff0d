"""Draw a check's generated calls, by the generator that staff/parts/ has for it."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any

from ...calls import Call, Thing
from ...cases import as_call
from ...engine.model.assignment import Assignment
from ...engine.model.errors import UsageError
from ...rubric import Case, Check, Part
from .places import place, place_of_error, place_of_text

Generator = Callable[[Random], list[Call]]  # calls that belong together, such as a yes and a no
MOST_TRIES = 500  # for each call


@cache
def rules_of(part: Part) -> dict[str, Any]:
    """Return the names in parts/PART.py, if there is such a file."""
    path = part.assignment.staff / "parts" / f"{part.name}.py"
    if not path.exists():
        return {}
    rules = vars(part.assignment.module(f"staff.parts.{part.name}"))
    generators = rules.get("GENERATORS", {})
    if not isinstance(generators, dict) or not all(map(callable, generators.values())):
        raise UsageError(f"{place_of_text(path, 'GENERATORS')}: GENERATORS must be a dict of ids and functions.")
    ids = [task.id for task in part.tasks] + [check.id for task in part.tasks for check in task.checks]
    for id in generators:
        if id not in ids:
            raise UsageError(f"{place_of_text(path, str(id))}: {id!r} is the id of no task or check of {part.name}.")
    return rules


@cache
def shared_rules(assignment: Assignment) -> dict[str, Any]:
    """Return the names in parts/__init__.py, which hold for every part, if there is such a file."""
    return vars(assignment.module("staff.parts")) if (assignment.staff / "parts" / "__init__.py").exists() else {}


def is_clear(check: Check, call: Call) -> bool:
    """Return whether a call is far from every boundary, by its part's rule. Runs judged by laws are exempt."""
    rule = rules_of(check.task.part).get("is_clear")
    return check.by_laws or rule is None or bool(rule(call))


def generator_of(check: Check) -> Generator | None:
    """Return a check's own generator, or its task's, or the `fallback` of parts/__init__.py, if there is one."""
    generators: dict[str, Generator] = rules_of(check.task.part).get("GENERATORS", {})
    if generator := generators.get(check.id) or generators.get(check.task.id):
        return generator
    fallback = shared_rules(check.task.part.assignment).get("fallback")
    return partial(fallback, check) if fallback else None


def generator_error(check: Check, problem: str, where: str = "") -> UsageError:
    """Return the author's error that the generator of a check has some problem."""
    generator = generator_of(check)
    code = getattr(getattr(generator, "func", generator), "__code__", None)
    where = where or (place(Path(code.co_filename), code.co_firstlineno) if code else "staff/parts")
    return UsageError(f"{where}: the generator of {check.id} {problem}")


def generate(check: Check, seed: int | str, count: int) -> list[Call]:
    """Return at least so many clear calls for a check, or none without a generator. A seed always gives the same."""
    generator = generator_of(check)
    if not generator:
        return []
    random = Random(f"{seed}/{check.id}")
    calls: list[Call] = []
    for _ in range(MOST_TRIES * count + 1):
        if len(calls) >= count:
            return calls
        try:
            group = as_calls(check, generator(random))
            if all(is_clear(check, call) for call in group):
                calls += group
        except UsageError:
            raise
        except Exception as error:
            where = place_of_error(error, check.task.part.assignment.staff)
            raise generator_error(check, f"raised {type(error).__name__}: {error}", where) from None
    raise generator_error(check, "hardly ever makes a clear case.")


def as_calls(check: Check, made: Any) -> list[Call]:
    """Return what a generator made, if that is a list of calls of the check's task."""
    if not isinstance(made, list | tuple) or not all(isinstance(each, Call | Thing) for each in made):
        raise generator_error(check, f"must return a list of calls of {check.task.id}, with no answers.")
    calls = list(map(as_call, made))
    for call in calls:
        if problem := check.task.problem_with(Case(call, None)):
            raise generator_error(check, f"makes a call that is no use: {problem}.")
    return calls


def between(random: Random, low: float, high: float, decimals: int = 2) -> float:
    """Return a number that is short enough to read in a message."""
    return round((low + (high - low) * random.random()) * 10.0**decimals) / 10.0**decimals
