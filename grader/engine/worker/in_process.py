"""Run a submission inside pytest's own process, so that pdb and editors can stop in it.

Nothing is confined here. It is for students' own code on their own machines.
"""

import json
from dataclasses import dataclass
from typing import Any

import pytest

from ...calls import Call
from .faults import Fault
from .runner import Runner
from .student_code import Reply, StudentCode
from .watchdog import Clock

QUITTING = ("BdbQuit", "Exit: Quitting debugger")  # what `q` raises in pdb, and in pytest's wrapper of it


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
            setup["sources"][name][0] = str(source.path or source.name)
        self.runner = Runner(setup, caught=(Exception, SystemExit))
        self.runner.package.__enter__()

    def running(self) -> bool:
        return True

    def ask(self, request: str, count: int, clock: Clock) -> list[Reply]:
        try:
            reply: Any = self.runner.answer(json.loads(f"{{{request}}}"))
        except pytest.fail.Exception as alarm:
            return [Reply(fault=Fault("timeout", f"It did not finish. {alarm}", costly=True))]
        results = self.read(reply)
        if results[-1].fault and results[-1].fault.text.startswith(QUITTING):
            pytest.exit("Left the debugger.")
        return results

    def on_failure(self, module: str, call: Call, clock: Clock) -> None:
        if call.task in self.debugged:
            print(f"\nThis call fails its check. Here it is again, in the debugger:\n>>> {call}")
            self.call(module, [call], clock, mode="debug")
            pytest.exit("Left the debugger.")
