"""The mistakes that any task can have, and their hints."""

from typing import Any, NamedTuple

from ...answers import agrees, has_form
from ...calls import Thing, is_missing, walk
from ...cases import Changes, Effect, Prints, Several
from ...compare import other_type, same
from ...rubric import Case, Task
from ..model.reply import Reply
from ..running.wire import to_wire

CHANGES = "Does it assign to, add to or remove from something that it was given? Can you build a new value instead?"
NO_RETURN = "Each call gave None. Where is the answer worked out, and is that what it returns?"
BARE_NUMBERS = "The numbers are right. Which class should hold them?"
MISNAMED = "Is each attribute stored on self, under exactly the name that the handout gives?"
NO_PRINT = "Does it print its text? No call printed anything, and only print() shows text."
NO_CHANGE = (
    "Does it change what it is given? Assigning to a parameter, or returning a new value, leaves that as it was."
)


class Diagnosis(NamedTuple):
    """The mistake that explains a task's answers, and its question. Both are empty if none does."""

    name: str = ""
    hint: str = ""


def general_mistake(task: Task, pairs: list[tuple[Case, Reply]]) -> Diagnosis:
    """Return the mistake here that explains some wrong answers."""
    if task.target.kind == "constructor":
        misnamed = any(is_missing(part) for _, reply in pairs for part in walk(reply.value))
        return Diagnosis("a field misnamed", MISNAMED) if misnamed else Diagnosis()
    if any(reply.fault for _, reply in pairs):
        return Diagnosis()
    own = [(case, reply) for case, reply in pairs if case.call.task == task.id]
    values = [reply.value for case, reply in own if not isinstance(case.expected, Effect | Several | None)]
    if values and all(value is None for value in values):
        return Diagnosis("returns nothing", NO_RETURN)
    printing = [reply.value.value for case, reply in own if isinstance(case.expected, Prints) and not case.call.typed]
    if printing and not any(printing) and task.target.kind != "program":
        return Diagnosis("prints nothing", NO_PRINT)
    changing = [reply for case, reply in own if isinstance(case.expected, Changes)]
    if changing and all(reply.after is None for reply in changing):
        return Diagnosis("changes nothing", NO_CHANGE)
    if all(fits(task, case, dress(reply.value, case.expected), case.expected) for case, reply in pairs):
        return Diagnosis("a list for an object", BARE_NUMBERS)
    return Diagnosis()


def fits(task: Task, case: Case, value: Any, other: Any) -> bool:
    """Return whether two answers to a call agree. A task's own comparison sees only well-formed ones."""
    if task.exact_types and other_type(value, other):
        return False
    if to_wire(value) == to_wire(other):
        return type(value) is type(other) or has_form(value, other)
    if not (has_form(value, case.expected) and has_form(other, case.expected)):
        return same(case.call, value, other)
    try:
        return agrees(task, case.call, value, other)
    except (ArithmeticError, ValueError):
        return False


def dress(value: Any, expected: Any) -> Any:
    """Return a value with its tuples and lists made into the objects that were expected in their places."""
    if not isinstance(value, tuple | list):
        return value
    if isinstance(expected, Thing) and expected._shape.fields:
        return Thing(expected._shape, tuple(value))
    if type(expected) in (tuple, list):
        return type(value)([*map(dress, value, expected), *value[len(expected) :]])
    return value
