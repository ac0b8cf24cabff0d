"""A machine's fault gives no score, a student cannot fake one, and no student's files reach a classmate's room."""

import errno
import json
import os
import subprocess
from types import SimpleNamespace

import machines
import pytest
import shop
from commands import environment, failing, write
from machines import linux_only, refusing, with_small_disk, without_namespaces

from grader.engine.model.errors import GraderFault
from grader.engine.running import launcher
from grader.engine.worker.scratch import remove

pytestmark = linux_only
open_folder = machines.open_folder

CONFIG = "show_hints = false\nrefunds = false\n[limits]\ncpu_seconds = 1.5\nscratch_mb = 52"
LABEL = "\nreturn f'{self.count} {self.name} at {self.price:.2f}'"
WRITES = "for name in 'abc':\n    with open(name, 'wb') as file: file.write(bytes(2**20))"
WRITES_A_LITTLE = WRITES + LABEL
# Each is the body of a task that no other task calls.
GREEDY = {
    "Item.label": "for n in range(99):\n    with open(f'{n}', 'wb') as file: file.write(bytes(2**20))",
    "items.discounted": "import os\nfor n in range(10_001): os.mkdir(f'{n}')",
    "Order.is_within": """
        import itertools, time
        for n in itertools.count():
            try:
                with open(f'{n}', 'wb') as file: file.write(bytes(2**20))
            except OSError: time.sleep(0.01)""",
    "orders.takings": """
        import os, tempfile, time
        if os.fork(): time.sleep(99)
        kept = []
        while True:
            try: kept.append(tempfile.TemporaryFile(buffering=0)), kept[-1].write(bytes(2**20))
            except OSError: time.sleep(99)""",
}
FAKES = {
    "Item.label": "raise OSError(28, 'No space left on device')",
    "items.discounted": "raise BlockingIOError(11, 'Resource temporarily unavailable')",
    "Order.is_within": "import os; os.kill(os.getpid(), 9)",
    "orders.takings": "raise type('GraderFault', (Exception,), {})('The disk is full.')",
}


def on_small_disk(folder, size_mb, free_mb=None, shared=True, **variables):
    """Return the options that run a command with its temporary folder on a small disk."""
    then = without_namespaces() if shared else lambda: None
    prepare = with_small_disk(folder, size_mb, free_mb, then)
    return {"preexec_fn": prepare, "env": environment(TMPDIR=str(folder), **variables)}


def refused(tmp_path, **options):
    """Grade right work that must get no score, and return the one line that says why."""
    folder = shop.submission(tmp_path / "work", {"Item.label": WRITES_A_LITTLE})
    done = shop.grader("grade", folder, "--json", tmp_path / "report.json", **options)
    assert (done.returncode, done.stdout, (tmp_path / "report.json").exists()) == (3, "", False)
    assert done.stderr.count("\n") == 1 and "no score is given" in done.stderr
    return done.stderr


@pytest.mark.parametrize("portable", ["", "1"], ids=["forked", "portable"])
def test_disk_without_room_gives_no_score(tmp_path, open_folder, portable):
    assert "needs 50 MB free" in refused(tmp_path, **on_small_disk(open_folder, 4, 1, GRADER_PORTABLE=portable))


def test_full_disk_is_nothing_to_a_worker_with_its_own(tmp_path, open_folder):
    folder = shop.submission(tmp_path / "work", {"Item.label": WRITES_A_LITTLE})
    assert failing(shop.graded(folder, **on_small_disk(open_folder, 1, 0, shared=False))) == {}


def test_scratch_folder_can_be_reached_by_its_path_wherever_tmpdir_is(tmp_path):
    body = f"import os, tempfile\ntempfile.TemporaryFile(), open(os.path.abspath('mine'), 'w'){LABEL}"
    options = {"env": environment(TMPDIR=str(tmp_path)), "preexec_fn": without_namespaces()}
    assert failing(shop.graded(shop.submission(tmp_path / "work", {"Item.label": body}), **options)) == {}


def test_report_does_not_depend_on_the_scratch_folders_name(tmp_path):
    folder = shop.submission(tmp_path / "work", {"Item.label": "import os\nopen(os.path.abspath('none'))"})
    first, second = shop.graded_together([folder, folder])
    assert first == second and "FileNotFoundError" in failing(first)["Item.label"]["message"]


def test_failed_fork_gives_no_score(tmp_path):
    assert "could not start a worker" in refused(tmp_path, preexec_fn=refusing("clone", errno.EAGAIN))


def test_student_cannot_fake_a_fault(tmp_path):
    report = shop.graded(shop.submission(tmp_path / "work", FAKES), config=CONFIG)
    assert {task: check["status"] for task, check in failing(report).items()} == dict.fromkeys(FAKES, "error")


