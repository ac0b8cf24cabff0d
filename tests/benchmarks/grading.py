"""Time the grader beside bare pytest and gradescope-utils, in one run. docs/benchmarks.md has the figures.

pip install ".[benchmark]"
python tests/benchmarks/grading.py one class large
"""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, cycle, islice, zip_longest
from pathlib import Path

import psutil

KIT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(KIT))

from grader.calls import Thing, show  # noqa: E402
from grader.checks import ASSIGNMENT  # noqa: E402
from grader.tools.key.mistakes import known_mistakes  # noqa: E402
from grader.tools.key.pool import usable_cores  # noqa: E402
from grader.tools.key.solution import solution_source  # noqa: E402
from grader.tools.settings.config import load_course  # noqa: E402

CORE = load_course()
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
# Other plugins that happen to be installed would slow bare pytest down, and flatter the grader.
BARE = ["-m", "pytest", "-q", "--disable-plugin-autoload", "-p", "no:cacheprovider"]
HEAD = """import math, unittest
from collisions.ball import Ball
from collisions.twod import TwoD

def near(got, expected):
    return math.isclose(got, expected, abs_tol=1e-9)
"""


def assertions():
    """Return 40 plain assertions, one written case each, with every check of the core among them."""

    def equal(name, expected):
        if isinstance(expected, Thing):
            fields = zip(expected._shape.fields, expected, strict=True)
            return " and ".join(equal(f"{name}.{field}", value) for field, value in fields)
        return f"{name} == {expected!r}" if isinstance(expected, str | bool) else f"near({name}, {show(expected)})"

    rounds = zip_longest(*(check.cases for task in CORE.tasks for check in task.checks))
    cases = islice(filter(None, chain.from_iterable(rounds)), 40)
    return [f"got = {call}; assert {equal('got', expected)}" for call, expected in cases]


def write_suites(folder):
    """Write those as a pytest file and as a gradescope-utils script, and return the command for each."""
    lines = list(enumerate(assertions()))
    (folder / "test_plain.py").write_text(HEAD + "".join(f"\ndef test_{n}():\n    {line}\n" for n, line in lines))
    (folder / "run_tests.py").write_text(
        f"{HEAD}from gradescope_utils.autograder_utils import decorators, json_test_runner\n"
        + "class Checks(unittest.TestCase):\n"
        + "".join(f"    @decorators.weight(2.5)\n    def test_{n}(self):\n        {line}\n" for n, line in lines)
        + "json_test_runner.JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Checks))\n"
    )
    return [*BARE, folder / "test_plain.py"], [folder / "run_tests.py"]


def write_class(folder, count):
    """Write submissions that all differ: every third has a known mistake, and the rest are right in several styles."""
    solution = {module: solution_source(ASSIGNMENT, module) for module in CORE.modules}
    styles = [
        {path.stem: path.read_text() for path in ball.parent.glob("*.py")}
        for ball in ASSIGNMENT.staff.glob("variants/*/ball.py")
    ]
    mistakes = chain.from_iterable(zip_longest(*map(known_mistakes, CORE.tasks)))
    wrong = cycle([{mistake.task.part.name: mistake.source()} for mistake in mistakes if mistake])
    # `from twod import` would not work under bare pytest, which would then have less to do.
    right = cycle([{}, *(style for style in styles if "geometry" not in style and "from twod" not in style["ball"])])
    for number in range(count):
        package = folder / f"student{number:04}" / "collisions"
        package.mkdir(parents=True)
        sources = solution | next(right if number % 3 else wrong)
        for module in CORE.modules:
            (package / f"{module}.py").write_text(f"{sources[module]}\nSTUDENT = {number}\n")
    return sorted(folder.iterdir())


