"""Keep a test, and so whatever a worker's words can make it do, to its own folder and from running any code.

Python tells an audit hook before it opens a file, starts a program or runs a text.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from os.path import basename, dirname, exists, realpath
from typing import Any, NoReturn

from ..worker.guard import ENTRY_EVENTS, FILE_EVENTS, REFUSALS, SYSTEM_FILES, WRITING_FLAGS

ON_FILES = {"open", *FILE_EVENTS, *ENTRY_EVENTS}
WATCHED = {"exec", "os.fork", "pickle.find_class", *ON_FILES, *REFUSALS}
IMPORTERS = ("importlib._bootstrap", "importlib.metadata", "zipimport")
PYTHON = [sys.prefix, sys.base_prefix, *(each for each in sys.path if each.endswith("-packages"))]
LIBRARIES = [realpath(each) for each in (*PYTHON, dirname(dirname(__file__)), *SYSTEM_FILES)]
FENCES: list["Fence"] = []  # the one that is standing, if any is


class Stopped(BaseException):
    """The test is over. It is no Exception, and it counts even if the test catches it."""


class Fence:
    """Is around one run of one test. `cause` is why that was stopped: a Fault, say, or a key of CURES."""

    def __init__(self, folder: str, students: set[str], secret: list[str]) -> None:
        """`students` are the names of their files. Of the `secret` folders, a test may read only its own code."""
        self.folder, self.students, self.secret = folder, students, secret
        self.modules: set[str] = set()  # those of the test and its helpers
        self.files: set[str] = set()  # and their paths
        self.cause: Any = None
        self.is_up = False
        self.bystanders = set(threading.enumerate()) - {threading.current_thread()}

    def __enter__(self) -> None:
        listen()
        FENCES.append(self)
        self.is_up = True

    def __exit__(self, *error: object) -> None:
        FENCES.remove(self)

    @contextmanager
    def lowered(self) -> Iterator[None]:
        """Let the kit itself through."""
        was_up, self.is_up = self.is_up, False
        try:
            yield
        finally:
            self.is_up = was_up

    def stop(self, cause: object) -> NoReturn:
        """End the test."""
        self.cause = self.cause or cause
        raise Stopped

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Stop the test if an event is not allowed."""
        if not self.is_up or threading.current_thread() in self.bystanders:
            return
        caller = sys._getframe(2)
        if event == "os.fork" or REFUSALS.get(event) == REFUSALS["os.system"]:
            self.stop("subprocess")
        if event.startswith("socket.") and event != "socket.__new__":  # asyncio makes a pair
            self.stop("network")
        if event == "pickle.find_class" or (event == "exec" and caller.f_code.co_filename in self.files):
            self.stop("exec")
        if event in ON_FILES:
            lists = event in ("os.listdir", "os.scandir")
            writes = bool(arguments[2] & WRITING_FLAGS) if event == "open" else not lists
            for path in arguments[: 2 if event in ("os.rename", "os.link", "os.symlink") else 1]:
                if isinstance(path, str | bytes | os.PathLike):
                    self.check(realpath(os.fsdecode(path)), writes, str(caller.f_globals.get("__name__")))

    def check(self, path: str, writes: bool, caller: str) -> None:
        """Stop the test unless it may read, or write, a file."""
        is_secret = is_in(path, self.secret)
        is_library = is_in(path, LIBRARIES) and not is_secret
        if basename(path) in self.students and not is_library:
            self.stop("source")
        if caller.startswith(IMPORTERS) or is_in(path, [self.folder, os.devnull]):
            return
        is_for_a_traceback = caller == "tokenize" and path.endswith(".py") and not is_secret
        if writes or not (is_library or is_for_a_traceback or path in self.files or not exists(path)):
            self.stop("files")


def is_in(path: str, folders: list[str]) -> bool:
    """Return whether a path is one of some folders, or lies in one."""
    return any(path == folder or path.startswith(folder + os.sep) for folder in folders)


@cache
def listen() -> None:
    """Add the audit hook, once, since it cannot be removed."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if FENCES and event in WATCHED:
            FENCES[-1].hear(event, arguments)

    sys.addaudithook(hook)
