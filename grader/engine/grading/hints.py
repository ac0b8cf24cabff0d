"""Tell which known mistake, if any, explains all of a student's answers to a task."""

import re
from dataclasses import dataclass
from typing import Any

from ...calls import Effect, Shape, Thing, is_effect, is_missing, walk
from ...compare import alike, other_type, same
from ...rubric import Case, Task
from ..advice.general_hints import BARE_NUMBERS, CHANGES, MISNAMED, NO_CHANGE, NO_PRINT, NO_RETURN
from ..running.student_code import Reply, StudentCode
from ..running.watchdog import Clock
from ..running.wire import call_from_wire, call_to_wire, from_wire, to_wire


@dataclass
class Diagnosis:
    """The name of the mistake that explains a task's answers, and its question. Both are empty if none does."""

    name: str = ""
    hint: str = ""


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
        probes = [[(call_to_wire(call), to_wire(expected)) for call, expected in cases] for cases in self.probes]
        mistakes = [vars(each) | {"answers": list(map(to_wire, each.answers))} for each in self.mistakes]
        return {"probes": probes, "mistakes": mistakes}

    @classmethod
    def from_json(cls, stored: dict[str, Any], shapes: dict[str, Shape]) -> "HintTable":
        """Read what to_json wrote."""
        table = cls([], [])
        for cases in stored["probes"]:
            table.probes.append([Case(call_from_wire(call, shapes), from_wire(wire, shapes)) for call, wire in cases])
        for mistake in stored["mistakes"]:
            answers = [from_wire(wire, shapes) for wire in mistake["answers"]]
            table.mistakes.append(Symptoms(**mistake | {"answers": answers}))
        return table

    def examine(self, code: StudentCode, task: Task) -> list[Reply]:
        """Return a submission's answers to the probes, or as many as it gave in time."""
        replies: list[Reply] = []
        for cases in self.probes:
            clock = Clock(code.limits.seconds(task.part))
            answers = code.answer(task, cases, clock, "all")
            if len(answers) < len(cases) or any(answer.fault and answer.fault.costly for answer in answers):
                break
            replies += answers
        return replies

    def diagnose(self, task: Task, replies: list[Reply]) -> Diagnosis:
        """Return the mistake that explains these answers. A wrong hint is worse than none, so any doubt gives none."""
        cases = [case for cases in self.probes for case in cases]
        if not cases or len(replies) != len(cases):
            return Diagnosis()
        pairs = list(zip(cases, replies, strict=True))
        if any(reply.changed for reply in replies):
            return Diagnosis("changes what it is given", CHANGES)
        if all(not reply.fault and fits(task, case, reply.value, case.expected) for case, reply in pairs):
            return Diagnosis()  # these calls do not show what is wrong
        known = [mistake for mistake in self.mistakes if explains(task, mistake, pairs)]
        if known:
            return Diagnosis(known[0].name, known[0].hint) if len({each.hint for each in known}) == 1 else Diagnosis()
        return general_mistake(task, pairs)


def general_mistake(task: Task, pairs: list[tuple[Case, Reply]]) -> Diagnosis:
    """Return the mistake, of those that any task can have, that explains some wrong answers."""
    if task.name == "__init__":
        misnamed = any(is_missing(part) for _, reply in pairs for part in walk(reply.value))
        return Diagnosis("a field misnamed", MISNAMED) if misnamed else Diagnosis()
    if any(reply.fault for _, reply in pairs):
        return Diagnosis()
    own = [(case, reply) for case, reply in pairs if case.call.task == task.id]
    returning = [
        (case, reply) for case, reply in own if case.expected is not None and type(case.expected) is not Effect
    ]
    if returning and all(reply.value is None for _, reply in returning):
        return Diagnosis("returns nothing", NO_RETURN)
    printing = [reply.value.value for case, reply in own if is_effect(case.expected, "prints") and not case.call.typed]
    if printing and not any(printing):
        return Diagnosis("prints nothing", NO_PRINT)
    changing = [reply for case, reply in own if is_effect(case.expected, "changes")]
    if changing and all(reply.after is None for reply in changing):
        return Diagnosis("changes nothing", NO_CHANGE)
    if all(fits(task, case, dress(reply.value, case.expected), case.expected) for case, reply in pairs):
        return Diagnosis("a list for an object", BARE_NUMBERS)
    return Diagnosis()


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
    if task.exact_types and other_type(value, other):
        return False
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
    if isinstance(expected, Thing) and expected.shape.fields:
        return Thing(expected.shape, tuple(value))
    if type(expected) in (tuple, list):
        return type(value)([*map(dress, value, expected), *value[len(expected) :]])
    return value
