"""Second runs: a failing check that passes with the reference in place of what else is broken earns its points."""

from ...rubric import Task
from ..report.outcome import PASSED, Outcome, OwnMistake, Waits
from ..worker.faults import Fault
from .blame import Blame
from .loans import Damage, Loan, loans_for
from .order import Runs
from .standing import Standing


def refund(task: Task, runs: Runs) -> None:
    """Try a task's failing checks with each loan. Only the statuses are kept, so nothing of the reference shows."""
    standing, second = runs.standings[task], Standing()
    for loan in loans_for(task, damage_around(task, runs.blame)):
        checks = [check for check in standing.failing if standing.outcomes[check].status != "todo"]
        if not checks or second.costly:
            break
        borrower = runs.key.lend(runs.code, task, loan)
        second = runs.run_checks(checks, borrower)
        if second.costly and task.part.name in borrower.unloadable:
            runs.code.unloadable[task.part.name] = Fault("timeout")
        for check in set(checks).difference(second.failing):
            standing.outcomes[check] = PASSED
            standing.refunded_with = what_helped(task, loan, standing.suspects)
    for check in second.failing:
        standing.outcomes[check] = still_failing(standing.outcomes[check], second.outcomes[check].status)


def damage_around(task: Task, blame: Blame) -> Damage:
    """Gather the facts that decide a task's loans."""
    standing, broken, unloadable = blame.standings[task], blame.broken(task), blame.code.unloadable
    import_hangs = task.part.name in unloadable and unloadable[task.part.name].costly
    unbuildable = any(other.part is task.part for other in blame.unbuildable(task))
    misleading = [other for other in broken if other in blame.course.uses[task] and not blame.standings[other].costly]
    hangs_alone = standing.costly and not (standing.suspects or misleading)
    return Damage(tuple(broken), frozenset(unloadable), import_hangs or unbuildable or hangs_alone)


def what_helped(task: Task, loan: Loan, suspects: list[Task]) -> str:
    """Name the tasks and files of a loan that are likeliest to have made the difference."""
    named = [other for other in loan.tasks if other in suspects or other.part.name in loan.files]
    named = named or [other for other in loan.tasks if other.part is not task.part] or list(loan.tasks)
    names = (f"{other.part.name}.py" if other.part.name in loan.files else other.id for other in named)
    return ", ".join(dict.fromkeys(names))


def still_failing(first: Outcome, status: str) -> Outcome:
    """Return the outcome of a check whose second run ended in this status. One that only waited now knows more."""
    if not isinstance(first.cause, Waits) or status == "blocked":
        return first
    if status == "todo":
        return Outcome.of(Fault("unwritten"))
    return Outcome(status, OwnMistake(first.cause.awaited))
