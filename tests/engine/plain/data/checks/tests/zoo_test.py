import copy
import dataclasses
import inspect
import io
import random
import sys
import unittest
from abc import ABC
from collections.abc import Iterable
from unittest import mock

import pytest
import zoo
from zoo import LEGS, Animal, Cage, Diet, Dog, Gate, Hungry, Money, double, quadruple

ROWS = [[3, 1], [2, 0]]


class Cat(Animal):
    def __init__(self, name):
        super().__init__(name.title())

    def sound(self):
        return "miaow"

    @property
    def weight(self):
        return super().weight - 5


def test_legs():
    assert LEGS == 4


@pytest.mark.points(2.5)
def test_double():
    """Twice a number."""
    assert double(21) == 42
    assert double(0.1) == pytest.approx(0.2)
    assert double.__doc__ and list(inspect.signature(double).parameters) == ["x"]


def test_double_refuses_none():
    with pytest.raises(Exception):  # noqa: B017
        double(None)


@pytest.mark.parametrize("x, expected", [(1, 4), pytest.param("a", "aaaa", marks=pytest.mark.points(2))])
def test_quadruple(x, expected):
    assert quadruple(x) == expected


@pytest.mark.parametrize("first", "ab")
@pytest.mark.parametrize(["last"], [("y",), ("z",)])
def test_ends_of(first, last):
    assert zoo.ends(first + last).right == last


def test_largest():
    with mock.patch("builtins.max", side_effect=AssertionError):
        assert zoo.largest([1, 3, 2]) == 3


def test_ends():
    pair = zoo.ends("abc")
    assert pair == ("a", "c") and pair.left == "a" and isinstance(pair, tuple) and "".join(pair) == "ac"


def test_countdown():
    steps = zoo.countdown(3)
    assert inspect.isgenerator(steps) and inspect.isgeneratorfunction(zoo.countdown)
    assert list(steps) == [3, 2, 1]


def test_work(dog):
    with pytest.raises(Hungry, match="is hungry") as caught:
        dog.work()
    assert caught.value.name == dog.name and isinstance(caught.value, ValueError)


def test_weight():
    dog = Dog("Rex")
    dog.meals.append("bone")
    assert dog.weight == 11 and isinstance(Animal.weight, property) and vars(dog)["name"] == "Rex"
    with pytest.raises(AttributeError):
        dog.weight = 1
    assert copy.deepcopy(dog).meals is not dog.meals


def test_speak():
    assert type(Dog("Rex")) is Dog and issubclass(Dog, Animal) and issubclass(Animal, ABC)
    assert not isinstance(Dog("Rex"), Iterable) and inspect.isabstract(Animal)
    assert (Cat("tom").speak(), Cat("tom").weight) == ("Tom says miaow", 5)
    with mock.patch.object(Dog, "sound", return_value="moo"):
        assert Dog("Rex").speak() == "Rex says moo"


@pytest.mark.parametrize("one, other", [(Money(1), Money(2))])
def test_money(one, other):
    assert one + one == other == 2 * one == 2 and one != 3 and one < other
    assert len({one, Money(1)}) == 1 and str(sorted([other, one])) == "[Money(1), Money(2)]"


def test_diet_and_cage():
    assert list(Diet) == [Diet.MEAT, Diet["PLANTS"]] and Diet(1) is Diet.MEAT and Diet.MEAT.name == "MEAT"
    with pytest.raises(dataclasses.FrozenInstanceError):
        Cage(1).size = 2


def test_gate():
    with Gate() as gate:
        assert gate.is_open
        raise KeyError("swallowed")
    assert not gate.is_open


def test_apply():
    assert zoo.apply(lambda f, x: f(x) + 1, double, 2) == 5
    assert zoo.apply(sum, (n for n in range(4))) == 6
    with pytest.raises(ZeroDivisionError):
        zoo.apply(lambda: 1 / 0)


def test_logged():
    @zoo.logged
    def add(a, b):
        return a + b

    assert add(1, 2) == 3 and add.__name__ == "add" and zoo.SEEN == [(1, 2)]


def test_sort_rows():
    first = ROWS[0]
    assert first == [3, 1] and zoo.sort_rows(ROWS) is ROWS and ROWS[0] is first and first == [1, 3]


def test_greet(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("Ada\n"))
    zoo.greet()
    assert capsys.readouterr() == ("Name? Hello, Ada!\n", "Bye\n")


def test_shout(tmp_path):
    (tmp_path / "in.txt").write_text("quiet")
    zoo.shout(tmp_path / "in.txt", str(tmp_path / "out.txt"))
    assert (tmp_path / "out.txt").read_text() == "QUIET"


def test_leave(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["zoo.py", "lost"])
    monkeypatch.setenv("ZOO", "Oslo")
    with pytest.raises(SystemExit, match="lost in Oslo"):
        zoo.leave()


@pytest.mark.skip
def test_that_is_skipped():
    assert double(1) == 3


@pytest.mark.xfail
def test_that_is_expected_to_fail():
    assert double(1) == 3


class Patching(unittest.TestCase):
    def test_count_words(self):
        self.assertEqual(zoo.count_words("words.txt"), 3, "Count each word once.")
        with mock.patch("builtins.open", mock.mock_open(read_data="a b\nc d\n")) as opened:
            self.assertEqual(zoo.count_words("elsewhere.txt"), 4)
        opened.assert_called_once_with("elsewhere.txt")

    def test_roll(self):
        for name in ("random.randint", "zoo.random.randint"):
            with self.subTest(name), mock.patch(name, return_value=6):
                self.assertEqual(zoo.roll(), 6)
        random.seed(7)
        self.assertEqual(zoo.roll(), random.Random(7).randint(1, 10**6))

    @mock.patch("builtins.print")
    @mock.patch("builtins.input", side_effect=["Ada"])
    def test_greet_by_mocks(self, typed, printed):
        zoo.greet()
        printed.assert_any_call("Hello, Ada!")

    def test_that_skips_itself(self):
        self.skipTest("not this year")
