"""Draw a check's generated calls, by the generator that staff/parts/ has for it."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any

from ...calls import Call, Thing
from ...engine.model.assignment import Assignment
from ...engine.model.errors import UsageError
from ...engine.running.wire import why_it_cannot_cross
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
    """Return the calls of a check's generated cases."""
    return [case.call for case in generated_cases(check, seed, count)]


def generated_cases(check: Check, seed: int | str, count: int) -> list[Case]:
    """Return at least so many clear cases for a check, or none without a generator. A seed always gives the same."""
    generator = generator_of(check) if check.cases else None
    if not generator:
        return []
    random = Random(f"{seed}/{check.id}")
    cases: list[Case] = []
    for _ in range(MOST_TRIES * count + 1):
        if len(cases) >= count:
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
    """Return what a generator made, if that is a list of calls of the check's task, with answers or without."""
    if not isinstance(made, list | tuple) or not all(isinstance(each, Call | Thing | tuple) for each in made):
        raise generator_error(check, f"must return a list of calls of {check.task.id}.")
    try:
        cases = [check.task.case_of(each) for each in made]
    except (TypeError, ValueError) as problem:
        raise generator_error(check, f"makes a call that is no use: {problem}.") from None
    if problems := list(filter(None, (why_it_cannot_cross(case.call.arguments) for case in cases))):
        raise generator_error(check, f"makes a call that is no use: {problems[0]}.")
    return [case if isinstance(each, tuple) else Case(case.call) for each, case in zip(made, cases, strict=True)]


def between(random: Random, low: float, high: float, decimals: int = 2) -> float:
    """Return a number that is short enough to read in a message."""
    return round((low + (high - low) * random.random()) * 10.0**decimals) / 10.0**decimals
