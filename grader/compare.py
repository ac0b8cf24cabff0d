"""Compare what came back with what was expected: by value, in the judge, never by student code."""

import math
import re
from typing import Any

from .calls import Call, Thing, walk

TOLERANCE = 1e-9
LARGEST = 1e100  # past this, a law's own arithmetic could overflow


def same(call: Call, got: Any, expected: Any) -> bool:
    """Return whether two answers agree to 1e-9 of the case's scale: its largest number, and never below 1."""
    if close(got, expected, TOLERANCE):
        return True
    numbers = [abs(part) for part in walk((call.arguments, expected)) if is_number(part) and math.isfinite(part)]
    return close(got, expected, TOLERANCE * max(numbers, default=1))


def close(got: Any, expected: Any, tolerance: float) -> bool:
    """Return whether two values have the same form, and each of their numbers is within a tolerance."""
    kind = type(expected)
    if kind is float or kind is int:
        return is_number(got) and (abs(got - expected) <= tolerance or got == expected)
    if kind is Thing:
        return type(got) is Thing and got.shape is expected.shape and close(got.values, expected.values, tolerance)
    if kind is tuple or kind is list:
        if type(got) not in (tuple, list) or len(got) != len(expected):
            return False
        return all(map(close, got, expected, [tolerance] * len(got)))
    if kind is str and type(got) is str:
        return bool(got == expected or unsigned_zeros(got) == unsigned_zeros(expected))
    return type(got) is kind and bool(got == expected)


def alike(got: Any, expected: Any) -> bool:
    """Return whether a value has the expected form, with ordinary numbers, so that a law may be tried on it."""
    if is_number(expected):
        return is_number(got) and (abs(got) < LARGEST or got == expected)
    if type(expected) is Thing:
        return type(got) is Thing and got.shape is expected.shape and alike(got.values, expected.values)
    if type(expected) in (tuple, list):
        return type(got) in (tuple, list) and len(got) == len(expected) and all(map(alike, got, expected))
    return type(got) is type(expected)


def is_number(value: Any) -> bool:
    """An int serves as a float. A bool does not."""
    return type(value) is float or type(value) is int


def unsigned_zeros(text: str) -> str:
    """Return a text with -0.00 written as 0.00."""
    return re.sub(r"-(0\.0+)(?!\d)", r"\1", text)