@pytest.mark.parametrize(
    "disk", ["shared", *(pytest.param(disk, marks=pytest.mark.slow) for disk in ("its own", "portable"))]
)
def test_filling_the_scratch_folder_costs_only_that_task(tmp_path, open_folder, disk):
    """The disk is so small that it does fill before a worker that shares it is stopped. That is still no escape."""
    options = on_small_disk(
        open_folder, 56, shared=disk != "its own", GRADER_PORTABLE="1" if disk == "portable" else ""
    )
    greedy = {task: body for task, body in GREEDY.items() if disk == "its own" or task != "items.discounted"}
    modest = {"Item.times": f"{WRITES}\nreturn Item(self.name, self.price, self.count * factor)"}
    report = shop.graded(shop.submission(tmp_path / "work", greedy | modest), config=CONFIG, **options)
    told = {task: "the limit is 52 MB" in check["message"] for task, check in failing(report).items()}
    # A worker with its own disk is only refused the room, so the two that ignore that run out of time.
    assert told == {task: disk != "its own" or "except OSError" not in body for task, body in greedy.items()}


@pytest.mark.slow
@pytest.mark.parametrize("shared", [False, True], ids=["own disks", "shared disk"])
def test_greedy_student_touches_no_classmate(tmp_path, open_folder, shared):
    right = [f"right{number}" for number in range(12)]
    for name in right:
        shop.submission(tmp_path / "class" / name, {"Item.label": WRITES_A_LITTLE})
    shop.submission(tmp_path / "class" / "greedy", GREEDY)
    flags = ["--out", tmp_path / "out", "--jobs", 2, "--config", write(tmp_path, {"c.toml": CONFIG}) / "c.toml"]
    shop.grader("class", tmp_path / "class", *flags, **on_small_disk(open_folder, 256, shared=shared))
    scores = {path.parent.name: json.loads(path.read_bytes())["score"] for path in tmp_path.rglob("report.json")}
    assert scores == dict.fromkeys(right, 100) | {"greedy": 60}


@pytest.mark.parametrize("portable", ["", pytest.param("1", marks=pytest.mark.slow)], ids=["forked", "portable"])
def test_deep_and_shut_folders_do_not_outlive_their_grading(tmp_path, open_folder, portable):
    body = """
        import os
        os.mkdir("shut", 0o300), open("shut/file", "w").close(), os.symlink({kept!r}, "link")
        for _ in range(3000): os.mkdir("d"), os.chdir("d")
        os._exit(0)"""
    kept, scratch = write(tmp_path / "kept", {"file": ""}), open_folder
    folder = shop.submission(tmp_path / "work", {"Item.label": body.format(kept=str(kept))})
    options = {"env": environment(TMPDIR=str(scratch), GRADER_PORTABLE=portable), "preexec_fn": without_namespaces()}
    report = shop.graded(folder, config="show_hints = false\nrefunds = false", **options)
    assert (list(failing(report)), os.listdir(scratch), os.listdir(kept)) == (["Item.label"], [], ["file"])


@pytest.mark.slow
def test_folder_of_any_depth_is_removed(tmp_path):
    (tmp_path / "deep").mkdir()
    for _ in range(3000):
        (tmp_path / "above").mkdir()
        (tmp_path / "deep").rename(tmp_path / "above" / "deep")
        (tmp_path / "above").rename(tmp_path / "deep")
    remove(str(tmp_path / "deep"))
    assert os.listdir(tmp_path) == []


def test_next_student_finds_nothing_of_the_last(tmp_path):
    leaves = (
        "import os\nfor folder in ('.', '..'):\n    try: os.makedirs(f'{folder}/left/deep')\n    except OSError: pass"
    )
    looks = "import os\nassert not os.path.exists('../left') and os.listdir() == []"
    paths = [
        shop.submission(tmp_path / name, {"Item.label": body + LABEL}) for name, body in [("a", leaves), ("b", looks)]
    ]
    assert [failing(report) for report in shop.graded_together(paths)] == [{}, {}]


def test_worker_killed_for_the_machines_want_of_memory_gives_no_score(tmp_path, monkeypatch):
    """The kernel's count of such kills is played by a counter, and the kill by the worker itself."""
    monkeypatch.setattr(launcher, "memory_kills", iter(range(1000)).__next__)
    with pytest.raises(GraderFault, match="ran out of memory"):
        shop.graded_together([shop.submission(tmp_path / "work", {"Item.label": FAKES["Order.is_within"]})])


@pytest.mark.parametrize("error", [FileNotFoundError(), subprocess.TimeoutExpired("taskkill", 5), None])
def test_on_windows_a_worker_is_killed_even_if_taskkill_fails(monkeypatch, error):
    def taskkill(*arguments, **options):
        if error:
            raise error

    with subprocess.Popen(["sleep", "600"]) as process:
        monkeypatch.setattr(launcher, "sys", SimpleNamespace(platform="win32"))
        monkeypatch.setattr(subprocess, "run", taskkill)
        launcher.Worker.kill(SimpleNamespace(pid=process.pid, process=process))
    assert process.returncode == -9
