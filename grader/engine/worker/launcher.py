"""Start and stop workers, from the judge's side."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from ..errors import GraderFault
from .protocol import Request, Setup
from .watchdog import ASLEEP, Clock, Usage, Watchdog

ENGINE = Path(__file__).parent.parent
# The worker imports its own code, and then forgets it, so that only the standard library can be imported.
START = """import sys
sys.path[0] = sys.argv[1]
from worker.{} as start
del sys.path[0]
for name in [name for name in sys.modules if name.split('.')[0] == 'worker']: del sys.modules[name]
arguments, sys.argv = sys.argv[2:], ['main.py']
start(*arguments)"""


def start_python(entry: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    """Start a Python with no packages, a bare environment and a process group of its own."""
    kept = ("SYSTEMROOT", "LD_LIBRARY_PATH", "TMPDIR")
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    environment.update(PYTHONHASHSEED="0", PYTHONUTF8="1", PYTHONBREAKPOINT="0", MALLOC_ARENA_MAX="1")
    python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    command = [python, "-S", "-s", "-c", START.format(entry), str(ENGINE), *arguments]
    return subprocess.Popen(command, env=environment, start_new_session=True, **options)


class Worker:
    """A process that runs student code. This one is started afresh, on any system, and is not confined."""

    def __init__(self) -> None:
        self.log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.status: int | None = None
        self.requests, self.replies = self.start()
        self.watchdog = Watchdog(self.usage, self.interrupt, self.kill)

    def start(self) -> tuple[IO[bytes], IO[bytes]]:
        """Start the process, and return the streams to it and from it."""
        self.scratch = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        pipe = subprocess.PIPE
        self.process = start_python(
            "serve import serve", cwd=self.scratch.name, stdin=pipe, stdout=pipe, stderr=self.log
        )
        self.pid = self.process.pid
        assert self.process.stdin and self.process.stdout
        return self.process.stdin, self.process.stdout

    def ask(self, request: Setup | Request, clock: Clock, most: int) -> Any:
        """Send one request and return its reply, or None if none came that can be read."""
        self.watchdog.clock = clock
        try:
            self.requests.write(f"{json.dumps(request)}\n".encode())
            self.requests.flush()
            return json.loads(self.replies.readline(most))
        except (OSError, ValueError, RecursionError):
            return None
        finally:
            self.watchdog.clock = None

    def alarm(self, clock: Clock) -> float:
        """Return when the worker should write its stack and end itself, since not all systems can signal it."""
        return ASLEEP * clock.seconds - clock.asleep + 0.01

    def read_log(self, most: int) -> list[bytes]:
        """Return what each call of the last request printed."""
        self.log.seek(0)
        return (self.log.read(most) or b"").split(b"\0")[1:]

    def usage(self) -> Usage:
        """Say nothing of CPU time, so that the wall clock decides."""
        return Usage()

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
        with suppress(RecursionError):
            self.scratch.cleanup()
        return status

    def stop(self) -> int:
        """End the worker if it has not been, and return its exit status. Its log can still be read."""
        if self.status is None:
            self.watchdog.done.set()
            self.watchdog.join()
            self.status = self.end()
            self.replies.close()
            with suppress(OSError):
                self.requests.close()
        return self.status


class ForkedWorker(Worker):
    """A confined worker from the fork server, timed by its own CPU time. Linux only."""

    def __init__(self, server: socket.socket) -> None:
        self.server = server
        super().__init__()

    def start(self) -> tuple[IO[bytes], IO[bytes]]:
        assert sys.platform == "linux"
        (theirs_in, ours_out), (ours_in, theirs_out) = os.pipe(), os.pipe()
        socket.send_fds(self.server, [b"+"], [theirs_in, theirs_out, self.log.fileno()])
        os.close(theirs_in)
        os.close(theirs_out)
        self.pid = self.hear()
        return open(ours_out, "wb"), open(ours_in, "rb")

    def hear(self) -> int:
        """Return the fork server's next number."""
        said = self.server.recv(32)
        if not said:
            raise GraderFault("The process that starts workers has ended.")
        return int(said)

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
        self.server.send(b"-")
        return self.hear()


class Launcher:
    """Gives out workers, one at a time. Make it early: the fork server gets ready meanwhile."""

    def __init__(self) -> None:
        self.worker: Worker | None = None
        self.server: socket.socket | None = None
        if sys.platform == "linux" and not os.environ.get("GRADER_PORTABLE"):
            self.server, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self.process = start_python(
                    "forkserver import fork_workers",
                    str(ENGINE.parent),
                    cwd="/",
                    stdin=theirs,
                    stdout=subprocess.DEVNULL,
                )

    def fresh_worker(self) -> Worker:
        """Stop the last worker and start another."""
        self.stop_worker()
        self.worker = ForkedWorker(self.server) if self.server else Worker()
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
