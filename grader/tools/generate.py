"""Draw a check's generated calls: by the generator that staff/parts/ has for it."""

from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import Any

from ..calls import Call
from ..engine.errors import GraderFault
from ..rubric import Check, Part

Generator = Callable[[Random], list[Call]]  # calls that belong together, such as a yes and a no
MOST_TRIES = 500  # for each call


@cache
def rules_of(part: Part) -> dict[str, Any]:
    """Return the names in parts/PART.py, if there is such a file."""
    if not (part.assignment.staff / "parts" / f"{part.name}.py").exists():
        return {}
    return vars(part.assignment.module(f"staff.parts.{part.name}"))


def is_clear(check: Check, call: Call) -> bool:
    """Return whether a call is far from every boundary, by its part's rule. Runs judged by laws are exempt."""
    rule = rules_of(check.task.part).get("is_clear")
    return check.by_laws or rule is None or bool(rule(call))


def generator_of(check: Check) -> Generator | None:
    """Return a check's own generator, or its task's, or the `fallback` of parts/__init__.py, if there is one."""
    generators: dict[str, Generator] = rules_of(check.task.part).get("GENERATORS", {})
    if generator := generators.get(check.id) or generators.get(check.task.id):
        return generator
    assignment = check.task.part.assignment
    if not (assignment.staff / "parts" / "__init__.py").exists():
        return None
    fallback = getattr(assignment.module("staff.parts"), "fallback", None)
    return partial(fallback, check) if fallback else None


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
        group = generator(random)
        if all(is_clear(check, call) for call in group):
            calls += group
    raise GraderFault(f"The generator of {check.id} hardly ever makes a clear case.")


def between(random: Random, low: float, high: float, decimals: int = 2) -> float:
    """Return a number that is short enough to read in a message."""
    return round((low + (high - low) * random.random()) * 10.0**decimals) / 10.0**decimals
