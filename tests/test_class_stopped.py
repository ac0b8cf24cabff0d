"""A class run that is stopped leaves whole files and no process, and the next run completes it."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from commands import environment, grader, write
from invented_class import RIGHT, files_under, read_grades

from grader.tools.classroom.folder import save_all

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")
SPINS = b"open('spinning', 'w').close()\nwhile True: pass\n"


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
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("send", "name", "portable"),
    [("killpg", "SIGINT", ""), ("kill", "SIGTERM", ""), ("kill", "SIGKILL", ""), ("kill", "SIGKILL", "1")],
)
def test_stopped_while_a_student_spins(tmp_path, tmp_path_factory, send, name, portable):
    work, out, scratch = tmp_path / "class", tmp_path / "out", tmp_path_factory.mktemp("scratch")
    write(work, {f"{id}/{file}": data for id in "abc" for file, data in RIGHT.items()} | {"b/twod.py": SPINS})
    write(tmp_path, {"course.toml": 'parts = "twod"\nlimits.cpu_seconds = 100'})
    arguments = ["class", work, "--out", out, "--jobs", "1", "--config", tmp_path / "course.toml"]
    env = environment(TMPDIR=str(scratch), GRADER_PORTABLE=portable)
    with subprocess.Popen(
        [sys.executable, "-m", "grader", *arguments],
        env=env,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        try:
            wait_until(lambda: any("spinning" in files for _, _, files in os.walk(scratch)))
            started = family(process.pid, running())
        finally:
            getattr(os, send)(process.pid, getattr(signal, name))
        assert len(started) >= 3  # the command, a judge and a worker
        wait_until(lambda: started.isdisjoint(running()))
        said = process.stderr.read()
    assert (process.returncode, said) == ((-9, b"") if name == "SIGKILL" else (130, b"grader: interrupted\n"))
    assert not os.listdir(scratch)
    files = files_under(out)
    assert set(files) == {".grader-class", "students/a/report.json", "students/a/feedback.html"}
    assert json.loads(files["students/a/report.json"])["score"] == 30
    assert files["students/a/feedback.html"].rstrip().endswith(b"</html>")

    write(work, {"b/twod.py": RIGHT["twod.py"]})
    assert grader(*arguments).returncode == 0
    assert [row["score"] for row in read_grades(out).values()] == ["30"] * 3


def test_stopped_in_the_middle_of_a_file(tmp_path, monkeypatch):
    def write_half(path, data, write_bytes=Path.write_bytes):
        if data == b"second":
            write_bytes(path, data[:3])
            raise KeyboardInterrupt
        write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        save_all(tmp_path, {"report.json": "first", "feedback.html": "second"})
    assert not os.listdir(tmp_path)
