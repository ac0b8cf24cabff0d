"""`pytest grader --submission PATH` in the checkout: the official run, with pytest's own options."""

import sys
from xml.etree import ElementTree

import pytest
from builds import REVERSED_DIFF
from commands import changed, grader, run, submission, write


def plain(*arguments):
    return run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments)


@pytest.fixture
def work(tmp_path):
    """A submission with one mistake, which a later task meets too."""
    return submission(tmp_path / "work", twod=changed("twod", *REVERSED_DIFF))


def test_it_ends_with_the_report_of_grade_and_its_junit_has_the_final_outcomes(work, tmp_path):
    done = plain("grader", "--submission", work, f"--junitxml={tmp_path / 'out.xml'}")
    assert done.returncode == 1 and done.stdout.endswith("Score: 95/100\n")
    assert done.stdout.endswith(grader("grade", work).stdout)
    cases = list(ElementTree.parse(tmp_path / "out.xml").iter("testcase"))
    assert sum(int(case.find(".//property[@name='score']").get("value")) for case in cases) == 95
    failures = [failure.text for case in cases for failure in case.iter("failure")]
    assert failures and all(".diff(" in text and "Hint" in text for text in failures), "refunded checks pass"


def test_the_courses_options_work(tmp_path):
    write(tmp_path, {"course.toml": "points.TwoD.diff = 25"})
    options = "--config", tmp_path / "course.toml", "--parts", "twod", "--seed", "7"
    done = plain("grader", "--submission", "solution", *options)
    assert done.returncode == 0 and done.stdout.endswith("Score: 50/50\n") and "warning" not in done.stdout


def test_k_runs_some_checks_and_the_total_stays(work):
    done = plain("grader", "--submission", work, "-k", "twod and pads")
    assert done.returncode == 0 and "1 passed" in done.stdout and done.stdout.endswith("Score: 3/100\n")


def test_x_stops_at_the_first_failure(work):
    done = plain("grader", "--submission", work, "-x")
    assert done.returncode == 1 and " 1 failed" in done.stdout
    assert "0/20  not run" in done.stdout and "Start with TwoD.diff" in done.stdout


@pytest.mark.parametrize("form", ["grader --submission {}", "--submission={} grader", "--submission={}"])
def test_a_students_own_pytest_files_never_run(work, tmp_path, form):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    files = dict.fromkeys(["conftest.py", "collisions/conftest.py", "tests/conftest.py", "test_a.py", "trap.py"], trap)
    write(work, files | {"pytest.ini": "[pytest]\npythonpath = .\naddopts = -p trap"})
    done = plain(*[word.format(work) for word in form.split()], "--parts", "twod")
    assert done.stdout.endswith("Score: 25/30\n") and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grader", "Say what to grade"),
        ("grader --submission nowhere", "No such file or folder: nowhere"),
        ("grader/checks/test_bal.py --submission solution", "No such file or folder"),
        ("grader --submission solution --task Ball.fly", "No task 'Ball.fly'"),
        ("grader --submission solution --pdb", "use --in-process --pdb"),
        ("grader --submission solution --trace", "use --in-process --pdb"),
    ],
)
def test_a_wrong_call_is_named_and_gives_no_score(arguments, message):
    done = plain(*arguments.split())
    assert done.returncode == pytest.ExitCode.USAGE_ERROR and message in done.stderr and "Score" not in done.stdout