def start(arguments, path):
    """Start Python with a folder to import from."""
    command = [sys.executable, *map(str, arguments)]
    env = ENVIRONMENT | {"PYTHONPATH": str(path)}
    return subprocess.Popen(command, cwd=path, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def seconds(arguments, path, statuses=(0,)):
    """Return how long a whole process takes."""
    began = time.perf_counter()
    status = start(arguments, path).wait()
    assert status in statuses, f"{arguments} ended with status {status}"
    return time.perf_counter() - began


def one(folder):
    """One official grading beside one bare pytest run, taking turns."""
    bare, _ = write_suites(folder)
    submission = write_class(folder / "one", 2)[1]
    commands = [(["-m", "grader", "grade", submission], KIT), (bare, submission)]
    rounds = [[seconds(*command) for command in commands] for _ in range(22)][1:]  # the first fills caches
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"One submission, median of {len(rounds)}: grader grade {ours:.3f} s, bare pytest {theirs:.3f} s")
    print(f"  the grader takes {ours / theirs:.2f} times as long")


def grade_class(download, out, measure_memory=False, spoilt=None):
    """Return the seconds that `grader class` takes, and the most memory that its processes held together."""
    began, peak = time.perf_counter(), 0
    process = start(["-m", "grader", "class", download, "--out", out], KIT)
    while measure_memory and process.poll() is None:
        with suppress(psutil.Error):
            family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.25)
    assert process.wait() == (1 if spoilt else 0)  # a score that falls needs a person
    took = time.perf_counter() - began
    with open(out / "grades.csv", encoding="utf-8-sig") as file:
        full = [row["score"] == "100" for row in csv.DictReader(file)]
    assert full == [bool(number % 3) and number != spoilt for number in range(len(full))]
    return took, peak / 2**20


def grade_again(download, out):
    """Give one right student a classmate's mistake, which is dearer to grade than a mend, and time the next run."""
    wrong, right = sorted(download.iterdir())[27:29]
    shutil.copytree(wrong, right, dirs_exist_ok=True)
    return grade_class(download, out, spoilt=28)[0]


def whole_class(folder, count=200):
    """A class beside one run a student of the others, all on every core, taking turns."""

    def one_run_each(command, students):
        began = time.perf_counter()
        with ThreadPoolExecutor(usable_cores()) as pool:
            list(pool.map(seconds, [command] * count, students, [(0, 1)] * count))
        return time.perf_counter() - began

    commands, rounds = write_suites(folder), []
    for turn in range(3):
        students = write_class(folder / f"class{turn}", count)
        ours, _ = grade_class(folder / f"class{turn}", folder / f"out{turn}")
        others = [one_run_each(command, students) for command in commands]
        rounds.append([ours, *others, grade_again(folder / f"class{turn}", folder / f"out{turn}")])
    *medians, again = map(statistics.median, zip(*rounds, strict=True))
    print(f"{count} submissions on {usable_cores()} cores, median of {len(rounds)}:")
    for name, took in zip(("grader class", "bare pytest", "gradescope-utils"), medians, strict=True):
        print(f"  {name} {took:.1f} s, {took / count * 1000:.1f} ms each, {took / medians[0]:.1f} times the grader's")
    print(f"  a second run with one changed student {again:.2f} s, {again / medians[0]:.0%} of the first")


def large_class(folder, count=2000):
    """Time and memory at ten times the size."""
    write_class(folder / "large", count)
    took, peak = grade_class(folder / "large", folder / "large-out", measure_memory=True)
    print(f"{count} submissions: grader class {took:.1f} s, {took / count * 1000:.1f} ms each, {peak:.0f} MB at most")
    print(f"  a second run with one changed student {grade_again(folder / 'large', folder / 'large-out'):.1f} s")


if __name__ == "__main__":
    benchmarks = {"one": one, "class": whole_class, "large": large_class}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("which", nargs="+", choices=benchmarks)
    with tempfile.TemporaryDirectory() as scratch:
        for name in parser.parse_args().which:
            benchmarks[name](Path(scratch))
