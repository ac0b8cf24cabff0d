"""Second runs: a failing check that passes with the reference in place of what else is broken earns its points."""

from ...rubric import Check, Task
from ..model.fault import Fault
from ..model.outcome import PASSED, Outcome, OwnMistake, Waits
from .blame import Blame
from .loans import Damage, Loan, loans_for
from .order import Runs
from .standing import Standing


def refund(task: Task, runs: Runs) -> None:
    """Try a task's failing checks with each loan. Only the statuses are kept, so nothing of the reference shows."""
    standing, second, whole_file = runs.standings[task], Standing(), False
    for loan in loans_for(task, damage_around(task, runs.blame)):
        checks = [check for check in standing.failing if standing.outcomes[check].status != "todo"]
        if not checks:
            break
        borrower = runs.key.lend(runs.code, task, loan)
        tried = runs.run_checks(checks, borrower)
        if tried.costly and task.part.name in borrower.unloadable:
            runs.code.unloadable[task.part.name] = Fault("timeout")
        if not loan.partial:
            second, whole_file = tried, bool(loan.files)
        if gained := [check for check in checks if check not in tried.failing]:
            earned = [check for check in task.checks if check not in standing.failing]
            lost = runs.run_checks(earned, borrower).failing
            settle(standing, gained, lost, what_helped(task, loan, standing.suspects))
        if tried.costly:
            break
        if runs.key.diagnoses and tried.own_failures and not loan.partial:  # another mistake may have hidden this one
            table = runs.key.hint_table(task)
            standing.mistake = table.diagnose(task, table.examine(borrower, task)).name
    for check in second.failing:
        standing.outcomes[check] = still_failing(standing.outcomes[check], second.outcomes[check].status, whole_file)


def settle(standing: Standing, gained: list[Check], lost: list[Check], lent: str) -> None:
    """Take a loan's results if they are worth more. Wrong code must not add up passes from runs that disagree."""
    if not lost or sum(check.points for check in gained) > sum(check.points for check in lost):
        standing.outcomes |= dict.fromkeys(gained, PASSED)
        standing.outcomes |= dict.fromkeys(lost, Outcome("failed", OwnMistake(lent, known=True)))
        standing.refunded_with = lent


def damage_around(task: Task, blame: Blame) -> Damage:
    """Gather the facts that decide a task's loans."""
    standings, broken, unloadable = blame.standings, blame.broken(task), blame.code.unloadable
    standing = standings[task]
    import_hangs = task.part.name in unloadable and unloadable[task.part.name].costly
    own = [other for other in blame.unbuildable(task) if other.target.cls == task.target.cls]
    unbuildable = any(not has_slipped(other, blame) for other in own)
    misleading = [other for other in broken if other in blame.course.uses[task] and not standings[other].costly]
    hangs_alone = standing.costly and not (standing.suspects or misleading)
    wrong = [other for other in broken if standings[other].own_failures and not standings[other].costly]
    wrong.sort(key=lambda other: other not in standing.suspects)
    calls_any = standing.suspects or standing.own_failures != standing.failing
    adaptable = tuple(wrong) if calls_any else ()
    return Damage(tuple(broken), frozenset(unloadable), adaptable, import_hangs or unbuildable or hangs_alone)


def has_slipped(constructor: Task, blame: Blame) -> bool:
    """Return whether a constructor fails by a slip in Python. One that is wrong or unwritten blocks its class."""
    return blame.standings[constructor].outcomes[constructor.checks[0]].status == "error"


def what_helped(task: Task, loan: Loan, suspects: list[Task]) -> str:
    """Name the tasks and files of a loan that are likeliest to have made the difference."""
    named = [other for other in loan.tasks if other in suspects or other.part.name in loan.files]
    named = named or [other for other in loan.tasks if other.part is not task.part] or list(loan.tasks)
    names = (f"{other.part.name}.py" if other.part.name in loan.files else other.id for other in named)
    return ", ".join(dict.fromkeys(names))


def still_failing(first: Outcome, status: str, whole_file: bool) -> Outcome:
    """Return the outcome of a check whose second run ended in this status. One that only waited now knows more."""
    if not isinstance(first.cause, Waits) or status == "blocked":
        return first
    if status == "todo":
        return Outcome.of(Fault("unwritten"))
    return Outcome(status, OwnMistake(first.cause.awaited, known=not whole_file))
