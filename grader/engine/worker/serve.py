"""The worker's process. Requests come on standard input, and replies leave on standard output.

Both are moved out of the student's way first. Standard error is a file, the log: a NUL before each call,
then what the call printed, then its stack if it crashed or ran out of time. The log outlives the worker.
"""

import builtins
import faulthandler
import json
import os
import re
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from marshal import loads
from types import FrameType

from .chance import take_over_seeds
from .guard import stand_guard
from .importing.records import Setup
from .runner import Runner
from .scratch import MOST_SCRATCH_FILES, use_of
from .terminal import Terminal
from .terms import AllowedPackages, Terms

MB = 2**20
IMPORT = re.compile(r"^[ \t]*(?:import|from) .*", re.MULTILINE)
WORD = re.compile(r"\w+")


class Log:
    """Keeps the start of what each call prints, and never fails."""

    def __init__(self, file: int, most: int) -> None:
        self.file, self.most, self.room = file, most, most

    def clear(self) -> None:
        """Start on a request."""
        if os.lseek(self.file, 0, os.SEEK_END):
            os.ftruncate(self.file, os.lseek(self.file, 0, os.SEEK_SET))

    def next_call(self) -> None:
        """Mark the start of a call. A byte that is skipped reads as a NUL, and is much quicker than one written."""
        os.lseek(self.file, 1, os.SEEK_CUR)
        self.room = self.most + 1  # one more, to show that it was cut

    def write(self, data: bytes) -> None:
        """Add to what this call has printed."""
        if self.room > 0:
            self.room -= os.write(self.file, data[: self.room].replace(b"\0", b"?"))


def serve(terms: Terms | None = None, confine: Callable[[], bool] = lambda: False, alone: bool = False) -> None:
    """Answer requests until there are no more. A worker that was not forked reads its terms first.

    `alone` says that Linux counts no other process of this user's against the worker's limit.
    """
    requests, replies, log = open(os.dup(0), "rb"), os.dup(1), os.dup(2)  # noqa: SIM115
    nothing = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nothing, standard)
    faulthandler.enable(log, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, log, all_threads=False, chain=True)
        signal.signal(signal.SIGUSR2, partial(time_out, log))
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, replies))  # a copy never answers
    messages = (loads(requests.read(int(length))) for length in requests)  # as launcher.packed writes them
    terms = terms or next(messages)
    setup: Setup = next(messages)
    encode, worker = json.JSONEncoder(check_circular=False).encode, os.getpid()
    printed = Log(log, int(terms["limits"]["output_kb"] * 1024))
    try:
        set_limits(terms["limits"], alone)
        confined = confine()
        prepare_python(terms, [text for _, text in setup["sources"].values()])
        runner = Runner(setup, Terminal(printed.write), printed.next_call, out_of_memory=ignore_timeout)
        guard = stand_guard(terms, runner.folder)
    except Exception as error:  # no student code has run, so the judge will take this as its own fault
        os.write(log, f"\0{type(error).__name__}: {error}".encode(errors="replace"))
        os._exit(1)
    vars(sys).update(__stdin__=sys.stdin, __stdout__=sys.stdout, __stderr__=sys.stderr)
    send(replies, encode(confined))
    if any("__file__" in text for _, text in setup["sources"].values()):
        write_files(setup["sources"])
        runner.folder.keep()

    def converse(said: str) -> str:
        send(replies, encode({"attempts": [{"value": said}]}))
        return str(next(messages)["said"])

    runner.converse = converse
    with runner.package:
        for request in messages:
            printed.clear()
            if request.get("alarm"):
                faulthandler.dump_traceback_later(request["alarm"], file=log, exit=True)
            response = runner.answer(request)
            faulthandler.cancel_dump_traceback_later()
            if os.getpid() != worker:
                break
            ends_a_check = request["action"] in ("calls", "end_talk") or "is_last" in request
            if ends_a_check and guard.has_heard:
                if left_something_running() or is_crowded(runner.folder.top, terms):
                    response["untidy"] = True
                guard.has_heard = False
            send(replies, encode(response))
    os._exit(0)


def prepare_python(terms: Terms, texts: list[str]) -> None:
    """Make this Python ready for student code, whose files have these texts."""
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], os.getcwd()))
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = os.getcwd()
    sys.setswitchinterval(1e-4)  # so that a busy thread left running hardly slows the calls
    sys.meta_path.append(AllowedPackages(terms))
    take_over_seeds()
    imported = {name for text in texts for line in IMPORT.findall(text) for name in WORD.findall(line)}
    for name in sorted(imported & set(terms["named"])):
        import_module(name)  # now, so that neither its time nor its failure is put down to the student
        if name == "numpy":
            import_module(f"{name}.random")  # or it would be loaded, and seeded, in the middle of a case
    if imported & {"multiprocessing", "concurrent"} and not any("set_start_method" in text for text in texts):
        with suppress(ValueError):  # Windows cannot fork
            import_module("multiprocessing").set_start_method("fork")  # a new Python could not import the submission
    warnings.simplefilter("ignore")


def time_out(log: int, number: int, frame: FrameType | None) -> None:
    """Write the stack and end, unless Python is between two lines and so cannot say where it is."""
    if frame and frame.f_lineno:
        faulthandler.dump_traceback(log, all_threads=False)
        os._exit(1)


def ignore_timeout() -> None:
    """Get the last reply out even if time runs out while memory is freed. The watchdog can still kill the worker."""
    faulthandler.cancel_dump_traceback_later()
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
        signal.signal(signal.SIGUSR2, signal.SIG_IGN)


def write_files(sources: dict[str, tuple[str, str]]) -> None:
    """Copy the submission into the scratch folder, for code that looks for its own files there."""
    for name, text in sources.values():
        with suppress(OSError, ValueError):
            os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
            with open(name, "xb") as file:
                file.write(text.encode("latin-1"))


def send(replies: int, line: str) -> None:
    """Write one reply."""
    data = f"{line}\n".encode()
    while data:
        data = data[os.write(replies, data) :]


def left_something_running() -> bool:
    """Return whether student code has left a thread or a process, so that a fresh worker is wanted."""
    if sys.platform != "win32":
        with suppress(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)
            return True
    return len(sys._current_frames()) > 1


def is_crowded(scratch: str, terms: Terms) -> bool:
    """Return whether half of the scratch folder is used, so that the next check should have a fresh worker's."""
    size, files = use_of(scratch)
    return size > terms["scratch_bytes"] / 2 or files > MOST_SCRATCH_FILES / 2


def set_limits(limits: dict[str, float], alone: bool) -> None:
    """Cap memory, file size and processes, as far as this system can."""
    if sys.platform != "win32":
        import resource

        caps = {
            resource.RLIMIT_AS: limits["memory_mb"] * MB,
            resource.RLIMIT_FSIZE: limits["scratch_file_mb"] * MB,
            resource.RLIMIT_CORE: 0,
        }
        if sys.platform == "linux":
            caps[resource.RLIMIT_NPROC] = limits["processes"] + (0 if alone or os.geteuid() == 0 else threads_of_user())
        for which, most in caps.items():
            with suppress(ValueError, OSError):
                resource.setrlimit(which, (int(most), int(most)))


def threads_of_user() -> int:
    """Count this user's threads, since Linux holds all of them against the cap."""
    count = 0
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            status = os.stat(f"/proc/{name}/task")
            count += status.st_nlink - 2 if sys.platform != "win32" and status.st_uid == os.getuid() else 0
    return count
