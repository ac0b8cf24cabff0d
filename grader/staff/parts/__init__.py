"""For each part: its generators and its rule for a clear case in PART.py, and its known mistakes in PART.toml."""

from dataclasses import replace
from random import Random
from typing import Any

from ...calls import Call, Thing
from ...compare import is_number
from ...rubric import Check

# The audit's mutants also put each of these names in the place of its partner.
MIXED_UP = [
    ("mass", "radius"),
    ("coords", "velocity"),
    ("position", "velocity"),
    ("sin", "cos"),
    ("degrees", "radians"),
]


def fallback(check: Check, random: Random) -> list[Call]:
    """Return each written call with other numbers, for a check that has no generator.

    That suits physics, where any size makes sense. It would not suit a list that must be sorted.
    """
    return [replace(case.call, arguments=varied(case.call.arguments, random)) for case in check.cases]


def varied(value: Any, random: Random) -> Any:
    """Return a value with each number from a third to three times as large. Signs and zeros stay."""
    if isinstance(value, Thing):
        return Thing(value._shape, varied(tuple(value), random))
    if isinstance(value, tuple | list):
        return type(value)([varied(part, random) for part in value])
    return float(f"{value * 3 ** random.uniform(-1, 1):.5g}") if is_number(value) else value
