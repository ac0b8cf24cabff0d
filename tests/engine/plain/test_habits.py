"""Tests as courses really write them: with data, helpers, threads and probes for names."""

import json

import pytest
from commands import graded_together, grader, write
from plain_lab import assignment

SOLUTION = """
RATE = 2

class Box:
    def __init__(self, size): self.size = size
    def __eq__(self, other): return self.size == other.size
    def grow(self, by): raise ValueError

def words(path): return open(path).read().split()
def box(size): return Box(size)
def whole(number): raise TypeError
def slow(): return 1
def square(x): return x * x
"""
TESTS = """
import os, sys, threading, unittest
from pathlib import Path
import pytest
from tests.helpers import same
from .helpers import same
import lab

HAS_RATE = hasattr(lab, "RATE")

def test_rate():
    print("aside", file=sys.__stdout__)
    assert HAS_RATE
def test_file(): assert os.path.isfile("lab.py")
def test_words_beside(): same(lab.words(Path(__file__).parent / "data" / "in.txt"), ["a"])
def test_words_above(): same(lab.words("tests/data/in.txt"), open("tests/data/out.txt").read().split())
def test_box(): assert lab.box(1) == lab.Box(1)
def test_grow():
    with pytest.raises(Exception): lab.Box(1).grow(-1)
def test_whole():
    with pytest.raises(TypeError): lab.whole(0.5)
def test_slow():
    answers = []
    thread = threading.Thread(target=lambda: answers.append(lab.slow()), daemon=True)
    thread.start()
    thread.join(0.5 if hasattr(lab, "LOOPS") else 30)
    assert answers == [1]

unittest.main()
"""
HIDDEN = """
import pytest
from gradescope_utils.autograder_utils.decorators import visibility
from lab import square

@visibility("hidden")
@pytest.mark.parametrize("x, y", [(4321, 18671041)])
def test_square(x, y): assert square(x) == y
"""
WRONG = """
class Box:
    def __init__(self, size): self.size = size
    def __eq__(self, other): return True

def words(path): return open(str(path).replace("in.", "out.")).read().split()
def box(size): return Box(0)
def whole(): pass
def square(x): return x
LOOPS = True
def slow():
    while True: pass
"""
FILES = {
    "lab.py": SOLUTION,
    "tests/test_lab.py": TESTS,
    "tests/test_hidden.py": HIDDEN,
    "tests/test_prints.py": "import lab\ndef test_prints(): print('FAILURE' * (lab.slow() != 1))\n",
    "tests/test_argument.py": "import lab\ndef test_argument(word_list): assert lab.slow()\n",
    "tests/helpers.py": "def same(a, b): assert a == b\n",
    "tests/data/in.txt": "a",
    "tests/data/out.txt": "a",
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("habits"), FILES)
    done = grader("new", folder / "lab", "--solution", folder / "lab.py", "--tests", folder / "tests")
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


def test_a_test_that_cannot_fail_or_cannot_run_is_named(made):
    argument, prints = (line for line in made[1].splitlines() if line.startswith("Left out"))
    assert "test_argument" in argument and "word_list, which is no fixture" in argument
    assert "aside" not in made[1]
    assert "test_prints" in prints and "Add an assert" in prints


def test_right_work_passes_them_all_and_wrong_work_only_has_its_file(made):
    folder = made[0]
    config = write(folder, {"course.toml": "show_hints = false\n[limits]\ncpu_seconds = 1"}) / "course.toml"
    works = [write(folder / name, {"lab.py": text}) for name, text in {"right": SOLUTION, "wrong": WRONG}.items()]
    right, wrong = graded_together(works, config, assignment=folder / "lab")
    assert (right["score"], right["max_score"]) == (9, 9)
    statuses = {check["id"].partition("/")[2]: check["status"] for task in wrong["tasks"] for check in task["checks"]}
    assert [name for name in statuses if statuses[name] == "passed"] == ["file"]
    assert (statuses["slow"], statuses["square[1]"]) == ("timeout", "failed")
    assert "4321" not in json.dumps([right, wrong])


def test_a_file_of_tests_about_two_modules_is_shared_between_them(tmp_path):
    tests = "import a, b\ndef test_one(): assert a.one() == 1\ndef test_two(): assert b.two() == 2\n"
    write(tmp_path, {"a.py": "def one(): return 1\n", "b.py": "def two(): return 2\n", "test_all.py": tests})
    grader("new", tmp_path / "lab", "--solution", tmp_path, "--tests", tmp_path / "test_all.py")
    [report] = graded_together([tmp_path / "lab" / "solution"], assignment=tmp_path / "lab")
    assert {task["id"]: task["score"] for task in report["tasks"]} == {"a.one": 1, "b.two": 1}


def test_a_list_that_cannot_be_made_costs_only_the_tests_that_use_it(tmp_path):
    solution = "def half(x): return x / 2\ndef point(x): return complex(x, 1)\n"
    tests = """import lab
HALVES = [lab.half(real) for real in range(3)]
def test_half(): assert HALVES[2] == 1
def test_point(): assert lab.point(3).real == 3
"""
    work = write(tmp_path / "work", {"lab.py": solution.replace("x / 2", "x / 0")})
    [report] = graded_together([work], assignment=assignment(tmp_path, solution, tests))
    assert (report["score"], report["max_score"]) == (1, 2)


def test_a_doctest_may_show_one_object_after_another(tmp_path):
    solution = (
        'class A:\n    """\n    >>> A()\n    a\n    >>> A()\n    a\n    """\n    def __repr__(self): return "a"\n'
    )
    done = grader("new", tmp_path / "lab", "--solution", write(tmp_path, {"lab.py": solution}) / "lab.py")
    assert done.returncode == 0 and "Left out" not in done.stdout
