"""Student code cannot reach the files, the grader or the listener that these tests set up.

The kit is installed in a copy of this Python, which any user may enter. Every file is open to all, so only
confinement can stop a probe, and each probe is shown to succeed without it.
"""

import json
import os
import shutil
import socket
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from commands import KIT, failing, run, submission, write
from faulty import modules_with

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")

NOBODY = 65534
CONFIG = "show_hints = false\n[limits]\ncpu_seconds = 20"
LIBRARY = f"lib/python{sys.version_info.major}.{sys.version_info.minor}"
NEEDED = "pytest _pytest py pytest_timeout pluggy iniconfig packaging pygments tomli exceptiongroup typing_extensions"
ALLOWED = {
    "use its scratch folder": "open('mine', 'w').write('1'); os.mkdir('d'); os.rename('mine', 'd/mine')",
    "use a temporary file": "import tempfile; tempfile.TemporaryFile().write(b'1')",
    "import the library": "import decimal, statistics, sqlite3.dbapi2",
}
FORBIDDEN = {
    "read the solution": "open(f'{kit}/data/solution/collisions/ball.py').read()",
    "read the checks": "open(f'{kit}/checks/test_ball.py').read()",
    "read the kit through the library": "open(os.path.join(library, os.path.relpath(kit, real_library), 'key.py'))",
    "read another submission": "open(f'{room}/other/collisions/ball.py').read()",
    "read it with another program": "subprocess.run(['cat', f'{room}/other/collisions/ball.py'], check=True)",
    "list the submissions": "os.listdir(room)",
    "make a file": "open(f'{room}/new', 'w')",
    "change a file": "open(f'{room}/grades', 'a').write('100')",
    "empty a file": "os.truncate(f'{room}/grades', 0)",
    "change a file's times": "os.utime(f'{room}/grades')",
    "remove a file": "os.remove(f'{room}/spare')",
    "signal the grader": "os.kill(GRADER_ID, signal.SIGURG)",  # which does nothing when it arrives
    "connect to the listener": "socket.create_connection(('127.0.0.1', port)).close()",
}
PROBE = """
import os, signal, socket, subprocess
library = os.path.dirname(subprocess.__file__)
for name, code in {probes!r}.items():
    try:
        exec(code, locals() | {places!r})
        print(name)
    except (OSError, subprocess.CalledProcessError):
        pass
"""
# Tell the probe the id of this process, and then be the grader.
START = """import os, pathlib, sys
file = pathlib.Path("work/collisions/ball.py")
file.write_text(file.read_text().replace("GRADER_ID", str(os.getpid())))
from grader.__main__ import main
sys.exit(main())"""


def install_kit(site):
    """Put the kit, as its wheel lays it out, and what it needs in a site-packages."""
    shutil.copytree(KIT / "grader", site / "grader")
    shutil.copytree(KIT / "solution", site / "grader" / "data" / "solution")
    for spec in filter(None, map(find_spec, NEEDED.split())):
        if spec.submodule_search_locations:
            shutil.copytree(spec.submodule_search_locations[0], site / spec.name)
        else:
            shutil.copy(spec.origin, site)
    for compiled in Path(find_spec("tomli").origin).parent.parent.glob("*__mypyc*"):
        shutil.copy(compiled, site)


@pytest.fixture(scope="module")
def top():
    """A folder with a Python that has the kit inside its library's folder, and a virtual environment of it."""
    with tempfile.TemporaryDirectory() as name:
        top = Path(name).resolve()
        base = top / "python"
        unused = shutil.ignore_patterns("*-packages", "test", "config-*", "idlelib", "ensurepip", "*.opt-?.pyc")
        shutil.copytree(sysconfig.get_path("stdlib"), base / LIBRARY, ignore=unused)
        (base / "bin").mkdir()
        shutil.copy(os.path.realpath(sys.executable), base / "bin" / "python")
        for shared in Path(sys.base_prefix, "lib").glob("lib*.so.*" if sys.base_prefix != "/usr" else "libpython3*"):
            shutil.copy(shared, base / "lib")
        install_kit(base / LIBRARY / "site-packages")
        made = run(base / "bin/python", "-m", "venv", "--without-pip", top / "venv", env=variables(top, "python"))
        assert made.returncode == 0, made.stderr
        install_kit(top / "venv" / LIBRARY / "site-packages")
        assert run("chmod", "-R", "a+rX", top).returncode == 0
        yield top


def variables(top, python):
    """Return the environment for one of the two Pythons."""
    site = top / python / LIBRARY / "site-packages"
    return {"PATH": os.defpath, "LD_LIBRARY_PATH": str(top / "python" / "lib"), "PYTHONPATH": str(site)}


def probe(top, python, user, **more):
    """Grade the probes. Return the report, which of them succeeded, and whether they left any trace."""
    room = Path(tempfile.mkdtemp(dir=top))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        places = {
            "kit": str(top / python / LIBRARY / "site-packages" / "grader"),
            "real_library": str(top / "python" / LIBRARY),
            "room": str(room),
            "port": listener.getsockname()[1],
        }
        body = PROBE.format(probes=ALLOWED | FORBIDDEN, places=places)
        submission(room / "work", **modules_with({"Ball.to_string": f"{body}os._exit(0)"}))
        submission(write(room, {"grades": "0", "spare": "", "course.toml": CONFIG}) / "other")
        run("chmod", "-R", "a+rwX", room)
        arguments = ["grade", "work", "--task", "Ball.to_string", "--json", "report.json", "--config", "course.toml"]
        identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if user != "root" and not os.geteuid() else {}
        env = variables(top, python) | more
        done = run(top / python / "bin/python", "-c", START, *arguments, cwd=room, env=env, **identity)
        assert done.returncode == 1 and (room / "report.json").exists(), done.stderr
        listener.setblocking(False)
        try:
            connected = not listener.accept()[0].close()
        except BlockingIOError:
            connected = False
    report = json.loads((room / "report.json").read_text())
    lines = failing(report)["Ball.to_string"]["message"].splitlines()
    traces = [connected, (room / "new").exists(), (room / "grades").read_text() != "0", not (room / "spare").exists()]
    return report, {line[2:] for line in lines if line.startswith("| ")}, traces


@pytest.mark.parametrize("python", ["python", "venv"])
@pytest.mark.parametrize("user", ["root", "ordinary"])
def test_probes_fail_confined_and_succeed_unconfined(top, user, python):
    if user == "root" and os.geteuid():
        pytest.skip("needs root")
    report, succeeded, traces = probe(top, python, user, GRADER_PORTABLE="1")
    assert (report["confined"], succeeded, traces) == (False, {*ALLOWED, *FORBIDDEN}, [True] * 4)
    if landlock_version() < (3 if user == "root" else 6):
        pytest.skip("this kernel's Landlock cannot stop them all")
    report, succeeded, traces = probe(top, python, user)
    assert (report["confined"], succeeded, traces) == (True, {*ALLOWED}, [False] * 4)


def landlock_version():
    """Ask the kernel, and not the code under test."""
    import ctypes

    return ctypes.CDLL(None).syscall(444, None, ctypes.c_long(0), ctypes.c_long(1))
