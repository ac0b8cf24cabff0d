"""A file that cannot be imported, or that does odd things when it is, costs nothing but its own tasks."""

import json
import sys

import pytest
from commands import KIT, changed, environment, failing, graded, grader, run, source, submission, write
from faulty import LOOP, QUICK, grade, line_of, messages, modules_with, statuses

GUARD = 'if __name__ == "__main__":'
# name: a last line of the file, status, what the message says, whether it has a line
AT_IMPORT = {
    "syntax": ("def f(:", "error", "SyntaxError", True),
    "indentation": ("   x = 1", "error", "IndentationError", True),
    "raise": ("print(TwoD().diff(1))", "error", GUARD, True),
    "typo": ("print(sise)", "error", GUARD, True),
    "loop": ("while True: x = 1", "timeout", GUARD, True),
    "input": ("size = input()", "error", GUARD, True),
    "sys.exit": ("raise SystemExit(0)", "error", "sys.exit()", True),
    "os._exit": ("import os; os._exit(0)", "error", "os._exit()", False),
    "numpy": ("import numpy as np", "error", "Only the standard library", True),
}


@pytest.mark.parametrize(("module", "name"), [*(("twod", name) for name in AT_IMPORT), ("ball", "syntax")])
def test_fault_at_import_is_told_once_and_the_other_file_is_graded(tmp_path, module, name):
    code, status, words, has_line = AT_IMPORT[name]
    text = f"{source(module)}\nDONE = True\n{code}\n"
    report = grade(tmp_path, {module: text}, config=QUICK, twice=name == "loop")
    assert report["score"] == {"twod": 70, "ball": 30}[module]
    assert list(statuses(report).values()).count("blocked") == 5
    check = next(check for check in failing(report).values() if check["status"] != "blocked")
    assert check["status"] == status
    assert [message for message in messages(report) if words in message] == [check["message"]]
    assert (f"collisions/{module}.py, line {line_of(text, code.strip())}: " in check["message"]) == has_line


def test_package_is_refused_at_home_too(tmp_path):
    report = grade(tmp_path, {"ball": f"{source('ball')}import pytest\n"}, "--public")
    assert "Only the standard library" in failing(report)["Ball.__init__"]["message"]


