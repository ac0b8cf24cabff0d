"""Tell which known mistake, if any, explains all of a student's answers to a task."""

import re
from dataclasses import dataclass
from typing import Any

from ...answers import changed_argument, is_missing
from ...calls import Call, Shape, Thing, from_wire, to_wire, walk
from ...compare import alike, same
from ...rubric import Case, Task
from ..worker.student_code import Reply, StudentCode
from ..worker.watchdog import Clock

# Mistakes that any task can have.
CHANGES = "Does it assign to, add to or remove from something that it was given? Can you build a new value instead?"
NO_RETURN = "Does it return its answer? Printing a value shows it, but does not hand it to the caller."
BARE_NUMBERS = "The numbers are right. Which class should hold them?"
MISNAMED = "Is each attribute stored on self, under exactly the name that the handout gives?"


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

    def examine(self, student: StudentCode, task: Task) -> list[Reply]:
        """Return a submission's answers to the probes, or as many as it gave in time."""
        results: list[Reply] = []
        for cases in self.probes:
            clock = Clock(student.limits.seconds(task.part))
            answers = student.call(task.part.name, [case.call for case in cases], clock, "all")
            if len(answers) < len(cases) or any(answer.fault and answer.fault.costly for answer in answers):
                break
            results += answers
        return results

    def hint(self, task: Task, results: list[Reply]) -> str | None:
        """Return the question for these answers. A wrong hint is worse than none, so any doubt gives none."""
        cases = [case for cases in self.probes for case in cases]
        if not cases or len(results) != len(cases):
            return None
        pairs = list(zip(cases, results, strict=True))
        if any(not result.fault and changed_argument(case.call, result) for case, result in pairs):
            return CHANGES
        if all(not result.fault and fits(task, case, result.value, case.expected) for case, result in pairs):
            return None  # these calls do not show what is wrong
        hints = {mistake.hint for mistake in self.mistakes if explains(task, mistake, pairs)}
        if hints:
            return hints.pop() if len(hints) == 1 else None
        if task.name == "__init__":
            return MISNAMED if any(is_missing(part) for result in results for part in walk(result.value)) else None
        if any(result.fault for result in results):
            return None
        if all(result.value is None for result in results):
            return NO_RETURN
        dressed = [fits(task, case, dress(result.value, case.expected), case.expected) for case, result in pairs]
        return BARE_NUMBERS if all(dressed) else None


def explains(task: Task, mistake: Symptoms, pairs: list[tuple[Case, Reply]]) -> bool:
    """Return whether a mistake gives what the student gave, on every probe."""
    for answer, (case, result) in zip(mistake.answers, pairs, strict=True):
        if result.fault:
            if answer or not mistake.raises or not re.search(mistake.raises, result.fault.text):
                return False
        elif not answer or not fits(task, case, result.value, answer[0]):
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
