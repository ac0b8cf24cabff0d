"""Set a wrong answer beside the expected one, and say so if it is of the wrong kind."""

from os.path import commonprefix
from typing import Any

from ...answers import has_form
from ...calls import Call, Opaque, Thing, is_missing, show
from ...cases import Changes, Effect
from ...compare import alike, other_type
from ..model.outcome import Outcome, WrongAnswer
from ..worker.values import EMPTY
from .harmless import harmless_line

LONGEST_VALUE = 600  # characters
KINDS = {bool: "a bool (True or False)", str: "text", set: "a set", dict: "a dict", type(None): "None"}


def shown(value: Any) -> str:
    """Return a value for a message: harmless, and not too long."""
    return harmless_line(show(value), LONGEST_VALUE)


def compared(outcome: Outcome) -> tuple[Any, Any] | None:
    """Return what a wrong answer gave (None if of the wrong form), and what was expected."""
    answer = outcome.cause
    if not isinstance(answer, WrongAnswer) or answer.by_laws:
        return None
    gave = answer.gave if has_form(answer.gave, answer.expected) else None
    return harmless_line(gave) if isinstance(gave, str) else gave, answer.expected


def difference_lines(answer: WrongAnswer, call: Call | None) -> list[str]:
    """Return what a call gave and what was expected, and where two long values first differ."""
    gave, expected = answer.gave, answer.expected
    if isinstance(expected, Effect) and call:
        if lines := expected.lines(gave, call, shown):
            return lines
        gave, expected = gave.value, expected.value
    if answer.by_laws:
        return [f"gave      {shown(gave)}"]
    lines = [f"gave      {shown(gave)}", f"expected  {shown(expected)}"]
    texts = [show(gave), show(expected)]
    start = len(commonprefix(texts))
    if start >= LONGEST_VALUE and texts[0] != texts[1]:
        near = [harmless_line(f"...{text[start - 20 : start + 40]}") for text in texts]
        lines.append(f"They first differ after {start:,} characters:")
        lines += [f"gave      {near[0]}", f"expected  {near[1]}"]
    return lines


def wrong_form(answer: WrongAnswer) -> str:
    """Say what kind of value was wanted, if it is the kind that is wrong."""
    gave, expected, is_exact = answer.gave, answer.expected, answer.task.exact_types
    if isinstance(expected, Changes):
        gave, expected = gave.value, expected.value
    if isinstance(expected, Effect):
        return ""
    if not alike(gave, expected) and (said := wrong_kind(gave, expected, is_exact)):
        return said
    if is_exact and (pair := other_type(gave, expected)):
        got, wanted = (type(each).__name__ for each in pair)
        where = "" if pair[0] is gave else "Inside your answer, "
        return f"{where}{shown(pair[0])} has the type {got}, where {wanted} is expected."
    return ""


def wrong_kind(gave: Any, expected: Any, is_exact: bool) -> str:
    """Say how two values that are not alike differ at their outermost level, if they do."""
    if isinstance(gave, Thing):
        fields = zip(gave._shape.fields, gave, strict=False)
        if missing := [name for name, part in fields if is_missing(part)]:
            return f"The {gave._shape.name} has no attribute named {' or '.join(missing)}."
    if isinstance(gave, dict) and isinstance(expected, dict):
        for key in [*expected, *gave]:
            if key not in gave or key not in expected:
                return f"The key {shown(key)} {'should not be there' if key in gave else 'is missing'}."
    if isinstance(gave, tuple | list) and isinstance(expected, tuple | list) and not is_exact:
        expected = type(gave)(expected)  # either serves as the other
    got, wanted = kind_of(gave), kind_of(expected)
    if isinstance(gave, Opaque) and gave == EMPTY:
        return "It keeps nothing of what it is given. Is each value stored on self, as in self.name = name?"
    if isinstance(gave, Opaque):
        return f"The answer must be {wanted}." if gave.endswith(" object") else ""
    return f"That is {got}, where {wanted} is expected." if got != wanted else ""


def kind_of(value: Any) -> str:
    """Name a value's kind as a student would."""
    if isinstance(value, Thing):
        return f"a {value._shape.name}"
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)}"
    return "NaN (not a number)" if value != value else KINDS.get(type(value), "a number")
