"""Run a submission inside pytest's own process, so that pdb and editors can stop in it.

Nothing is confined here. It is for students' own code on their own machines.
"""

from dataclasses import dataclass

import pytest

from ...calls import Call
from .faults import Fault
from .protocol import Request
from .runner import Runner
from .student_code import Reply, StudentCode
from .watchdog import Clock

QUITTING = ("BdbQuit", "Exit")  # what `q` raises in pdb, and in pytest's wrapper of it


@dataclass
class InProcessCode(StudentCode):
    """A StudentCode with no worker. pytest-timeout is its only deadline."""

    debugged: frozenset[str] = frozenset()  # the tasks whose first failure opens the debugger
    in_process = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.confined = False
        setup = self.setup()
        for name, source in self.submission.modules.items():
            setup["sources"][name] = str(source.path or source.name), source.data.decode("latin-1")
        self.runner = Runner(setup, caught=(Exception, SystemExit))
        self.runner.package.__enter__()

    def running(self) -> bool:
        return True

    def ask(self, request: Request, count: int, clock: Clock) -> list[Reply]:
        try:
            response = self.runner.answer(request)
        except pytest.fail.Exception as alarm:
            return [Reply(fault=Fault("alarm", message=str(alarm)))]
        replies = self.read(response)
        if replies[-1].fault and replies[-1].fault.type in QUITTING:
            pytest.exit("Left the debugger.")
        return replies

    def on_failure(self, module: str, call: Call, clock: Clock) -> None:
        if call.task in self.debugged:
            print(f"\nThis call fails its check. Here it is again, in the debugger:\n>>> {call}")
            self.call(module, [call], clock, mode="debug")
            pytest.exit("Left the debugger.")
