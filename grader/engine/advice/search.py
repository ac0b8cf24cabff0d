"""Find the clues to each failing task, by running it again once the grade is settled."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from ...rubric import Case, Check, Task
from ..model.fault import Fault
from ..model.outcome import Hidden, OfTable, Outcome, Unmet, WrongAnswer
from ..model.report import URGENCY
from ..running.student_code import StudentCode
from ..running.watchdog import Clock
from ..worker.tracing import Plan
from .clues import Clues
from .pointer import EFFORT, MOST_STEPS, Trials
from .reading import Function, size_of
from .reruns import SECONDS, GaveUp, Reruns, RunCheck, Seen
from .traces import FIRST, LAST, Tracing, never_entered

Outcomes = dict[Check, Outcome]
MOST_TRACED = 3  # failing checks of one task
IF_ENDLESS = 600  # steps that are followed of a run that would never end
MOST_CONDITIONS = 2  # that are said to be never true
ROUNDS = 3  # of making a call smaller
SMALL = 9  # parts of a call that is not worth another round


class Key(Protocol):
    """What the search needs of grading/key.py."""

    gives_clues: bool

    def generated(self, check: Check) -> list[Case]: ...
    def smaller(self, check: Check, case: Case) -> list[Case]: ...


def add_clues(tasks: dict[Task, Outcomes], passed: list[Task], code: StudentCode, key: Key, run: RunCheck) -> None:
    """Add clues to the outcomes of some tasks. No score changes, and `code` learns nothing of these runs."""
    last = code
    for task, outcomes in tasks.items():
        failing = [check for check, outcome in outcomes.items() if has_run(outcome)]
        failing.sort(key=lambda check: URGENCY.index(outcomes[check].status))
        if failing and is_blank(task, code):
            outcomes |= {check: replace(outcomes[check], status="todo", hint=None) for check in failing}
        elif failing and code.course.show_hints and key.gives_clues and not code.in_process:
            clues = {check: Clues() for check in failing if not outcomes[check].suspect}
            reruns = Reruns(code, task, run, key.generated)
            reruns.take_worker(last)
            last = reruns
            with suppress(Exception):  # what a worker sends can be forged, and no grade may be lost for a clue
                Search(task, outcomes, passed, reruns, key).fill_in(clues)
            outcomes |= {check: replace(outcomes[check], clues=found) for check, found in clues.items()}


def has_run(outcome: Outcome) -> bool:
    """Return whether a check went wrong in the student's own code, and they may be told how."""
    if isinstance(outcome.cause, Fault):
        return outcome.status in ("error", "timeout") and not outcome.cause.rescued
    return isinstance(outcome.cause, OfTable | Unmet)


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

    def __post_init__(self) -> None:
        modules = self.code.submission.modules
        self.texts = {source.name: "\n".join(source.lines()) for source in modules.values()}
        self.source = modules[self.task.part.name]
        # A task that passes its own checks is stepped over, and is never edited.
        others = [each for each in self.passed if each.name != self.task.name and each.part.name in modules]
        self.over = [(modules[each.part.name].name, each.name) for each in others]

    def fill_in(self, clues: dict[Check, Clues]) -> None:
        """Find the clues to some failing checks. The first, which the student is shown in full, gets the most."""
        has_hint = any(self.outcomes[check].hint for check in clues)
        is_plain = any(check.test for check in clues)  # whose runs cost more
        for index, check in enumerate(list(clues)[: 1 if has_hint or is_plain else MOST_TRACED]):
            outcome, found = self.outcomes[check], clues[check]
            seen = less = self.tracing(check, outcome).seen()
            found.ran = {line for file, line in seen.lines if file == self.source.name}
            try:
                if index == 0:
                    found.smaller, less = self.smaller(check, outcome, seen)
                    self.add_pointer(check, clues, seen)
            except GaveUp:  # an edit has stalled, which the student's own code need not
                self.code.time_left = Clock(SECONDS)
            self.add_trace(check, found.smaller or outcome, found, less if found.smaller else seen)
            if index == 0 and found.trace and not (found.pointer or outcome.hint or is_crash(outcome)):
                found.never_true = self.never_true(found)

    def cases(self, check: Check, outcome: Outcome) -> list[Case]:
        """Return the case that an outcome is about, after any that it needs. A plain test has none."""
        call = outcome.cause.call if isinstance(outcome.cause, Hidden) else outcome.call
        if not (call and check.cases):
            return []
        known = {case.call: case for case in [*check.cases, *self.key.generated(check)]}
        return [known.get(each) or Case(each, outcome.expected) for each in (*outcome.earlier, call)]

    def tracing(self, check: Check, outcome: Outcome) -> Tracing:
        """Return what follows the run that an outcome is about."""
        plan = Plan(most=IF_ENDLESS if is_endless(outcome) else MOST_STEPS, in_all=2 * MOST_STEPS, over=self.over)
        return Tracing(self.code, partial(self.code.make_calls, check, self.cases(check, outcome)), plan, self.texts)

    def add_trace(self, check: Check, outcome: Outcome, clues: Clues, seen: Seen) -> None:
        """Add the steps of a run, and what they show. Of many calls that take many steps, only the last is kept."""
        if isinstance(outcome.cause, Hidden) or not seen.followed:
            return
        self.code.forget_secrets()
        tracing, end = self.tracing(check, outcome), seen.followed
        clues.stopped = seen.stopped
        if is_endless(outcome) and (stuck := tracing.stuck_loop(seen.last_call, end)):
            end, clues.stuck = stuck[0] + 2, (stuck[1].line, stuck[2])
        elif is_endless(outcome):
            end = min(end, seen.last_call + FIRST + LAST)
        clues.trace = tracing.trace(seen.last_call if end > FIRST + LAST else 0, end)
        if outcome.place and is_crash(outcome) and not is_unknown_name(outcome):
            clues.at_crash = tracing.values_at(outcome.place, clues.trace)

    def add_pointer(self, check: Check, clues: dict[Check, Clues], seen: Seen) -> None:
        """Try edits of the lines that ran, file by file. A task that has a known mistake's hint gets fewer."""
        outcome, found = self.outcomes[check], clues[check]
        if seen.stopped and not is_endless(outcome):
            return  # the run is too long to be made many times
        cases = [] if check.by_laws or has_remark(outcome) else self.cases(check, outcome)
        neighbours = [each for task in self.passed if task.part is self.task.part for each in task.checks]
        effort = EFFORT // 4 if outcome.hint else EFFORT
        for source in dict.fromkeys([self.source, *self.code.submission.modules.values()]):
            ran = {line for file, line in seen.lines if file == source.name}
            if ran and not found.pointer:
                steps = 200 + (1 if seen.stopped else 3) * seen.used if cases else MOST_STEPS // 4
                nearby, smaller = partial(self.nearby, check), self.cases(check, found.smaller) if found.smaller else []
                trials = Trials(
                    check, cases, source, self.code, neighbours, nearby, smaller, steps=steps, effort=effort
                )
                found.meant = found.meant or trials.meant(outcome.fault)
                found.pointer, effort = trials.pointer(ran, outcome), trials.effort
                if not trials.mends_smaller:  # that call shows another mistake
                    found.smaller = None
        if found.pointer and not found.pointer.crashes_remain:
            for other in clues.values():
                other.pointer = found.pointer

    def nearby(self, check: Check) -> list[Case]:
        """Return some calls that the key makes from a check's largest cases, if it has no generated ones."""
        if check.by_laws or self.key.generated(check):
            return []
        largest = sorted(check.cases, key=lambda case: size_of(case.call))[-2:]
        return [near for case in largest for near in self.key.smaller(check, case)]

    def never_true(self, clues: Clues) -> list[int]:
        """Return the conditions that are false on the failing call, and on every other that students may see."""
        text = self.texts[self.source.name]
        if not (suspected := never_entered(text, clues.ran)):
            return []
        self.code.observe(Plan(most=MOST_STEPS // 4, in_all=2 * MOST_STEPS, over=self.over))
        for check in [each for each in self.task.checks if not (each.test and each.test.hidden)]:
            generated = self.key.generated(check) if self.code.course.show_generated else []
            self.code.make_calls(check, [*check.cases, *generated])
        seen = self.code.observe(Plan())
        ran = clues.ran | {line for file, line in seen.lines if file == self.source.name}
        never = [line for line in never_entered(text, ran) if line in suspected]
        return never[:MOST_CONDITIONS] if clues.stuck or not seen.stopped else []

    def smaller(self, check: Check, outcome: Outcome, seen: Seen) -> tuple[Outcome | None, Seen]:
        """Return a smaller failure if it has fewer parts or takes fewer steps, and what is seen of the one to trace."""
        if smallest := self.smallest(check, outcome):
            less = self.tracing(check, smallest).seen()
            if less.followed < seen.followed or size_of(smallest.call)[0] < size_of(outcome.call)[0]:
                return smallest, less
        return None, seen

    def smallest(self, check: Check, outcome: Outcome) -> Outcome | None:
        """Return the outcome of the smallest call that fails alike: a written one, and then one that the key makes."""
        if not outcome.call or outcome.earlier or check.by_laws or is_endless(outcome) or is_unknown_name(outcome):
            return None
        self.code.forget_secrets()
        smallest, case = None, self.cases(check, outcome)[-1]
        for round in range(1 + ROUNDS):
            offered = self.key.smaller(check, case) if round else check.cases
            by_size = sorted([case, *offered], key=lambda each: size_of(each.call))
            smaller = by_size[: by_size.index(case)]
            if found := self.first_alike(check, smaller, outcome):
                case, smallest = found
            if outcome.hint or (round and (not found or size_of(case.call)[0] <= SMALL)):
                break
        return smallest

    def first_alike(self, check: Check, cases: list[Case], outcome: Outcome) -> tuple[Case, Outcome] | None:
        """Return the first of some cases that fails by itself as an outcome did, and how."""
        while cases:
            self.code.observe(Plan(most=MOST_STEPS, in_all=MOST_STEPS))
            failure = self.code.run(check, cases)
            calls = [case.call for case in cases]
            if not failure or failure.call not in calls:
                return None
            case, *cases = cases[calls.index(failure.call) :]
            if is_alike(failure.outcome, outcome) and (alone := self.code.run(check, [case])):
                return case, alone.outcome
        return None


def is_crash(outcome: Outcome) -> bool:
    """Return whether a run ended in a fault."""
    return outcome.fault is not None and not is_endless(outcome)


def is_unknown_name(outcome: Outcome) -> bool:
    """Return whether a run met a name that is not defined, which has nothing to do with what it was given."""
    return outcome.fault is not None and outcome.fault.type == "NameError"


def is_endless(outcome: Outcome) -> bool:
    """Return whether a run would go on until something stops it."""
    fault = outcome.cause.cause if isinstance(outcome.cause, Hidden) else outcome.fault
    return getattr(fault, "kind", "") in ("timeout", "alarm", "memory", "recursion", "overflow")


def has_remark(outcome: Outcome) -> bool:
    """Return whether an answer has broken a law of the check's own, which may need its other cases."""
    return isinstance(outcome.cause, WrongAnswer) and bool(outcome.cause.remark)


def is_alike(one: Outcome, other: Outcome) -> bool:
    """Return whether two calls go wrong in the same way. A check's own remark may hold only of its own cases."""
    if one.fault and other.fault:
        return (one.fault.type, one.place) == (other.fault.type, other.place)
    if isinstance(one.cause, WrongAnswer) and isinstance(other.cause, WrongAnswer):
        return type(one.cause.gave) is type(other.cause.gave) and not has_remark(one)
    return type(one.cause) is type(other.cause)
