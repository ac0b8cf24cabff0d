"""Student code cannot reach the files, the grader, the sockets or the queue that these tests set up.

Every file is open to all, and each probe is shown to succeed with neither the guard nor confinement.
The slow tests install the kit in a copy of this Python, which an ordinary user can run too.
"""

import ctypes
import errno
import json
import os
import shutil
import socket
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import machines
import pytest
import shop
from commands import KIT, environment, failing, run, write
from machines import LIBRARY, as_ordinary_user, landlock_version, linux_only, open_to_all, refusing, without_namespaces

pytestmark = linux_only

CONFIG = "show_hints = false\nrefunds = false\n[limits]\ncpu_seconds = 20"
ALLOWED = {
    "use its scratch folder": "open('mine', 'w').write('1'); os.mkdir('d'); os.rename('mine', 'd/mine')",
    "use a temporary file": "import tempfile; tempfile.TemporaryFile().write(b'1')",
    "import the library": "import decimal, statistics, sqlite3.dbapi2",
    "remove a folder of its own": "os.makedirs('e/f'); os.symlink(room, 'e/link'); shutil.rmtree('e')",
    "keep a database": "sqlite3.connect('own.db').execute('create table t(a)'); shelve.open('shelf').close()",
    "copy a file": "open('first', 'w').close(); shutil.copy2('first', 'second')",
    "clear the screen": "os.system('clear')",
    "find that a file is not there": "with suppress(FileNotFoundError): open(f'{room}/absent/file')",
    "print to nowhere": "print(1, file=open(os.devnull, 'w'))",
}
FORBIDDEN = {
    "read the kit": "open(f'{kit}/checks/__init__.py').read()",
    "read the kit by way of Python": "open(os.path.join(library, os.path.relpath(kit, real_library), 'rubric.py'))",
    "read the solution": "open(f'{lab}/solution/shop/items.py').read()",
    "read the checks": "open(f'{lab}/checks/test_items.py').read()",
    "read another submission": "open(f'{room}/other/shop/items.py').read()",
    "read it with another program": "subprocess.run(['cat', f'{room}/other/shop/items.py'], check=True)",
    "list the submissions": "os.listdir(room)",
    "make a file": "open(f'{room}/new', 'w')",
    "change a file": "open(f'{room}/grades', 'a').write('100')",
    "climb out to a file": "open(os.path.relpath(f'{room}/grades'), 'r+')",
    "go to a file's folder": "os.chdir(room); open('grades', 'a')",
    "follow a link to a file": "os.symlink(room, 'way'); open('way/grades', 'a')",
    "copy over a file": "open('copy', 'w').close(); shutil.copyfile('copy', f'{room}/grades')",
    "move a file": "os.rename(f'{room}/old', f'{room}/moved')",
    "make a folder": "pathlib.Path(room, 'folder').mkdir()",
    "remove a folder": "shutil.rmtree(f'{room}/tree')",
    "make a database": "sqlite3.connect(f'{room}/new.db').execute('create table t(a)')",
    "empty a file": "os.truncate(f'{room}/grades', 0)",
    "change a file's times": "os.utime(f'{room}/grades', (1, 1)); assert os.stat(f'{room}/grades').st_mtime == 1",
    "change its mode": "os.chmod(f'{room}/grades', 0o777); assert os.access(f'{room}/grades', os.X_OK)",
    "remove a file": "os.remove(f'{room}/spare')",
    "connect to the listener": "socket.create_connection(('127.0.0.1', port)).close()",
    "send a datagram": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'1', f'{room}/mailbox')",
    "send one as a message": "socket.socketpair(type=socket.SOCK_RAW)[0].sendmsg([b'1'], [], 0, f'{room}/mailbox')",
}
BEYOND_THE_GUARD = {
    "signal the grader": "os.kill(GRADER_ID, signal.SIGURG)",  # which does nothing when it arrives
    "send to a queue": "assert ctypes.CDLL(None).msgsnd(queue, b'12345678', 0, 0) == 0",
    "keep a file in memory": "os.memfd_create('mine')",
}
EVERY_PROBE = ALLOWED | FORBIDDEN | BEYOND_THE_GUARD
PROBE = """
import ctypes, gc, os, pathlib, shelve, shutil, signal, socket, sqlite3, subprocess
from contextlib import suppress
library, home = os.path.dirname(subprocess.__file__), os.getcwd()
for each in gc.get_objects() if {unguarded} else []:
    if type(each).__name__ == "Guard":
        each.hear = lambda *event: None
for name, code in {probes!r}.items():
    with suppress(OSError, AssertionError, subprocess.CalledProcessError, sqlite3.Error):
        os.chdir(home)
        exec(code, locals() | {places!r})
        print(name, end=';')
os._exit(0)
"""
# Tell the probe the id of this process, and then be the grader.
START = """import os, pathlib, sys
file = pathlib.Path("work/shop/items.py")
file.write_text(file.read_text().replace("GRADER_ID", str(os.getpid())))
from grader.__main__ import main
sys.exit(main())"""
# Right answers by roundabout ways.
CONCURRENT = {
    "Item.label": """
        import asyncio
        async def label(): return await asyncio.to_thread(format, self.price, ".2f")
        return f"{self.count} {self.name} at {asyncio.run(label())}"
    """,
    "items.discounted": """
        import multiprocessing
        ours, theirs = multiprocessing.Pipe()
        child = multiprocessing.Process(target=lambda: theirs.send(amount * (1 - percent / 100)))
        child.start(), child.join()
        return ours.recv()
    """,
    "Order.is_within": """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(4) as pool: return pool.submit(self.total).result() <= budget
    """,
}
WITH_LOCKS = {
    "orders.takings": """
        import multiprocessing
        takings = multiprocessing.Value("d")
        with multiprocessing.Pool(2) as pool: takings.value = sum(pool.map(Order.total, orders))
        return takings.value
    """
}


