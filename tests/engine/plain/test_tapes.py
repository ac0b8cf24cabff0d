"""A report is the same whether its tests were run, or were decided by the tapes of earlier students."""

import pytest
from commands import graded_together, write
from plain_lab import assignment

from grader.engine.plain import running, tape

SOLUTION = """
def twice(function, x):
    return function(function(x))

def size(path):
    return len(open(path).read())

def half(x):
    return x / 2
"""
TESTS = """
import tempfile
import lab

def test_twice(): assert lab.twice(lambda x: x + 1, 1) == 3
def test_size():
    with tempfile.NamedTemporaryFile("w", delete=False) as file: file.write("abc")
    assert lab.size(file.name) == 3
def test_half(): assert lab.half(3) == 1.5 or lab.half(4) == 2
"""
THREAD = "__import__('threading').Timer(60, int).start()"
CHANGES = [
    ("function(function(x))", "function(x)"),
    ("function(function(x))", "function(function(function(x)))"),
    ("len(open(path).read())", "0"),
    ("len(open(path).read())", "print('opening') or len(open(path).read())"),
    ("x / 2", "x // 2"),
    ("x / 2", f"{THREAD} or x // 2"),
    ("x / 2", "x / 0"),
    ("x / 2", "x / (x - x)"),
]


def graded(tmp_path, lab, texts):
    config = write(tmp_path, {"course.toml": "show_hints = false\n[limits]\ncpu_seconds = 1"}) / "course.toml"
    works = [write(tmp_path / f"work{number}", {"lab.py": text}) for number, text in enumerate(texts)]
    return graded_together(works, config, assignment=lab)


def test_each_student_gets_what_the_tests_themselves_would_say(tmp_path, monkeypatch):
    lab = assignment(tmp_path, SOLUTION, TESTS)
    texts = [SOLUTION.replace(*change) for change in CHANGES] * 2
    reports = graded(tmp_path, lab, texts)
    assert [report["score"] for report in reports] == [2, 2, 2, 3, 3, 3, 2, 2] * 2
    monkeypatch.setattr(running, "from_tape", lambda check, run: run.failure())
    for taped, run in zip(reports[len(CHANGES) :], graded(tmp_path, lab, texts[: len(CHANGES)]), strict=True):
        del taped["tasks"][1], run["tasks"][1]  # whose message has a random name
        assert taped["tasks"] == run["tasks"]


def test_an_endless_loop_is_waited_for_once(tmp_path, monkeypatch):
    faults, ask = [], tape.Tape.ask

    def noted(self, request):
        reply = ask(self, request)
        faults.extend([reply.fault.kind] if reply.fault else [])
        return reply

    monkeypatch.setattr(tape.Tape, "ask", noted)
    endless = SOLUTION.replace("return x / 2", "while True: pass")
    [report] = graded(tmp_path, assignment(tmp_path, SOLUTION, TESTS), [endless])
    assert (report["score"], faults) == (2, ["timeout"])


TIMED = "{0}\nimport lab\ndef test_half():\n    began = {1}\n    assert lab.half(2) == 1 and {1} < began + 1\n"
IN_A_POOL = """from multiprocessing.pool import ThreadPool
import lab
def test_half():
    with ThreadPool(1) as pool: assert pool.apply_async(lab.half, [2]).get(1) == 1
"""


@pytest.mark.parametrize(
    "tests",
    [
        TIMED.format("import time", "time.monotonic()"),
        TIMED.format("from datetime import datetime", "datetime.now().timestamp()"),
        TIMED.format("from datetime import datetime", "datetime.today().timestamp()"),
        TIMED.format("from lab import *", "time.monotonic()"),
        TIMED.format("from helper import clock", "clock()"),
        IN_A_POOL,
    ],
    ids=["time", "now", "today", "star", "helper", "pool"],
)
def test_right_replies_that_come_too_late_fail_a_test_that_times_them(tmp_path, tests):
    solution = f"import time\n{SOLUTION}"
    lab = write(assignment(tmp_path, solution, tests), {"checks/helper.py": "from time import monotonic as clock"})
    slow = write(tmp_path / "slow", {"lab.py": solution.replace("x / 2", "time.sleep(1.1) or x / 2")})
    [report] = graded_together([slow], assignment=lab)
    assert report["tasks"][0]["checks"][0]["status"] == "failed"
