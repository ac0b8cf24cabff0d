"""The first runs: each task on the student's own code, after the tasks that it may call."""

from functools import partial

from ...answers import Answers
from ...rubric import Check, Task
from ..model.outcome import PASSED, Forbidden, NotRun, Outcome, Unused
from ..running.student_code import StudentCode
from .blame import Blame
from .key import Key, RunCheck
from .standing import Standing

CALLABLE = ("function", "method", "constructor")


class Runs:
    """Runs the checks of one submission, and enters each task's standing in `blame.standings`."""

    def __init__(self, blame: Blame, key: Key, run_check: RunCheck) -> None:
        self.blame, self.key, self.run_check = blame, key, run_check
        self.code, self.course, self.standings = blame.code, key.course, blame.standings

    def first_runs(self, tasks: list[Task], most_failures: int = 0) -> None:
        """Run some tasks, and all that they may call, unless they have been run. Stop after so many have failed."""
        wanted = dict.fromkeys(each for task in tasks for each in (*self.course.uses[task], task))
        order = [task for task in wanted if task not in self.standings]
        self.key.prove([check for task in order for check in task.checks], self.run_check)
        failures = 0
        for task in order:
            self.standings[task] = self.first_run(task)
            if task in tasks and self.standings[task].failing:
                failures += 1
            if 0 < most_failures <= failures:
                break

    def first_run(self, task: Task) -> Standing:
        """Run a task's checks. If it uses up its time or memory, what calls it later need not wait for that again."""
        module, outcome = task.part.name, self.blame.obstacle(task)
        if outcome:
            rest = Outcome("blocked", NotRun("after_import")) if outcome.status in ("error", "timeout") else outcome
            standing = Standing(dict.fromkeys(task.checks, rest) | {task.checks[0]: outcome})
        else:
            standing = self.run_checks(task.checks, self.code)
        if self.course.refunds and standing.costly and task.target.kind in CALLABLE:
            self.code.avoided[task.id] = task.target
        elif module in self.code.unloadable and self.code.unloadable[module].costly:
            self.code.avoided[module] = None
        return standing

    def run_checks(self, checks: list[Check], code: StudentCode) -> Standing:
        """Run some checks of one task. After one has used up its time or memory, the rest are blocked."""
        standing = Standing(dict.fromkeys(checks, Outcome("blocked", NotRun("after_timeout"))))
        for check in checks:
            failure = self.run_check(check, Answers(check, code, partial(self.key.generated, check)))
            if not failure:
                standing.outcomes[check] = PASSED
                continue
            standing.outcomes[check] = self.blame.outcome(check.task, failure, code)
            calls = [failure.call] if failure.call else []
            if isinstance(failure.outcome.cause, Forbidden):  # that fails the task, whatever its other checks gave
                return Standing(dict.fromkeys(checks, failure.outcome), calls=calls)
            standing.calls += calls
            standing.watch = standing.watch or failure.watch
            if failure.fault:
                standing.faults.append(failure.fault)
                standing.costly = failure.fault.costly
            if standing.costly:
                break
        for check in [check for check in checks if standing.outcomes[check] is PASSED]:
            if unused := [word for word in code.unused(check.task) if word in self.code.unused(check.task)]:
                standing.outcomes[check] = Outcome("failed", Unused(unused[0]))
        return standing

    def find_suspects(self, task: Task) -> None:
        """Note which failing tasks a failing task calls. One that has not been run yet is run now."""
        for other in self.blame.called_by(task):
            self.first_runs([other])
            if self.standings[other].failing:
                self.standings[task].suspects.append(other)
