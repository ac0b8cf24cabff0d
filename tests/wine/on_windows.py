"""The students' commands and `grader class` on Windows. tests/wine/run starts this under Wine.

On a real Windows with the kit installed: python -m pytest tests/wine/on_windows.py
"""

import csv
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from grader.checks import ASSIGNMENT

DIFF = "        return TwoD(self.x - other.x"
CORNER = "if _reaches_wall(self.coords.y, self.radius, ydim):", "elif _reaches_wall(self.coords.y, self.radius, ydim):"
LOOP = DIFF, f"        while True:\n            pass\n{DIFF}"
# IDLE runs on pythonw.exe, which has no console, and gives a program streams that are no files.
IDLE = """
import io, runpy, sys
class Window(io.StringIO):
    def isatty(self): return True
sys.stdout = sys.stderr = Window()
sys.__stdout__ = sys.__stderr__ = None
sys.argv = ["check.py"]
try:
    runpy.run_path("check.py", run_name="__main__")
finally:
    open("window.txt", "w", encoding="utf-8").write(sys.stdout.getvalue())
"""


def python(*arguments, cwd, program=sys.executable, typed="", **variables):
    """Run Python as an editor does: through pipes, in the code page of Western Europe."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTEST_", "PYTHON"))}
    env |= {"PYTHONIOENCODING": "cp1252"} | variables
    command = [program, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=env, input=typed, capture_output=True, encoding="cp1252", timeout=900)


def solve(folder, **changes):
    """Write the solution into a folder as Notepad would, with a piece of some modules' text replaced."""
    (folder / "collisions").mkdir(parents=True, exist_ok=True)
    for module in ("twod", "ball"):
        old, new = changes.get(module, ("", ""))
        text = (ASSIGNMENT.solution / f"{module}.py").read_text("utf-8")
        assert old in text
        (folder / "collisions" / f"{module}.py").write_text(text.replace(old, new), "utf-8-sig", newline="\r\n")
    return folder


def points_lost(done):
    """Return how far a report's score is below full marks."""
    score, most = done.stdout.rpartition("Score: ")[2].split()[0].split("/")
    return int(most) - int(score)