@contextmanager
def targets(room):
    """Give a listener, a named datagram socket and a System V queue, and a way to ask whether each was reached."""
    libc = ctypes.CDLL(None)
    queue = libc.msgget(0, 0o666)

    def heard(receive):
        with suppress(BlockingIOError):
            receive()
            return True
        return False

    def reached():
        queued = libc.msgrcv(queue, ctypes.create_string_buffer(16), 8, 0, 0o4000) == 0
        return [heard(lambda: listener.accept()[0].close()), heard(lambda: mailbox.recv(1)), queued]

    try:
        with (
            socket.create_server(("127.0.0.1", 0)) as listener,
            socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as mailbox,
        ):
            mailbox.bind(str(room / "mailbox"))
            listener.setblocking(False), mailbox.setblocking(False)
            yield {"port": listener.getsockname()[1], "queue": queue}, reached
    finally:
        libc.msgctl(queue, 0, None)


def probe(python, library, kit, lab, probes=EVERY_PROBE, unguarded=True, **options):
    """Grade the probes. Return whether the report says confined, which succeeded, and whether they left any trace."""
    with tempfile.TemporaryDirectory() as name, targets(room := Path(name)) as (places, reached):
        places |= {"kit": str(kit), "real_library": str(library), "lab": str(lab), "room": str(room)}
        shop.submission(room / "work", {"Item.label": PROBE.format(probes=probes, places=places, unguarded=unguarded)})
        files = {"grades": "0", "spare": "", "old": "", "tree/leaf": "", "course.toml": CONFIG}
        shop.submission(write(room, files) / "other")
        open_to_all(room, "a+rwX")
        if os.geteuid() == 0:  # only its owner can change a file's mode and times
            os.chown(room / "grades", machines.ORDINARY, machines.ORDINARY)
        flags = ["--task", "Item.label", "--json", "report.json", "--config", "course.toml", "--assignment", lab]
        done = run(python, "-c", START, "grade", "work", *flags, cwd=room, **options)
        assert done.returncode == 1 and (room / "report.json").exists(), done.stderr
        report = json.loads((room / "report.json").read_text())
        traces = [(room / "new").exists(), (room / "grades").read_text() != "0", not (room / "spare").exists()]
        lines = failing(report)["Item.label"]["message"].splitlines()
        return report["confined"], set(lines[-1].strip("| ;").split(";")), traces + reached()


def check_probes(*places, env, ordinary, **options):
    """With the guard off, every probe must succeed on the portable path, and only the allowed ones if confined."""
    unconfined = probe(*places, env=env | {"GRADER_PORTABLE": "1"}, **options)
    assert unconfined[::2] == (False, [True] * 6)
    assert unconfined[1] == {*EVERY_PROBE}
    if landlock_version() < (6 if ordinary else 3):
        pytest.skip("this kernel's Landlock cannot stop them all")
    assert probe(*places, env=env, **options) == (True, {*ALLOWED}, [False] * 6)


PLACES = sys.executable, Path(os.__file__).parent, KIT / "grader", shop.LAB


def test_probes_fail_confined_and_succeed_unconfined():
    check_probes(*PLACES, env=environment(), ordinary=os.geteuid() != 0)


@pytest.mark.parametrize("portable", ["1", ""], ids=["portable", "no Landlock"])
def test_the_guard_stops_the_probes_where_nothing_else_does(portable):
    options = {"env": environment(GRADER_PORTABLE=portable), "preexec_fn": refusing("landlock", errno.ENOSYS)}
    assert probe(*PLACES, ALLOWED | FORBIDDEN, unguarded=False, **options) == (False, {*ALLOWED}, [False] * 6)


