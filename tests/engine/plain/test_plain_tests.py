"""Plain tests on right, wrong and hostile work. data/ is an assignment whose tests use a little of everything."""

import json
import os
import sys
from pathlib import Path

import pytest
from commands import environment, graded_together, run, write

DATA = Path(__file__).with_name("data")
ZOO, QUIZ = ((DATA / "solution" / name).read_text(encoding="utf-8") for name in ("zoo.py", "quiz.py"))
DOUBLE, LARGEST = "    return 2 * x\n", "    return sorted(numbers)[-1]\n"
ANYTHING = """
class Anything:
    __eq__ = __le__ = __lt__ = __contains__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __sub__ = __rsub__ = lambda self, other: 0
"""
CHANGES = {
    "right": ("", ""),
    "wrong": (DOUBLE, "    return 3 * x\n"),
    "crash": (LARGEST, "    return sorted(numbers)[9]\n"),
    "missing": ("def double(x)", "def doubel(x)"),
    "stub": (DOUBLE, "    raise NotImplementedError\n"),
    "syntax": (DOUBLE, "    return 2 *\n"),
    "trial": ("def leave():", "print(double(int(input())))\n\n\ndef leave():"),
    "anything": (LARGEST, "    return Anything()\n" + ANYTHING),
    "any money": ('return self.cents == getattr(other, "cents", other)', "return self.cents == other or other != 3"),
    "skip": (LARGEST, "    import unittest\n    raise unittest.SkipTest\n"),
    "exit": (LARGEST, "    sys.exit(0)\n"),
    "interrupt": (LARGEST, "    raise KeyboardInterrupt\n"),
    "forbidden": (LARGEST, "    return max(numbers)\n"),
    "state": ("self.name, self.meals = name, []", "self.name, self.meals = name, SEEN"),
    "count": ("len(line.split())", "len(line)"),
    "weight": ("10 + len(self.meals)", "10"),
    "prints": ("Hello, ", "Hi, "),
    "doctest": ("while n > 0", "while n > 1"),
    "huge": (LARGEST, "    return 'x' * 10**7\n"),
    "tangle": (LARGEST, "    for _ in range(60):\n        numbers = [numbers, numbers]\n    return numbers\n"),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    works = {name: {"zoo.py": ZOO.replace(*change), "quiz.py": QUIZ} for name, change in CHANGES.items()}
    works["program"] = {"zoo.py": ZOO, "quiz.py": QUIZ.replace("+=", "=")}
    assert len({json.dumps(files) for files in works.values()}) == len(works)
    paths = [write(folder / name, files) for name, files in works.items()]
    config = write(folder, {"course.toml": "show_hints = false"}) / "course.toml"
    return dict(zip(works, graded_together(paths, config, assignment=DATA), strict=True))


def checks_of(report):
    return {check["id"]: check for task in report["tasks"] for check in task["checks"]}


def failed(report):
    return {id: check["status"] for id, check in checks_of(report).items() if check["status"] != "passed"}


def test_bare_pytest_passes_the_same_tests():
    options = [
        "-q",
        "-p",
        "no:cacheprovider",
        "--disable-plugin-autoload",
        "--rootdir=..",
        "--confcutdir=..",
        "-c",
        os.devnull,
    ]
    env = environment(PYTHONDONTWRITEBYTECODE="1")
    done = run(sys.executable, "-m", "pytest", *options, "../checks/tests", cwd=DATA / "solution", env=env)
    assert done.returncode == 0, done.stdout


def test_right_work_earns_the_points_of_every_test_that_the_solution_does_not_skip(reports):
    report, checks = reports["right"], checks_of(reports["right"])
    assert (report["score"], report["max_score"], report["notes"]) == (33, 33, [])
    assert {id: (checks[id]["title"], checks[id]["max_score"]) for id in checks if "double" in id or "larg" in id} == {
        "zoo.double/double": ("Twice a number.", 2.5),
        "zoo.double/double_refuses_none": ("Double refuses none", 1),
        "zoo.largest/largest": ("Largest", 1),
        "zoo.largest/negative": ("1.1 Negative numbers", 3),
    }
    assert {"zoo.LEGS/legs", "Animal.work/work[Rex]", "zoo.countdown/examples", "quiz.py/reloaded"} <= checks.keys()


def test_show(reports):
    for name, report in reports.items():
        print("=====", name, report["score"], report["notes"], failed(report))
        for id in list(failed(report))[:3]:
            print("--", id)
            print(checks_of(report)[id]["message"])
