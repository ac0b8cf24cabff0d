"""Generators: the official run adds their calls to the written cases, and the solution gives the answers."""

from random import Random

from grader import Call

from ...checks.test_words import count


def sentences(random: Random) -> list[Call]:
    """A text in which some words come more than once."""
    words = random.choices(["red", "green", "blue", "sky", "sea"], k=random.randint(1, 9))
    return [count(" ".join(words))]


GENERATORS = {"words.count": sentences}