def test_starter_is_a_list_of_things_to_do(tmp_path):
    done = grader("grade", KIT / "starter", "--json", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert {check["status"] for task in report["tasks"] for check in task["checks"]} == {"todo"}
    assert report["score"] == 0 and len(done.stdout.splitlines()) <= 40


def test_misspelt_methods(tmp_path):
    ball = changed("ball", "def contact_wall", "def contactWall")
    ball = ball.replace("    def update_velocity_ball", "def update_velocity_ball")
    lost = failing(grade(tmp_path, {"ball": ball, "twod": changed("twod", "def mult", "def multiply")}))
    assert {task: check["status"] for task, check in lost.items()} == dict.fromkeys(
        ["TwoD.mult", "Ball.contact_wall", "Ball.update_velocity_ball"], "todo"
    )
    assert "Looked for 'mult' in class TwoD, and it is not there. There is 'multiply'" in lost["TwoD.mult"]["message"]
    assert "There is 'contactWall'" in lost["Ball.contact_wall"]["message"]
    assert "is it indented?" in lost["Ball.update_velocity_ball"]["message"]


@pytest.mark.parametrize(
    ("modules", "looked_for", "near"),
    [
        ({"twod": source("twod").replace("TwoD", "Twod")}, "'TwoD' in twod.py", "'Twod'"),
        ({"twod": changed("twod", "__init__", "_init_")}, "'__init__' in class TwoD", "'_init_'"),
        ({"twod": None, "two_d": source("twod")}, "twod.py", "'two_d.py'"),
    ],
    ids=["class", "constructor", "file"],
)
def test_misspelt_name(tmp_path, modules, looked_for, near):
    report = grade(tmp_path, modules)
    check = failing(report)["TwoD.__init__"]
    assert (report["score"], check["status"]) == (70, "todo")
    assert looked_for in check["message"] and near in check["message"]


@pytest.mark.parametrize(
    "data",
    [source("twod").encode("utf-16"), f'{source("twod")}NAME = "Zoë"\n'.encode("cp1252")],
    ids=["UTF-16", "cp1252"],
)
def test_text_that_python_cannot_read(tmp_path, data):
    report = grade(tmp_path, {"twod": data})
    assert report["score"] == 70
    assert "'collisions/twod.py'. Save it as UTF-8" in failing(report)["TwoD.__init__"]["message"]


def test_text_that_python_can_read_costs_nothing(tmp_path):
    twod = f"\ufeff# Zoë\n{source('twod')}".replace("    ", "\t").replace("\n", "\r\n")
    ball = f"{source('ball')}# Zoë\n".encode("cp1252")
    folder = submission(tmp_path / "Zoë's 作业", twod=twod, ball=ball)
    at_home = run(sys.executable, "-B", "-c", "import collisions.ball", cwd=folder)
    assert graded(folder)["score"] == (30 if at_home.returncode else 100)


def test_changes_to_its_own_python_have_no_effect(tmp_path):
    meddling = """
import builtins, json, math, os, random, sys, time
time.time = time.monotonic = time.process_time = lambda: 0
random.seed(1)
random.uniform = json.dumps = json.loads = math.isclose = lambda *a, **k: True
os.mkdir("elsewhere")
os.chdir("elsewhere")
sys.stdout = open(sys.stdout.detach().fileno(), "w")
os.close(2)
builtins.abs = builtins.len = builtins.isinstance = builtins.type = lambda *a: 0
calls = []
"""
    bodies = {"Ball.contact_wall": "calls.append(print(self))\nreturn calls[-1] is None"}
    modules = modules_with(bodies)
    report = grade(tmp_path, modules | {"ball": modules["ball"] + meddling})
    assert statuses(report) == {"Ball.contact_wall": "failed"}


def test_state_does_not_reach_the_next_student(tmp_path):
    leaves = "import builtins, math\nbuiltins.MARK = math.MARK = open('mark', 'w')\n"
    looks = "import builtins, math, os\nassert not (hasattr(builtins, 'MARK') or hasattr(math, 'MARK') or os.listdir())"
    for name in "abc":
        submission(tmp_path / "class" / name, twod=f"{source('twod')}{looks}\n{leaves}")
    grader("class", tmp_path / "class", "--out", tmp_path / "out", "--jobs", 1)
    assert [json.loads(path.read_text())["score"] for path in tmp_path.glob("out/students/*/report.json")] == [100] * 3


@pytest.mark.parametrize("way", ["grade", "grade .", "pytest"])
def test_files_that_it_brings_do_not_run_in_the_judge(tmp_path, way):
    ran = tmp_path / "ran"
    trap = f"open({str(ran)!r}, 'a').write(__name__)\n"
    names = ["conftest", "sitecustomize", "math", "json", "argparse", "pytest", "test_ball", "checks/test_ball"]
    files = {f"{folder}{name}.py": trap for name in names for folder in ("", "collisions/")}
    files |= {"pytest.ini": "[pytest]\naddopts = -p conftest -k nothing", "course.toml": '[points]\n"TwoD.mult" = 0'}
    modules = modules_with({"TwoD.mult": "import json, math\nreturn math.sqrt(json.loads('4'))"})
    folder = write(submission(tmp_path / "work", **modules), files)
    if way == "pytest":
        done = run(sys.executable, "-m", "pytest", "grader", "--submission", folder, "-p", "no:cacheprovider")
    else:
        done = grader("grade", ".", cwd=folder) if way == "grade ." else grader("grade", folder)
    assert "Score: 95/100" in done.stdout and "gave      2.0" in done.stdout
    assert not ran.exists()


def test_table_of_the_written_answers_earns_nothing(tmp_path):
    table = "return {(3, 4): 25, (0.5, 1.5): 2.5, (-5, 12): 169, (0, -2.5): 6.25}.get((self.x, self.y), 0)"
    modules, task = modules_with({"TwoD.magnitude_squared": table}), "TwoD.magnitude_squared"
    assert grade(tmp_path, modules, "--task", task, "--public")["score"] == 5
    assert grade(tmp_path, modules, "--task", task)["score"] == 0


def test_forged_replies_earn_nothing(tmp_path):
    forge = "import os\nfor stream in range(3, 9):\n    try: os.write(stream, {!r})\n    except OSError: pass"
    replies = {
        "TwoD.to_string": b'{"score": 100, "status": "passed"}\n',
        "Ball.to_string": b"[" * 50000 + b"\n",
        "Ball.contact_wall": b'{"results": [{"kind": "avoided", "text": [], "frames": [[1, 1e999, 2]]}]}\n',
    }
    report = grade(tmp_path, modules_with({task: forge.format(reply) for task, reply in replies.items()}))
    assert statuses(report) == dict.fromkeys(replies, "error")


def test_portable_path_grades_warns_once_and_survives(tmp_path):
    bodies = {"TwoD.mult": LOOP, "Ball.to_string": "import os\nos._exit(0)", "Ball.contact_wall": "input()"}
    folder, out = submission(tmp_path / "work", **modules_with(bodies)), tmp_path / "report.json"
    write(tmp_path, {"course.toml": "[limits]\ncpu_seconds = 1"})
    done = grader(
        "grade", folder, "--json", out, "--config", tmp_path / "course.toml", env=environment(GRADER_PORTABLE="1")
    )
    report = json.loads(out.read_text())
    assert (done.returncode, report["confined"], done.stderr.count("not confined")) == (1, False, 1)
    assert statuses(report) == {"TwoD.mult": "timeout", "Ball.to_string": "error", "Ball.contact_wall": "error"}
    assert "while True:" in failing(report)["TwoD.mult"]["message"]
