"""`grader grade`: scores, options, reports and exit statuses."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from commands import KIT, SOLUTION, changed, environment, failing, graded, grader, source, submission, write

CORE_POINTS = [4, 6, 5, 5, 5, 5, 4, 6, 12, 12, 16, 20]
CORNER = changed("ball", "if _reaches_wall(self.coords.y", "elif _reaches_wall(self.coords.y")
# Right on every written case, whose numbers all have two decimals at most.
ROUNDED = changed("twod", "TwoD(self.x * scalar, self.y * scalar)", "TwoD(round(self.x * scalar, 2), self.y * scalar)")


def test_the_solution_earns_100_from_any_folder(tmp_path):
    done = grader("grade", SOLUTION, "--json", "report.json", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Score: 100/100")
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["version"], report["score"], report["max_score"], report["seed"]) == (1, 100, 100, 0)
    assert [task["score"] for task in report["tasks"]] == CORE_POINTS


def test_the_starter_earns_0_in_a_list_of_one_screen():
    done = grader("grade", KIT / "starter")
    lines = done.stdout.splitlines()
    assert (done.returncode, lines[-1]) == (1, "Score: 0/100")
    assert len(lines) <= 40 and done.stdout.count("to do") == 12
    assert lines[-2].startswith("Start with TwoD.__init__")


@pytest.mark.parametrize("folder, score", [("solution", 300), ("starter", 0)])
def test_all_parts_are_out_of_300(folder, score):
    assert grader("grade", KIT / folder, "--parts", "all").stdout.endswith(f"Score: {score}/300\n")


def test_files_with_no_package_folder_earn_100(tmp_path):
    files = {"twod.py": source("twod"), "ball.py": changed("ball", "from .twod", "from twod")}
    assert graded(write(tmp_path / "s", files))["score"] == 100


def test_a_failure_gives_the_call_then_the_answer_then_what_was_expected(tmp_path):
    done = grader("grade", submission(tmp_path / "s", ball=CORNER))
    assert (
        "Ball.update_velocity_wall: A corner turns both.\n"
        "    >>> Ball(1, TwoD(19, 11), TwoD(3, 2), 2).update_velocity_wall(20, 12)\n"
        "    gave      TwoD(-3, 2)\n"
        "    expected  TwoD(-3, -2)\n"
    ) in done.stdout
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "Score: 96/100")
    assert "\033" not in done.stdout


def test_every_format_has_the_same_points(tmp_path):
    options = ["--junit", tmp_path / "r.xml", "--html", tmp_path / "r.html"]
    report = graded(submission(tmp_path / "s", ball=CORNER), *options)
    root = ElementTree.parse(tmp_path / "r.xml").getroot()
    points = [int(each.get("value")) for each in root.findall(".//testcase//property[@name='score']")]
    assert report["score"] == sum(points) == 96 and root.get("failures") == "1"
    assert "96/100" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_only_the_chosen_tasks_and_parts_count(tmp_path):
    path = submission(tmp_path / "s", ball=CORNER)
    report = graded(path, "--task", "Ball.update_velocity_wall", "--task", "TwoD.diff")
    assert [(task["id"], task["score"]) for task in report["tasks"]] == [
        ("TwoD.diff", 5),
        ("Ball.update_velocity_wall", 12),
    ]
    assert grader("grade", path, "--parts", "twod").returncode == 0


def test_generated_cases_catch_what_the_written_ones_miss_and_follow_the_seed(tmp_path):
    path = submission(tmp_path / "s", twod=ROUNDED)
    public = grader("grade", path, "--public", "--parts", "twod")
    assert public.returncode == 0 and "The official run tries more" in public.stdout
    first, again, other = (graded(path, "--parts", "twod", "--seed", seed) for seed in (7, 7, 8))
    assert first == again and first["score"] == other["score"] == 25
    assert failing(first)["TwoD.mult"]["message"] != failing(other)["TwoD.mult"]["message"]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["grade", "nowhere"], "nowhere"),
        (["grade", "solution", "--parts", "twod,bal"], "'bal'"),
        (["grade", "solution", "--task", "Ball.bounce"], "'Ball.bounce'"),
        (["grade", "solution", "--seed", "x"], "--seed"),
        (["grade", "solution", "--config", "nowhere.toml"], "nowhere.toml"),
        (["grade", "solution", "--json", "README.md/report.json"], "Cannot write"),
        (["audit", "--jobs", "0"], "--jobs"),
        ([], "COMMAND"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(arguments, cause):
    done = grader(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr


@pytest.mark.parametrize("command", ["grade", "class", "audit", "play", "build", "build student", "build starter"])
def test_every_command_has_help_with_an_example(command):
    done = grader(*command.split(), "--help")
    assert done.returncode == 0 and f"example:\n  grader {command}" in done.stdout


def test_a_console_that_is_not_utf8_gets_the_whole_report(tmp_path):
    twod = changed("twod", 'f"({self.x:.2f}, {self.y:.2f})"', '"⟨π⟩"')
    done = grader("grade", submission(tmp_path / "s", twod=twod), env=environment(PYTHONIOENCODING="ascii"))
    assert "\\u03c0" in done.stdout and done.stdout.endswith("Score: 94/100\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_colour_unless_it_asks_for_none(no_colour):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "grader", "grade", SOLUTION, "--task", "TwoD.diff"]
    subprocess.run(command, stdout=theirs, env=environment(TERM="xterm", NO_COLOR=no_colour), check=True)
    shown = os.read(ours, 10_000)
    os.close(ours), os.close(theirs)
    assert (b"\033[32mpassed" in shown) == (not no_colour)
