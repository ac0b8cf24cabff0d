"""Run a submission inside pytest's own process, so that pdb and editors can stop in it.

Nothing is confined here. It is for students' own code on their own machines.
"""

import builtins
import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory
from types import CodeType
from typing import Any
from unittest.mock import patch

import pytest

from ..model.fault import Fault
from ..model.reply import Reply
from ..model.submission import Source
from ..worker.importing.records import Raised, RescuePlan
from ..worker.protocol import Request
from ..worker.runner import Runner
from ..worker.terminal import Terminal
from .deadline import Deadline, TooLong
from .student_code import StudentCode
from .watchdog import ASLEEP, Clock

DEBUGGERS = ("cmd", "pdb", "code")  # the modules that ask for input at pdb's prompt
QUITTING = ("BdbQuit", "Exit")  # what `q` raises in pdb, and in pytest's wrapper of it


class SharedTerminal(Terminal):
    """The terminal of student code that runs beside a debugger, which must still reach the real keyboard."""

    def __init__(self, log: Callable[[bytes], None]) -> None:
        super().__init__(log, owns_input=False)
        self.real = sys.stdin, sys.stdout, sys.stderr, builtins.input

    def unplug(self) -> None:
        """Give Python its own terminal back."""
        sys.stdin, sys.stdout, sys.stderr, builtins.input = self.real

    def input(self, prompt: object = "") -> str:
        if sys._getframe(1).f_globals.get("__name__") not in DEBUGGERS:
            return super().input(prompt)
        self.unplug()
        try:
            return input(prompt)
        finally:
            self.plug_in()


@dataclass
class InProcessCode(StudentCode):
    """A StudentCode with no worker."""

    unseen: bool = False  # no breakpoint stops in it, and what it prints is kept for the report
    timed: bool = True
    in_process = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.confined = False
        self.runner: Runner | None = None
        self.to_close, self.deadline = ExitStack(), Deadline()
        self.outputs: list[bytearray] = []
        self.filenames = {source.name: self.filename(source) for source in self.submission.modules.values()}
        self.names = {filename: name for name, filename in self.filenames.items()}
        self.seconds = 0.0  # that the last request had

    def filename(self, source: Source) -> str:
        """Return the name to compile a file under. A debugger finds its breakpoints by that."""
        if self.unseen or not source.path:
            return f"<unseen {source.name.replace('/', ' ')}>"
        return os.path.abspath(source.path)

    def running(self) -> bool:
        return self.runner is not None

    def finish(self) -> bool:
        self.to_close.close()
        self.runner = None
        return False

    def logged(self, index: int) -> bytes:
        return bytes(self.outputs[index]) if index < len(self.outputs) else b""

    def fresh_runner(self) -> Runner:
        """Get ready to import the submission anew, in a scratch folder as a worker has."""
        setup, self.loaded = self.setup(), set()
        setup["sources"] = renamed(setup["sources"], self.filenames)
        setup["rescue"] = self.rescue_plan()
        scratch = self.to_close.enter_context(TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True))
        self.to_close.callback(os.chdir, os.getcwd())
        os.chdir(scratch)
        if self.unseen:
            self.to_close.enter_context(patch("builtins.compile", partial(compile_apart, compile, self.names)))
        self.terminal = SharedTerminal(self.show)
        runner = Runner(setup, self.terminal, self.next_call if self.unseen else None)
        self.terminal.unplug()
        self.to_close.enter_context(runner.package)
        return runner

    def rescue_plan(self) -> RescuePlan:
        """Return what to leave out of the files, under the names that they have here."""
        plan = self.rescues.plan()
        stalled = [place for place, part in self.rescues.left_out.items() if part.fault.costly]
        plan["skipped"] = [(self.filenames[file], line) for file, line in stalled]
        return plan

    def next_call(self) -> None:
        """Keep each call's prints apart."""
        self.outputs.append(bytearray())

    def show(self, printed: bytes) -> None:
        """Keep the start of what is printed for the report, or pass it on to whoever is debugging."""
        if not self.unseen:
            print(printed.decode(errors="replace"), end="", file=self.terminal.real[1], flush=True)
        elif self.outputs and len(self.outputs[-1]) < 2**16:
            self.outputs[-1] += printed

    @contextmanager
    def surroundings(self, clock: Clock) -> Iterator[None]:
        """Give one request its deadline, and if it is unseen, no breakpoints."""
        with ExitStack() as stack:
            stack.callback(self.terminal.unplug)
            if self.unseen:
                stack.enter_context(patch("sys.breakpointhook", lambda: None))
            if self.timed:
                stack.enter_context(self.deadline.after(ASLEEP * clock.seconds))
            yield

    def ask(self, request: Request, count: int, clock: Clock) -> list[Reply]:
        self.runner, self.outputs, self.seconds = self.runner or self.fresh_runner(), [], clock.seconds
        if "rescue" in request:
            request["rescue"] = self.rescue_plan()
        with self.surroundings(clock):
            response = self.runner.answer(request)
        replies = self.read(renamed(response, self.names), request)
        if any(reply.fault and reply.fault.costly for reply in replies):
            self.finish()  # so that the next import leaves out what never ends
        return replies

    def fault_of(self, raised: Raised) -> Fault:
        """Tell apart what a worker never raises: time that is up, Ctrl+C, and the debugger's `q`."""
        fault = super().fault_of(renamed(raised, self.names))
        if fault.type == "KeyboardInterrupt":
            raise KeyboardInterrupt
        if fault.type in QUITTING:
            pytest.exit("Left the debugger.")
        if fault.type == TooLong.__name__:
            return Fault("timeout", number=self.seconds, frames=self.fault_reader.loop(fault.frames), printed=b"")
        return fault


def compile_apart(real_compile: Callable[..., Any], filenames: Collection[str], *arguments: Any, **named: Any) -> Any:
    """Compile as Python does, but give the code of some files a constant more, which nothing uses.

    Code objects are equal whatever their file's name. debugpy keeps a list of those that had no breakpoint, and would
    take the code that is replayed for the same as the code that ran unseen.
    """

    def set_apart(value: Any) -> Any:
        if isinstance(value, CodeType) and value.co_filename in filenames:
            return value.replace(co_consts=(*map(set_apart, value.co_consts), ("unseen",)))
        return value

    return set_apart(real_compile(*arguments, **named))


def renamed(value: Any, names: dict[str, str]) -> Any:
    """Return a copy of some JSON with other names for some files."""
    if isinstance(value, dict):
        return {key: renamed(part, names) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [renamed(part, names) for part in value]
    return names.get(value, value) if isinstance(value, str) else value
