"""Give the same id to students whose wrong answers to a task are the same.

Instructors write these ids into their files of marks, so the form below is fixed: it is version 1.
Every name that is hashed is spelt out here, so that no record of the engine's can change an id.
Another form needs another prefix.
"""

import hashlib
import json
import re
from dataclasses import replace
from typing import Any

from ....calls import Call, Thing, parts_of, show
from ....cases import Effect, Several, each_answer
from ....engine.model.fault import Fault, Frame
from ....engine.model.outcome import (
    Changed,
    Forbidden,
    Hidden,
    Outcome,
    OwnMistake,
    Unloadable,
    Unmet,
    Unread,
    Unused,
    Withheld,
    WrongAnswer,
)
from ....engine.model.reply import Reply
from ....engine.model.report import TaskReport
from ....engine.report.fault_words import fault_sentence
from ....engine.report.harmless import harmless_line

WRONG = ("failed", "error", "timeout")
PLACE = re.compile(r" \([^()]*, line \d+\)| (on|at) line \d+")  # in Python's own messages
LONGEST_NAME = 90
NOISE = 1e-9


def group_ids(task: TaskReport) -> list[str]:
    """Return the id of any known mistake that explains a task, and then that of its wrong answers."""
    failures = []
    for check in task.checks:
        was_tried = check.status in WRONG or check.outcome.call  # a blank function is "to do"
        if was_tried and not isinstance(check.outcome.cause, Unloadable | OwnMistake):
            failures.append((check.id, failure_in(check.outcome)))
    if not failures:
        return []
    probes, cases = task.probes, (case for check in task.task.checks for case in check.cases)
    if not any(type(case.expected) is Several for case in cases):  # only the first answer counts
        probes = [replace(reply, value=each_answer(reply.value)[0]) for reply in probes]
    known = [id_of(["known mistake", task.id, task.mistake])] if task.mistake else []
    return [*known, id_of(form_of([failures, probes]))]


def id_of(form: Any) -> str:
    """Return group- and the first eight hexadecimal digits of the SHA-256 of a form's JSON."""
    return f"group-{hashlib.sha256(json.dumps(form).encode()).hexdigest()[:8]}"


def name_of(task: TaskReport) -> str:
    """Return the name of a task's known mistake, or else a few words on its first failure."""
    _, cause = failure_in(task.worst.outcome)
    if task.mistake:
        return task.mistake
    if isinstance(cause, Fault):
        return harmless_line(PLACE.sub("", fault_sentence(cause)), LONGEST_NAME)
    if isinstance(cause, WrongAnswer):
        return f"no known mistake; it gave {harmless_line(show(cause.gave), LONGEST_NAME)}"
    if isinstance(cause, Unmet) and cause.gave:
        return f"no known mistake; it gave {harmless_line(cause.gave, LONGEST_NAME)}"
    return "no known mistake"


def failure_in(outcome: Outcome) -> tuple[Call | None, object]:
    """Return the call that failed and what came of it, whether or not the student is shown them."""
    if isinstance(outcome.cause, Withheld):
        outcome = outcome.cause.outcome
    failure = outcome.cause if isinstance(outcome.cause, Hidden) else outcome
    return failure.call, failure.cause


def form_of(value: Any) -> Any:
    """Return a value as JSON, less what differs between two ways of writing the same mistake."""
    if isinstance(value, bool) or value is None:
        return value
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**6):
        steady = float(f"{value:.11g}")  # or noise would decide which way 1234.5675 is rounded
        return "0" if abs(value) < NOISE else f"{steady:.7g}"
    if isinstance(value, str):
        return ["text", value]
    if isinstance(value, Thing):
        return [value._shape.name, form_of(parts_of(value))]
    if isinstance(value, Frame):
        return None
    if isinstance(value, Call):
        return repr(value)
    if isinstance(value, Fault):
        return crash(value)
    if isinstance(value, tuple | list):
        return [form_of(part) for part in value]
    if isinstance(value, dict):
        return ["dict", sorted(map(form_of, value.items()), key=repr)]
    if isinstance(value, set | frozenset):
        return ["set", sorted(map(form_of, value), key=repr)]
    if record := record_of(value):
        return [record[0], {name: form_of(fact) for name, fact in record[1].items()}]
    return hex(value) if isinstance(value, int) else repr(value)


def record_of(value: Any) -> tuple[str, dict[str, Any]] | None:
    """Return the name and the facts under which one of the engine's records is hashed."""
    match value:
        case Effect():
            return "Effect", {"kind": value.name, "value": value.value}
        case WrongAnswer(gave, expected, task):
            rules = {"by_laws": value.by_laws, "function": task.name, "exact_types": task.exact_types}
            return "WrongAnswer", {"gave": gave, "expected": expected, **rules}
        case Changed():
            return "Changed", {"gave": value.gave, "after": value.after, "argument": value.argument}
        case Unmet():
            return "Unmet", {"gave": value.gave, "message": "" if value.gave else value.message, "fault": value.fault}
        case Unread():
            return "Unread", {"read": value.read}
        case Forbidden():
            return "Forbidden", {"name": value.name}
        case Unused():
            return "Unused", {"name": value.name}
        case Reply():
            seen = {"value": value.value, "after": value.after, "earlier": value.earlier}
            return "Reply", {**seen, "forbidden": value.forbidden, "fault": value.fault, "changed": value.changed}
    return None


def crash(fault: Fault) -> list[str]:
    """Return what tells one crash from another. For a syntax error, that includes its line."""
    if fault.status == "timeout":  # where it was stopped is chance
        return ["timeout"]
    message = "" if fault.kind == "more_input" else PLACE.sub("", harmless_line(fault.message))
    facts = [fault.kind, fault.type, message, fault.name]
    if fault.kind == "syntax" and fault.frames:
        facts.append("".join(fault.frames[-1].code.split()))
    return facts
