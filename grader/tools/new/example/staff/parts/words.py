"""Generators: the official run adds their calls to the written cases, and the solution gives the answers."""

from random import Random

from grader import Call, with_input

from ...checks.test_words import count, greet, longest, shout


def sentences(random: Random) -> list[Call]:
    """A text in which some words come more than once."""
    words = random.choices(["red", "green", "blue", "sky", "sea"], k=random.randint(1, 9))
    return [count(" ".join(words))]


def some_words(random: Random) -> list[str]:
    """A few words that no student has seen."""
    return ["".join(random.choices("abcde", k=random.randint(1, 5))) for _ in range(random.randint(1, 6))]


GENERATORS = {
    "words.count": sentences,
    "words.longest": lambda random: [longest(some_words(random))],
    "words.shout": lambda random: [shout(some_words(random))],
    "words.greet": lambda random: [with_input(greet(), some_words(random)[0].title())],
}
