"""A little of everything that tests ask about."""

import functools
import os
import random
import sys
import time
from abc import ABC, abstractmethod
from collections import namedtuple
from dataclasses import dataclass
from enum import Enum

LEGS = 4
SEEN = []
Pair = namedtuple("Pair", "left right")


class Hungry(ValueError):
    def __init__(self, name):
        super().__init__(f"{name} is hungry")
        self.name = name


class Diet(Enum):
    MEAT = 1
    PLANTS = 2


@dataclass(frozen=True)
class Cage:
    size: int


class Animal(ABC):
    def __init__(self, name):
        self.name, self.meals = name, []

    @abstractmethod
    def sound(self):
        raise NotImplementedError

    def speak(self):
        return f"{self.name} says {self.sound()}"

    @property
    def weight(self):
        return 10 + len(self.meals)

    def work(self):
        if not self.meals:
            raise Hungry(self.name)


class Dog(Animal):
    def sound(self):
        return "woof"


class Money:
    def __init__(self, cents):
        self.cents = cents

    def __add__(self, other):
        return Money(self.cents + other.cents)

    def __rmul__(self, times):
        return Money(self.cents * times)

    def __eq__(self, other):
        return self.cents == getattr(other, "cents", other)

    def __lt__(self, other):
        return self.cents < other.cents

    def __hash__(self):
        return hash(self.cents)

    def __repr__(self):
        return f"Money({self.cents})"


class Gate:
    is_open = False

    def __enter__(self):
        self.is_open = True
        return self

    def __exit__(self, kind, error, trace):
        self.is_open = False
        return kind is KeyError


def double(x):
    """Return twice a number."""
    return 2 * x


def quadruple(x):
    return double(double(x))


def largest(numbers):
    return sorted(numbers)[-1]


def ends(items):
    return Pair(items[0], items[-1])


def countdown(n):
    """Yield n, and so on down to 1.

    >>> steps = countdown(double(1))
    >>> type(steps)
    <class 'generator'>
    >>> for step in steps:
    ...     print(step)
    2
    1
    >>> next(steps)
    Traceback (most recent call last):
    StopIteration
    """
    while n > 0:
        yield n
        n -= 1


def apply(function, *arguments):
    return function(*arguments)


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        SEEN.append(arguments)
        return function(*arguments)

    return wrapper


def sort_rows(rows):
    for row in rows:
        row.sort()
    return rows


def greet():
    print(f"Hello, {input('Name? ')}!")
    print("Bye", file=sys.stderr)


def roll():
    time.sleep(0)
    return random.randint(1, 10**6)


def shout(source, target):
    with open(source) as lines, open(target, "w") as out:
        out.write(lines.read().upper())


def count_words(name):
    with open(name) as file:
        return sum(len(line.split()) for line in file)


def leave():
    sys.exit(f"{sys.argv[1]} in {os.environ['ZOO']}")
