"""`grader new --solution … --tests …`, from a teacher's files to a download and a graded class."""

import csv
import json
import sys

import pytest
from builds import built, contents, succeed, unpacked
from commands import environment, failing, graded_together, grader, run, write

from grader.engine.front.judge import with_session
from grader.engine.running.launcher import Launcher
from grader.tools.build.autograder import to_results
from grader.tools.build.gradescope_late import Lateness
from grader.tools.key.answer_key import AnswerKey
from grader.tools.key.solution import solution_with
from grader.tools.settings.config import load_course

SOLUTION = '''from sizes import SQUARES

FIRST = 1
POWERS = [FIRST * 2**number for number in range(SQUARES)]


def even(number):
    """
    >>> even(2)
    True
    """
    return number == 0 or odd(number - 1)


def odd(number):
    return number != 0 and even(number - 1)


def check(number):
    if not 1 <= number <= 64:
        raise ValueError("There is no such square on the board")


def square(number):
    """Return the grains on a square."""
    check(number)
    return POWERS[number - 1]


if __name__ == "__main__":
    print(square(3))
'''
TESTS = """import subprocess, pytest
from Grains import FIRST, square
from wording import THIRD

def test_first():
    assert FIRST == 1

def test_third(expected):
    assert square(THIRD) == expected

def test_none():
    with pytest.raises(ValueError):
        square(0)

def test_runs():
    subprocess.run(["python", "Grains.py"], check=True)
"""
HIDDEN = """import unittest
from gradescope_utils.autograder_utils.decorators import visibility, weight
import Grains

class Last(unittest.TestCase):
    @weight(2.5)
    @visibility("after_due_date")
    def test_unseen_square(self):
        self.assertEqual(Grains.square(64), int(open("unseen.txt").read()))
"""
COURSE = {
    "Grains.py": SOLUTION,
    "sizes.py": "SQUARES = 64\n",
    "tests/test_Grains.py": TESTS,
    "tests/wording.py": "THIRD = 3\n",
    "tests/conftest.py": "import pytest\n@pytest.fixture\ndef expected():\n    return 4\n",
    "tests/later.py": HIDDEN,
    "tests/unseen.txt": str(2**63),
}
WRONG = SOLUTION.replace("2**number", "min(2**number, 99)")


def new(folder, files, *options):
    return grader("new", "lab", *options, cwd=write(folder, files))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adopted")
    tests = ["--tests", "tests/test_Grains.py", "--tests", "tests/later.py"]
    return folder / "lab", succeed(new(folder, COURSE, "--solution", "Grains.py", *tests, "--given", "sizes.py")).stdout


def test_it_names_the_test_that_cannot_be_used_and_keeps_the_rest(made):
    (left_out,) = [line for line in made[1].splitlines() if line.startswith("Left out")]
    assert "test_Grains.py, test_runs" in left_out and "PART.program()" in left_out
    assert "4 checks worth 5.5 points. Students hand in Grains.py." in made[1]


def test_the_download_has_no_solution_and_no_hidden_test_and_its_hand_in_is_graded_in_a_class(made, tmp_path):
    lab = made[0]
    home = unpacked(built("student", tmp_path / "lab.zip", "--assignment", lab), tmp_path / "home")
    everything = b"".join(contents(home).values())
    assert not [
        text
        for text in (b"unseen_square", b"%d" % 2**63, b"2**number", b"no such square", b"odd(number")
        if text in everything
    ]
    starter = (home / "Grains.py").read_text()
    assert "define FIRST here" in starter and "Return the grains" in starter and "__main__" not in starter
    alone = {"cwd": home, "env": environment(PYTHONPATH="")}
    write(home, {"Grains.py": WRONG})
    assert "Score: 3/3" in succeed(run(sys.executable, "hand_in.py", **alone)).stdout

    write(tmp_path, {"class/ada.zip": (home / "hand-in.zip").read_bytes(), "class/bo/grains (1).py": SOLUTION})
    grader("class", "class", "--assignment", lab, "--out", "results", "--jobs", "1", cwd=tmp_path)
    with open(tmp_path / "results/grades.csv", encoding="utf-8-sig") as table:
        assert {row["id"]: float(row["score"]) for row in csv.DictReader(table)} == {"ada": 3, "bo": 5.5}


def test_gradescope_shows_a_test_only_when_it_says(made):
    course = load_course(assignment=made[0])
    with Launcher() as launcher:
        work = solution_with(course, {"Grains": WRONG})
        report = with_session(AnswerKey(course, launcher), launcher, lambda judge: judge.grade(work))
    results = to_results(report, "visible", Lateness())
    withheld = [test for test in results["tests"] if test["status"] == "failed"]
    assert [(test["visibility"], test["max_score"]) for test in withheld] == [("after_due_date", 2.5)]
    assert results["score"] == 3 and "square" not in results["output"]


def test_the_audit_says_what_the_old_tests_miss(made, tmp_path):
    options = ["--seeds", "1", "--jobs", "1", "--json", tmp_path / "audit.json"]
    done = grader("audit", "--assignment", made[0], *options)
    assert "Grains.py, line 20: no check notices if `64` becomes `65`. This mutant of Grains.check" in done.stdout
    findings = json.loads((tmp_path / "audit.json").read_text())["findings"]
    assert [each["id"] for each in findings if each["gaps"]] == ["mutants"]


