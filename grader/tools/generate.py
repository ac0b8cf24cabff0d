"""Draw a check's generated calls: by its part's own generator, or else by varying its written ones."""

from collections.abc import Callable
from functools import cache, partial
from random import Random
from typing import Any

from ..calls import Call, Thing
from ..compare import is_number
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


def generate(check: Check, seed: int | str, count: int) -> list[Call]:
    """Return at least so many clear calls for a check. The same seed gives the same calls."""
    generators = rules_of(check.task.part).get("GENERATORS", {})
    generator = generators.get(check.id) or generators.get(check.task.id) or partial(like_written, check)
    random = Random(f"{seed}/{check.id}")
    calls: list[Call] = []
    for _ in range(MOST_TRIES * count + 1):
        if len(calls) >= count:
            return calls
        group = generator(random)
        if all(is_clear(check, call) for call in group):
            calls += group
    raise GraderFault(f"The generator of {check.id} hardly ever makes a clear case.")


def like_written(check: Check, random: Random) -> list[Call]:
    """Return each written call with other numbers."""
    return [Call(case.call.task, varied(case.call.arguments, random)) for case in check.cases]


def varied(value: Any, random: Random) -> Any:
    """Return a value with each number from a third to three times as large. Signs and zeros stay."""
    if isinstance(value, Thing):
        return Thing(value.shape, varied(value.values, random))
    if isinstance(value, tuple | list):
        return type(value)([varied(part, random) for part in value])
    return float(f"{value * 3 ** random.uniform(-1, 1):.5g}") if is_number(value) else value


def between(random: Random, low: float, high: float, decimals: int = 2) -> float:
    """Return a number that is short enough to read in a message."""
    return round((low + (high - low) * random.random()) * 10.0**decimals) / 10.0**decimals
