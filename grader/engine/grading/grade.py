"""Grade one submission: which checks run in what order, what blocks what, and what is refunded.

pytest decides each check. This file only says which to run, and on whose code.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from ...answers import Answers, Failure, outcome_of
from ...calls import Call
from ...rubric import Check, Task
from ..key import Key
from ..report.model import KNOCK_ON, Outcome
from ..worker.faults import Fault, Frame
from ..worker.student_code import StudentCode
from ..worker.watchdog import Clock

Run = Callable[[Check, Answers], Failure | None]  # runs one check in pytest
AFTER_TIMEOUT = "Not run, since an earlier check of this task never finished."
AT_IMPORT = '\nCode outside a function runs on import. Put your own trials under: if __name__ == "__main__":'
UNREADABLE = ("SyntaxError", "IndentationError", "TabError")


@dataclass
class Standing:
    """How a task has done."""

    outcomes: dict[Check, Outcome] = field(default_factory=dict)
    costly: bool = False  # it ran out of time or memory
    calls: list[Call] = field(default_factory=list)  # one for each check that failed
    faults: list[Fault] = field(default_factory=list)
    suspects: list[Task] = field(default_factory=list)  # the failing tasks that it was seen to call
    refunded_with: str = ""  # what of the reference's it needed, to pass a check

    @property
    def failing(self) -> list[Check]:
        """The checks that have not passed."""
        return [check for check, outcome in self.outcomes.items() if outcome.status != "passed"]


class Grading:
    """The grading of some tasks of one submission. The tasks that those may call are run too, for no points."""

    def __init__(self, student: StudentCode, key: Key, run: Run, chosen: list[Task]) -> None:
        self.student, self.key, self.run, self.chosen = student, key, run, chosen
        self.course, self.uses = key.course, key.course.uses
        self.second_runs = self.course.refunds and not key.public and not student.in_process
        self.standings: dict[Task, Standing] = {}
        self.told: dict[str, Task] = {}  # a module that cannot be imported: the task that says so
        student.task_names += [task.name for task in self.uses]

    def grade(self, most_failures: int = 0) -> dict[Task, Standing]:
        """Run the first runs, find the hints, and last of all run the second runs."""
        self.first_runs(self.chosen, most_failures)
        failed = [task for task, standing in self.standings.items() if standing.failing]
        for task in failed:
            self.find_suspects(task)
        for task in failed:
            if task in self.chosen:
                self.diagnose(task)
        for task in failed if self.second_runs else []:
            self.second_run(task)
        return self.standings

    def first_runs(self, tasks: list[Task], most_failures: int = 0) -> None:
        """Run some tasks on the student's own code, each after those that it may call."""
        order = dict.fromkeys(each for task in tasks for each in (*self.uses[task], task) if each not in self.standings)
        self.key.prepare([check for task in order for check in task.checks])
        failures = 0
        for task in order:
            standing = self.standings[task] = self.first_run(task)
            failures += task in tasks and bool(standing.failing)
            if 0 < most_failures <= failures:
                break

    def first_run(self, task: Task) -> Standing:
        """Run a task's checks. If it uses up its time or memory, what calls it later need not wait for that again."""
        module, outcome = task.part.name, self.obstacle(task, self.unbuildable(task))
        if outcome:
            rest = Outcome("blocked", "Not run.") if outcome.status in ("error", "timeout") else outcome
            standing = Standing(dict.fromkeys(task.checks, rest) | {task.checks[0]: outcome})
        else:
            standing = self.run_checks(task.checks, self.student)
        if self.course.refunds and standing.costly:
            self.student.avoided.setdefault(module, []).append(task.id)
        elif module in self.student.unloadable and self.student.unloadable[module].costly:
            self.student.avoided[module] = [module]
        return standing

    def run_checks(self, checks: list[Check], student: StudentCode) -> Standing:
        """Run some checks of one task. After one has used up its time or memory, the rest are blocked."""
        standing = Standing(dict.fromkeys(checks, Outcome("blocked", AFTER_TIMEOUT)))
        for check in checks:
            failure = self.run(check, Answers(check, student, self.course, partial(self.key.generated, check)))
            standing.outcomes[check] = self.outcome(check.task, failure, student) if failure else Outcome("passed")
            if failure:
                standing.calls.append(failure.call)
                standing.faults += filter(None, [failure.fault])
                standing.costly = bool(failure.fault and failure.fault.costly)
                if standing.costly:
                    break
        return standing

    def outcome(self, task: Task, failure: Failure, student: StudentCode) -> Outcome:
        """Return a failure's outcome. A stub is this task's to do, or else another's that it waits for."""
        fault = failure.fault
        if fault and fault.stub and (stub := student.is_stub(task.part.name, task.id, self.seconds(task))):
            return outcome_of(stub)
        cause = self.reached(task, fault) if fault else None
        return self.waits_for(cause) if cause else failure.outcome

    def reached(self, task: Task, fault: Fault) -> Task | None:
        """Return the other task that a fault is no more than a call of: a stub, or one that is avoided."""
        for other in self.broken(task):
            if fault.avoided == other.id or (fault.stub and self.is_among(other, places(fault)[-1:])):
                return other
        return None

    def is_among(self, task: Task, functions: list[list[str]]) -> bool:
        """Return whether a task's function is among some [file, function]."""
        source = self.student.submission.modules.get(task.part.name)
        return source is not None and [source.name, task.name] in functions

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
        if (cause := self.reached(task, fault)) and cause.part is not task.part:
            return self.waits_for(cause)
        for used in self.broken(task):
            other = self.student.unloadable.get(used.part.name)
            same_fault = other and other.frames and (other.text, other.frames[-1:]) == (fault.text, fault.frames[-1:])
            not_found = fault.text.startswith(("Import", "ModuleNotFound")) and f"{used.part.name}'" in fault.text
            not_found = not_found and (other is not None or used.name == "__init__")
            if used.part is not task.part and (same_fault or not_found or fault.avoided == used.part.name):
                return self.waits_for(used, f"{used.part.name}.py")
        if self.told.setdefault(module, task) is not task:
            return self.waits_for(self.told[module], f"{module}.py")
        heading = f"{module}.py cannot be imported.\n" if module in self.student.submission.modules else ""
        tried_out = any(self.is_among(each, places(fault)) for each in task.part.tasks)
        tried_out |= any(is_loose(frame) for frame in fault.frames) and not fault.text.startswith(UNREADABLE)
        advice = AT_IMPORT if tried_out or fault.costly or fault.text.startswith(("EOFError", "SystemExit")) else ""
        return replace(outcome, message=heading + outcome.message + advice)

    def waits_for(self, cause: Task, what: str = "") -> Outcome:
        """Return a blocked outcome. It repeats the cause only if the report would not show that."""
        standing = self.standings[cause]
        detail = "" if cause in self.chosen else f"\n{standing.outcomes[standing.failing[0]].message}"
        return Outcome("blocked", f"Waits for {what or cause.id}.{detail}")

    def related(self, task: Task) -> list[Task]:
        """Return the tasks that one may call: those that it lists, and any other of its own part."""
        return [other for other in dict.fromkeys([*self.uses[task], *task.part.tasks]) if other is not task]

    def broken(self, task: Task) -> list[Task]:
        """Return those of them that are failing. Of two that call each other, only the first can be refunded."""
        return [other for other in self.related(task) if other in self.standings and self.standings[other].failing]

    def unbuildable(self, task: Task) -> list[Task]:
        """Return the constructors that a task's cases need, and that fail their first check."""
        needed = {f"{name}.__init__" for check in task.checks for name in check.shapes}
        return [
            used for used in self.broken(task) if used.id in needed and used.checks[0] in self.standings[used].failing
        ]

    def find_suspects(self, task: Task) -> None:
        """Note which failing tasks this one calls. One that has not been run yet is run now."""
        standing, student, broken = self.standings[task], self.student, self.broken(task)
        others = [other for other in self.related(task) if other in broken or other not in self.standings]
        if not (others and standing.calls) or student.in_process:
            return
        called = [place for fault in standing.faults for place in places(fault)]
        if not standing.costly:
            called += student.watch(task.part.name, standing.calls, Clock(self.seconds(task)))
        for other in others:
            absent = any(f"has no attribute '{other.name}'" in fault.text for fault in standing.faults)
            if other.name != "__init__" and (absent or self.is_among(other, called)):
                self.first_runs([other])
                standing.suspects += [other] if self.standings[other].failing else []

    def diagnose(self, task: Task) -> None:
        """Name a failing task that this one calls, or else give it the hint of the mistake that explains it."""
        standing = self.standings[task]
        failed = [outcome for outcome in standing.outcomes.values() if outcome.status in ("failed", "error", "timeout")]
        if standing.suspects:
            for outcome in failed:
                outcome.message += f"\nIt calls {standing.suspects[0].id}, {KNOCK_ON}"
        elif failed and standing.calls and self.course.show_hints and not (standing.costly or self.student.in_process):
            hint_table = self.key.hint_table(task)
            hint = hint_table.hint(task, hint_table.examine(self.student, task))
            for outcome in failed:
                outcome.hint = hint

    def second_run(self, task: Task) -> None:
        """Try a task's failing checks with the reference in place of what is broken. Only the statuses are kept."""
        standing, second = self.standings[task], Standing()
        for lent, whole in self.loans(task):
            checks = [check for check in standing.failing if standing.outcomes[check].status != "todo"]
            if not checks or second.costly:
                break
            borrower = self.key.lend(self.student, task, lent, whole)
            second = self.run_checks(checks, borrower)
            if second.costly and task.part.name in borrower.unloadable:
                self.student.unloadable[task.part.name] = Fault("timeout", "", costly=True)
            for check in set(checks).difference(second.failing):
                standing.outcomes[check] = Outcome("passed")
                named = [other for other in lent if other in standing.suspects or other.part.name in whole]
                named = named or [other for other in lent if other.part is not task.part] or lent
                names = (f"{other.part.name}.py" if other.part.name in whole else other.id for other in named)
                standing.refunded_with = ", ".join(dict.fromkeys(names))
        for check in second.failing:
            if standing.outcomes[check].message.startswith("Waits for"):
                standing.outcomes[check] = still_failing(standing.outcomes[check], second.outcomes[check].status)

    def loans(self, task: Task) -> list[tuple[list[Task], set[str]]]:
        """Return, for each try, the tasks to lend and the modules to lend whole."""
        standing, unloadable, broken = self.standings[task], self.student.unloadable, self.broken(task)
        elsewhere = [other for other in broken if other.part is not task.part]
        if task.part.name in unloadable and (unloadable[task.part.name].costly or not elsewhere):
            return []
        if any(other.part is task.part for other in self.unbuildable(task)):
            return []
        misleading = [other for other in broken if other in self.uses[task] and not self.standings[other].costly]
        if standing.costly and not (standing.suspects or misleading):  # a second run would only wait again
            return []
        cannot_load = {other.part.name for other in elsewhere if other.part.name in unloadable}
        cannot_build = cannot_load | {other.part.name for other in elsewhere if other.name == "__init__"}
        # The reference's constructor does not suit a frozen class, so a task's own class gets it last.
        methods = [other for other in broken if other in elsewhere or other.name != "__init__"]
        tries = [(methods, cannot_load), (methods, cannot_build), (broken, cannot_build)]
        return [each for index, each in enumerate(tries) if each[0] and each not in tries[:index]]

    def seconds(self, task: Task) -> float:
        """Return a task's time limit."""
        return self.course.limits.seconds(task.part)


def places(fault: Fault) -> list[list[str]]:
    """Return [file, function] for each of a fault's frames."""
    return [[frame.file, frame.function] for frame in fault.frames]


def is_loose(frame: Frame) -> bool:
    """Return whether a line is outside every function, and neither imports nor defines anything."""
    return frame.function == "<module>" and not frame.code.startswith(("import ", "from ", "def ", "class ", "@"))


def still_failing(waiting: Outcome, status: str) -> Outcome:
    """Return the outcome of a check that waited for other code, and has not passed with the reference's either."""
    awaited = waiting.message.partition("\n")[0].removeprefix("Waits for ").removesuffix(".")
    if status == "todo":
        return Outcome("todo", "Not written yet.")
    if status == "blocked":
        return waiting
    verb = "does not finish" if status == "timeout" else "fails"
    text = f"It {verb} even with a working {awaited} in place of yours, so it has a mistake of its own."
    return Outcome(status, f"{text}\nFix {awaited} first, and you will be shown that mistake.")
