"""Reduce a failing task to what it answered, so that students with the same wrong answers can be put together."""

import hashlib
import json
import re
from dataclasses import fields, is_dataclass
from typing import Any

from ....calls import Call, Thing, parts_of, show
from ....engine.model.outcome import Hidden, Outcome, OwnMistake, Unloadable, WrongAnswer
from ....engine.model.report import TaskReport
from ....engine.report.fault_words import fault_sentence
from ....engine.report.harmless import harmless_line
from ....engine.running.faults import Fault, Frame

WRONG = ("failed", "error", "timeout")
# Fields that hold a student's own text or layout, or our wording, and so are no part of an answer.
INCIDENTAL = {"source", "frames", "remark", "printed", "before"}
PLACE = re.compile(r" \([^()]*, line \d+\)| (on|at) line \d+")  # in Python's own messages
LONGEST_NAME = 90
NOISE = 1e-9


def group_id(task: TaskReport) -> str:
    """Return an id that is the same for the same wrong answers to a task, or "" if it gave none."""
    tried = [check for check in task.checks if check.status in WRONG]
    answered = [check for check in tried if not isinstance(check.outcome.cause, Unloadable | OwnMistake)]
    failures = [(check.id, failure_in(check.outcome)) for check in answered]
    if not failures:
        return ""
    answers = json.dumps(essence([failures, task.probes]))
    return f"group-{hashlib.sha256(answers.encode()).hexdigest()[:8]}"


def name_of(task: TaskReport) -> str:
    """Return the name of the known mistake that explains a task, or else a few words on its first failure."""
    _, cause = failure_in(task.worst.outcome)
    if task.mistake:
        return task.mistake
    if isinstance(cause, Fault):
        return harmless_line(PLACE.sub("", fault_sentence(cause)), LONGEST_NAME)
    if isinstance(cause, WrongAnswer):
        return f"no known mistake; it gave {harmless_line(show(cause.gave), LONGEST_NAME)}"
    return "no known mistake"


def failure_in(outcome: Outcome) -> tuple[Call | None, object]:
    """Return the call that failed and what came of it, whether or not the student is shown them."""
    failure = outcome.cause if isinstance(outcome.cause, Hidden) else outcome
    return failure.call, failure.cause


def essence(value: Any) -> Any:
    """Return a value as JSON, less what differs between two ways of writing the same mistake."""
    if isinstance(value, bool) or value is None:
        return value
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**6):
        steady = float(f"{value:.11g}")  # or noise would decide which way 1234.5675 is rounded
        return "0" if abs(value) < NOISE else f"{steady:.7g}"
    if isinstance(value, str):
        return ["text", value]
    if isinstance(value, Thing):
        return [value.shape.name, essence(parts_of(value))]
    if isinstance(value, Frame):
        return None
    if isinstance(value, Call):
        return repr(value)
    if isinstance(value, Fault):
        return crash(value)
    if isinstance(value, tuple | list):
        return [essence(part) for part in value]
    if isinstance(value, dict):
        return ["dict", sorted(map(essence, value.items()), key=repr)]
    if isinstance(value, set | frozenset):
        return ["set", sorted(map(essence, value), key=repr)]
    if is_dataclass(value):
        facts = {field.name: getattr(value, field.name) for field in fields(value) if field.name not in INCIDENTAL}
        return [type(value).__name__, {name: essence(fact) for name, fact in facts.items()}]
    return hex(value) if isinstance(value, int) else repr(value)


def crash(fault: Fault) -> list[str]:
    """Return what tells one crash from another: its kind, its type and its message, and a syntax error's line."""
    if fault.status == "timeout":  # where it was stopped is chance
        return ["timeout"]
    facts = [fault.kind, fault.type, PLACE.sub("", harmless_line(fault.message)), fault.name]
    if fault.kind == "syntax" and fault.frames:
        facts.append("".join(fault.frames[-1].code.split()))
    return facts
