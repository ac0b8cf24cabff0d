"""What an editor's test panel and debugger rely on, and in the slow tests, PyCharm's adapter and debugpy themselves."""

import json
import os
import re
import subprocess

import pytest
import shop
from builds import Venv
from commands import write
from desk import WRONG_COST, line_of, python

pytest_plugins = ["desk"]
MANY = "grader/checks/test_items.py::test_many_pieces"
TWICE_FOR_MANY = {"Item.cost": "cost = self.price * self.count\nreturn cost * 2 if self.count > 10 else cost"}
# VS Code's adapter learns a test's file when it starts, and keeps the first thing that it hears of each test.
PANEL = """
import json, pathlib, pytest
files, results = {}, []

@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    files[item.nodeid] = str(item.path)
    return (yield)

def pytest_exception_interact(node):
    results.append([node.nodeid, "exception", ""])

@pytest.hookimpl(wrapper=True)
def pytest_report_teststatus(report):
    if report.when == "call" and not hasattr(report, "heard"):
        report.heard = True
        results.append([f"{files.get(report.nodeid)}::{report.head_line}", report.outcome, report.longreprtext])
    return (yield)

def pytest_sessionfinish(session):
    found = [f"{item.path}::{item.name}" for item in session.items]
    pathlib.Path(__file__).with_name("heard.json").write_text(json.dumps([found, results]))
"""
# An editor's debugger is known by this module's name. It knows a breakpoint's file by its real path, and never looks
# again at code that equals some in which it found no breakpoint.
PYDEVD = """
import os, sys
passed_over = set()
def trace(frame, event, argument):
    code = frame.f_code
    if code.co_name == "cost" and code not in passed_over:
        if os.path.realpath(code.co_filename) == os.environ["BREAK_IN"]:
            print("stopped with", frame.f_locals["self"])
        else:
            passed_over.add(code)
def pytest_collection_finish():
    sys.settrace(trace)
"""


def panel(folder, tmp_path, *arguments):
    """Run pytest as the panel does, and return its output, the ids that it found, and the results."""
    variables = {"PYTHONPATH": str(write(tmp_path / "adapter", {"panel.py": PANEL}))}
    done = python("-m", "pytest", "-p", "panel", f"--rootdir={folder}", *arguments, cwd=folder, variables=variables)
    return done.stdout, *json.loads((tmp_path / "adapter/heard.json").read_bytes())


def test_on_the_starter_each_check_has_one_result_under_its_own_id_even_through_a_link(desk, tmp_path):
    settings = json.loads((desk / ".vscode/settings.json").read_bytes())
    assert settings["python.testing.pytestEnabled"] is True
    (tmp_path / "link").symlink_to(desk)
    _, ids, _ = panel(tmp_path / "link", tmp_path, "--collect-only", *settings["python.testing.pytestArgs"])
    assert len(set(ids)) == 12 and all(id.startswith(str(tmp_path / "link")) for id in ids)
    _, _, results = panel(tmp_path / "link", tmp_path, *ids)
    assert [id for id, _, _ in results] == ids
    assert all(outcome == "failed" and "Not written yet" in message for _, outcome, message in results)


def test_one_check_reports_itself_with_its_feedback_and_no_total(desk, tmp_path):
    output, _, [[id, outcome, message]] = panel(shop.submission(desk, WRONG_COST), tmp_path, f"{desk}/{MANY}")
    assert (id, outcome) == (f"{desk}/{MANY}", "failed")
    assert message.startswith("Item.cost: Every piece is paid for.\n>>> Item('tea', 2.5, 3).cost()\ngave      2.5\n")
    assert "Hint: " in message
    assert output.endswith("Checks passed: 0 of 1\n") and "Score" not in output and "Item.label" not in output


@pytest.mark.parametrize(
    ("bodies", "stops"),
    [(TWICE_FOR_MANY, ["Item('egg', 0.25, 12)"]), ({}, ["Item('tea', 2.5, 3)", "Item('egg', 0.25, 12)"])],
    ids=["the call that fails", "every call of a check that passes"],
)
def test_an_editors_debugger_stops_in(desk, tmp_path, bodies, stops):
    variables = {"PYTHONPATH": str(write(tmp_path, {"pydevd.py": PYDEVD})), "BREAK_IN": str(desk / "shop/items.py")}
    done = python("-m", "pytest", "-p", "pydevd", MANY, cwd=shop.submission(desk, bodies), variables=variables)
    assert re.findall("stopped with (.*)", done.stdout) == stops


