"""What a check is given: the student's answers to its cases, and the rules for when one is right."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from . import compare
from .calls import Call
from .cases import Changes, Effect, Several, arguments_then_and_now, as_one, each_answer
from .engine.model.fault import Fault
from .engine.model.outcome import Cause, Changed, Forbidden, Hidden, Outcome, Unread, WrongAnswer
from .engine.model.reply import Reply
from .engine.running.student_code import StudentCode
from .rubric import Case, Check, Task


class Failure(AssertionError):
    """A check has failed at this call. The outcome is what the student may be told of it."""

    def __init__(self, outcome: Outcome, call: Call | None, fault: Fault | None = None) -> None:
        self.outcome, self.call, self.fault = outcome, call, fault
        self.watch: Callable[[], list[Any]] | None = None  # for a plain test, as StudentCode.watch is for calls


def answering(reply: Reply, case: Case, task: Task) -> Reply:
    """Return a reply whose value is what a case asks about, and whose fault is gone if the case expects it."""
    call, expected = case.call, case.expected
    if reply.after is None and not isinstance(expected, (Effect, Several)):
        return reply
    effects = [each for each in each_answer(expected) if isinstance(each, Effect)]
    if reply.fault and not any(effect.excuses(reply.fault) for effect in effects):
        return reply
    seen = [each.seen(call, reply) if isinstance(each, Effect) else reply.value for each in each_answer(expected)]
    arguments = arguments_then_and_now(call, reply)
    if any(isinstance(effect, Changes) for effect in effects):
        del arguments[0]
    changed = [(then, now) for then, now in arguments if not compare.close(now, then, compare.TOLERANCE)]
    must_keep = changed and not task.may_change and not reply.fault
    return replace(reply, value=as_one(seen), fault=None, changed=changed[0] if must_keep else None)


def agrees(task: Task, call: Call, got: Any, expected: Any, is_main: bool = True) -> bool:
    """Return whether an answer is right. A task's own rule judges values, and a text that is a case's main answer."""
    has_own_rule = task.same is not compare.same and (is_main or expected is not None)
    if type(expected) is Several:
        return all(agrees(task, call, *pair, not index) for index, pair in enumerate(main_first(got, expected)))
    if isinstance(expected, Effect):
        if isinstance(expected, Changes) or (expected.is_compared and has_own_rule and is_main):
            return agrees(task, call, got.value, expected.value)
        return expected.accepts(got)
    if task.exact_types and compare.other_type(got, expected):
        return False
    if not has_own_rule:
        return compare.same(call, got, expected)
    if compare.alike(got, expected):
        return bool(task.same(call, got, expected))
    # An answer of another form is put to the task's rule too, unless that rule takes the form for granted:
    # then it raises, or as a zip does, it would take an empty list.
    try:
        takes_empty = isinstance(expected, tuple | list) and expected and task.same(call, [], expected)
    except Exception:
        takes_empty = False
    try:
        is_fit = compare.is_ordinary(got) or not compare.is_ordinary(expected)
        return is_fit and not takes_empty and bool(task.same(call, got, expected))
    except Exception:
        return False


def main_first(got: Any, expected: Any) -> list[tuple[Any, Any]]:
    """Pair a case's answers with the student's. The main one comes first: a value that is returned, if there is one."""
    if type(expected) is not Several:
        return [(got, expected)]
    pairs = zip(got or [None] * len(expected), expected, strict=True)  # a fault gives none
    return sorted(pairs, key=lambda pair: (pair[1] is None, isinstance(pair[1], Effect)))


def has_form(got: Any, expected: Any, alike: Callable[[Any, Any], bool] = compare.alike) -> bool:
    """Return whether an answer has the form of the expected one, so that a law may be tried on it."""
    if type(expected) is Several:
        return type(got) is Several and all(has_form(*pair, alike) for pair in zip(got, expected, strict=True))
    if isinstance(expected, Effect):
        return type(got) is type(expected) and alike(got.value, expected.value)
    return alike(got, expected)


@dataclass(slots=True)
class Answer:
    """The student's `value` for a `call`, beside the `expected` one."""

    call: Call
    value: Any
    expected: Any
    printed: str  # if the case asks what it prints or shows
    answers: "Answers"
    index: int

    @property
    def matches(self) -> bool:
        """Whether it is the expected answer."""
        return agrees(self.answers.check.task, self.call, self.value, self.expected)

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
        task, by_laws = self.answers.check.task, self.answers.check.by_laws
        source = "\n".join(self.answers.code.submission.modules[task.part.name].lines())
        self.answers.fail(self, WrongAnswer(self.value, self.expected, task, source, remark=remark, by_laws=by_laws))


class Answers:
    """A check's cases as the student answers them: the written ones, then the generated ones.

    One that raised, came back in a wrong form or changed an argument fails the check before it is seen.
    """

    def __init__(self, check: Check, code: StudentCode, generated: Callable[[], list[Case]]) -> None:
        self.check, self.code, self.generated = check, code, generated
        self.clock = code.clock(check.task.part)
        self.seen: list[Answer] = []
        self.fetched: list[list[Reply]] = []  # the replies that have been asked for ahead of the check
        self.said: list[bytes] = []  # the very bytes of each batch of replies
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

    def fetch(self, cases: list[Case]) -> None:
        """Put some cases to the student's code, all in one request."""
        self.fetched.append(self.code.answer(self.check.task, cases, self.clock))
        self.said.append(self.code.said)

    def answer(self, cases: list[Case]) -> Iterator[Answer]:
        """Yield the answers to some cases."""
        if not cases:
            return
        if not self.fetched:
            self.fetch(cases)
        replies = self.fetched.pop(0)
        lost = replies[0].fault and replies[0].fault.kind == "lost"  # the worker ended during a later call
        for index in range(len(replies) - 1 if lost else 0, len(replies)):
            case, reply = cases[index], answering(replies[index], cases[index], self.check.task)
            pairs = main_first(reply.value, case.expected)
            answer, *rest = (Answer(case.call, *pair, reply.printed, self, index) for pair in pairs)
            self.seen.append(answer)
            self.screen(answer, reply)
            yield answer
            for other in rest:  # the check has judged the main answer
                if not agrees(self.check.task, case.call, other.value, other.expected, is_main=False):
                    other.fail()
            if reply.lines_read < case.call.lines_read:
                self.fail(answer, Unread(reply.lines_read, case.call.lines_read))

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
        if has_form(answer.value, answer.expected):
            return
        may_be_lawful = self.check.by_laws and has_form(answer.value, answer.expected, compare.alike_but_for_size)
        if not (may_be_lawful or answer.matches):
            answer.fail()

    def fail(self, answer: Answer, cause: Cause) -> NoReturn:
        """End the check, adding the call and what it printed, if the course shows them."""
        fault = cause if isinstance(cause, Fault) else None
        status = fault.status if fault else "failed"
        if isinstance(cause, Forbidden):
            outcome = Outcome(status, cause)
        elif not (self.written or self.code.course.show_generated):
            outcome = Outcome(status, Hidden(answer.call, cause))
        elif status == "todo":
            outcome = Outcome(status, cause)
        else:
            outcome = Outcome(status, cause, answer.call, answer.expected, self.code.printed(answer.index, fault))
        raise Failure(outcome, answer.call, fault)
