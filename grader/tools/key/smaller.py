"""Make smaller calls from one that a student fails: with fewer items, or lower whole numbers.

No item's value is changed. And a task may take things for granted, such as two lists of one length,
so whatever is true of all of its cases must be true of a smaller call too.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice, permutations, product
from operator import le, lt
from typing import Any

from ...calls import Call, Keywords, Thing, walk
from ...engine.advice.reading import size_of
from ...rubric import Check
from .generate import is_clear

MOST_CALLS = 60
SECONDS = 1  # for the solution, which may never end on a call that it was not written for
MOST_CHOSEN_FROM = 7  # of more items than this, only runs of neighbours are kept


def smaller_calls(check: Check, call: Call, others: list[Call]) -> list[Call]:
    """Return some clear calls that are smaller than one, the smallest first, given the task's others."""
    given = given_to(call)
    peers = [given_to(other) for other in [call, *others] if other.target == call.target]
    peers = [each for each in peers if len(each) == len(given)]
    choices = [[*smaller_values(values[0], values), values[0]] for values in zip(*peers, strict=True)]
    if any(isinstance(part, Thing) for part in walk(call.arguments)):  # a number may have to fit it
        choices = [each[-1:] if type(each[-1]) is int else each for each in choices]
    if all(len(each) == 1 for each in choices):
        return []
    tries = [(*given[:at], new, *given[at + 1 :]) for at, each in enumerate(choices) for new in each]
    tries += islice(product(*choices), 300)
    granted = set.intersection(*map(facts_of, peers))
    fair = {repr(each): call_with(call, each) for each in tries if granted <= facts_of(each)}
    calls = sorted((each for each in fair.values() if size_of(each) < size_of(call)), key=size_of)
    half = MOST_CALLS // 2  # the larger ones are for a failure that the smallest do not show
    clear = []
    for each in calls[:half] + calls[half :: len(calls) // half + 1]:
        with suppress(Exception):  # the author's rule was not written for such a call
            clear += [each] if is_clear(check, each) else []
    return clear


def given_to(call: Call) -> tuple[Any, ...]:
    """Return what may be made smaller: the typed lines, and each argument."""
    arguments = () if call.target.kind == "program" else call.arguments
    values = [value for each in arguments for value in (each.values() if isinstance(each, Keywords) else [each])]
    return (call.typed or (), *values)


def call_with(call: Call, given: tuple[Any, ...]) -> Call:
    """Return a call with other values for those of `given_to`."""
    typed, *values = given
    if call.arguments and isinstance(named := call.arguments[-1], Keywords):
        values[-len(named) :] = [Keywords(zip(named, values[-len(named) :], strict=True))]
    arguments = typed if call.target.kind == "program" else values
    return replace(call, arguments=tuple(arguments), typed=None if call.typed is None else tuple(typed))


def smaller_values(value: Any, peers: tuple[Any, ...]) -> Iterator[Any]:
    """Yield a whole number lowered, or a collection less some items, unless it is a record."""
    if all(type(each) is int for each in peers):
        yield from sorted(each for each in {0, 1, 2, 3, value // 2, value - 1} if 0 <= each < value)
    elif type(value) is str and len({len(str(each).split(" ")) for each in peers}) > 1:
        yield from map(" ".join, fewer(value.split(" ")))
    elif type(value) is dict:
        yield from map(dict, fewer(list(value.items())))
    elif type(value) is set:
        yield from map(set, fewer(sorted(value, key=repr)))
    elif type(value) in (list, tuple):
        is_varied = len({len(each) for each in peers if isinstance(each, list | tuple)}) > 1
        if is_varied or (type(value) is list and len({isinstance(each, str) for each in value}) == 1):
            yield from map(type(value), fewer(list(value)))


def fewer(items: list[Any]) -> Iterator[list[Any]]:
    """Yield some of the shorter lists that keep the order of these items."""
    count = len(items)
    if count <= MOST_CHOSEN_FROM:
        yield from (list(chosen) for size in range(count) for chosen in combinations(items, size))
        return
    yield []
    for size in sorted({1, 2, 3, count // 2, count - 2, count - 1}):
        last = count - size
        yield from (items[start : start + size] for start in sorted({*range(0, last, count // 12 + 1), last}))


def facts_of(given: tuple[Any, ...]) -> set[tuple[Any, ...]]:
    """Return which of some values are empty or nought, which is larger, and which is in which."""
    measures: dict[Any, int] = {"nought": 0}
    facts: set[tuple[Any, ...]] = set()
    for place, value in enumerate(given):
        if type(value) is int:
            measures[place] = value
        elif isinstance(value, str | list | tuple | set | dict):
            measures[place] = len(value)
            items = [] if type(value) is str else list(value)
            facts |= {(other, "in", place) for other, each in enumerate(given) if each in items}
            if isinstance(value, list | tuple) and value and isinstance(value[0], list):
                measures[place, "row"] = len(value[0])
    for (one, first), (other, second) in permutations(measures.items(), 2):
        facts |= {(one, sign, other) for sign in (lt, le) if sign(first, second)}
    return facts
