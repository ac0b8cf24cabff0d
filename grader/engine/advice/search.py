"""Find the clues to each failing task, by running it again once the grade is settled."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from ...answers import Answers, Failure
from ...rubric import Case, Check, Task
from ..model.errors import GraderFault
from ..model.outcome import Forbidden, Hidden, Outcome, OwnMistake, Unloadable
from ..model.report import URGENCY
from ..running.student_code import StudentCode
from ..worker.tracing import Plan
from .clues import Clues
from .pointer import EFFORT, Trials
from .reading import Function, size_of
from .reruns import GaveUp, Reruns, RunCheck
from .traces import FIRST, LAST, Tracing, never_entered

Outcomes = dict[Check, Outcome]
MOST_TRACED = 3  # failing checks of one task
FOLLOWED = 20_000  # steps of a run that ends
FOLLOWED_IF_ENDLESS = 600
ROUNDS = 3  # of making a call smaller


class Key(Protocol):
    """What the search needs of grading/key.py."""

    gives_clues: bool

    def generated(self, check: Check) -> list[Case]: ...
    def smaller(self, check: Check, case: Case) -> list[Case]: ...


def add_clues(tasks: dict[Task, Outcomes], passed: list[Task], code: StudentCode, key: Key, run: RunCheck) -> None:
    """Add clues to the outcomes of some tasks. No score changes, and `code` learns nothing of these runs."""
    last = code
    for task, outcomes in tasks.items():
        failing = [check for check, outcome in outcomes.items() if has_run(check, outcome)]
        failing.sort(key=lambda check: URGENCY.index(outcomes[check].status))
        if failing and is_blank(task, code):
            outcomes |= {check: replace(outcomes[check], status="todo", hint=None) for check in failing}
        elif failing and code.course.show_hints and key.gives_clues and not code.in_process:
            clues = {check: Clues() for check in failing if not outcomes[check].suspect}
            last = Reruns.of(code, last, task.id)
            with suppress(GaveUp, LookupError, TypeError, ValueError):  # a worker's steps can be forged
                Search(task, outcomes, passed, last, key, run).fill_in(clues)
            outcomes |= {check: replace(outcomes[check], clues=found) for check, found in clues.items()}


def has_run(check: Check, outcome: Outcome) -> bool:
    """Return whether a check went wrong in the student's own code, and they may be told how."""
    is_wrong = outcome.status in ("failed", "error", "timeout") and not is_hidden(check)
    is_left_out = outcome.fault and outcome.fault.rescued
    return is_wrong and not is_left_out and not isinstance(outcome.cause, Unloadable | OwnMistake | Forbidden)


def is_hidden(check: Check) -> bool:
    """Return whether students are told only a check's title and status."""
    test = getattr(check, "test", None)
    return bool(test and test.hidden)


def is_blank(task: Task, code: StudentCode) -> bool:
    """Return whether a task's function holds nothing but `pass` or a bare `return`."""
    source = code.submission.modules.get(task.part.name)
    function = Function.named("\n".join(source.lines()), task.name) if source else None
    return bool(function and function.is_blank)


