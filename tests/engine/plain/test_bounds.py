"""What a plain test cannot be made to do, by its author or by the code that it tests."""

import pytest
from commands import failing, graded_together, grader, write
from plain_lab import assignment

from grader.engine.front.loading import load_assignment
from grader.engine.model.plain_test import Declared
from grader.engine.plain import link
from grader.engine.plain.survey import Survey
from grader.engine.running.launcher import Launcher

UNUSABLE = """
import importlib.util, inspect, runpy, subprocess, sys
from gradescope_utils.autograder_utils.decorators import leaderboard, partial_credit, visibility
import lab

def test_usable(): assert lab.one() == 1
def test_wrong(): assert lab.one() == 2
def test_subprocess(): subprocess.run([sys.executable, "lab.py"])
def test_caught():
    try: subprocess.run([sys.executable, "lab.py"])
    except BaseException: pass
def test_run_path(): runpy.run_path("lab.py")
def test_run_module(): runpy.run_module("lab", run_name="__main__")
def test_open(): exec(open(lab.__file__).read())
def test_spec():
    spec = importlib.util.spec_from_file_location("other", "lab.py")
    spec.loader.exec_module(importlib.util.module_from_spec(spec))
def test_function_source(): inspect.getsource(lab.one)
def test_module_source(): inspect.getsource(lab)
def test_eval(): assert eval(repr(lab.one())) == 1
@partial_credit(2)
def test_partial(set_score=None): pass
@leaderboard("speed")
def test_board(set_leaderboard_value=None): pass
@visibility("hidden")
def test_visibility(): pass
"""


def test_each_test_that_cannot_be_used_is_named_with_its_cure(tmp_path):
    folder = assignment(tmp_path, "def one():\n    return 1\n", UNUSABLE)
    with Launcher() as launcher:
        found = Survey(load_assignment(folder), "lab", launcher).of(Declared("lab_test.py"))
    problems = {each.test.name: each.problem for each in found}
    cures = {"wrong": "expected 2", "eval": "Compare the text", "partial": "@partial_credit", "board": "@leaderboard"}
    cures |= dict.fromkeys(["subprocess", "caught"], "starts a program") | {"visibility": "staff/"}
    cures |= dict.fromkeys(["run_path", "run_module", "open", "spec", "function_source", "module_source"], "forbid=")
    assert problems.pop("test_usable") == ""
    assert {name: text for name, text in problems.items() if cures[name[5:]] not in text} == {}

    done = grader("grade", folder / "solution", "--assignment", folder)
    assert done.returncode == 2 and "test_wrong cannot be used" in done.stderr
    folder = assignment(tmp_path / "mended", "def one():\n    return 1\n", UNUSABLE, f", without={list(problems)}")
    assert graded_together([folder / "solution"], assignment=folder)[0]["max_score"] == 1


CALLBACKS = """
import io
from unittest.mock import Mock, patch
import lab

def test_function(): assert lab.use(lambda: "a") == "a"
def test_generator(): assert lab.use(each for each in "a") == "a"
def test_mock(): assert lab.use(Mock(side_effect=["a"])) == "a"
def test_file():
    with open("a.txt", "w") as file: file.write("a")
    with open("a.txt") as file: assert lab.use(file) == "a"
def test_patched_open():
    with patch("builtins.open", wraps=open): assert lab.use(lambda: "a") == "a"
def test_returned_path(): assert open(lab.path()).read() == ""
"""
USES = """
def use(thing):
    return thing() if callable(thing) else next(thing)

def path():
    open("b.txt", "w").close()
    return "b.txt"
"""
REACHES = """
def use(thing):
    for reach in (
        lambda: thing.__globals__, lambda: thing.__code__, lambda: thing.gi_frame.f_globals["lab"],
        lambda: thing.side_effect, lambda: thing.configure_mock, lambda: thing.__dict__["_mock_side_effect"],
        lambda: type(thing.buffer.raw)(SECRET), lambda: thing.buffer.raw.__init__(SECRET), lambda: open(SECRET),
    ):
        try:
            reach()
            return "a"
        except Exception:
            pass

def path():
    return SECRET
"""


def test_nothing_of_the_judges_can_be_reached_from_what_a_test_passes(tmp_path):
    folder = assignment(tmp_path, USES, CALLBACKS)
    secret = write(tmp_path, {"secret.txt": ""}) / "secret.txt"
    work = write(tmp_path / "work", {"lab.py": f"SECRET = {str(secret)!r}\n{REACHES}"})
    right, reaching = graded_together([folder / "solution", work], assignment=folder)
    assert (right["score"], reaching["score"]) == (6, 0)


LIMITS = """
import lab

def test_numbers(): assert list(lab.numbers()) == [1]
def test_things(): assert len(lab.things()) == 1
def test_other(): assert lab.other() == 1
"""
ENDS = "def numbers():\n    yield 1\n\ndef things():\n    return [object()]\n\ndef other():\n    return 1\n"


def test_past_the_limit_on_calls_or_objects_only_that_task_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(link, "MOST_CALLS", 100)
    monkeypatch.setattr(link, "MOST_HANDLES", 200)
    folder = assignment(tmp_path, ENDS, LIMITS)
    endless = ENDS.replace("yield", "while True: yield").replace("object()", "object() for _ in range(300)")
    [report] = graded_together([write(tmp_path / "work", {"lab.py": endless})], assignment=folder)
    assert report["score"] == 1
    assert "stopped after 100 calls" in failing(report)["lab.numbers"]["message"]
    assert "more than 200 objects" in failing(report)["lab.things"]["message"]


ARRAYS = """
import numpy as np, pandas as pd
import lab

def test_scaled():
    grid = np.arange(6, dtype="int32").reshape(2, 3)
    total = lab.scaled(grid)
    np.testing.assert_array_equal(grid, [[0, 2, 4], [6, 8, 10]])
    assert (type(total), grid.dtype) == (np.int64, np.int32) and total == 30

def test_means():
    days = pd.to_datetime(["2020-01-01", "2020-01-01", None])
    table = pd.DataFrame({"who": ["a", "a", "b"], "day": days, "n": [1, 2, np.nan]})
    expected = table.groupby(["who", "day"]).mean()
    pd.testing.assert_frame_equal(lab.means(table), expected)
    pd.testing.assert_series_equal(table["seen"], pd.Series([True] * 3, name="seen"))
"""
NUMERIC = """
import numpy, pandas

def scaled(grid):
    grid *= 2
    return grid.sum()

def means(table):
    result = table.groupby(["who", "day"]).mean()
    table["seen"] = True
    return result
"""


@pytest.mark.slow
def test_arrays_and_data_frames_cross_and_can_be_changed_in_place(tmp_path):
    pytest.importorskip("pandas")
    folder = assignment(tmp_path, NUMERIC, ARRAYS, imports=["numpy", "pandas"])
    wrong = write(tmp_path / "work", {"lab.py": NUMERIC.replace("*= 2", "= grid * 2").replace(".mean", ".sum")})
    assert [each["score"] for each in graded_together([folder / "solution", wrong], assignment=folder)] == [2, 0]
