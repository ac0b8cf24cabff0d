"""Make a command's process see another machine: one with a small disk, or one that refuses some system calls.

Each of the first functions returns a `preexec_fn`. Nothing that it does is seen outside that process and its children.
"""

import ctypes
import errno
import os
import platform
import shutil
import struct
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import pytest
from commands import KIT, run

NUMBERS = {"x86_64": {"unshare": 272, "clone": 56}, "aarch64": {"unshare": 97, "clone": 220}}.get(platform.machine())
NUMBERS = NUMBERS and NUMBERS | {"landlock": 444}
linux_only = pytest.mark.skipif(sys.platform != "linux" or not NUMBERS, reason="only Linux is confined and measured so")
LIBRARY = f"lib/python{sys.version_info.major}.{sys.version_info.minor}"
NEEDED = "pytest _pytest py pytest_timeout pluggy iniconfig packaging pygments tomli exceptiongroup typing_extensions"
ORDINARY = 60123  # a user with no account, so that no other process counts against its limits


@pytest.fixture
def open_folder():
    """An empty folder that any user may enter, as a worker under root must. pytest's own are shut."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


def call(function, *arguments):
    """Call the C library, which must succeed."""
    arguments = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    assert getattr(ctypes.CDLL(None), function)(*arguments) == 0


def refusing(system_call, error):
    """Have one system call fail."""

    def prepare():
        steps = [(0x20, 0, 0, 0), (0x15, 0, 1, NUMBERS[system_call]), (6, 0, 0, 0x50000 | error), (6, 0, 0, 0x7FFF0000)]
        program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
        call("prctl", 38, 1, 0, 0, 0)
        call("prctl", 22, 2, struct.pack("HP", len(steps), ctypes.addressof(program)), 0, 0)

    return prepare


def without_namespaces():
    """Refuse namespaces, as a container does. Workers must then share the temporary folder's disk."""
    return refusing("unshare", errno.EPERM)


def with_small_disk(folder, size_mb, free_mb=None, then=lambda: None):
    """Mount a small disk on a folder, and fill all of it but `free_mb`. Skips the test if that is not allowed."""

    def prepare():
        user, group = os.geteuid(), os.getegid()
        call("unshare", 0x10020000 if user else 0x20000)
        if user:
            for name, text in {
                "setgroups": "deny",
                "uid_map": f"{user} {user} 1",
                "gid_map": f"{group} {group} 1",
            }.items():
                Path("/proc/self", name).write_text(text)
        call("mount", None, b"/", None, 1 << 14 | 1 << 18, None)  # private, all the way down
        call("mount", b"small", bytes(folder), b"tmpfs", 0, f"size={size_mb}m".encode())
        if free_mb is not None:
            (folder / "filler").write_bytes(bytes((size_mb - free_mb) * 2**20))
        then()

    folder.mkdir(exist_ok=True)
    try:
        subprocess.run(["true"], preexec_fn=prepare)
    except subprocess.SubprocessError:
        pytest.skip("this user may not mount a disk of their own")
    return prepare


def as_ordinary_user(then=lambda: None):
    """Give up root, if this is root."""

    def prepare():
        if os.geteuid() == 0:
            os.setgroups([])
            os.setgid(ORDINARY)
            os.setuid(ORDINARY)
        then()

    return prepare


def landlock_version():
    """Ask the kernel, and not the code under test."""
    return ctypes.CDLL(None).syscall(444, None, ctypes.c_long(0), ctypes.c_long(1))


def processes_named(name):
    """Count the processes that have given themselves this name."""
    count = 0
    for id in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            count += Path(f"/proc/{id}/comm").read_bytes().strip() == name.encode()
    return count


def copy_python(base):
    """Copy this Python, less its packages, to where any user may run it."""
    unused = shutil.ignore_patterns("*-packages", "test", "config-*", "idlelib", "ensurepip", "*.opt-?.pyc")
    shutil.copytree(sysconfig.get_path("stdlib"), base / LIBRARY, ignore=unused)
    (base / "bin").mkdir()
    shutil.copy(os.path.realpath(sys.executable), base / "bin" / "python")
    for shared in Path(sys.base_prefix, "lib").glob("lib*.so.*" if sys.base_prefix != "/usr" else "libpython3*"):
        shutil.copy(shared, base / "lib")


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


def open_to_all(folder, rights="a+rX"):
    """Let every user into a folder, so that only confinement can stop them."""
    assert run("chmod", "-R", rights, folder).returncode == 0
