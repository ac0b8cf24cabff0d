"""Compare what came back with what was expected: by value, in the judge, never by student code."""

import math
import re
from collections.abc import Collection, Iterable
from itertools import starmap
from typing import Any

from .calls import Call, Opaque, Thing, show, walk

TOLERANCE = 1e-9
LARGEST = 1e100  # past this, a law's own arithmetic could overflow
LARGE_INT = 10**6
COMPOUND = (Thing, tuple, list, dict)
Pairs = Iterable[tuple[Any, Any]]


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
        return bool(abs(got - expected) <= tolerance or got == expected or (math.isnan(got) and math.isnan(expected)))
    if kind is float or kind is int:
        return is_number(got) and close_numbers(got, expected, tolerance)
    if kind is str and type(got) is str:
        return bool(got == expected or unsigned_zeros(got) == unsigned_zeros(expected))
    pairs = matching_parts(got, expected, tolerance)
    if pairs is None:
        return type(got) is kind and not isinstance(expected, (*COMPOUND, set)) and bool(got == expected)
    for part, other in pairs:  # noqa: SIM110  (all() of a generator would take twice as long)
        if not close(part, other, tolerance):
            return False
    return True


def close_numbers(got: float, expected: float, tolerance: float) -> bool:
    """Compare two numbers, of which at least one is an int. A float that is 1 or more from an expected int is wrong."""
    if type(got) is type(expected) or (type(expected) is int and abs(expected) >= 2**53):
        return got == expected
    try:
        size = abs(expected) if LARGE_INT <= abs(expected) < math.inf else 0
        gap = abs(got - expected)
    except OverflowError:  # an int that is larger than any float
        return False
    return gap <= max(tolerance, TOLERANCE * size) and (gap < 1 or type(expected) is float)


def matching_parts(got: Any, expected: Any, tolerance: float = 0) -> Pairs | None:
    """Pair the parts of two values that are put together alike. Return None if they are not, or have no parts."""
    kind = type(expected)
    if kind is Thing:
        if type(got) is not Thing or got._shape is not expected._shape:
            return None
        if not expected._shape.fields:
            return []
        got, expected, kind = got._values, expected._values, tuple
    if kind is tuple or kind is list:
        return zip(got, expected, strict=True) if type(got) in (tuple, list) and len(got) == len(expected) else None
    if isinstance(expected, dict) and isinstance(got, dict):
        keys = matching_keys(got, expected, tolerance)
        return keys and [*keys, *((got[theirs], expected[ours]) for theirs, ours in keys)]
    return matching_keys(got, expected, tolerance) if kind is set and type(got) is set else None


def matching_keys(got: Collection[Any], expected: Collection[Any], tolerance: float) -> list[tuple[Any, Any]] | None:
    """Pair each key of a dict or a set with an equal one, or else with a close one. Return None if one has neither."""
    unpaired = {key: key for key in got}
    pairs = [(unpaired.pop(key), key) for key in expected if key in unpaired]
    others = sorted(unpaired, key=show)
    for key in sorted((key for key in expected if key not in got), key=show):
        index = next((index for index, other in enumerate(others) if close(other, key, tolerance)), None)
        if index is None:
            return None
        pairs.append((others.pop(index), key))
    return None if others else pairs


def alike(got: Any, expected: Any) -> bool:
    """Return whether a value has the expected form, with ordinary numbers, so that a law may be tried on it."""
    kind = type(expected)
    if kind is float or kind is int:
        if type(got) is not float and type(got) is not int:
            return False
        is_rightly_vast = abs(got) < 2 * abs(expected) < 1e300
        return abs(got) < LARGEST or got == expected or is_rightly_vast
    if isinstance(expected, COMPOUND):
        pairs = matching_parts(got, expected)
        return pairs is not None and all(starmap(alike, pairs))
    return type(got) is kind


def alike_but_for_size(got: Any, expected: Any) -> bool:
    """Return whether a value has the expected form, but for the lengths of its lists and the keys of its dicts."""
    if isinstance(got, dict) and isinstance(expected, dict):
        got, expected = list(got.values()), list(expected.values())
    if not (isinstance(got, tuple | list) and isinstance(expected, tuple | list)):
        return alike(got, expected)
    samples = {type(each): each for each in expected}.values()
    return not samples or all(any(alike_but_for_size(part, each) for each in samples) for part in got)


def is_ordinary(value: Any) -> bool:
    """Return whether all of a value has crossed, with no NaN or vast number that could slip past a comparison."""
    return not any(isinstance(part, Opaque) or (is_number(part) and not abs(part) < LARGEST) for part in walk(value))


def other_type(got: Any, expected: Any) -> tuple[Any, Any] | None:
    """Return the first part of an answer whose type is not exactly the expected part's, with that part."""
    if type(got) is not type(expected):
        return got, expected
    return next(filter(None, starmap(other_type, matching_parts(got, expected, TOLERANCE) or [])), None)


def is_number(value: Any) -> bool:
    """Return whether a value is an int or a float. A bool is neither."""
    return type(value) is float or type(value) is int


def unsigned_zeros(text: str) -> str:
    """Return a text with -0.00 written as 0.00."""
    return re.sub(r"-(0\.0+)(?!\d)", r"\1", text)