@pytest.fixture(scope="module")
def download(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    done = python("-m", "grader", "build", "student", "--out", "lab.zip", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "lab.zip"


@pytest.fixture
def desk(download, tmp_path):
    shutil.unpack_archive(download, tmp_path / "Zoë's work" / "lab 1")
    return tmp_path / "Zoë's work" / "lab 1"


def test_this_is_windows():
    assert sys.platform == "win32"


def test_from_the_starter_to_the_zip(desk, tmp_path):
    first = python(desk / "check.py", cwd=tmp_path)
    assert first.returncode == 1 and "Start with TwoD.__init__: not written yet." in first.stdout
    wrong = python("check.py", cwd=solve(desk, ball=CORNER))
    assert wrong.returncode == 1 and points_lost(wrong) == 4 and "Hint: " in wrong.stdout
    assert "elif _reaches_wall" in (desk / "feedback.html").read_text("utf-8")
    assert python("check.py", cwd=solve(desk)).returncode == 0
    done = python(desk / "hand_in.py", cwd=tmp_path)
    assert done.returncode == 0 and points_lost(done) == 0
    with zipfile.ZipFile(desk / "hand-in.zip") as archive:
        assert {"collisions/ball.py", "collisions/twod.py"} <= set(archive.namelist())


def test_run_main_pytest_and_play(desk, tmp_path):
    trial = 'if __name__ == "__main__":\n    print(Ball(1, TwoD(), TwoD(), 2))\n\n\ndef _reaches_wall'
    solve(desk, ball=("def _reaches_wall", trial))
    assert python(desk / "collisions" / "ball.py", cwd=tmp_path).stdout.startswith("Ball(1, TwoD(")
    assert python("main.py", cwd=desk).stdout.startswith("(1.00, 23.20)")
    assert points_lost(python("-m", "pytest", cwd=desk)) == 0
    done = python("-m", "grader", "play", ".", "--scene", "box", "--out", "box.html", cwd=desk)
    assert done.returncode == 0 and "<canvas" in (desk / "box.html").read_text("utf-8")


def test_idle(desk):
    pythonw = Path(sys.executable).with_name("pythonw.exe")
    assert python("-c", IDLE, cwd=solve(desk, ball=CORNER), program=pythonw).returncode == 1
    window = (desk / "window.txt").read_text("utf-8")
    assert "Start with Ball.update_velocity_wall" in window and "\033" not in window


def test_without_pytest_the_command_suits_both_kinds_of_terminal(desk):
    assert python("-m", "venv", "--without-pip", "my venv", cwd=desk).returncode == 0
    done = python("check.py", cwd=desk, program=desk / "my venv" / "Scripts" / "python.exe")
    install = f'"{desk}\\.venv\\Scripts\\python.exe" -m pip install --upgrade pytest pytest-timeout\n'
    assert done.returncode == 2 and f"    & {install}" in done.stdout and f"    {install}" in done.stdout


@pytest.mark.parametrize("options", [[], ["--in-process"], ["--replay"]], ids=["worker", "in process", "replay"])
def test_an_endless_loop_is_reported_with_its_line(desk, options):
    done = python("-m", "pytest", "--task", "TwoD.diff", *options, cwd=solve(desk, twod=LOOP))
    assert done.returncode == 1 and "in diff: while True:" in done.stdout and done.stdout.endswith("Score: 0/5\n")


@pytest.mark.parametrize("options", [[], ["--in-process"]], ids=["worker", "in process"])
def test_right_code_may_print_what_the_code_page_lacks(desk, options):
    done = python("-m", "pytest", *options, cwd=solve(desk, twod=(DIFF, f'        print("Δv")\n{DIFF}')))
    assert done.returncode == 0 and points_lost(done) == 0


def test_the_guard_stops_a_write_outside_and_lets_right_work_be(desk, tmp_path):
    fair = (
        "import asyncio, os, tempfile; asyncio.run(asyncio.sleep(0)); tempfile.TemporaryFile(); open(os.devnull, 'w')"
    )
    assert points_lost(python("check.py", cwd=solve(desk, twod=(DIFF, f"        {fair}\n{DIFF}")))) == 0
    done = python("check.py", cwd=solve(desk, twod=(DIFF, f"        open({str(tmp_path / 'out')!r}, 'w')\n{DIFF}")))
    assert "may use only its own folder" in done.stdout and not (tmp_path / "out").exists()


def test_the_debugger_opens_in_the_call_that_fails(desk):
    done = python("check.py", "--in-process", "--pdb", cwd=solve(desk, ball=CORNER), typed="p self.coords\nq\n")
    assert "(Pdb) TwoD(19, 11)" in done.stdout and "Left the debugger" in done.stdout


def test_a_class(tmp_path):
    """The students are invented."""
    solve(tmp_path / "class" / "ada")
    solve(tmp_path / "class" / "bo", twod=LOOP)
    shutil.make_archive(tmp_path / "class" / "zoë", "zip", solve(tmp_path / "work", ball=CORNER))
    done = python("-m", "grader", "class", "class", "--out", "results", "--jobs", "2", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    with open(tmp_path / "results" / "grades.csv", encoding="utf-8-sig", newline="") as file:
        lost = {row["id"]: float(row["max_score"]) - float(row["score"]) for row in csv.DictReader(file)}
    assert lost == {"ada": 0, "bo": 5, "zoë": 4}
    assert len(list(tmp_path.glob("results/students/*/feedback.html"))) == 3

    grades = (tmp_path / "results" / "grades.csv").read_bytes()
    solve(tmp_path / "class" / "cy")
    with open(tmp_path / "results" / "grades.csv"):  # as Excel holds it
        done = python("-m", "grader", "class", "class", "--out", "results", cwd=tmp_path)
    assert done.returncode == 2 and "Cannot replace" in done.stderr
    assert (tmp_path / "results" / "grades.csv").read_bytes() == grades
    assert not (tmp_path / "results" / "students" / "cy").exists()
    done = python("-m", "grader", "class", "class", "--out", "results", cwd=tmp_path)
    assert done.returncode == 0 and "not graded again: 4" in done.stdout
