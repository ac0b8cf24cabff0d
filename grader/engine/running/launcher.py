"""Start and stop workers, from the judge's side."""

import json
import marshal
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ..model.errors import GraderFault
from ..worker.importing.records import Setup
from ..worker.protocol import Request
from ..worker.scratch import remove
from ..worker.terms import Terms
from .machine import SharedDisk, members, memory_kills, require_threads
from .watchdog import ASLEEP, Clock, Usage, Watchdog

if TYPE_CHECKING:
    from ..model.course import Course

ENGINE = Path(__file__).parent.parent
# The worker imports its own code, and then forgets it, so that only the standard library can be imported.
START = """import sys
sys.path[0] = sys.argv[1]
from worker.{} as start
del sys.path[0]
for name in [name for name in sys.modules if name.split('.')[0] == 'worker']: del sys.modules[name]
sys.argv = ['main.py']
start()"""
# Numerical packages would start a thread for each core, and plots would want a screen.
PACKAGE_SETTINGS = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "MPLBACKEND": "Agg"}


def start_python(entry: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Start a Python with no packages, a bare environment and a process group of its own."""
    kept = ("SYSTEMROOT", "LD_LIBRARY_PATH", "TMPDIR")
    environment = {name: os.environ[name] for name in kept if name in os.environ} | PACKAGE_SETTINGS
    environment.update(PYTHONHASHSEED="0", PYTHONUTF8="1", PYTHONBREAKPOINT="0", MALLOC_ARENA_MAX="1")
    python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    command = [python, "-S", "-s", "-c", START.format(entry), str(ENGINE)]
    return subprocess.Popen(command, env=environment, start_new_session=True, **options)


@contextmanager
def machine_fault() -> Iterator[None]:
    """Make a failure to get a file, a process or a thread the grader's fault."""
    try:
        yield
    except (OSError, RuntimeError) as error:
        why = getattr(error, "strerror", None) or error
        raise GraderFault(f"This machine could not start a worker: {why}.") from error


def new_log() -> IO[bytes]:
    """Return an empty file for a worker's log. On Linux it is in memory, where a full disk cannot reach it."""
    if hasattr(os, "memfd_create"):
        with suppress(OSError):
            return open(os.memfd_create("log"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


def packed(message: Any) -> bytes:
    """Return a message for a worker: its length on a line, then its values. Only what comes back need be JSON."""
    data = marshal.dumps(message)  # ten times as quick, for floats
    return b"%d\n%b" % (len(data), data)


class Worker:
    """A process that runs student code. This one is started afresh, on any system, and is not confined."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.log = new_log()
        self.status: int | None = None
        self.disk: SharedDisk | None = None  # None if the kernel itself limits the scratch folder
        self.watchdog = Watchdog(self)
        self.requests, self.replies = self.start()

    def start(self) -> tuple[IO[bytes], IO[bytes]]:
        """Start the process, and return the streams to it and from it."""
        self.scratch, pipe = tempfile.mkdtemp(prefix="grader-"), subprocess.PIPE
        try:
            self.process = start_python(
                "serve import serve", cwd=self.scratch, stdin=pipe, stdout=pipe, stderr=self.log
            )
        except OSError:
            remove(self.scratch)
            raise
        self.pid = self.process.pid
        self.disk = SharedDisk(self.scratch, self.terms["scratch_bytes"], self.pid)
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(packed(self.terms))
        return self.process.stdin, self.process.stdout

    def ask(self, request: Setup | Request, clock: Clock, most: int) -> bytes:
        """Send one request and return the line that answers it, or nothing if no whole line came.

        Raises GraderFault if the machine has failed the worker, whatever the reply.
        """
        message, self.watchdog.clock = packed(request), clock
        try:
            self.requests.write(message)
            self.requests.flush()
            line = self.replies.readline(most)
        except (OSError, ValueError):
            line = b""
        finally:
            self.watchdog.clock = None
        if self.disk:
            self.disk.require_room()
            clock.overfull |= self.disk.overfull
        return line if line.endswith(b"\n") else b""

    def greet(self, setup: Setup) -> bool:
        """Hand over a submission, and return whether it will be confined. None of it runs, so a failure is ours."""
        hello = self.ask(setup, Clock(30), 100)
        if not hello:
            status, said = self.stop(), b"".join(self.read_log(2000)).decode(errors="replace")
            raise GraderFault(f"A worker did not start (exit status {status}). {said}".strip())
        return json.loads(hello) is True

    def rule_out_machine(self) -> None:
        """Student code could start no more processes. Raise GraderFault if, with it gone, the judge cannot either."""
        self.stop()
        require_threads(int(self.terms["limits"]["processes"]))

    def alarm(self, clock: Clock) -> float:
        """Return when the worker should write its stack and end itself, since not all systems can signal it."""
        return ASLEEP * clock.seconds - clock.asleep + 0.01

    def read_log(self, most: int) -> list[bytes]:
        """Return what each call of the last request printed."""
        end = self.log.truncate()  # the worker shares this position, and may have skipped to it
        self.log.seek(0)
        data = self.log.read(most) or b""
        self.log.seek(end)
        return data.split(b"\0")[1:]

    def usage(self) -> Usage:
        """Say nothing of CPU time, so that the wall clock decides."""
        return Usage()

    def is_overfull(self) -> bool:
        """Return whether its files have passed their limit on a disk that others use too."""
        if self.disk is None:
            return False
        self.disk.measure()
        return self.disk.overfull

    def interrupt(self) -> None:
        """Make the worker write its stack. This one's own alarm does."""

    def kill(self) -> None:
        """Kill the process and its group."""
        if sys.platform == "win32":
            # taskkill reaches what the process has started, but it may be missing, forbidden or stuck.
            with suppress(OSError, subprocess.TimeoutExpired):
                command, silent = ["taskkill", "/F", "/T", "/PID", str(self.pid)], subprocess.DEVNULL
                subprocess.run(command, stdin=silent, stdout=silent, stderr=silent, timeout=5)
            self.process.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)

    def end(self) -> int:
        """End the process, destroy its scratch folder, and return its exit status."""
        self.kill()
        status = self.process.wait()
        remove(self.scratch)
        return status

    def stop(self) -> int:
        """End the worker if it has not been, and return its exit status. Its log can still be read."""
        if self.status is None:
            self.watchdog.done.set()
            if self.watchdog.is_alive():
                self.watchdog.join()
            self.status = self.end()
            self.replies.close()
            with suppress(OSError):
                self.requests.close()
        return self.status


class ForkedWorker(Worker):
    """A confined worker from the fork server, timed by its own CPU time. Linux only."""

    def __init__(self, terms: Terms, server: socket.socket) -> None:
        self.server, self.memory_kills = server, memory_kills()
        super().__init__(terms)

    def start(self) -> tuple[IO[bytes], IO[bytes]]:
        assert sys.platform == "linux"
        (theirs_in, ours_out), (ours_in, theirs_out) = os.pipe(), os.pipe()
        streams = open(ours_out, "wb"), open(ours_in, "rb")  # noqa: SIM115
        try:
            socket.send_fds(self.server, [json.dumps(self.terms).encode()], [theirs_in, theirs_out, self.log.fileno()])
        finally:
            os.close(theirs_in)
            os.close(theirs_out)
        said = self.hear()
        if "error" in said:
            raise OSError(said["error"])
        self.pid = said["pid"]
        if said["shared_scratch"]:
            self.disk = SharedDisk(said["shared_scratch"], self.terms["scratch_bytes"], self.pid)
        return streams

    def hear(self) -> Any:
        """Return what the fork server says next."""
        with suppress(OSError, ValueError):
            return json.loads(self.server.recv(2**14))
        raise GraderFault("The process that starts workers has ended.")

    def ask(self, request: Setup | Request, clock: Clock, most: int) -> bytes:
        line = super().ask(request, clock, most)
        if not line and not clock.expired and memory_kills() > self.memory_kills:
            modest = clock.grown < self.terms["limits"]["memory_mb"] * 2**20 / 2 and len(members(self.pid)) <= 1
            if modest and self.stop() == -9:
                raise GraderFault("This machine ran out of memory. Close some programs, or use fewer jobs.")
        return line

    def alarm(self, clock: Clock) -> float:
        return 0

    def usage(self) -> Usage:
        assert sys.platform == "linux"
        with suppress(OSError):
            fields = Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()
            cpu = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
            return Usage(cpu, fields[0] in b"RD", int(fields[21]) * os.sysconf("SC_PAGE_SIZE"))
        return Usage()

    def interrupt(self) -> None:
        assert sys.platform == "linux"
        # SIGUSR2 is answered between two steps of Python code, and is repeated since some steps have no line.
        # SIGUSR1 reaches a loop in C too, but comes last: it may catch Python 3.13 with a stack it cannot write.
        for number in [signal.SIGUSR2] * 4 + [signal.SIGUSR1]:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)
            if self.watchdog.done.wait(0.05):
                return

    def end(self) -> int:
        with suppress(OSError):  # then hear() says what is wrong
            self.server.send(b"-")
        return int(self.hear()["status"])


class Launcher:
    """Gives out workers, one at a time. Make it early: the fork server gets ready meanwhile."""

    def __init__(self) -> None:
        self.worker: Worker | None = None
        self.server: socket.socket | None = None
        if sys.platform == "linux" and not os.environ.get("GRADER_PORTABLE"):
            with machine_fault():
                self.server, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
                with theirs:
                    entry = "linux.forkserver import fork_workers"
                    self.process = start_python(entry, cwd="/", stdin=theirs, stdout=subprocess.DEVNULL)

    def fresh_worker(self, course: "Course") -> Worker:
        """Stop the last worker and start another, on a course's terms."""
        from .installed import terms_of  # not at the top, so that the fork server can be started first

        terms = terms_of(course)
        self.stop_worker()
        with machine_fault():
            self.worker = ForkedWorker(terms, self.server) if self.server else Worker(terms)
            self.worker.watchdog.start()
        return self.worker

    def stop_worker(self) -> None:
        """Stop the last worker, and with it all that it started."""
        worker, self.worker = self.worker, None
        if worker:
            worker.stop()
            worker.log.close()

    def __enter__(self) -> "Launcher":
        return self

    def __exit__(self, *error: object) -> None:
        try:
            with suppress(GraderFault, OSError):
                self.stop_worker()
        finally:
            if self.server:
                self.server.close()
                self.process.wait()
