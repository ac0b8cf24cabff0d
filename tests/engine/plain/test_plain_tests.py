"""Plain tests on right, wrong and hostile work. data/ is an assignment whose tests use a little of everything."""

import json
import os
import sys
from pathlib import Path

import pytest
from commands import environment, run, write

from grader.engine.front.judge import with_session
from grader.engine.intake.submission import read_submission
from grader.engine.report.json_report import to_json
from grader.engine.running.launcher import Launcher
from grader.tools.key.answer_key import AnswerKey
from grader.tools.settings.config import load_course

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
    "count": ("len(line.split())", "len(line)"),
    "ends": ("items[0], items[-1]", 'items[0], items[-1] if items != "bz" else ""'),
    "money": ("self.cents + other.cents", "self.cents"),
    "prints": ("Hello, ", "Hi, "),
    "doctest": ("while n > 0", "while n > 1"),
    "huge": (LARGEST, "    return 'x' * 10**7\n"),
    "tangle": (LARGEST, "    for _ in range(60):\n        numbers = [numbers, numbers]\n    return numbers\n"),
}
# The tasks that are graded, where those are not largest and double. To grade them all each time would be slow.
TASKS = dict.fromkeys(["wrong", "missing", "stub", "syntax"], ["zoo.double", "zoo.quadruple", "zoo.LEGS"])
TASKS |= dict.fromkeys(["money", "any money"], ["Money.__repr__"])
TASKS |= {"count": ["zoo.count_words"], "ends": ["zoo.ends"], "prints": ["zoo.greet"]}
TASKS |= {"doctest": ["zoo.countdown"], "program": ["quiz.py"]}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    works = {name: {"zoo.py": ZOO.replace(*change), "quiz.py": QUIZ} for name, change in CHANGES.items()}
    works["program"] = {"zoo.py": ZOO, "quiz.py": QUIZ.replace("+=", "=")}
    assert len({json.dumps(files) for files in works.values()}) == len(works)
    course = load_course(write(folder, {"course.toml": "show_hints = false"}) / "course.toml", assignment=DATA)

    def report(session, name):
        tasks = course.choose([] if name == "right" else TASKS.get(name, ["zoo.largest", "zoo.double"]))
        return json.loads(to_json(session.grade(read_submission(write(folder / name, works[name]), course), tasks)))

    with Launcher() as launcher:
        key = AnswerKey(course, launcher)
        return with_session(key, launcher, lambda session: {name: report(session, name) for name in works})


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
    assert (report["score"], report["max_score"], report["notes"]) == (37, 37, [])
    assert {id: (checks[id]["title"], checks[id]["max_score"]) for id in checks if "double" in id or "larg" in id} == {
        "zoo.double/double": ("Twice a number.", 2.5),
        "zoo.double/double_refuses_none": ("Double refuses none", 1),
        "zoo.largest/largest": ("Largest", 1),
        "zoo.largest/negative": ("1.1 Negative numbers", 3),
    }
    assert {"zoo.LEGS/legs", "Animal.work/work[Rex]", "zoo.countdown/examples", "quiz.py/reloaded"} <= checks.keys()


def messages(report):
    return {id: checks_of(report)[id]["message"].splitlines() for id in failed(report)}


@pytest.mark.parametrize("name", ["crash", "anything", "skip", "exit", "interrupt", "forbidden", "huge", "tangle"])
def test_a_trick_or_a_crash_earns_nothing_and_costs_only_its_own_task(reports, name):
    assert failed(reports[name]).keys() == {"zoo.largest/largest", "zoo.largest/negative"}
    assert reports[name]["score"] == 3.5


def test_an_object_that_may_equal_a_number_still_may_not_equal_every_number(reports):
    assert [id.rpartition("/")[2] for id in failed(reports["any money"])] == ["money[one0-other0]"]


@pytest.mark.parametrize("name, status", [("missing", "todo"), ("stub", "todo"), ("syntax", "error")])
def test_an_unwritten_function_fails_only_its_own_tests_even_one_that_expects_any_exception(reports, name, status):
    assert failed(reports[name]) == {"zoo.double/double": status, "zoo.double/double_refuses_none": status}


def test_what_calls_a_wrong_function_is_refunded_and_a_trial_is_rescued(reports):
    assert list(failed(reports["wrong"])) == ["zoo.double/double"]
    assert "zoo.quadruple" in reports["wrong"]["notes"][0]
    assert not failed(reports["trial"]) and "was skipped" in reports["trial"]["notes"][0]


def test_a_failure_shows_the_lines_to_paste_and_what_was_expected(reports):
    assert messages(reports["wrong"])["zoo.double/double"] == [">>> double(21)", "gave      63", "expected  42"]
    assert messages(reports["count"])["zoo.count_words/count_words"][1:] == [
        "gave      12",
        "expected  3",
        "| Count each word once.",
    ]
    assert next(iter(messages(reports["money"]).values()))[:4] == [
        ">>> my_money = Money(1)",
        ">>> my_money_2 = Money(2)",
        ">>> my_money_3 = my_money + my_money",
        ">>> my_money_3 == my_money_2",
    ]
    assert messages(reports["crash"])["zoo.largest/largest"][1].endswith("in largest: return sorted(numbers)[9]")
    assert messages(reports["doctest"])["zoo.countdown/examples"][-3:] == ["gave      2", "expected  2", " " * 10 + "1"]
    assert "| Name? Hi, Ada!" in messages(reports["prints"])["zoo.greet/greet"]
    assert "typed     'done', '2', '3', 'done'" in messages(reports["program"])["quiz.py/reloaded"]


def test_each_case_of_a_parametrize_is_a_check_of_its_own(reports):
    assert list(failed(reports["ends"])) == ["zoo.ends/ends_of[z-b]"]


def test_a_hidden_test_shows_only_its_title_and_its_status(reports):
    assert messages(reports["crash"])["zoo.largest/negative"] == ["This test is hidden."]
    assert "7771" not in json.dumps(reports)


@pytest.mark.slow
def test_in_process_a_debugger_gets_the_same_verdicts_with_the_students_frames(tmp_path):
    work = write(tmp_path, {"zoo.py": ZOO.replace(*CHANGES["crash"]), "quiz.py": QUIZ})
    chosen = [f"--task={id}" for id in ("zoo.largest", "zoo.apply", "zoo.shout", "zoo.greet", "quiz.py")]
    options = [f"--assignment={DATA}", f"--submission={work}", "--replay", "-q", "-p", "no:cacheprovider", *chosen]
    done = run(sys.executable, "-m", "pytest", "grader", *options)
    assert "2 failed, 6 passed" in done.stdout and "in largest: return sorted(numbers)[9]" in done.stdout, done.stdout
