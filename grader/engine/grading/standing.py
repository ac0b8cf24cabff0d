"""How each task of a submission has done so far."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...calls import Call
from ...rubric import Check, Task
from ..model.fault import Fault
from ..model.outcome import Outcome
from ..model.reply import Reply


@dataclass
class Standing:
    """How one task has done."""

    outcomes: dict[Check, Outcome] = field(default_factory=dict)
    costly: bool = False  # it ran out of time or memory
    calls: list[Call] = field(default_factory=list)  # one for each check that failed
    watch: Callable[[], list[Any]] | None = None  # that of the first plain test that failed
    faults: list[Fault] = field(default_factory=list)
    suspects: list[Task] = field(default_factory=list)  # the failing tasks that it was seen to call
    mistake: str = ""  # the name of the known mistake that explains it
    probes: list[Reply] = field(default_factory=list)  # its answers to the calls that tell mistakes apart
    refunded_with: str = ""  # what of the reference's it needed, to pass a check

    @property
    def failing(self) -> list[Check]:
        """The checks that have not passed."""
        return [check for check, outcome in self.outcomes.items() if outcome.status != "passed"]

    @property
    def own_failures(self) -> list[Check]:
        """The checks that were tried and went wrong: not those that are unwritten or wait for something."""
        return [check for check in self.failing if self.outcomes[check].status not in ("todo", "blocked")]


Standings = dict[Task, Standing]
