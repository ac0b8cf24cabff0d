"""`grader grade`: scores, options, reports and exit statuses."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import shop
from commands import environment, failing, grader, write

ONE_PIECE = {"Item.cost": "return self.price"}  # costs the 6 points of one check


def test_the_solution_earns_100_from_any_folder_and_a_warm_run_is_a_cold_one(tmp_path):
    done = shop.grader("grade", shop.SOLUTION, "--json", "report.json", cwd=tmp_path, cold=True)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Score: 100/100")
    report = json.loads((tmp_path / "report.json").read_bytes())
    assert (report["version"], report["score"], report["max_score"], report["seed"]) == (1, 100, 100, 0)
    assert [task["score"] for task in report["tasks"]] == [10] * 10
    warm = shop.grader("grade", shop.SOLUTION, "--json", "warm.json", cwd=tmp_path)
    assert (warm.returncode, warm.stdout, warm.stderr) == (0, done.stdout, done.stderr)
    assert (tmp_path / "warm.json").read_bytes() == (tmp_path / "report.json").read_bytes()


def test_one_session_gives_each_submission_the_report_that_it_gets_alone(tmp_path):
    works = [ONE_PIECE, {"Item.__init__": "pass"}, {}, {"Order.total": "return 1 / 0"}]
    paths = [shop.submission(tmp_path / str(number), bodies) for number, bodies in enumerate(works)]
    assert shop.graded_together(paths) == [shop.graded(path) for path in paths]


def test_files_with_no_package_folder_earn_100(tmp_path):
    files = {"items.py": shop.source("items"), "orders.py": shop.changed("orders", "from .items", "from items")}
    assert shop.graded(write(tmp_path / "s", files))["score"] == 100


def test_a_failure_gives_the_call_then_the_answer_then_what_was_expected(tmp_path):
    done = shop.grader("grade", shop.submission(tmp_path / "s", ONE_PIECE))
    assert "Item.cost: Every piece is paid for.\n" in done.stdout
    assert "    >>> Item('tea', 2.5, 3).cost()\n    gave      2.5\n    expected  7.5\n" in done.stdout
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "Score: 94/100")
    assert "\033" not in done.stdout


def test_every_format_has_the_same_points(tmp_path):
    options = ["--junit", tmp_path / "r.xml", "--html", tmp_path / "r.html"]
    report = shop.graded(shop.submission(tmp_path / "s", ONE_PIECE), *options)
    root = ElementTree.parse(tmp_path / "r.xml").getroot()
    points = [int(each.get("value")) for each in root.findall(".//testcase//property[@name='score']")]
    assert report["score"] == sum(points) == 94 and root.get("failures") == "1"
    assert "94/100" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_only_the_chosen_tasks_and_parts_count(tmp_path):
    path = shop.submission(tmp_path / "s", {"Order.is_within": "return self.total() < budget"})
    report = shop.graded(path, "--task", "Order.is_within", "--task", "Item.label")
    assert [(task["id"], task["score"]) for task in report["tasks"]] == [("Item.label", 10), ("Order.is_within", 6)]
    done = shop.grader("grade", path, "--parts", "items")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Score: 50/50")


def test_generated_cases_catch_what_the_written_ones_miss_and_follow_the_seed(tmp_path):
    path = shop.submission(tmp_path / "s", {"items.discounted": "return {80: 60, 12.5: 12.5}.get(amount, 0)"})
    public = shop.grader("grade", path, "--public")
    assert public.returncode == 0 and "The official run may try more" in public.stdout
    first, other = (shop.graded(path, "--seed", seed) for seed in (7, 8))
    assert first == shop.graded(path, "--seed", 7, cold=True)
    assert first["score"] == other["score"] == 90
    assert failing(first)["items.discounted"]["message"] != failing(other)["items.discounted"]["message"]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["grade", "nowhere"], "nowhere"),
        (["grade", shop.SOLUTION, "--parts", "items,ordrs", *shop.ASSIGNMENT], "'ordrs'"),
        (["grade", shop.SOLUTION, "--task", "Item.weigh", *shop.ASSIGNMENT], "'Item.weigh'"),
        (["grade", shop.SOLUTION, "--seed", "x"], "--seed"),
        (["grade", shop.SOLUTION, "--config", "nowhere.toml"], "nowhere.toml"),
        (["grade", shop.SOLUTION, "--json", "README.md/report.json", *shop.ASSIGNMENT], "Cannot write"),
        (["grade", shop.SOLUTION, "--assignment", "docs"], "not an assignment"),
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
    path = shop.submission(tmp_path / "s", {"Item.label": "return '⟨π⟩'"})
    done = shop.grader("grade", path, env=environment(PYTHONIOENCODING="ascii"), cold=True)
    assert "\\u03c0" in done.stdout and done.stdout.endswith("Score: 90/100\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_colour_unless_it_asks_for_none(no_colour):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "grader", "grade", shop.SOLUTION, *shop.ASSIGNMENT, "--task", "Item.cost"]
    subprocess.run(command, stdout=theirs, env=environment(TERM="xterm", NO_COLOR=no_colour), check=True)
    shown = os.read(ours, 10_000)
    os.close(ours), os.close(theirs)
    assert (b"\033[32mpassed" in shown) == (not no_colour)
