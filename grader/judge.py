"""Grade one submission: which checks run in what order, what blocks what, and what is refunded.

pytest decides each check. This file only says which to run, and on whose code.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from .answers import Answers, Failure, outcome_of
from .faults import Fault
from .key import Key
from .report.model import KNOCK_ON, Outcome
from .rubric import Check, Task
from .student import Student
from .worker.watchdog import Clock

Run = Callable[[Check, Answers], Failure | None]  # runs one check in pytest
AFTER_TIMEOUT = "Not run, since an earlier check of this task never finished."


@dataclass
class Standing:
    """How a task has done."""

    outcomes: dict[Check, Outcome] = field(default_factory=dict)
    costly: bool = False  # it ran out of time or memory
    put_off: bool = False  # something that it may call did, so its first run would only wait
    refunded_with: str = ""  # what of the reference's it needed, to pass a check

    @property
    def failing(self) -> list[Check]:
        """The checks that have not passed."""
        return [check for check, outcome in self.outcomes.items() if outcome.status != "passed"]


class Grading:
    """The grading of some tasks of one submission. The tasks that those may call are run too, for no points."""

    def __init__(self, student: Student, key: Key, run: Run, chosen: list[Task]) -> None:
        self.student, self.key, self.run, self.chosen = student, key, run, chosen
        self.course, self.uses = key.course, key.course.uses
        self.second_runs = self.course.refunds and not key.public and not student.in_process
        self.standings: dict[Task, Standing] = {}
        self.told: dict[str, Task] = {}  # a module that cannot be imported: the task that says so

    def grade(self, most_failures: int = 0) -> dict[Task, Standing]:
        """Run the first runs, find the hints, and last of all run the second runs."""
        order = list(dict.fromkeys(each for task in self.chosen for each in (*self.uses[task], task)))
        self.key.prepare([check for task in order for check in task.checks])
        failed = []
        for task in order:
            self.standings[task] = self.first_run(task)
            failed += [task] if task in self.chosen and self.standings[task].failing else []
            if 0 < most_failures <= len(failed):
                break
        for task in failed:
            self.diagnose(task)
        for task in self.standings if self.second_runs else []:
            self.second_run(task)
        return self.standings

    def first_run(self, task: Task) -> Standing:
        """Run a task on the student's own code, unless that would only meet a timeout again."""
        slow = [used for used in self.uses[task] if self.standings[used].costly]
        if slow and self.second_runs:
            outcome = self.obstacle(task, slow)
            if outcome and outcome.status == "blocked":
                return Standing(dict.fromkeys(task.checks, outcome), put_off=True)
        return self.own_run(task, task.checks)

    def own_run(self, task: Task, checks: list[Check]) -> Standing:
        """Run checks on the student's code as it stands."""
        outcome = self.obstacle(task, self.unbuildable(task))
        if outcome is None:
            return self.run_checks(checks, self.student)
        rest = Outcome("blocked", "Not run.") if outcome.status in ("error", "timeout") else outcome
        return Standing(dict.fromkeys(checks, rest) | {checks[0]: outcome})

    def run_checks(self, checks: list[Check], student: Student) -> Standing:
        """Run some checks of one task. After one has used up its time or memory, the rest are blocked."""
        standing = Standing(dict.fromkeys(checks, Outcome("blocked", AFTER_TIMEOUT)))
        for check in checks:
            failure = self.run(check, Answers(check, student, self.course, partial(self.key.generated, check)))
            standing.outcomes[check] = self.outcome(check.task, failure, student) if failure else Outcome("passed")
            if failure and failure.fault and failure.fault.costly:
                standing.costly = True
                break
        return standing

    def outcome(self, task: Task, failure: Failure, student: Student) -> Outcome:
        """Return a failure's outcome. A stub is this task's to do, or else another's that it waits for."""
        if failure.fault and failure.fault.stub:
            if stub := student.is_stub(task.part.name, task.id, self.seconds(task)):
                return outcome_of(stub)
            for used in self.broken(task):
                if any(frame.function == used.name for frame in failure.fault.frames[-1:]):
                    return self.waits_for(used)
        return failure.outcome

    def obstacle(self, task: Task, awaited: list[Task]) -> Outcome | None:
        """Return why none of a task's checks can run: its file, or else the first task that it waits for."""
        if fault := self.student.load(task.part.name, self.seconds(task)):
            return self.unloadable(task, fault)
        if awaited and (stub := self.student.is_stub(task.part.name, task.id, self.seconds(task))):
            return outcome_of(stub)
        return self.waits_for(awaited[0]) if awaited else None

    def unloadable(self, task: Task, fault: Fault) -> Outcome:
        """Report a file that cannot be imported once, on its first task, unless another file is to blame."""
        module, outcome = task.part.name, outcome_of(fault)
        if fault.status == "todo":
            return outcome
        for used in self.broken(task):
            other = self.student.unloadable.get(used.part.name)
            same_fault = other and other.frames and (other.text, other.frames[-1:]) == (fault.text, fault.frames[-1:])
            not_found = fault.text.startswith(("Import", "ModuleNotFound")) and f"{used.part.name}'" in fault.text
            if used.part is not task.part and (same_fault or (not_found and (other or used.name == "__init__"))):
                return self.waits_for(used, f"{used.part.name}.py")
        if self.told.setdefault(module, task) is not task:
            return self.waits_for(self.told[module], f"{module}.py")
        heading = f"{module}.py cannot be imported.\n" if module in self.student.submission.modules else ""
        return replace(outcome, message=heading + outcome.message)

    def waits_for(self, cause: Task, what: str = "") -> Outcome:
        """Return a blocked outcome. It repeats the cause only if the report would not show that."""
        standing = self.standings[cause]
        detail = "" if cause in self.chosen else f"\n{standing.outcomes[standing.failing[0]].message}"
        return Outcome("blocked", f"Waits for {what or cause.id}.{detail}")

    def broken(self, task: Task) -> list[Task]:
        """Return the failing tasks among those that one may call."""
        return [used for used in self.uses[task] if self.standings[used].failing]

    def unbuildable(self, task: Task) -> list[Task]:
        """Return the constructors that a task's cases need, and that fail their first check."""
        needed = {f"{name}.__init__" for check in task.checks for name in check.classes}
        return [
            used for used in self.broken(task) if used.id in needed and used.checks[0] in self.standings[used].failing
        ]

    def diagnose(self, task: Task) -> None:
        """Give a task's failures the hint of the mistake that explains them, or name a failing task that it calls."""
        standing, module = self.standings[task], task.part.name
        failed = [outcome for outcome in standing.outcomes.values() if outcome.status in ("failed", "error")]
        if not failed or standing.costly or module in self.student.unloadable or self.student.in_process:
            return
        if suspects := [used for used in self.broken(task) if used.name != "__init__"]:
            calls = [check.cases[0].call for check in standing.failing]
            self.student.call(module, calls, Clock(self.seconds(task)), "watch")
            suspects = [used for used in suspects if self.student.went_through(used.part.name, used.name)]
        if suspects:
            for outcome in failed:
                outcome.message += f"\nIt calls {suspects[0].id}, {KNOCK_ON}"
        elif self.course.show_hints:
            clinic = self.key.clinic(task)
            hint = clinic.hint(task, clinic.examine(self.student, task))
            for outcome in failed:
                outcome.hint = hint

    def second_run(self, task: Task) -> None:
        """Try a task's failing checks with the reference in place of what is broken. Only passes are kept."""
        standing, broken, costly = self.standings[task], self.broken(task), False
        for whole in self.modules_to_lend(task, broken):
            checks = [check for check in standing.failing if standing.outcomes[check].status != "todo"]
            if checks and not costly:
                second = self.run_checks(checks, self.key.lend(self.student, task, broken, whole))
                costly = second.costly
                for check in set(checks).difference(second.failing):
                    standing.outcomes[check] = Outcome("passed")
                    lent = (f"{used.part.name}.py" if used.part.name in whole else used.id for used in broken)
                    standing.refunded_with = ", ".join(dict.fromkeys(lent))
        if standing.put_off and (failing := standing.failing):
            if costly:
                standing.outcomes |= dict.fromkeys(failing, Outcome("blocked", AFTER_TIMEOUT))
                standing.outcomes[failing[0]] = Outcome("timeout", "It does not finish. Is there an endless loop?")
            else:  # it has a mistake of its own, which the student should be shown
                standing.outcomes |= self.own_run(task, failing).outcomes
                self.diagnose(task)

    def modules_to_lend(self, task: Task, broken: list[Task]) -> list[set[str]]:
        """Return, for each try, the modules to lend whole: those that cannot load, then those that cannot construct."""
        module, unloadable = task.part.name, self.student.unloadable
        hangs = module in self.told and unloadable[module].costly
        if not broken or hangs or any(used.part is task.part for used in self.unbuildable(task)):
            return []
        others = [used for used in broken if used.part is not task.part]
        first = {used.part.name for used in others if used.part.name in unloadable}
        second = first | {used.part.name for used in others if used.name == "__init__"}
        return [first] if second == first else [first, second]

    def seconds(self, task: Task) -> float:
        """Return a task's time limit."""
        return self.course.limits.seconds(task.part)
