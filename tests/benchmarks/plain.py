"""Time plain tests: a class beside bare pytest on the same file, and one test that makes 10,000 calls.

pip install ".[benchmark]"
python tests/benchmarks/plain.py class calls
"""

import argparse
import csv
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grading import BARE, KIT, seconds, usable_cores

SOLUTION = """
def mean(numbers):
    if not numbers:
        raise ValueError("no numbers")
    return sum(numbers) / len(numbers)


def initials(name):
    return "".join(word[0].upper() for word in name.split())


class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()

    def __len__(self):
        return len(self.items)
"""
TESTS = """
import unittest

import pytest
from lab import Stack, initials, mean


@pytest.mark.parametrize("count", range(1, 9))
def test_mean(count):
    assert mean(list(range(count))) == pytest.approx((count - 1) / 2)


def test_mean_of_nothing():
    with pytest.raises(ValueError, match="no numbers"):
        mean([])


@pytest.mark.parametrize("name", ["Ada", "Ada Lovelace", "ada lovelace", " Ada  King ", "A B C", ""])
def test_initials(name):
    assert initials(name) == "".join(word[0] for word in name.upper().split())


class TestStack(unittest.TestCase):
    def setUp(self):
        self.stack = Stack()
"""
for size in range(1, 6):
    TESTS += f"""
    def test_pop_of_{size}(self):
        for item in range({size}):
            self.stack.push(item)
        self.assertEqual((self.stack.pop(), len(self.stack)), ({size - 1}, {size - 1}))
"""
MANY = "from lab import mean\n\ndef test_many():\n    for n in range(10_000):\n        assert mean([n]) == n\n"
RIGHT = [("", ""), ("self.items", "self._stack"), ("def initials", "def helper():\n    pass\n\n\ndef initials")]
WRONG = [(") / len", ") // len"), (".upper()", ""), ("items.pop()", "items.pop(0)"), ("ValueError", "KeyError")]


def write_assignment(folder, tests):
    files = {
        "checks/__init__.py": 'from grader import Assignment\nASSIGNMENT = Assignment("Lab", parts=["lab"])\n',
        "checks/test_lab.py": 'from grader import Part\nPART = Part("lab", "Lab")\nPART.tests("lab_test.py")\n',
        "checks/lab_test.py": tests,
        "solution/lab.py": SOLUTION,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def timed(job):
    """Return the seconds that a job takes on the clock, and of the processors' time in all the processes that end."""
    began, used = time.perf_counter(), sum(os.times()[2:4])
    job()
    return time.perf_counter() - began, sum(os.times()[2:4]) - used


def whole_class(folder, count):
    """Submissions that all differ. Every third has a mistake, and the rest are right in three styles."""
    assignment, students = write_assignment(folder / "lab", TESTS), [folder / "in" / f"s{n:04}" for n in range(count)]
    for number, student in enumerate(students):
        change = RIGHT[number // 3 % len(RIGHT)] if number % 3 else WRONG[number // 3 % len(WRONG)]
        student.mkdir(parents=True)
        (student / "lab.py").write_text(f"{SOLUTION.replace(*change)}\nSTUDENT = {number}\n")
    (folder / "lab_test.py").write_text(TESTS)
    command = ["-m", "grader", "class", folder / "in", "--assignment", assignment, "--out", folder / "out"]
    ours = timed(lambda: seconds(command, KIT))
    with open(folder / "out" / "grades.csv", encoding="utf-8-sig") as file:
        assert [row["score"] == "20" for row in csv.DictReader(file)] == [bool(n % 3) for n in range(count)]
    with ThreadPoolExecutor(usable_cores()) as pool:
        bare = timed(
            lambda: list(pool.map(lambda one: seconds([*BARE, folder / "lab_test.py"], one, (0, 1)), students))
        )
    print(f"{count} submissions, 20 tests each, on {usable_cores()} cores:")
    for index, kind in enumerate(["on the clock", "of CPU time"]):
        ratio = bare[index] / ours[index]
        print(f"  {kind}: grader class {ours[index]:.1f} s, bare pytest {bare[index]:.1f} s, {ratio:.1f} times that")


def many_calls(folder, count):
    """The test runs three times: to be found, to be proven, and to grade. Full marks show that it is in time."""
    assignment = write_assignment(folder / "many", MANY)
    _, used = timed(
        lambda: seconds(["-m", "grader", "grade", assignment / "solution", "--assignment", assignment], KIT)
    )
    print(f"10,000 calls pass within the default limit. Three runs of them took {used:.1f} s of CPU time in all.")


if __name__ == "__main__":
    benchmarks = {"class": whole_class, "calls": many_calls}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("which", nargs="+", choices=benchmarks)
    parser.add_argument("--students", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.which:
            benchmarks[name](Path(scratch), options.students)