@pytest.fixture(scope="module")
def editors(tmp_path_factory):
    """A student's Python, with what the two editors bring."""
    venv = Venv(tmp_path_factory.mktemp("editors"))
    venv.pip("install", "--no-compile", "pytest", "pytest-timeout", "debugpy", "teamcity-messages")
    return venv


@pytest.mark.slow
def test_pycharms_adapter_hears_each_check_once_with_its_feedback(editors, desk):
    shop.submission(desk, WRONG_COST | {"Item.label": "print('##teamcity[testFailed name=\\'forged\\']')"})
    done = editors.run("pytest --teamcity --no-header --no-summary -q test_items.py", cwd=desk / "grader/checks")
    events = re.findall(r"##teamcity\[test(Started|Failed|Finished) (.*) name='(.*)'\]", done.stdout)
    started, finished = ([name for kind, _, name in events if kind == wanted] for wanted in ("Started", "Finished"))
    assert started == finished and len(set(started)) == len(started) == 6
    failed = {name.rpartition(".")[2]: details for kind, details, name in events if kind == "Failed"}
    assert list(failed) == ["test_text", "test_many_pieces"]
    assert "gave      2.5|nexpected  7.5|nHint: " in failed["test_many_pieces"]


class DebugAdapter:
    """debugpy, spoken to as VS Code does: in the Debug Adapter Protocol, over its standard streams."""

    def __init__(self, venv):
        command, pipe = [venv.scripts / "python", "-m", "debugpy.adapter"], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=venv.environment)
        self.sent, self.unread = 0, []

    def send(self, command, **arguments):
        self.sent += 1
        body = json.dumps({"seq": self.sent, "type": "request", "command": command, "arguments": arguments}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def next_with(self, key, *values):
        """Return the first message that has one of some values under a key."""
        while not (found := [message for message in self.unread if message.get(key) in values]):
            length = int(self.process.stdout.readline().split()[1])
            self.process.stdout.readline()
            self.unread.append(json.loads(self.process.stdout.read(length)))
        self.unread.remove(found[0])
        return found[0]

    def ask(self, command, **arguments):
        self.send(command, **arguments)
        return self.next_with("request_seq", self.sent).get("body")


def debug(venv, file, launch):
    """Debug a program with a breakpoint in Item.cost. Return the object at each stop, and the exit status."""
    adapter, stops = DebugAdapter(venv), []
    with adapter.process:
        adapter.ask("initialize", adapterID="debugpy")
        adapter.send("launch", **launch | {"console": "internalConsole"})
        adapter.next_with("event", "initialized")
        adapter.ask("setBreakpoints", source={"path": str(file)}, breakpoints=[{"line": line_of(file, "cost * 2")}])
        adapter.ask("configurationDone")
        while (event := adapter.next_with("event", "stopped", "exited"))["event"] == "stopped":
            thread = event["body"]["threadId"]
            frame = adapter.ask("stackTrace", threadId=thread)["stackFrames"][0]
            stops.append(adapter.ask("evaluate", expression="self", frameId=frame["id"], context="watch")["result"])
            assert os.path.samefile(frame["source"]["path"], file)
            adapter.ask("continue", threadId=thread)
        adapter.ask("disconnect")
    return stops, event["body"]["exitCode"]


@pytest.mark.slow
@pytest.mark.timeout(300)
@pytest.mark.parametrize("shipped", [True, False], ids=["shipped settings", "no settings"])
def test_debugpy_stops_at_a_breakpoint_in_the_call_that_fails_and_in_no_other(editors, desk, shipped):
    configurations = json.loads((desk / ".vscode/launch.json").read_bytes())["configurations"]
    (launch,) = [each for each in configurations if "debug-test" in each.get("purpose", [])]
    launch = {name: value for name, value in launch.items() if name != "program" and shipped}
    file = shop.submission(desk, TWICE_FOR_MANY) / "shop/items.py"
    stops, status = debug(editors, file, launch | {"module": "pytest", "args": [MANY], "cwd": str(desk)})
    assert stops == ["Item('egg', 0.25, 12)"] and status == 1


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_check_works_when_started_with_the_debugger(editors, desk):
    file = shop.submission(desk, TWICE_FOR_MANY) / "shop/items.py"
    assert debug(editors, file, {"program": str(desk / "check.py")}) == ([], 1)
    assert "gave      6.0" in (desk / "feedback.html").read_text("utf-8")
