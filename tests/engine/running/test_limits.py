"""Each limit on running code: work well inside it is graded, and work past it is told which limit it passed."""

import os
import signal
import subprocess
import sys
import time

import machines
import pytest
import shop
from commands import BACKSTOP, environment, failing, graded, run, source, submission, write
from machines import linux_only, processes_named, without_namespaces

open_folder = machines.open_folder

MB = 2**20
QUICK = "show_hints = false\nrescue = false\n[limits]\ncpu_seconds = 0.3\n"
BURN = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass\n"
COST = "\nreturn self.price * self.count"


def statuses(report):
    """Return the status of the first failing check of each failing task."""
    return {task: check["status"] for task, check in failing(report).items()}


def soon(condition):
    """Wait for something to become true, and return whether it has."""
    return any(condition() or time.sleep(0.02) for _ in range(BACKSTOP * 50))


@linux_only
@pytest.mark.slow
def test_default_cpu_time_is_two_seconds(tmp_path):
    items, orders = shop.source("items") + BURN.format(0.6), shop.source("orders") + BURN.format(60)
    report = shop.graded(shop.submission(tmp_path / "work", items=items, orders=orders), config="rescue = false")
    assert report["score"] == 50
    assert "did not finish within 2 s" in failing(report)["Order.__init__"]["message"]


@pytest.mark.slow
def test_sleep_has_longer_than_the_cpu_time(tmp_path):
    folder = shop.submission(tmp_path / "work", items=f"{shop.source('items')}import time\ntime.sleep(2.2)")
    assert failing(shop.graded(folder, "--task", "Item.cost", config="rescue = false")) == {}


@pytest.mark.slow
def test_simulations_have_a_limit_of_their_own(tmp_path):
    modules = {"events": source("events") + BURN.format(0.6), "twod": source("twod") + BURN.format(0.6)}
    config = write(tmp_path, {"course.toml": QUICK}) / "course.toml"
    flags = ["--parts", "twod,events", "--task", "events.bounce", "--task", "TwoD.__init__", "--config", config]
    assert statuses(graded(submission(tmp_path / "work", **modules), *flags)) == {"TwoD.__init__": "timeout"}


@linux_only
@pytest.mark.slow
def test_waiting_for_a_busy_core_costs_nothing(tmp_path):
    """The import needs 0.3 s of one core, which it shares with nine others: 3 s by the clock, where 1 s is allowed."""
    folder = shop.submission(tmp_path / "work", items=shop.source("items") + BURN.format(0.3))
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    busy = [subprocess.Popen([sys.executable, "-Sc", "while True: pass"], **one_core) for _ in range(9)]
    try:
        config = "rescue = false\n[limits]\ncpu_seconds = 1"
        assert failing(shop.graded(folder, "--task=Item.__init__", config=config, **one_core)) == {}
    finally:
        for process in busy:
            process.kill()
            process.wait()


@linux_only
def test_memory_threads_processes_and_one_file(tmp_path):
    inside = f"""
import os, threading, time
bytes(400 * {MB})
with open("file", "wb") as file: file.truncate(10 * {MB})
threads = [threading.Thread(target=time.sleep, args=[0.05]) for _ in range(24)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
"""
    past = {
        "Item.label": f"bytes(520 * {MB})",
        "items.discounted": f"with open('file', 'wb') as file: file.write(bytes(11 * {MB}))",
        "Order.is_within": "for _ in range(200): threading.Thread(target=time.sleep, args=[9]).start()",
        "orders.takings": "for _ in range(200): os.fork() or os._exit(time.sleep(9) or 0)",
    }
    bodies = {task: f"import os, threading, time\n{body}" for task, body in past.items()}
    folder = shop.submission(tmp_path / "work", bodies, items=shop.source("items") + inside)
    report = shop.graded(folder, config="show_hints = false\nrefunds = false")
    assert (statuses(report), report["notes"]) == (dict.fromkeys(past, "error"), [])
    words = ["the limit is 512 MB", "limit of 10 MB", "too many threads", "too many threads or processes"]
    assert all(each in failing(report)[task]["message"] for task, each in zip(past, words, strict=True))


# Leaves a busy thread, and a process that tries to break away. They go by a name that only this test run uses.
MARK = f"left-{os.getpid()}"
LEAVES = f"""
import ctypes, os, threading, time
def spin():
    while True: pass
ctypes.CDLL(None).prctl(15, b"{MARK}")
threading.Thread(target=spin).start()
if os.fork() == 0:
    os.setsid()
    os.fork() or time.sleep(600)
    os._exit(0)
"""


@linux_only
def test_what_is_left_running_costs_nothing_and_is_ended(tmp_path):
    bodies = {"Item.cost": f"threading.Thread(target=spin).start(){COST}"}
    folder = shop.submission(tmp_path / "work", bodies, items=shop.source("items") + LEAVES)
    assert (failing(shop.graded(folder, "--task", "Item.cost")), processes_named(MARK)) == ({}, 0)


@linux_only
@pytest.mark.parametrize("number", [signal.SIGINT, 9], ids=["Ctrl+C", "killed"])
def test_nothing_outlives_a_grader_that_is_stopped(tmp_path, open_folder, number):
    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        without_namespaces()()  # so that the scratch folder can be seen from here

    folder, scratch = shop.submission(tmp_path / "work", items=f"{LEAVES}time.sleep(600)"), open_folder
    command = [sys.executable, "-m", "grader", "grade", folder, *shop.ASSIGNMENT]
    options = {"env": environment(TMPDIR=str(scratch)), "stderr": subprocess.PIPE, "preexec_fn": prepare}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as judge:
        assert soon(lambda: processes_named(MARK) > 1 and os.listdir(scratch))
        judge.send_signal(number)
        said = judge.stderr.read()
    assert (judge.returncode, said) == ((130, b"grader: interrupted\n") if number == signal.SIGINT else (-9, b""))
    assert soon(lambda: (processes_named(MARK), os.listdir(scratch)) == (0, []))


# Presses Ctrl+C as a module is about to be imported, in one of three places where Python treats it differently.
PRESSING = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
module, place = sys.argv[1:3]
def press(*_): signal.raise_signal(signal.SIGINT)
class Finder:
    def find_spec(self, name, *_):
        if name == module:
            sys.meta_path.remove(self)
            if place == "import": press()
            if place == "class": type("Any", (), {"field": type("Field", (), {"__set_name__": press})()})
            if place == "clean-up": type("Any", (), {"__del__": press})(); import time; time.sleep(60)
sys.meta_path.insert(0, Finder())
from grader.__main__ import main
sys.exit(main(sys.argv[3:]))
"""


@pytest.mark.parametrize(
    ("module", "place"),
    [
        ("argparse", "import"),
        ("grader.tools.front.commands", "class"),
        ("pytest", "clean-up"),
        ("pytest_timeout", "import"),
    ],
)
def test_ctrl_c_while_starting_is_one_line(module, place):
    done = run(sys.executable, "-c", PRESSING, module, place, "grade", shop.SOLUTION, *shop.ASSIGNMENT)
    assert (done.returncode, done.stderr) == (130, "grader: interrupted\n")


def test_output_is_cut_and_is_never_a_failure(tmp_path):
    noise = "for _ in range(300): print('#' * 999)"
    report = shop.graded(shop.submission(tmp_path / "work", {"Item.cost": noise + COST, "Item.label": noise}))
    assert statuses(report) == {"Item.label": "failed"}
    message = failing(report)["Item.label"]["message"]
    assert 4000 < message.count("#") <= 4096 and "[cut]" in message
