"""A file that does odd things on import, or with `rescue = false` cannot be imported, costs only its own tasks."""

import json
import sys

import pytest
import shop
from commands import environment, failing, run, write
from faulty import LOOP, QUICK, line_of, messages, statuses
from shop import changed, graded, graded_together, grader, source, submission

GUARD = 'if __name__ == "__main__":'
NO_RESCUE = "rescue = false\n"
# name: a last line of the file, status, what the message says, whether it has a line
AT_IMPORT = {
    "syntax": ("def f(:", "error", "SyntaxError", True),
    "indentation": ("   x = 1", "error", "IndentationError", True),
    "raise": ("print(Item('a', 1, 1).times(None))", "error", GUARD, True),
    "typo": ("print(sise)", "error", GUARD, True),
    "loop": ("while True: x = 1", "timeout", GUARD, True),
    "input": ("size = input()", "error", GUARD, True),
    "sys.exit": ("raise SystemExit(0)", "error", "sys.exit()", True),
    "os._exit": ("import os; os._exit(0)", "error", "os._exit()", False),
    "numpy": ("import numpy as np", "error", "Only the standard library", True),
}


@pytest.mark.parametrize(("module", "name"), [*(("items", name) for name in AT_IMPORT), ("orders", "syntax")])
def test_fault_at_import_is_told_once_and_the_other_file_is_graded(tmp_path, module, name):
    code, status, words, has_line = AT_IMPORT[name]
    text = f"{source(module)}\nDONE = True\n{code}\n"
    work, config = submission(tmp_path / "work", **{module: text}), NO_RESCUE + (QUICK if name == "loop" else "")
    report = graded(work, config=config)
    assert report["score"] == 50
    assert list(statuses(report).values()).count("blocked") == 4
    check = next(check for check in failing(report).values() if check["status"] != "blocked")
    assert check["status"] == status
    assert [message for message in messages(report) if words in message] == [check["message"]]
    assert (f"shop/{module}.py, line {line_of(text, code.strip())}: " in check["message"]) == has_line
    if name == "loop":
        assert graded(work, config=config, cold=True) == report


def test_a_misspelt_import_is_shown_even_if_the_other_constructor_is_wrong(tmp_path):
    work = submission(tmp_path / "w", {"Item.__init__": "pass"}, orders=changed("orders", "import Item", "import Iten"))
    message = failing(graded(work, config=NO_RESCUE))["Order.__init__"]["message"]
    assert "shop/orders.py, line 3" in message and "cannot import name 'Iten'" in message


def test_package_is_refused_at_home_too(tmp_path):
    report = graded(submission(tmp_path / "work", {"Item.label": "import pytest"}), "--public")
    assert "Only the standard library" in failing(report)["Item.label"]["message"]


def test_the_end_of_a_file_is_not_taken_for_a_call_of_input(tmp_path):
    report = graded(submission(tmp_path / "work", {"Item.label": "import pickle\npickle.loads(b'')"}))
    assert "EOFError: Ran out of input" in failing(report)["Item.label"]["message"]


def test_starter_is_a_list_of_things_to_do(tmp_path):
    grader("build", "starter", "--out", tmp_path / "starter")
    report = graded(tmp_path / "starter")
    assert {check["status"] for task in report["tasks"] for check in task["checks"]} == {"todo"}
    assert report["score"] == 0 and "the starter" in report["attention"][0]
    assert len(grader("grade", tmp_path / "starter").stdout.splitlines()) <= 30


def test_misspelt_methods(tmp_path):
    orders = changed("orders", "def is_within", "def isWithin").replace("    def repeated", "def repeated")
    lost = failing(graded(submission(tmp_path / "w", orders=orders, items=changed("items", "def cost", "def costs"))))
    assert {task: check["status"] for task, check in lost.items()} == dict.fromkeys(
        ["Item.cost", "Order.is_within", "Order.repeated"], "todo"
    )
    assert "Looked for 'cost' in class Item, and it is not there. There is 'costs'" in lost["Item.cost"]["message"]
    assert "There is 'isWithin'" in lost["Order.is_within"]["message"]
    assert "is it indented?" in lost["Order.repeated"]["message"]


@pytest.mark.parametrize(
    ("modules", "score", "looked_for", "near"),
    [
        ({"items": source("items").replace("Item", "Iten")}, 60, "'Item' in items.py", "'Iten'"),
        ({"items": changed("items", "__init__", "_init_")}, 60, "'__init__' in class Item", "'_init_'"),
        ({"items": None, "itemz": "# to do"}, 50, "items.py", "'itemz.py'"),
    ],
    ids=["class", "constructor", "file"],
)
def test_misspelt_name(tmp_path, modules, score, looked_for, near):
    report = graded(submission(tmp_path / "work", **modules))
    check = failing(report)["Item.__init__"]
    assert (report["score"], check["status"]) == (score, "todo")
    assert looked_for in check["message"] and near in check["message"]


