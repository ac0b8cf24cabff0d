"""Part 1: what makes a case clear. Most of its generated cases are the written ones with other numbers."""

from random import Random

from ...calls import Call, walk
from ...checks.test_twod import TwoD
from ...compare import is_number
from ...tools.key.generate import Generator, between


def is_clear(call: Call) -> bool:
    """Return whether no number to be printed is near a tie between two roundings."""
    if not call.task.endswith(".to_string"):
        return True
    return all(abs(abs(number) * 100 % 1 - 0.5) >= 0.05 for number in walk(call.arguments) if is_number(number))


def short_numbers(random: Random) -> list[Call]:
    """Numbers with no decimals or with one."""
    return [TwoD(*(between(random, -99, 99, random.randrange(2)) for _ in "xy")).to_string()]


GENERATORS: dict[str, Generator] = {"TwoD.to_string/pads": short_numbers}
