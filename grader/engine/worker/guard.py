"""On every system, keep student code to its scratch folder, off the network, and from starting programs.

Python tells an audit hook of each such thing before it does it, and a hook cannot be removed. That stops accidents and
plain mischief. A deliberate escape, as by ctypes, is stopped only by the confinement in linux/.
"""

import errno
import os
import sys
from functools import cached_property
from os.path import basename, dirname, exists, isdir, join, normcase, realpath
from typing import Any

from .folder import Folder
from .terms import Terms

NOTHING, READ, WRITE = range(3)
# For each of Python's audit events on files: what it needs of each of its first arguments.
FILE_EVENTS = {
    **dict.fromkeys(["os.listdir", "os.scandir"], (READ,)),
    **dict.fromkeys(["os.chmod", "os.chown", "os.chflags", "os.utime", "os.truncate"], (WRITE,)),
    **dict.fromkeys(["os.setxattr", "os.removexattr", "sqlite3.connect", "_winapi.CreateFile"], (WRITE,)),
    **dict.fromkeys(["os.link", "_winapi.CreateJunction"], (WRITE, WRITE)),
    "_winapi.CopyFile2": (READ, WRITE),
}
# These change a folder's entry, and not what that is a link to.
ENTRY_EVENTS = {
    **dict.fromkeys(["os.mkdir", "os.remove", "os.rmdir", "shutil.rmtree"], (WRITE,)),
    "os.rename": (WRITE, WRITE),
    "os.symlink": (NOTHING, WRITE),
}
REFUSALS = {
    **{f"socket.{name}": "use the network" for name in ("__new__", "bind", "connect", "sendto", "sendmsg")},
    **{f"socket.get{name}": "use the network" for name in ("addrinfo", "hostbyname", "hostbyaddr", "nameinfo")},
    **dict.fromkeys(["subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn"], "start a program"),
    **dict.fromkeys(["os.startfile", "_winapi.CreateProcess"], "start a program"),
    **{f"winreg.{name}": "change the registry" for name in ("CreateKey", "DeleteKey", "DeleteValue", "SetValue")},
}
WATCHED = {"open", *FILE_EVENTS, *ENTRY_EVENTS, *REFUSALS}
# The commonest of the events that cannot change a file or the working folder, or start anything.
HARMLESS = {"builtins.id", "compile", "exec", "marshal.loads", "object.__getattr__", "object.__setattr__"}
HARMLESS |= {"gc.get_referents", "sys._current_frames", "sys._getframe", "sys.setprofile", "sys.settrace"}
HARMLESS |= {"os.scandir"}  # or the worker's own look at the folder would call for another
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
DEVICES = [os.devnull, "/dev/stdin", "/dev/stdout", "/dev/stderr"]
SYSTEM_FILES = ["/dev/urandom", "/usr/share/zoneinfo"]
SHARED_MEMORY = "/dev/shm/pym-"  # how the names of multiprocessing's own files start


def stand_guard(terms: Terms, folder: Folder) -> "Guard":
    """Guard this process, and any copy of it, from now on. The folder is told when it may have been touched."""
    guard, folder.is_guarded = Guard(terms, folder.top), True

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in HARMLESS:
            guard.has_heard, folder.is_untouched = True, False
        if event in WATCHED:
            guard.hear(event, arguments)

    sys.addaudithook(hear)
    # Beginners clear the screen with os.system(), which never raises. Here it just fails.
    vars(os)["system"] = lambda command: 1
    # These write files with no event. Without them, dbm and shelve use Python's own open().
    sys.modules.update(dict.fromkeys(["_dbm", "_gdbm"]))  # type: ignore[arg-type]
    return guard


class Guard:
    """Knows what may be done in each folder. The nearest one above a path decides."""

    def __init__(self, terms: Terms, scratch: str) -> None:
        self.scratch = scratch
        self.has_heard = False  # of anything that could make a file, a thread or a process
        library = [folder for folder in sys.path if folder]
        installed = [join(folder, name) for folder in library for name in ("site-packages", "dist-packages")]
        packages = [place for places in [*terms["packages"].values(), terms["extras"]] for place in places]
        self.granted = [
            (READ, [*library, *SYSTEM_FILES, *packages]),
            (NOTHING, [*installed, *terms["hidden"]]),
            (WRITE, [self.scratch, *DEVICES]),
        ]

    @cached_property
    def rights(self) -> dict[str, int]:
        """The right to each granted path, wherever links lead. Most submissions never need these."""
        return {normcase(realpath(path)): right for right, paths in self.granted for path in paths}

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Raise PermissionError if an event is not allowed."""
        if event in REFUSALS:
            if not is_making_socket_pair():
                raise PermissionError(errno.EACCES, f"Code that is being graded may not {REFUSALS[event]}")
            return
        if event == "open":
            path, mode, flags = arguments
            # With a folder's descriptor, later events would name files from there, and not from the working folder.
            is_folder = mode is None and isdir(path)
            needs: tuple[int, ...] = (WRITE if flags & WRITING_FLAGS or is_folder else READ,)
        else:
            needs = FILE_EVENTS.get(event) or ENTRY_EVENTS[event]
        is_entry = event in ENTRY_EVENTS
        for path, need in zip(arguments, needs, strict=False):
            if isinstance(path, int) or (path == self.scratch and not is_entry):  # a descriptor was allowed when opened
                continue
            name = os.fsdecode("." if path is None else path)
            if event == "sqlite3.connect":
                name = name.removeprefix("file:").partition("?")[0]
            if not self.allows(name, need, is_entry):
                raise PermissionError(errno.EACCES, "Code that is being graded may use only its own folder", name)

    def allows(self, name: str, need: int, is_entry: bool) -> bool:
        """Return whether a path may be read, or written. One that is not there is left to fail as it always does."""
        if is_entry and basename(name) not in ("", ".", ".."):
            place = join(realpath(dirname(name)), basename(name))
        else:
            place = realpath(name)
        folder = dirname(place)
        if self.right_to(folder if is_entry else place) >= need or place.startswith(SHARED_MEMORY):
            return True
        is_device = place.startswith("\\\\")  # on Windows; so is another computer's folder, which may be slow to ask
        return not (is_device or exists(place) or (need == WRITE and exists(folder)))

    def right_to(self, place: str) -> int:
        """Return what may be done at a path that has no link in it."""
        place = normcase(place)
        while place not in self.rights and place != dirname(place):
            place = dirname(place)
        return self.rights.get(place, NOTHING)


def is_making_socket_pair() -> bool:
    """Return whether this is inside socket.socketpair(), which asyncio needs. The two sockets reach only each other."""
    frame: Any = sys._getframe()
    while frame and not (frame.f_code.co_name.endswith("socketpair") and frame.f_globals["__name__"] == "socket"):
        frame = frame.f_back
    return frame is not None
