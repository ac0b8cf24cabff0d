"""A class run that is stopped leaves the last results whole and no process, and the next run completes it."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
import shop
from commands import BACKSTOP, environment, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")
MARK = f"spin-{os.getpid()}"  # the name that a spinning worker gives itself
SPINS = {"Item.cost": f"import ctypes\nctypes.CDLL(None).prctl(15, b'{MARK}')\nwhile True: pass"}


def running():
    """Return the parent of each process that has not ended."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, parent = (path / "stat").read_bytes().rpartition(b")")[2].split()[:2]
            parents |= {int(path.name): int(parent)} if state != b"Z" else {}
    return parents


def family(pid, parents):
    return {pid}.union(*(family(child, parents) for child, parent in parents.items() if parent == pid))


def wait_until(holds):
    deadline = time.monotonic() + BACKSTOP
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def descendants_with(pid, file, text):
    """Return the processes below one whose file in /proc holds some text."""
    found = []
    for each in family(pid, running()):
        with suppress(OSError):
            if text in Path(f"/proc/{each}/{file}").read_text():
                found.append(each)
    return found


def start(arguments, **variables):
    """Start a class run as a terminal would."""
    return subprocess.Popen(
        [sys.executable, "-m", "grader", *arguments, *shop.ASSIGNMENT],
        env=environment(**variables),
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )


def results_in(out):
    return {path: path.read_bytes() for path in out.rglob("[!.]*") if path.is_file()}


@pytest.mark.parametrize(
    ("send", "name", "portable"),
    [
        ("killpg", "SIGINT", ""),
        ("kill", "SIGKILL", ""),
        pytest.param("kill", "SIGTERM", "", marks=pytest.mark.slow),
        pytest.param("kill", "SIGKILL", "1", marks=pytest.mark.slow),
    ],
)
def test_stopped_while_a_student_spins(tmp_path, tmp_path_factory, send, name, portable):
    work, out, scratch = tmp_path / "class", tmp_path / "out", tmp_path_factory.mktemp("scratch")
    write(tmp_path, {"course.toml": 'parts = "items"\nlimits.cpu_seconds = 100'})
    arguments = ["class", work, "--out", out, "--jobs", "1", "--config", tmp_path / "course.toml"]
    for id in "bc":
        shop.submission(work / id)
    assert shop.grader(*arguments, env=environment(GRADER_PORTABLE=portable)).returncode == 0
    before = results_in(out)

    shop.submission(work / "a")
    shop.submission(work / "b", SPINS)
    with start(arguments, TMPDIR=str(scratch), GRADER_PORTABLE=portable) as process:
        try:
            wait_until(lambda: descendants_with(process.pid, "comm", MARK))
            wait_until(lambda: b"summary/a" in (out / ".grader-class.sqlite").read_bytes())
            started = family(process.pid, running())
        finally:
            getattr(os, send)(process.pid, getattr(signal, name))
        assert len(started) >= 3  # the command, a judge and a worker
        wait_until(lambda: started.isdisjoint(running()))
        said = process.stderr.read()
    assert (process.returncode, said) == ((-9, b"") if name == "SIGKILL" else (130, b"grader: interrupted\n"))
    assert not os.listdir(scratch)
    assert results_in(out) == before

    shop.submission(work / "b")
    done = shop.grader(*arguments, env=environment(GRADER_PORTABLE=portable))
    assert "Graded 3 of 3" in done.stdout and "not graded again: 3" in done.stdout  # the stopped run finished "a"


def test_stopped_while_a_judge_is_starting(tmp_path):
    """Each judge waits in sitecustomize.py, until it has been sent Ctrl+C."""
    shop.submission(tmp_path / "class" / "a")
    shop.submission(tmp_path / "class" / "b")
    waiting, sent = tmp_path / "waiting", tmp_path / "sent"
    wait = f"""import os, sys, time
if "--multiprocessing-fork" in sys.orig_argv:
    open({str(waiting)!r}, "w").close()
    while not os.path.exists({str(sent)!r}):
        time.sleep(0.01)
"""
    path = os.pathsep.join([str(write(tmp_path / "site", {"sitecustomize.py": wait})), environment()["PYTHONPATH"]])
    with start(["class", tmp_path / "class", "--out", tmp_path / "out"], PYTHONPATH=path) as process:
        try:
            wait_until(waiting.exists)
        finally:
            os.killpg(process.pid, signal.SIGINT)
            sent.touch()
        said = process.stderr.read()
    assert (process.returncode, said) == (130, b"grader: interrupted\n")


def test_stopped_while_python_runs_generated_code(tmp_path):
    """Python builds each dataclass with exec, so Ctrl+C may come in one."""
    shop.submission(tmp_path / "class" / "a")
    press = """import signal, sys
def press(event, arguments):
    if event == "import" and arguments[0] == "grader.tools.key.pool":
        exec("signal.raise_signal(signal.SIGINT)")
sys.addaudithook(press)
"""
    path = os.pathsep.join([str(write(tmp_path / "site", {"sitecustomize.py": press})), environment()["PYTHONPATH"]])
    with start(["class", tmp_path / "class", "--out", tmp_path / "out"], PYTHONPATH=path) as process:
        said = process.stderr.read()
    assert (process.returncode, said) == (130, b"grader: interrupted\n")