def test_runs_may_hold_prompts_or_typed_lines_or_have_no_output(tmp_path):
    program = 'name = input("Name: ")\nif not name:\n    exit("None")\nprint("Hi,", name * int(input("Times: ")))\n'
    runs = {
        "plain": ("\ufeffAda\r\n1\r\n", "Hi, Ada\r\n"),
        "with prompts": ("Bo\n2", "Name: Times: Hi, BoBo\n"),
        "terminal": ("Cy\n1\n", "Name: Cy\nTimes: 1\nHi, Cy"),
        "exit": ("\n", ""),
        "wrong": ("Di\n1\n", "Hi, Ed\n"),
    }
    files = {f"runs/{name}.{end}": text for name in runs for end, text in zip(("in", "out"), runs[name], strict=True)}
    files |= {"runs/open.in": "Fay\n3\n", "runs/crash.in": "Gus\nx\n", "lab-1.py": program}
    said = succeed(new(tmp_path, files, "--solution", "lab-1.py", "--tests", "runs")).stdout
    assert "wrong.in: Line 1 of wrong.out is not what" in said and "crash.in: The solution fails it: ValueError" in said
    works = {
        "right/lab-1 (2).py": program.replace("Name: ", "Who? "),
        "wrong/lab-1.py": program.replace("* int", "and"),
    }
    paths = [write(tmp_path, works) / name for name in works]
    reports = graded_together(paths, assignment=tmp_path / "lab")
    assert [(report["score"], report["max_score"]) for report in reports] == [(5, 5), (1, 5)]


def test_doctests_grade_what_the_teachers_starter_lacks(tmp_path):
    given = 'def twice(n):\n    """\n    >>> twice(2)\n    4\n    """\n    return sum(n for _ in range(2) if True)\n'
    task = 'def more(n):\n    """\n    >>> more(2)\n    5\n    >>> more(1)\n    0\n    """\n    '
    files = {"sol/hw.py": f"{given}{task}return twice(n) + 1\n", "hw_stub.py": f"{given}{task}return ___\n"}
    said = succeed(new(tmp_path, files, "--solution", "sol", "--starter", "hw_stub.py")).stdout
    assert "Left out hw.more, more(1)" in said and "1 check worth 1 point" in said
    home = unpacked(built("student", tmp_path / "lab.zip", "--assignment", tmp_path / "lab"), tmp_path / "home")
    assert (home / "hw.py").read_text() == files["hw_stub.py"]
    lab = write(tmp_path / "lab", {"starter/hw.py": files["sol/hw.py"]})
    assert "is the solution itself" in grader("build", "student", "--assignment", lab, "--out", lab / "a.zip").stderr


@pytest.mark.parametrize("package", ["", "shapes"])
def test_a_solution_of_several_files_may_have_one_that_no_test_is_about(tmp_path, package):
    dotted = f"{package}." if package else ""
    files = {
        "area.py": f"from {dotted}units import scaled\ndef area(side):\n    return scaled(side) ** 2\n",
        "units.py": "def scaled(length):\n    return sum(length for _ in range(10) if True)\n",
        **({"__init__.py": ""} if package else {}),
    }
    folder = package or "solved"
    tests = {"area_test.py": f"from {dotted}area import area\ndef test_area():\n    assert area(2) == 400\n"}
    write(tmp_path / folder, files)
    assert "hand in units.py, area.py" in succeed(new(tmp_path, tests, "--solution", folder, "--tests", *tests)).stdout
    starter = built("starter", tmp_path / "starter", "--assignment", tmp_path / "lab")
    right, unwritten = graded_together([tmp_path / folder, starter], assignment=tmp_path / "lab")
    assert not failing(right) and unwritten["score"] == 0 and b"range(10)" not in b"".join(contents(starter).values())


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--tests tests", "need --solution"),
        ("--solution absent.py", "No such file or folder: absent.py"),
        ("--solution tests/unseen.txt", "put data in --given"),
        ("--solution Grains.py --tests tests", "imports sizes.py. Add it to --given"),
        ("--solution sizes.py", "has no doctests"),
        ("--solution sizes.py --tests sizes.py", "no file with a test_ function"),
        ("--solution sizes.py --tests tests/later.py", "no test can be used"),
        ("--solution sizes.py --solution old/sizes.py", "have the same name"),
        ("--solution sizes.py --tests old", "has no 1.in beside it"),
        ("--solution broken.py", "broken.py, line 1"),
        ("--solution ex1.2.py", "no other dot"),
        ("--solution sizes.py Grains.py --starter broken.py", "Is it for --given?"),
    ],
)
def test_a_wrong_call_names_its_cure_and_writes_nothing(tmp_path, options, said):
    done = new(
        tmp_path, COURSE | {"old/sizes.py": "", "old/1.out": "", "broken.py": "def (", "ex1.2.py": ""}, *options.split()
    )
    assert done.returncode == 2 and said in done.stderr and len(done.stderr.splitlines()) == 1, done.stderr
    assert not (tmp_path / "lab").exists()