@dataclass
class Search:
    """The search for one task's clues."""

    task: Task
    outcomes: Outcomes
    passed: list[Task]
    code: Reruns
    key: Key
    run_check: RunCheck

    def __post_init__(self) -> None:
        modules = self.code.submission.modules
        self.texts = {source.name: "\n".join(source.lines()) for source in modules.values()}
        self.source = modules[self.task.part.name]
        # A task that passes its own checks is stepped over, and is never edited.
        self.over = [(modules[each.part.name].name, each.name) for each in self.passed if each.name != self.task.name]

    def fill_in(self, clues: dict[Check, Clues]) -> None:
        """Find the clues to some failing checks. The first, which the student is shown in full, gets the most."""
        for check in list(clues)[:MOST_TRACED]:
            outcome, found = self.outcomes[check], clues[check]
            seen = self.tracing(check, outcome).seen()
            found.ran = {line for file, line in seen.lines if file == self.source.name}
            self.add_trace(check, outcome, found, seen.last_call, seen.followed, seen.used)
            if check is not next(iter(clues)):
                continue
            self.add_pointer(check, found, seen.lines, seen.used)
            for other in clues.values():
                other.pointer = found.pointer
            if not (found.pointer or outcome.hint or found.at_crash or isinstance(outcome.cause, Hidden)):
                found.never_true = self.never_true(found.ran)
            if smaller := self.smallest(check, outcome):
                less = self.tracing(check, smaller).seen()
                if less.followed < seen.followed or size_of(smaller.call)[0] < size_of(outcome.call)[0]:
                    found.smaller = smaller
                    self.add_trace(check, smaller, found, less.last_call, less.followed, less.used)

    def cases(self, check: Check, outcome: Outcome) -> list[Case]:
        """Return the case that an outcome is about, after any that it needs. A plain test has none."""
        call = outcome.cause.call if isinstance(outcome.cause, Hidden) else outcome.call
        if not (call and check.cases):
            return []
        known = {case.call: case for case in [*check.cases, *self.key.generated(check)]}
        return [known.get(each) or Case(each, outcome.expected) for each in (*outcome.earlier, call)]

    def run(self, check: Check, cases: list[Case] | None = None) -> Failure | None:
        """Have pytest decide a check: whole, or on these cases alone and with nothing forbidden, which is quicker."""
        answers = Answers(check, self.code, partial(self.key.generated, check))
        if cases:
            answers = Answers(
                replace(check, cases=cases, task=replace(self.task, forbid=(), require=())), self.code, list
            )
        try:
            return self.run_check(check, answers)
        except GaveUp:
            raise
        except GraderFault:  # the check's own code was not written for such answers, or for so few
            return Failure(Outcome("blocked"), None)

    def make_calls(self, check: Check, cases: list[Case]) -> None:
        """Make the calls of some cases, whatever comes of them, or else those of a plain test."""
        if cases:
            self.code.answer(replace(self.task, forbid=(), require=()), cases, self.code.time_left, "all")
        else:
            self.run(check)

    def tracing(self, check: Check, outcome: Outcome) -> Tracing:
        """Return what follows the run that an outcome is about."""
        plan = Plan(most=FOLLOWED_IF_ENDLESS if is_endless(outcome) else FOLLOWED, over=self.over)
        return Tracing(self.code, partial(self.make_calls, check, self.cases(check, outcome)), plan, self.texts)

    def add_trace(self, check: Check, outcome: Outcome, clues: Clues, last_call: int, end: int, used: int) -> None:
        """Add the steps of a run, and what they show. Of many calls that take many steps, only the last is kept."""
        if isinstance(outcome.cause, Hidden) or not end:
            return
        tracing = self.tracing(check, outcome)
        clues.stopped = used > tracing.plan["most"]
        if is_endless(outcome) and (stuck := tracing.stuck_loop(end)):
            end, clues.stuck = stuck[0] + 2, (stuck[1].line, stuck[2])
        elif is_endless(outcome):
            end = min(end, last_call + FIRST + LAST)
        clues.trace = tracing.trace(last_call if end > FIRST + LAST else 0, end)
        if outcome.place and outcome.fault and outcome.fault.kind == "raised" and outcome.fault.type != "NameError":
            clues.at_crash = tracing.values_at(outcome.place, clues.trace)

    def add_pointer(self, check: Check, clues: Clues, lines: set[tuple[str, int]], used: int) -> None:
        """Try edits of the lines that ran, file by file. A task that has a known mistake's hint gets fewer."""
        outcome = self.outcomes[check]
        cases = self.cases(check, outcome)
        self.code.observe(Plan(most=FOLLOWED))
        alone = self.run(check, cases) if cases and not is_endless(outcome) else None
        if alone and alone.outcome.status == "blocked" or not (alone or is_endless(outcome)):
            cases = []  # its law needs the other cases
        neighbours = [each for task in self.passed if task.part is self.task.part for each in task.checks]
        sources = {source.name: source for source in [self.source, *self.code.submission.modules.values()]}
        effort = EFFORT // 3 if outcome.hint else EFFORT
        for name, source in sources.items():
            ran = {line for file, line in lines if file == name}
            if ran and not clues.pointer:
                quick = partial(self.run, check, cases)
                steps = 300 + 3 * used
                trials = Trials(self.task, source, self.code, self.run, quick, steps, neighbours, effort)
                clues.meant = clues.meant or trials.meant(outcome.fault)
                clues.pointer, effort = trials.pointer(ran, outcome.fault), trials.effort
                trials.undo()

    def never_true(self, ran: set[int]) -> list[int]:
        """Return the conditions that were false on the failing call, and on every other that students may see."""
        text = self.texts[self.source.name]
        if not (suspected := never_entered(text, ran)):
            return []
        self.code.observe(Plan(most=FOLLOWED_IF_ENDLESS * 3, over=self.over))
        for check in self.task.checks:
            generated = self.key.generated(check) if self.code.course.show_generated else []
            if not is_hidden(check):
                self.make_calls(check, [*check.cases, *generated])
        ran = ran | {line for file, line in self.code.observe(Plan()).lines if file == self.source.name}
        return [line for line in never_entered(text, ran) if line in suspected]

    def smallest(self, check: Check, outcome: Outcome) -> Outcome | None:
        """Return the outcome of the smallest call that fails alike: a written one, and then one that the key makes."""
        if not outcome.call or outcome.earlier or check.by_laws or is_endless(outcome):
            return None
        smallest, case = None, self.cases(check, outcome)[-1]
        for round in range(ROUNDS + 1):
            offered = self.key.smaller(check, case) if round else check.cases
            smaller = sorted((each for each in offered if size_of(each.call) < size_of(case.call)), key=size_of_case)
            if found := self.first_alike(check, smaller, outcome):
                case, smallest = found
            elif round:
                break
        return smallest

    def first_alike(self, check: Check, cases: list[Case], outcome: Outcome) -> tuple[Case, Outcome] | None:
        """Return the first of some cases that fails by itself as an outcome did, and how."""
        while cases:
            self.code.observe(Plan(most=FOLLOWED))
            failure = self.run(check, cases)
            calls = [case.call for case in cases]
            if not failure or failure.call not in calls:
                return None
            case, *cases = cases[calls.index(failure.call) :]
            if is_alike(failure.outcome, outcome) and (alone := self.run(check, [case])):
                return case, alone.outcome
        return None


def size_of_case(case: Case) -> tuple[int, int]:
    """Return the size of a case's call."""
    return size_of(case.call)


def is_endless(outcome: Outcome) -> bool:
    """Return whether a run would go on until something stops it."""
    fault = outcome.cause.cause if isinstance(outcome.cause, Hidden) else outcome.fault
    return getattr(fault, "kind", "") in ("timeout", "alarm", "memory", "recursion", "overflow")


def is_alike(one: Outcome, other: Outcome) -> bool:
    """Return whether two calls go wrong in the same way. A check's own remark may hold only of its own cases."""
    if one.fault and other.fault:
        return (one.fault.type, one.place) == (other.fault.type, other.place)
    return type(one.cause) is type(other.cause) and not getattr(one.cause, "remark", "")