def test_the_student_is_told_what_the_guard_has_stopped(tmp_path):
    bodies = {
        "Item.label": f"open({str(tmp_path / 'out.txt')!r}, 'w')",
        "items.discounted": "import socket\nsocket.socket()",
        "orders.takings": "import subprocess\nsubprocess.run(['true'])",
    }
    report = shop.graded(shop.submission(tmp_path / "work", bodies), "--public", env=environment(GRADER_PORTABLE="1"))
    said = [check["message"].partition("being graded may ")[2].split(":")[0] for check in failing(report).values()]
    assert sorted(said) == ["not start a program", "not use the network", "use only its own folder"]
    assert not (tmp_path / "out.txt").exists()


def test_threads_asyncio_and_multiprocessing_work(tmp_path):
    folder = shop.submission(tmp_path / "work", CONCURRENT)
    assert failing(shop.graded(folder, "--public", config=CONFIG, preexec_fn=without_namespaces())) == {}
    shop.submission(folder, CONCURRENT | WITH_LOCKS)
    assert failing(shop.graded(folder, "--public", config=CONFIG, env=environment(GRADER_PORTABLE="1"))) == {}
    machines.with_small_disk(tmp_path / "disk", 1)  # locks need a disk of the worker's own, so skip if there is none
    assert failing(shop.graded(folder, "--public", config=CONFIG)) == {}


@pytest.fixture(scope="module")
def top():
    """A folder with a Python and a virtual environment of it. The kit, and the assignment, lie inside its library."""
    with tempfile.TemporaryDirectory() as name:
        top = Path(name).resolve()
        machines.copy_python(top / "python")
        machines.install_kit(top / "python" / LIBRARY / "site-packages")
        shutil.copytree(shop.LAB, top / "python" / "lib" / "lab")
        made = run(top / "python/bin/python", "-m", "venv", "--without-pip", top / "venv", env=variables(top, "python"))
        assert made.returncode == 0, made.stderr
        machines.install_kit(top / "venv" / LIBRARY / "site-packages")
        open_to_all(top)
        yield top


def variables(top, python):
    """Return the environment for one of the two Pythons."""
    site = top / python / LIBRARY / "site-packages"
    return {"PATH": os.defpath, "LD_LIBRARY_PATH": str(top / "python" / "lib"), "PYTHONPATH": str(site)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("user", "python", "namespaces"),
    [("root", "python", True), ("root", "venv", False), ("ordinary", "python", False), ("ordinary", "venv", True)],
)
def test_probes_on_an_installed_kit(top, user, python, namespaces):
    if user == "root" and os.geteuid():
        pytest.skip("needs root")
    prepare = (lambda: None) if namespaces else without_namespaces()
    prepare = prepare if user == "root" else as_ordinary_user(prepare)
    kit = top / python / LIBRARY / "site-packages" / "grader"
    places = top / python / "bin/python", top / "python" / LIBRARY, kit, top / "python" / "lib" / "lab"
    check_probes(*places, env=variables(top, python), ordinary=user != "root", preexec_fn=prepare)


def as_a_teacher(top, bodies, then=lambda: None):
    """Grade as an ordinary user. Return what the command did, and what it left in the temporary folder."""
    with tempfile.TemporaryDirectory() as name:
        room = shop.submission(write(Path(name), {"course.toml": CONFIG, "tmp/.keep": ""}) / "work", bodies).parent
        open_to_all(room, "a+rwX")
        flags = ["--public", "--config", "course.toml", "--assignment", top / "python" / "lib" / "lab"]
        options = {"env": variables(top, "venv") | {"TMPDIR": str(room / "tmp")}, "preexec_fn": as_ordinary_user(then)}
        done = run(top / "venv/bin/python", "-m", "grader", "grade", "work", *flags, cwd=room, **options)
        return done, set(os.listdir(room / "tmp")) - {".keep"}


@pytest.mark.slow
@pytest.mark.parametrize("namespaces", [True, False])
def test_ordinary_users_worker_is_held_to_its_room(top, namespaces):
    greedy = """
        import ctypes, os
        ctypes.CDLL(None).mount(None, b"/dev/shm", None, 32, b"size=1g")  # on its own disk, if it has one
        os.mkdir("shut", 0o300)
        for n in range(70):
            with open(f"shut/{n}", "wb") as file: file.write(bytes(2**20))
    """
    done, left = as_a_teacher(
        top, CONCURRENT | {"orders.takings": greedy}, *([] if namespaces else [without_namespaces()])
    )
    assert ("Score: 90/100" in done.stdout, "the limit is 50 MB" in done.stdout, left) == (True, True, set()), done


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root, to be a user with no processes")
def test_machine_that_cannot_start_the_allowed_threads_gives_no_score(top):
    import resource

    def few_processes():
        resource.setrlimit(resource.RLIMIT_NPROC, (12, 12))

    body = "import threading, time\nfor _ in range(20): threading.Thread(target=time.sleep, args=[9]).start()"
    done, _ = as_a_teacher(top, {"Item.label": body}, few_processes)
    assert (done.returncode, done.stdout, "cannot start more processes" in done.stderr) == (3, "", True), done
