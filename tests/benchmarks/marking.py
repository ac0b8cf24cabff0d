"""Time a save and the next student in `grader mark`. docs/benchmarks.md has the figures.

pip install ".[test,benchmark]"
python tests/benchmarks/marking.py [STUDENTS]
"""

import argparse
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

KIT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(KIT), str(KIT / "tests" / "support")]

from commands import grader  # noqa: E402
from grading import write_class  # noqa: E402
from invented_class import read_table, save_table  # noqa: E402
from marker import Marker  # noqa: E402

TURNS = 40


def graded_class(folder, count):
    """Grade a class, and mark all but the last few: each has a mark, a comment and a comment on a line."""
    ids = [student.name for student in write_class(folder / "class", count)]
    (folder / "course.toml").write_text("[by_hand]\nstyle = 10\n")
    done = grader("class", folder / "class", "--out", folder / "out", "--config", folder / "course.toml", cold=True)
    assert done.returncode == 1, done.stderr
    rows = [["id", "style", "comment", "file", "line"]]
    for number, id in enumerate(ids[: -2 * TURNS - 1]):
        rows += [[id, 7, f"Comment {number}: say what each function is for.", "", ""], [id, "", "Why?", "ball.py", 9]]
    save_table(folder / "marks.csv", rows)


def by_requests(marker):
    """Yield the seconds from sending a mark to having the next student's page."""
    _, html = marker.ask("next")
    for _ in range(TURNS):
        page, work = re.search(r'data-page="(.*?)" data-work="(.*?)"', html).groups()
        sent = {"action": "set", "page": page, "work": work, "column": "style"}
        began = time.perf_counter()
        assert marker.ask(f"review/{page}", sent | {"was": "", "now": "8", "leaving": 1})[0] == 200
        _, html = marker.ask(f"next?from={page}")
        yield time.perf_counter() - began


def in_chromium(marker):
    """Yield the seconds from the key Enter, with a mark that is not saved yet, to the next page being ready."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_init_script("addEventListener('keydown', () => sessionStorage.pressed = Date.now(), true)")
        page.add_init_script("addEventListener('load', () => window.took = Date.now() - sessionStorage.pressed)")
        page.goto(f"{marker.root}next")
        for _ in range(TURNS):
            with page.expect_navigation():
                page.keyboard.type("8\n")
            yield page.evaluate("took") / 1000


def measure(folder):
    """Print the median and the slowest turn, without a browser and with one."""
    began, rows = time.perf_counter(), len(read_table(folder / "marks.csv"))
    with Marker(folder / "out", folder / "marks.csv") as marker:
        print(f"{rows - 1:,} rows of marks. The server starts in {time.perf_counter() - began:.1f} s")
        for way in (by_requests, in_chromium):
            server = psutil.Process(marker.process.pid)
            used = sum(server.cpu_times()[:2])
            turns = [1000 * seconds for seconds in way(marker)]
            used = sum(server.cpu_times()[:2]) - used
            print(f"  {way.__name__}: median {statistics.median(turns):.0f} ms of {TURNS}, slowest {max(turns):.0f} ms")
            print(f"    the server's processor time: {1000 * used / TURNS:.0f} ms a turn")
    assert len(read_table(folder / "marks.csv")) == rows + 2 * TURNS


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("students", type=int, nargs="?", default=1500)
    with tempfile.TemporaryDirectory() as scratch:
        graded_class(Path(scratch), parser.parse_args().students)
        measure(Path(scratch))