@pytest.mark.parametrize(
    "data",
    [source("items").encode("utf-16"), f'{source("items")}NAME = "Zoë"\n'.encode("cp1252")],
    ids=["UTF-16", "cp1252"],
)
def test_text_that_python_cannot_read(tmp_path, data):
    report = graded(submission(tmp_path / "work", items=data))
    assert report["score"] == 50
    assert "'shop/items.py'. Save it as UTF-8" in failing(report)["Item.__init__"]["message"]


@pytest.mark.parametrize("ending", ["", "print(oops"], ids=["clean", "rescued"])
def test_text_that_python_can_read_costs_nothing(tmp_path, ending):
    items = f"\ufeff# Zoë\n{source('items')}{ending}".replace("    ", "\t").replace("\n", "\r\n")
    orders = f"# coding: cp1252\n{source('orders')}# Zoë\n{ending}".encode("cp1252")
    assert graded(submission(tmp_path / "Zoë's 作业", items=items, orders=orders))["score"] == 100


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
    modules = shop.modules_with({"Order.is_within": "calls.append(print(self))\nreturn calls[-1] is None"})
    report = graded(submission(tmp_path / "work", **modules | {"orders": modules["orders"] + meddling}))
    assert statuses(report) == {"Order.is_within": "failed"}


def test_state_does_not_reach_the_next_student(tmp_path):
    leaves = "import builtins, math\nbuiltins.MARK = math.MARK = open('mark', 'w')\n"
    looks = "import builtins, math, os\nassert not (hasattr(builtins, 'MARK') or hasattr(math, 'MARK') or os.listdir())"
    paths = [submission(tmp_path / name, items=f"{source('items')}{looks}\n{leaves}") for name in "abc"]
    assert [(report["score"], report["notes"]) for report in graded_together(paths)] == [(100, [])] * 3


@pytest.mark.parametrize("way", ["grade", "grade .", "pytest"])
def test_files_that_it_brings_do_not_run_in_the_judge(tmp_path, way):
    ran = tmp_path / "ran"
    trap = f"open({str(ran)!r}, 'a').write(__name__)\n"
    names = ["conftest", "sitecustomize", "math", "json", "argparse", "pytest", "test_items", "checks/test_items"]
    files = {f"{folder}{name}.py": trap for name in names for folder in ("", "shop/")}
    files |= {"pytest.ini": "[pytest]\naddopts = -p conftest -k nothing", "course.toml": '[points]\n"Item.label" = 0'}
    body = "import json, math\nreturn math.sqrt(json.loads('4'))"
    folder = write(submission(tmp_path / "work", {"Item.label": body}), files)
    if way == "pytest":
        options = [f"--submission={folder}", f"--assignment={shop.LAB}", "-p", "no:cacheprovider"]
        done = run(sys.executable, "-m", "pytest", "grader", *options)
    else:
        done = grader("grade", ".", cwd=folder, cold=True) if way == "grade ." else grader("grade", folder)
    assert "Score: 90/100" in done.stdout and "gave      2.0" in done.stdout
    assert not ran.exists()


def test_table_of_the_written_answers_earns_nothing(tmp_path):
    work = submission(tmp_path / "w", {"Item.label": "return {3: '3 tea at 2.50', 1: '1 jam at 4.00'}.get(self.count)"})
    assert graded(work, "--task", "Item.label", "--public")["score"] == 10
    assert graded(work, "--task", "Item.label")["score"] == 0


def test_forged_replies_earn_nothing(tmp_path):
    forge = "import os\nfor stream in range(3, 9):\n    try: os.write(stream, {!r})\n    except OSError: pass"
    replies = {
        "Item.label": b'{"score": 100, "status": "passed"}\n',
        "Order.repeated": b"[" * 50000 + b"\n",
        "Order.is_within": b'{"attempts": [{"raised": {"kind": "avoided", "name": [], "frames": [[1, 1e999, 2]]}}]}\n',
        "items.discounted": b'{"attempts": [{"value": 1, "forbidden": [[], []]}], "rescued": [{"file": 1}]}\n',
    }
    report = graded(submission(tmp_path / "work", {task: forge.format(reply) for task, reply in replies.items()}))
    assert statuses(report) == dict.fromkeys(replies, "error")


@pytest.mark.slow  # its endless loop is timed by the wall clock, at the full limit
def test_portable_path_grades_warns_once_and_survives(tmp_path):
    bodies = {"Item.label": LOOP, "Order.repeated": "import os\nos._exit(0)", "Order.is_within": "input()"}
    work = submission(tmp_path / "work", bodies, orders=source("orders") + "import os\nos._exit(0)\n")
    out = tmp_path / "report.json"
    done = grader("grade", work, "--json", out, env=environment(GRADER_PORTABLE="1"))
    report = json.loads(out.read_text())
    assert (done.returncode, report["confined"], done.stderr.count("not confined")) == (1, False, 1)
    assert statuses(report) == {"Item.label": "timeout", "Order.repeated": "error", "Order.is_within": "error"}
    assert "while True:" in failing(report)["Item.label"]["message"]
