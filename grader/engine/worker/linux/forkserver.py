"""Fork a confined worker for each request, on Linux. This process never holds a solution or a submission.

The judge sends Terms with a worker's three streams, and hears its `pid` or an `error`. Then it sends one byte,
and hears the `status` that the worker ended with.
"""

import dataclasses  # noqa: F401  (loaded once here, so that no worker waits for it)
import gc
import json
import math  # noqa: F401
import os
import resource  # noqa: F401
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from functools import partial

from ..scratch import empty, remove
from ..serve import serve
from ..terms import Terms
from .confine import Confinement
from .own_disk import OWN_DISK, get_own_disk, give_up_capabilities, resize

assert sys.platform == "linux"

MOST_TERMS = 2**18  # bytes


def fork_workers() -> None:
    """Keep one worker at a time, and leave nothing behind, even if the judge is killed."""
    server = Server(socket.socket(fileno=0))
    gc.freeze()
    try:
        with suppress(ConnectionError):  # the judge has gone
            while server.answer():
                pass
    finally:
        if server.home and not server.own_disk:
            remove(server.home)
    os._exit(0)  # the judge is waiting, and there is nothing to save


class Server:
    """What stays the same from one worker to the next."""

    def __init__(self, judge: socket.socket) -> None:
        self.judge = judge
        self.terms: Terms | None = None  # the last worker's
        self.own_disk = get_own_disk()
        self.home = OWN_DISK if self.own_disk else ""
        self.confinement: Confinement | None = None
        with suppress(OSError):  # it is tried again for the first worker, when the judge can be told
            self.get_ready()

    def get_ready(self) -> Confinement:
        """Make the home and the confinement, once."""
        if not self.home:
            self.home = tempfile.mkdtemp(prefix="grader-", dir=temporary_folder())
            os.chmod(self.home, 0o711)
        self.confinement = self.confinement or Confinement(self.home)
        return self.confinement

    def answer(self) -> bool:
        """Start a worker, and end it when the judge says so. Return False once the judge wants no more."""
        message, streams, _, _ = socket.recv_fds(self.judge, MOST_TERMS, 3)
        if not streams:
            return False
        terms = json.loads(message)
        try:
            confinement = self.prepare(terms)
            scratch = tempfile.mkdtemp(prefix="grader-" if self.own_disk else "tmp", dir=self.home)  # see harmless.py
            worker = os.fork()
        except OSError as error:
            self.say(error=error.strerror or str(error))
            empty(self.home)
            return True
        else:
            if worker == 0:
                self.work(streams, scratch, confinement, terms)
        finally:
            for stream in streams:
                os.close(stream)
        try:
            os.setpgid(worker, worker)
            self.say(pid=worker, shared_scratch="" if self.own_disk else scratch)
            self.judge.recv(1)
        finally:
            status = end(worker)
        self.say(status=status)
        empty(self.home)
        return True

    def say(self, **facts: object) -> None:
        """Tell the judge."""
        self.judge.send(json.dumps(facts).encode())

    def prepare(self, terms: Terms) -> Confinement:
        """Fit the home and the confinement to the next worker's terms."""
        confinement = self.get_ready()
        if os.listdir(self.home):
            raise OSError("The last worker's files could not be removed")
        if terms != self.terms:
            if self.own_disk and not resize(terms["scratch_bytes"]):
                raise OSError("Its scratch folder could not be given a size")
            confinement.adopt(terms)
            self.terms = terms
        return confinement

    def work(self, streams: list[int], scratch: str, confinement: Confinement, terms: Terms) -> None:
        """Become the worker. This never returns."""
        try:
            for standard, stream in enumerate(streams):
                os.dup2(stream, standard)
                os.close(stream)
            os.chdir(scratch)
            own_users = self.own_disk and os.geteuid() != 0
            if own_users:
                give_up_capabilities()
            # Linux counts processes by user, and from 5.14 by user namespace too. Landlock's version 2 is later.
            alone = own_users and confinement.landlock >= 2
            confine = partial(confinement.enter, terms, self.home if self.own_disk else scratch)
            serve(terms, confine, alone)
        finally:
            os._exit(1)


def temporary_folder() -> str:
    """Return the temporary folder, or /tmp if a worker, which is then another user, could not find its way there."""
    folder = above = os.path.realpath(tempfile.gettempdir())
    while os.geteuid() == 0 and above != "/":
        if not os.stat(above).st_mode & 0o001:
            return "/tmp"
        above = os.path.dirname(above)
    return folder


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
