"""Reduce a failing task to what it answered, so that students with the same wrong answers can be put together."""

import hashlib
import json
import re
from dataclasses import fields, is_dataclass
from typing import Any

from ...calls import Call, Thing
from ...engine.report.harmless import harmless_line
from ...engine.report.model import TaskReport
from ...engine.report.outcome import OwnMistake, Unloadable
from ...engine.worker.faults import Fault

WRONG = ("failed", "error", "timeout")
# Fields that hold a student's own text or layout, or our wording, and so are no part of an answer.
INCIDENTAL = {"source", "frames", "line", "file", "near", "remark", "printed"}
PLACE = re.compile(r" \([^()]*, line \d+\)| (on|at) line \d+")  # in Python's own messages
NOISE = 1e-9


def group_id(task: TaskReport) -> str:
    """Return an id that is the same for the same wrong answers to a task, or "" if it gave none."""
    outcomes = [(check.id, check.outcome) for check in task.checks if check.status in WRONG]
    failures = [
        (id, each.call, each.cause) for id, each in outcomes if not isinstance(each.cause, Unloadable | OwnMistake)
    ]
    if not failures:
        return ""
    answers = json.dumps(essence([failures, getattr(task, "probes", [])]))
    return f"group-{hashlib.sha256(answers.encode()).hexdigest()[:8]}"


def essence(value: Any) -> Any:
    """Return a value as JSON, less what differs between two ways of writing the same mistake."""
    if isinstance(value, bool) or value is None:
        return value
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**6):
        return "0" if abs(value) < NOISE else f"{value:.7g}"
    if isinstance(value, str):
        return ["text", value]
    if isinstance(value, Thing):
        return [value.shape.name, essence(value.values)]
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
