"""The judge's record of a rescue: which files need one, and what has been left out of them."""

from dataclasses import dataclass, field

from ..model.fault import Fault, Frame
from ..worker.importing.records import RescuePlan

MOST_SKIPPED = 12  # statements that stall or end a worker; each costs a time limit to find
MOST_KEPT = 200


@dataclass
class LeftOut:
    """A part of a file that is not graded, and why."""

    what: str  # statement, import, function or annotation
    name: str  # a function's
    place: Frame
    fault: Fault


@dataclass
class Rescues:
    """All the rescues of one submission."""

    modules: set[str] = field(default_factory=set)  # those that are run statement by statement
    skipped: list[tuple[str, int]] = field(default_factory=list)
    left_out: dict[tuple[str, int], LeftOut] = field(default_factory=dict)  # by file and line

    def plan(self) -> RescuePlan:
        """Return what a worker is told."""
        return RescuePlan(modules=sorted(self.modules), skipped=self.skipped)

    def add(self, part: LeftOut) -> None:
        """Keep a part that was left out. Each new worker tells of it again."""
        if len(self.left_out) < MOST_KEPT:
            self.left_out.setdefault((part.place.file, part.place.line), part)

    def skip(self, place: Frame, fault: Fault) -> bool:
        """Have later workers pass over a statement that one did not survive. Return False if that cannot help."""
        if len(self.skipped) >= MOST_SKIPPED or (place.file, place.line) in self.skipped:
            return False
        self.skipped.append((place.file, place.line))
        self.add(LeftOut("statement", "", place, fault))
        return True
