"""`pytest grader --submission=PATH` in the checkout: the official run, with pytest's own options."""

import shutil
import sys
from functools import partial
from xml.etree import ElementTree

import pytest
import shop
from commands import environment, run, write
from desk import WRONG_COST

LAB = f"--assignment={shop.LAB}"
slow = partial(pytest.param, marks=pytest.mark.slow)


def plain(*arguments):
    env = environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="-p timeout -p no:cacheprovider")
    return run(sys.executable, "-m", "pytest", *arguments, env=env)


@pytest.fixture
def work(tmp_path):
    """A submission with one mistake, which later tasks meet too."""
    return shop.submission(tmp_path / "work", WRONG_COST)


def test_it_ends_with_the_report_of_grade_and_its_junit_has_the_final_outcomes(work, tmp_path):
    elsewhere = shutil.copytree(shop.LAB, tmp_path / "lab")
    done = plain("grader", "--assignment", elsewhere, "--submission", work, f"--junitxml={tmp_path / 'out.xml'}")
    assert done.returncode == 1 and done.stdout.endswith("Score: 94/100\n")
    assert done.stdout.endswith(shop.grader("grade", work).stdout)
    cases = list(ElementTree.parse(tmp_path / "out.xml").iter("testcase"))
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == len(cases) == 12
    assert sum(int(case.find(".//property[@name='score']").get("value")) for case in cases) == 94
    (failure,) = [failure.text for case in cases for failure in case.iter("failure")]
    assert ".cost()" in failure and "Hint" in failure, "refunded checks pass"


@pytest.mark.slow
def test_the_courses_options_work_on_the_default_assignment(tmp_path):
    write(tmp_path, {"course.toml": "points.TwoD.diff = 25"})
    options = "--config", tmp_path / "course.toml", "--parts", "twod", "--seed", "7"
    done = plain("grader", "--submission", "solution", *options)
    assert done.returncode == 0 and " 25/25  passed" in done.stdout
    assert "warning" not in done.stdout and "Ball" not in done.stdout


@pytest.mark.slow
def test_x_stops_at_the_first_failure_and_gives_no_score(work):
    done = plain(LAB, f"--submission={work}", "-x")
    assert done.returncode == 1 and " 1 failed" in done.stdout
    assert "Start with Item.cost" in done.stdout and done.stdout.endswith("Checks passed: 3 of 4\n")


@pytest.mark.parametrize("form", ["grader --submission {}", slow("--submission={} grader"), slow("--submission={}")])
def test_a_students_own_pytest_files_never_run(work, tmp_path, form):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    files = dict.fromkeys(["conftest.py", "shop/conftest.py", "tests/conftest.py", "test_a.py", "trap.py"], trap)
    write(work, files | {"pytest.ini": "[pytest]\npythonpath = .\naddopts = -p trap"})
    done = plain(*[word.format(work) for word in form.split()], LAB, "--parts", "items")
    assert done.stdout.endswith("Score: 44/50\n") and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grader", "Say what to grade"),
        slow("--assignment=docs --submission=solution", "is not an assignment"),
        ("grader --submission nowhere", "No such file or folder: nowhere"),
        slow("grader/checks/test_bal.py --submission solution", "No such file or folder"),
        slow("grader --submission solution --task Ball.fly", "No task 'Ball.fly'"),
        ("grader --submission solution --pdb", "use --in-process --pdb"),
        slow("grader --submission solution --trace", "use --in-process --pdb"),
    ],
)
def test_a_wrong_call_is_named_and_gives_no_score(arguments, message):
    done = plain(*arguments.split())
    assert done.returncode == pytest.ExitCode.USAGE_ERROR and message in done.stderr and "Score" not in done.stdout
