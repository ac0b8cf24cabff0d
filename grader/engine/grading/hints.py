"""Tell which known mistake, if any, explains all of a student's answers to a task."""

import re
from dataclasses import dataclass
from typing import Any

from ...calls import Call, Shape, Thing, from_wire, is_missing, to_wire, walk
from ...compare import alike, same
from ...rubric import Case, Task
from ..report.general_hints import BARE_NUMBERS, CHANGES, MISNAMED, NO_RETURN
from ..worker.student_code import Reply, StudentCode
from ..worker.watchdog import Clock


@dataclass
class Symptoms:
    """What one known mistake answers to a task's probes, and the question that it earns."""

    name: str
    hint: str
    answers: list[Any]  # each in a list of one; an empty list where it raises
    raises: str  # a pattern for the text of what it raises


@dataclass
class HintTable:
    """The calls that tell a task's known mistakes apart. It holds numbers and questions, and no code."""

    probes: list[list[Case]]  # check by check
    mistakes: list[Symptoms]

    def to_json(self) -> dict[str, Any]:
        """Return it as it is stored in the students' download."""
        probes = [[to_wire((case.call.arguments, case.expected)) for case in cases] for cases in self.probes]
        return {
            "probes": probes,
            "mistakes": [
                vars(each) | {"answers": [list(map(to_wire, answer)) for answer in each.answers]}
                for each in self.mistakes
            ],
        }

    @classmethod
    def from_json(cls, task: Task, stored: dict[str, Any], shapes: dict[str, Shape]) -> "HintTable":
        """Read what to_json wrote."""
        pairs = [[from_wire(case, shapes) for case in cases] for cases in stored["probes"]]
        probes = [[Case(Call(task.id, arguments), expected) for arguments, expected in cases] for cases in pairs]
        return cls(
            probes,
            [
                Symptoms(
                    **each | {"answers": [[from_wire(wire, shapes) for wire in answer] for answer in each["answers"]]}
                )
                for each in stored["mistakes"]
            ],
        )

    def examine(self, code: StudentCode, task: Task) -> list[Reply]:
        """Return a submission's answers to the probes, or as many as it gave in time."""
        replies: list[Reply] = []
        for cases in self.probes:
            clock = Clock(code.limits.seconds(task.part))
            answers = code.call(task.part.name, [case.call for case in cases], clock, "all")
            if len(answers) < len(cases) or any(answer.fault and answer.fault.costly for answer in answers):
                break
            replies += answers
        return replies

    def hint(self, task: Task, replies: list[Reply]) -> str | None:
        """Return the question for these answers. A wrong hint is worse than none, so any doubt gives none."""
        cases = [case for cases in self.probes for case in cases]
        if not cases or len(replies) != len(cases):
            return None
        pairs = list(zip(cases, replies, strict=True))
        if any(not reply.fault and reply.changed_argument(case.call) for case, reply in pairs):
            return CHANGES
        if all(not reply.fault and fits(task, case, reply.value, case.expected) for case, reply in pairs):
            return None  # these calls do not show what is wrong
        hints = {mistake.hint for mistake in self.mistakes if explains(task, mistake, pairs)}
        if hints:
            return hints.pop() if len(hints) == 1 else None
        if task.name == "__init__":
            return MISNAMED if any(is_missing(part) for reply in replies for part in walk(reply.value)) else None
        if any(reply.fault for reply in replies):
            return None
        if all(reply.value is None for reply in replies):
            return NO_RETURN
        dressed = [fits(task, case, dress(reply.value, case.expected), case.expected) for case, reply in pairs]
        return BARE_NUMBERS if all(dressed) else None


def explains(task: Task, mistake: Symptoms, pairs: list[tuple[Case, Reply]]) -> bool:
    """Return whether a mistake gives what the student gave, on every probe."""
    for answer, (case, reply) in zip(mistake.answers, pairs, strict=True):
        if reply.fault:
            if answer or not mistake.raises or not re.search(mistake.raises, reply.fault.exception):
                return False
        elif not answer or not fits(task, case, reply.value, answer[0]):
            return False
    return True


def fits(task: Task, case: Case, value: Any, other: Any) -> bool:
    """Return whether two answers to a call agree. A task's own comparison sees only well-formed ones."""
    if to_wire(value) == to_wire(other):
        return type(value) is type(other) or alike(value, other)
    if not (alike(value, case.expected) and alike(other, case.expected)):
        return same(case.call, value, other)
    try:
        return task.same(case.call, value, other)
    except (ArithmeticError, ValueError):
        return False


def dress(value: Any, expected: Any) -> Any:
    """Return a value with its tuples and lists made into the objects that were expected in their places."""
    if not isinstance(value, tuple | list):
        return value
    if isinstance(expected, Thing):
        return Thing(expected.shape, tuple(value))
    return (
        list(map(dress, value, expected)) + list(value[len(expected) :]) if type(expected) in (tuple, list) else value
    )
