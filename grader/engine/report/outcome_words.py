"""Put a check's outcome into words. One formatter here serves every check."""

from typing import Any

from ...calls import Opaque, Thing, is_missing, show
from ...compare import alike
from ..worker.faults import Fault
from .fault_words import fault_lines
from .harmless import harmless_line
from .outcome import Changed, Hidden, NotRun, Outcome, OwnMistake, Unloadable, Waits, WrongAnswer
from .slips import explain_answer, explain_slip

LONGEST_VALUE = 600  # characters
LEAVE_ARGUMENTS = "A call must leave its object and its arguments as they were."
LEAVE_ANSWERS = (
    "That was the answer of the call before. Make a new object each time, and store its values on self, not the class."
)
AT_IMPORT = 'Code outside a function runs on import. Put your own trials under: if __name__ == "__main__":'
LAST_POINT = "The task's last point needs all of its checks to pass."
NOT_RUN = {
    "not_chosen": "Not run this time.",
    "after_timeout": "Not run, since an earlier check of this task never finished.",
    "after_import": "Not run.",
}


def message_of(outcome: Outcome) -> str:
    """Return the call, what went wrong with it, what it printed, and any failing task that it calls."""
    lines = [f">>> {outcome.call}"] if outcome.call else []
    lines += cause_lines(outcome)
    if outcome.printed:
        lines += ["printed", outcome.printed]
    if outcome.suspect:
        lines.append(f"It calls {outcome.suspect}, which fails too. Fix that first.")
    return "\n".join(lines)


def advice_on(outcome: Outcome) -> str:
    """Return the sentence of an outcome's message that explains a slip in Python, if it has one."""
    if isinstance(outcome.cause, WrongAnswer) and not outcome.cause.remark:
        return explain_answer(outcome.cause)
    return harmless_line(explain_slip(outcome.fault)) if outcome.fault else ""


def cause_lines(outcome: Outcome) -> list[str]:
    """Return what went wrong."""
    match outcome.cause:
        case WrongAnswer() as answer:
            return wrong_answer_lines(answer)
        case Changed(gave, before, after, argument):
            rule = LEAVE_ARGUMENTS if argument else LEAVE_ANSWERS
            return [f"gave      {shown(gave)}", f"changed   {shown(before)}", f"to        {shown(after)}", rule]
        case Fault() as fault:
            return fault_lines(fault)
        case Hidden():
            return ["The written cases pass, but a generated case of the same kind does not."]
        case Unloadable(module, fault, by_trial):
            lines = [f"{module}.py cannot be imported.", *fault_lines(fault)]
            return [*lines, AT_IMPORT] if by_trial else lines
        case Waits(awaited, because):
            return [f"Waits for {awaited}.", message_of(because)] if because else [f"Waits for {awaited}."]
        case OwnMistake(awaited):
            verb = "does not finish" if outcome.status == "timeout" else "fails"
            return [
                f"It {verb} even with a working {awaited} in place of yours, so it has a mistake of its own.",
                f"Fix {awaited} first, and you will be shown that mistake.",
            ]
        case NotRun(why):
            return [NOT_RUN[why]]
    return []


def wrong_answer_lines(answer: WrongAnswer) -> list[str]:
    """Return what a call gave, what was expected, and any remark."""
    lines = [f"gave      {shown(answer.gave)}"]
    if not answer.by_laws:
        lines.append(f"expected  {shown(answer.expected)}")
    remark = answer.remark or f"{wrong_form(answer.gave, answer.expected)} {explain_answer(answer)}".strip()
    if remark:
        lines.append(remark)
    return lines


def wrong_form(value: Any, expected: Any) -> str:
    """Say what kind of value was wanted, if it is the kind that is wrong."""
    if alike(value, expected):
        return ""
    if isinstance(value, Thing):
        missing = [name for name, part in zip(value.shape.fields, value.values, strict=False) if is_missing(part)]
        if missing:
            return f"The {value.shape.name} has no attribute named {' or '.join(missing)}."
    if isinstance(value, tuple | list) and isinstance(expected, tuple | list):  # either serves as the other
        expected = type(value)(expected)
    got, wanted = kind_of(value), kind_of(expected)
    if isinstance(value, Opaque):
        return f"The answer must be {wanted}." if value.endswith(" object") else ""
    return f"That is {got}, where {wanted} is expected." if got != wanted else ""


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
