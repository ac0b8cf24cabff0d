"""What a check is given: the student's answers to its cases. One formatter here words every failure."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from .calls import Call, Opaque, Thing, show, to_wire
from .compare import TOLERANCE, alike, close
from .engine.course import Course
from .engine.report.harmless import harmless_line, harmless_output
from .engine.report.model import Outcome
from .engine.report.slips import NO_BRACKETS, NO_F, NO_RETURN
from .engine.worker.faults import STACK, Fault
from .engine.worker.student_code import Reply, StudentCode
from .engine.worker.watchdog import Clock
from .rubric import Case, Check

LONGEST_VALUE = 600  # characters
LEAVE_ARGUMENTS = "A call must leave its object and its arguments as they were."
LEAVE_ANSWERS = (
    "That was the answer of the call before. Make a new object each time, and store its values on self, not the class."
)


class Failure(AssertionError):
    """A check has failed, and this is what the student is told."""

    def __init__(self, outcome: Outcome, call: Call, fault: Fault | None = None) -> None:
        super().__init__(outcome.message)
        self.outcome, self.call, self.fault = outcome, call, fault


@dataclass
class Answer:
    """The student's `value` for a `call`, beside the `expected` one. It has the expected form."""

    call: Call
    value: Any
    expected: Any
    answers: "Answers"
    index: int

    @property
    def matches(self) -> bool:
        """Whether it is the expected answer, by the task's own comparison."""
        return self.answers.check.task.same(self.call, self.value, self.expected)

    def must_match(self) -> None:
        """Fail the check unless this is the expected answer."""
        if not self.matches:
            self.fail(NO_F * (type(self.value) is str and "{self." in self.value))

    def must(self, holds: bool, otherwise: str) -> None:
        """Fail the check, with a sentence of its own, unless a law holds."""
        if not holds:
            self.fail(otherwise)

    def fail(self, remark: str = "") -> NoReturn:
        """Fail the check: the call, what it gave, what was expected, and any remark."""
        lines, case = [f"gave      {shown(self.value)}"], None
        drawing, draw = None, self.answers.check.task.drawing
        if not self.answers.check.by_laws:
            lines.append(f"expected  {shown(self.expected)}")
            gave = self.value if alike(self.value, self.expected) else None
            gave = harmless_line(gave) if isinstance(gave, str) else gave
            drawing = draw(self.call, gave, self.expected) if draw else None
            case = {"arguments": self.call.arguments, "gave": gave, "expected": self.expected}
            case = json.loads(json.dumps({name: to_wire(value) for name, value in case.items()}), parse_constant=str)
        outcome = Outcome("failed", "\n".join([*lines, *filter(None, [remark])]), case=case, drawing=drawing)
        self.answers.fail(self, outcome)


class Answers:
    """A check's cases as the student answers them: the written ones, then the generated ones.

    One that raised, came back in the wrong form or changed an argument fails the check before it is seen.
    """

    def __init__(self, check: Check, student: StudentCode, course: Course, generated: Callable[[], list[Case]]) -> None:
        self.check, self.student, self.course, self.generated = check, student, course, generated
        self.clock = Clock(course.limits.seconds(check.task.part))
        self.latest: Answer | None = None
        self.written = True
        self.finished = False

    def __iter__(self) -> Iterator[Answer]:
        yield from self.answer(self.check.cases)
        self.written = False
        yield from self.answer(self.generated())
        self.finished = True

    def must_match(self) -> None:
        """Fail the check unless every answer is the expected one."""
        for answer in self:
            answer.must_match()

    def pairs(self) -> Iterator[tuple[Answer, Answer]]:
        """Yield the answers two at a time, for a law that needs two calls."""
        answers = iter(self)
        return zip(answers, answers, strict=True)

    def answer(self, cases: list[Case]) -> Iterator[Answer]:
        """Put some cases to the student's code, all in one request."""
        if not cases:
            return
        results = self.student.call(self.check.task.part.name, [case.call for case in cases], self.clock)
        lost = results[0].fault and results[0].fault.status == "blocked"  # the worker ended during a later call
        first = len(results) - 1 if lost else 0
        for index in range(first, len(results)):
            self.latest = Answer(cases[index].call, results[index].value, cases[index].expected, self, index)
            self.screen(self.latest, results[index])
            yield self.latest

    def screen(self, answer: Answer, result: Reply) -> None:
        """Fail the check for what is wrong whatever the task."""
        if result.fault:
            self.fail(answer, outcome_of(result.fault), result.fault)
        if change := changed_argument(answer.call, result):
            self.fail(answer, outcome_of_change(answer.value, change, LEAVE_ARGUMENTS))
        if type(result.earlier) is tuple and len(result.earlier) == 2:
            self.fail(answer, outcome_of_change(answer.value, result.earlier, LEAVE_ANSWERS))
        if not alike(answer.value, answer.expected):
            answer.fail(wrong_form(answer.value, answer.expected))

    def fail(self, answer: Answer, outcome: Outcome, fault: Fault | None = None) -> NoReturn:
        """End the check, adding the call and what it printed, if the course shows them."""
        self.student.on_failure(self.check.task.part.name, answer.call, self.clock)
        if not self.written and not self.course.show_generated:
            message = "The written cases pass, but a generated case of the same kind does not."
            raise Failure(Outcome(outcome.status, message), answer.call, fault)
        printed = fault.printed if fault and fault.printed is not None else self.student.printed(answer.index)
        output = harmless_output(STACK.split(printed)[0], int(self.course.limits.output_kb * 1024))
        if outcome.status != "todo":
            outcome.message = f">>> {answer.call}\n{outcome.message}" + f"\nprinted\n{output}" * bool(output)
        raise Failure(outcome, answer.call, fault)


