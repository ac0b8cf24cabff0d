"""Fork a confined worker for each request, on Linux. This process never holds a solution or a submission."""

import dataclasses  # noqa: F401  (loaded once here, so that no worker waits for it)
import gc
import math  # noqa: F401
import os
import resource  # noqa: F401
import signal
import socket
import sys
from contextlib import suppress
from tempfile import TemporaryDirectory

from .confine import Confinement
from .serve import serve

assert sys.platform == "linux"


def fork_workers(kit: str) -> None:
    """Keep one worker at a time, and leave nothing behind, even if the judge is killed."""
    judge = socket.socket(fileno=0)
    with (
        suppress(ConnectionError, RecursionError),  # the judge has gone; a scratch folder too deep to clear
        TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True) as home,
    ):
        os.chmod(home, 0o711)
        confinement = Confinement(home, kit)
        gc.freeze()
        while streams := socket.recv_fds(judge, 1, 3)[1]:
            with suppress(RecursionError), TemporaryDirectory(dir=home, ignore_cleanup_errors=True) as scratch:
                worker = os.fork()
                if worker == 0:
                    work(streams, scratch, confinement)
                for stream in streams:
                    os.close(stream)
                try:
                    os.setpgid(worker, worker)
                    judge.send(b"%d" % worker)
                    judge.recv(1)
                finally:
                    status = end(worker)
                judge.send(b"%d" % status)


def work(streams: list[int], scratch: str, confinement: Confinement) -> None:
    """Become the worker. This never returns."""
    try:
        for standard, stream in enumerate(streams):
            os.dup2(stream, standard)
            os.close(stream)
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch)
        vars(sys.modules["tempfile"])["tempdir"] = scratch
        serve(lambda: confinement.enter(scratch))
    finally:
        os._exit(1)


def end(worker: int) -> int:
    """Kill a worker and all that it started, wait until they are gone, and return its exit status."""
    os.kill(worker, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(worker, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-worker, 0)
    return status
