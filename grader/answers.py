"""What a check is given: the student's answers to its cases."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from .calls import Call
from .compare import alike
from .engine.model.outcome import Cause, Changed, Forbidden, Hidden, Outcome, WrongAnswer
from .engine.report.harmless import harmless_output
from .engine.report.outcome_words import shown
from .engine.running.faults import STACK, Fault
from .engine.running.student_code import Reply, StudentCode
from .engine.running.watchdog import Clock
from .rubric import Case, Check

__all__ = ["Answer", "Answers", "Failure", "shown"]


class Failure(AssertionError):
    """A check has failed at this call. The outcome is what the student may be told of it."""

    def __init__(self, outcome: Outcome, call: Call, fault: Fault | None = None) -> None:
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
            self.fail()

    def must(self, holds: bool, otherwise: str) -> None:
        """Fail the check, with a sentence of its own, unless a law holds."""
        if not holds:
            self.fail(otherwise)

    def fail(self, remark: str = "") -> NoReturn:
        """Fail the check: the call, what it gave, what was expected, and any remark."""
        check = self.answers.check
        source = "\n".join(self.answers.code.submission.modules[check.task.part.name].lines())
        self.answers.fail(
            self,
            WrongAnswer(
                self.value, self.expected, remark, check.by_laws, check.task.name, source, check.task.exact_types
            ),
        )


class Answers:
    """A check's cases as the student answers them: the written ones, then the generated ones.

    One that raised, came back in the wrong form or changed an argument fails the check before it is seen.
    """

    def __init__(self, check: Check, code: StudentCode, generated: Callable[[], list[Case]]) -> None:
        self.check, self.code, self.course, self.generated = check, code, code.course, generated
        self.clock = Clock(code.limits.seconds(check.task.part))
        self.latest: Answer | None = None
        self.seen: list[Answer] = []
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
        replies = self.code.answer(self.check.task, cases, self.clock)
        lost = replies[0].fault and replies[0].fault.kind == "lost"  # the worker ended during a later call
        first = len(replies) - 1 if lost else 0
        for index in range(first, len(replies)):
            self.latest = Answer(cases[index].call, replies[index].value, cases[index].expected, self, index)
            self.seen.append(self.latest)
            self.screen(self.latest, replies[index])
            yield self.latest

    def screen(self, answer: Answer, reply: Reply) -> None:
        """Fail the check for what is wrong whatever the task."""
        if reply.forbidden:
            self.fail(answer, Forbidden(reply.forbidden[0], [reply.forbidden[1]]))
        if reply.fault:
            self.fail(answer, reply.fault)
        if reply.changed:
            self.fail(answer, Changed(answer.value, *reply.changed, argument=True))
        if type(reply.earlier) is tuple and len(reply.earlier) == 2:
            self.fail(answer, Changed(answer.value, reply.earlier[0], reply.earlier[1], argument=False))
        if not alike(answer.value, answer.expected):
            answer.fail()

    def fail(self, answer: Answer, cause: Cause) -> NoReturn:
        """End the check, adding the call and what it printed, if the course shows them."""
        fault = cause if isinstance(cause, Fault) else None
        status = fault.status if fault else "failed"
        if not (self.written or self.course.show_generated or isinstance(cause, Forbidden)):
            raise Failure(Outcome(status, Hidden(answer.call, cause)), answer.call, fault)
        if status == "todo" or isinstance(cause, Forbidden):
            raise Failure(Outcome(status, cause), answer.call, fault)
        printed = fault.printed if fault and fault.printed is not None else self.code.printed(answer.index)
        output = harmless_output(STACK.split(printed)[0], int(self.course.limits.output_kb * 1024))
        raise Failure(Outcome(status, cause, answer.call, answer.expected, output), answer.call, fault)