def outcome_of(fault: Fault) -> Outcome:
    """Return a fault as its lines of the student's, then its text."""
    places = [
        f"{frame.file}, line {frame.line}"
        + f", in {frame.function}" * (frame.function != "<module>")
        + f": {frame.code}" * bool(frame.code)
        for frame in fault.frames
    ]
    outcome = Outcome(fault.status, "\n".join(map(harmless_line, [*places, fault.text, *filter(None, [fault.advice])])))
    if fault.frames:
        outcome.file, outcome.line = harmless_line(fault.frames[-1].file), fault.frames[-1].line
    return outcome


def outcome_of_change(value: Any, change: tuple[Any, Any], rule: str) -> Outcome:
    """Return the failure of a call that gave a value, and changed something that it should have left."""
    lines = [f"gave      {shown(value)}", f"changed   {shown(change[0])}", f"to        {shown(change[1])}", rule]
    return Outcome("failed", "\n".join(lines))


def changed_argument(call: Call, result: Reply) -> tuple[Any, Any] | None:
    """Return the first argument that the call changed, before and after."""
    if result.after is None:
        return None
    after = result.after if isinstance(result.after, list) else []
    for index, before in enumerate(call.arguments):
        now = after[index] if index < len(after) else result.after
        if not close(now, before, TOLERANCE):
            return before, now
    return None


def wrong_form(value: Any, expected: Any) -> str:
    """Say what kind of value was wanted, if it is the kind that is wrong."""
    if isinstance(value, Thing):
        missing = [name for name, part in zip(value.shape.fields, value.values, strict=False) if is_missing(part)]
        if missing:
            return f"The {value.shape.name} has no attribute named {' or '.join(missing)}."
    if isinstance(value, tuple | list) and isinstance(expected, tuple | list):  # either serves as the other
        expected = type(value)(expected)
    got, wanted = kind_of(value), kind_of(expected)
    if isinstance(value, Opaque):
        why = f" {NO_BRACKETS}" * (value in ("method object", "function object"))
        return f"The answer must be {wanted}.{why}" * value.endswith(" object")
    why = f" {NO_RETURN}" * (value is None)
    return f"That is {got}, where {wanted} is expected.{why}" if got != wanted else ""


def is_missing(value: Any) -> bool:
    """Return whether a value stands for an attribute that is not there."""
    return isinstance(value, Opaque) and value == "missing"


def kind_of(value: Any) -> str:
    """Name a value's kind as a student would."""
    if isinstance(value, Thing):
        return f"a {value.shape.name}"
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)}"
    if value != value:
        return "NaN (not a number)"
    return {bool: "a bool (True or False)", str: "text", set: "a set", type(None): "None"}.get(type(value), "a number")


def shown(value: Any) -> str:
    """Return a value for a message: harmless, and not too long."""
    return harmless_line(show(value), LONGEST_VALUE)
