"""Decide what of the reference's to lend to a failing task. This is a pure function of what is broken."""

from dataclasses import dataclass
from itertools import combinations, islice

from ...rubric import Task

MOST_PARTIAL = 14  # enough for every choice among four tasks


@dataclass(frozen=True)
class Loan:
    """What stands in for the student's code in one second run."""

    tasks: tuple[Task, ...]
    files: frozenset[str] = frozenset()  # the modules that are lent whole
    partial: bool = False  # it leaves a wrong task as it is, for a caller that has adapted to that


@dataclass(frozen=True)
class Damage:
    """What is known to be broken around one failing task."""

    broken: tuple[Task, ...]  # the failing tasks that it may call
    unloadable: frozenset[str] = frozenset()  # the modules that cannot be imported
    adaptable: tuple[Task, ...] = ()  # the broken tasks whose wrong answers it may rely on, the likeliest first
    hopeless: bool = False  # no loan can help it: its own class cannot be built, or it would only hang again


def loans_for(task: Task, damage: Damage) -> list[Loan]:
    """Return the loans to try in turn: ever more of the reference, and then the first loan less some of its tasks."""
    elsewhere = [other for other in damage.broken if other.part is not task.part]
    if damage.hopeless or (task.part.name in damage.unloadable and not elsewhere):
        return []
    cannot_load = frozenset(other.part.name for other in elsewhere) & damage.unloadable
    cannot_build = cannot_load | {other.part.name for other in elsewhere if other.target.kind == "constructor"}
    # The reference's constructor does not suit a frozen class, so a task's own class gets it last.
    methods = tuple(other for other in damage.broken if other in elsewhere or other.target.kind != "constructor")
    loans = [Loan(methods, cannot_load), Loan(methods, cannot_build), Loan(damage.broken, cannot_build)]
    adaptable = [other for other in damage.adaptable if other in methods]
    choices = (kept for count in range(len(adaptable)) for kept in combinations(adaptable, count + 1))
    for kept in islice(choices, MOST_PARTIAL):
        loans.append(Loan(tuple(other for other in methods if other not in kept), cannot_load, partial=True))
    return [loan for loan in dict.fromkeys(loans) if loan.tasks]
