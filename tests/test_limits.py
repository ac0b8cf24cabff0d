"""Each limit: work just inside it is graded, and work past it is told which limit it passed."""

import os
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from commands import environment, failing, graded, source, submission, write
from faulty import QUICK, grade, modules_with, statuses

MB = 2**20
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this limit")
RIGHT = "\nreturn TwoD(self.x * scalar, self.y * scalar)"
BURN = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass\n"


@linux_only
def test_default_cpu_time_is_two_seconds(tmp_path):
    modules = {"twod": source("twod") + BURN.format(1.2), "ball": source("ball") + BURN.format(2.5)}
    report = grade(tmp_path, modules)
    assert report["score"] == 30
    assert "did not finish within 2 s" in failing(report)["Ball.__init__"]["message"]


def test_sleep_has_longer_than_the_cpu_time(tmp_path):
    modules = {"twod": f"{source('twod')}import time\ntime.sleep(1.2)"}
    assert grade(tmp_path, modules, "--parts", "twod", config="[limits]\ncpu_seconds = 1")["score"] == 30


def test_simulations_have_a_limit_of_their_own(tmp_path):
    modules = {"events": source("events") + BURN.format(0.7), "twod": source("twod") + BURN.format(0.7)}
    tasks = ["--task", "events.bounce", "--task", "TwoD.__init__"]
    assert statuses(grade(tmp_path, modules, "--parts", "twod,events", *tasks, config=QUICK)) == {
        "TwoD.__init__": "timeout"
    }


@linux_only
def test_waiting_for_a_busy_core_costs_nothing(tmp_path):
    """The import needs 0.15 s of one core, which it shares with seven others: over 1 s by the clock."""
    one_core = f"import os\nos.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\n"
    folder = submission(tmp_path / "work", twod=source("twod") + "open('started', 'w')\n" + BURN.format(0.15))
    write(tmp_path, {"course.toml": QUICK})
    start = f"{one_core}from grader.__main__ import main\nraise SystemExit(main())"
    command = [sys.executable, "-c", start, "grade", folder, "--task=TwoD.__init__", "--config=course.toml"]
    waits = f"{one_core}import glob, time\nwhile not glob.glob('grader-*/*/started'): time.sleep(0.01)\n"
    busy = [subprocess.Popen([sys.executable, "-Sc", f"{waits}while True: pass"], cwd=tmp_path) for _ in range(7)]
    try:
        done = subprocess.run(command, cwd=tmp_path, env=environment(TMPDIR=str(tmp_path)), capture_output=True)
    finally:
        for process in busy:
            process.kill()
            process.wait()
    assert done.returncode == 0, done.stdout


@linux_only
def test_memory_threads_processes_and_scratch_files(tmp_path):
    inside = f"""
import os, threading, time
bytes(400 * {MB})
with open("file", "wb") as file: file.truncate(10 * {MB})
threads = [threading.Thread(target=time.sleep, args=[0.05]) for _ in range(24)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
"""
    past = {
        "TwoD.mult": f"bytes(520 * {MB})",
        "Ball.to_string": f"with open('file', 'wb') as file: file.write(bytes(11 * {MB}))",
        "Ball.contact_ball": "for _ in range(200): threading.Thread(target=time.sleep, args=[9]).start()",
        "Ball.contact_wall": "for _ in range(200): os.fork() or os._exit(time.sleep(9) or 0)",
    }
    modules = modules_with({task: f"import os, threading, time\n{body}" for task, body in past.items()})
    report = grade(tmp_path, modules | {"twod": modules["twod"] + inside})
    assert statuses(report) == dict.fromkeys(past, "error")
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
    os.fork() or time.sleep(60)
    os._exit(0)
"""


def left_running():
    """Count the processes that LEAVES has started."""
    count = 0
    for id in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            count += Path(f"/proc/{id}/comm").read_bytes().strip() == MARK.encode()
    return count


@linux_only
def test_what_is_left_running_costs_nothing_and_is_ended(tmp_path):
    modules = modules_with({"TwoD.mult": f"threading.Thread(target=spin).start(){RIGHT}"})
    modules["twod"] += LEAVES
    (tmp_path / "scratch").mkdir()
    report = grade(tmp_path, modules, "--task", "TwoD.mult", env=environment(TMPDIR=str(tmp_path / "scratch")))
    assert (report["score"], left_running(), os.listdir(tmp_path / "scratch")) == (5, 0, [])


@linux_only
def test_nothing_outlives_a_grader_that_is_killed(tmp_path):
    def soon(condition):
        return any(condition() or time.sleep(0.02) for _ in range(1500))

    folder, scratch = submission(tmp_path / "work", twod=f"{LEAVES}time.sleep(60)"), tmp_path / "scratch"
    scratch.mkdir()
    command = [sys.executable, "-m", "grader", "grade", folder]
    with subprocess.Popen(command, env=environment(TMPDIR=str(scratch)), stdout=subprocess.DEVNULL) as judge:
        assert soon(lambda: left_running() > 1)
        judge.kill()
    assert soon(lambda: (left_running(), os.listdir(scratch)) == (0, []))


def test_output_is_cut_and_is_never_a_failure(tmp_path):
    noise = "for _ in range(300): print('#' * 999)"
    report = grade(tmp_path, modules_with({"TwoD.mult": noise + RIGHT, "Ball.to_string": noise}))
    assert statuses(report) == {"Ball.to_string": "failed"}
    message = failing(report)["Ball.to_string"]["message"]
    assert 4000 < message.count("#") <= 4096 and message.endswith("[cut]")


def many(count, size=0):
    """Return some more Python files."""
    return {f"more/{number}.py": "#" * size for number in range(count)}


def test_files_just_inside_the_limits(tmp_path):
    uncounted = {f"{place}/{name}": "" for place in ("env/lib", ".git", "__pycache__") for name in many(201)}
    files = many(196) | {"big.py": "#" * MB, "d/" * 8 + "deep.py": "", "env/pyvenv.cfg": "", "film.mp4": "#" * 21 * MB}
    assert graded(write(submission(tmp_path / "work"), files | uncounted))["score"] == 100


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (many(199), "201 Python files; the limit is 200"),
        ({"big.py": "#" * (MB + 1)}, "'big.py' is larger than the limit of 1 MB"),
        ({"d/" * 9 + "deep.py": ""}, "deeper than the limit of 8 folders"),
        (many(21, MB), "larger in all than the limit of 20 MB"),
    ],
    ids=["count", "size", "depth", "unpacked"],
)
def test_files_past_a_limit_are_refused(tmp_path, files, cause):
    with zipfile.ZipFile(tmp_path / "work.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (files | {"twod.py": source("twod"), "ball.py": source("ball")}).items():
            archive.writestr(name, text)
    report = graded(tmp_path / "work.zip")
    assert (report["score"], failing(report)["TwoD.__init__"]["status"]) == (0, "error")
    assert cause in report["attention"][0]
