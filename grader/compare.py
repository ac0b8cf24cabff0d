"""Compare what came back with what was expected: by value, in the judge, never by student code."""

import math
import re
from collections.abc import Iterable
from itertools import starmap, zip_longest
from typing import Any

from .calls import Call, Effect, Thing, is_effect, walk

TOLERANCE = 1e-9
LARGEST = 1e100  # past this, a law's own arithmetic could overflow
LARGE_INT = 10**6
COMPOUND = (Thing, Effect, tuple, list, dict)


def same(call: Call, got: Any, expected: Any) -> bool:
    """Return whether two answers agree to 1e-9 of the case's scale: its largest number, and never below 1.

    A large int is a count or a code, and no measurement, so it does not loosen the numbers beside it.
    """
    if close(got, expected, TOLERANCE):
        return True
    numbers = [abs(part) for part in walk((call.arguments, expected)) if is_number(part)]
    measures = [each for each in numbers if each < (math.inf if type(each) is float else LARGE_INT)]
    return close(got, expected, TOLERANCE * max(measures, default=1))


def close(got: Any, expected: Any, tolerance: float) -> bool:
    """Return whether two values have the same form, equal ints, and floats that are within a tolerance."""
    kind = type(expected)
    if kind is float and type(got) is float:
        return bool(abs(got - expected) <= tolerance or got == expected)
    if kind is bool:
        return got is expected
    if kind is float or kind is int:
        return is_number(got) and close_numbers(got, expected, tolerance)
    if kind is str and type(got) is str:
        return bool(got == expected or unsigned_zeros(got) == unsigned_zeros(expected))
    if kind is Effect and expected.kind == "prints":
        return is_effect(got, "prints") and first_difference(got.value, expected.value) is None
    pairs = matching_parts(got, expected)
    if pairs is None:
        return type(got) is kind and not isinstance(expected, COMPOUND) and bool(got == expected)
    for part, other in pairs:  # noqa: SIM110  (all() of a generator would take twice as long)
        if not close(part, other, tolerance):
            return False
    return True


def close_numbers(got: float, expected: float, tolerance: float) -> bool:
    """Compare two numbers, of which at least one is an int."""
    if type(got) is type(expected):
        return got == expected
    try:
        size = abs(expected) if LARGE_INT <= abs(expected) < math.inf else 0
        return abs(got - expected) <= max(tolerance, TOLERANCE * size)
    except OverflowError:  # an int that is larger than any float
        return False


def matching_parts(got: Any, expected: Any) -> Iterable[tuple[Any, Any]] | None:
    """Pair the parts of two values that are put together alike. Return None if they are not, or have no parts."""
    kind = type(expected)
    if kind is Thing:
        if type(got) is not Thing or got.shape is not expected.shape:
            return None
        if not expected.shape.fields:
            return []
        got, expected, kind = got.values, expected.values, type(expected.values)
    if kind is tuple or kind is list:
        return zip(got, expected, strict=True) if type(got) in (tuple, list) and len(got) == len(expected) else None
    if isinstance(expected, dict) and isinstance(got, dict) and got.keys() == expected.keys():
        return [(got[key], expected[key]) for key in expected]
    if kind is Effect and is_effect(got, expected.kind):
        return [(got.value, expected.value)]
    return None


def alike(got: Any, expected: Any) -> bool:
    """Return whether a value has the expected form, with ordinary numbers, so that a law may be tried on it."""
    kind = type(expected)
    if kind is float or kind is int:
        if type(got) is not float and type(got) is not int:
            return False
        return abs(got) < LARGEST or got == expected or is_near_a_vast_number(got, expected)
    if isinstance(expected, COMPOUND):
        pairs = matching_parts(got, expected)
        return pairs is not None and all(starmap(alike, pairs))
    return type(got) is kind


def is_near_a_vast_number(got: float, expected: float) -> bool:
    """Return whether an answer past LARGEST is that large because the right one is."""
    return abs(expected) < 1e300 and abs(got) < 2 * abs(expected)


def other_type(got: Any, expected: Any) -> tuple[Any, Any] | None:
    """Return the first part of an answer whose type is not exactly the expected part's, with that part."""
    if type(got) is not type(expected):
        return got, expected
    pairs = list(matching_parts(got, expected) or [])
    if isinstance(expected, set | dict):  # in these, 2.0 passes for 2
        theirs = {key: key for key in got}
        pairs += [(theirs[key], key) for key in expected if key in theirs]
    return next(filter(None, starmap(other_type, pairs)), None)


def first_difference(printed: str, expected: str) -> int | None:
    """Return the index of the first line in which two texts differ, but for spaces at the ends of lines."""
    lines = ([unsigned_zeros(line.rstrip()) for line in text.split("\n")] for text in (printed, expected))
    return next((index for index, (ours, theirs) in enumerate(zip_longest(*lines)) if ours != theirs), None)


def is_number(value: Any) -> bool:
    """An int serves as a float. A bool does not."""
    return type(value) is float or type(value) is int


def unsigned_zeros(text: str) -> str:
    """Return a text with -0.00 written as 0.00."""
    return re.sub(r"-(0\.0+)(?!\d)", r"\1", text)
