"""The report as JSON: the same bytes for the same submission, config and seed. docs/scoring.md lists its keys."""

import json
from typing import Any

from ..model.report import CheckReport, Report, TaskReport
from ..model.target import Target
from ..running.wire import to_wire
from .answer_words import compared
from .harmless import harmless_line
from .notes import attention_of, notes_of
from .outcome_words import advice_on, clues_for, message_for

VERSION = 1


def to_json(report: Report) -> str:
    """Return a report as one line of JSON."""
    whole = {
        "version": VERSION,
        "score": report.score,
        "max_score": report.max_score,
        "title": report.course.title,
        "public": report.public,
        "refunds": report.course.refunds,
        "seed": report.course.seed,
        "confined": report.confined,
        "notes": notes_of(report),
        "attention": attention_of(report),
        "tasks": list(map(task_as_json, report.tasks)),
    }
    return json.dumps(whole, allow_nan=False) + "\n"


def task_as_json(task: TaskReport) -> dict[str, Any]:
    """Return one task."""
    head = {"id": task.id, "part": task.part, "score": task.score, "max_score": task.max_score, "status": task.status}
    bonus = {"bonus": True} if task.task.bonus else {}
    return head | bonus | {"checks": list(map(check_as_json, task.checks))}


def check_as_json(check: CheckReport) -> dict[str, Any]:
    """Return one check."""
    place, clues = check.outcome.place, check.outcome.clues
    pointer, trace = (clues.pointer, clues.trace) if clues else (None, [])
    return {
        "id": check.id,
        "title": check.title,
        "status": check.status,
        "score": check.score,
        "max_score": check.max_score,
        "message": message_for(check),
        "hint": check.hint,
        "advice": advice_on(check.outcome) or None,
        "file": harmless_line(place.file) if place else None,
        "line": place.line if place else None,
        "case": case_as_json(check),
        "clues": clues_for(check) or None,
        "suspect": {"file": harmless_line(pointer.file), "line": pointer.line} if pointer else None,
        "trace": list(map(step_as_json, trace)) or None,
    }


def step_as_json(step: Any) -> dict[str, Any]:
    """Return one step of a trace, less the keys that say nothing."""
    changed = {harmless_line(name): harmless_line(text) for name, text in step.changed.items()}
    said = {name: harmless_line(text) for name in ("called", "way", "returned", "raised") if (text := vars(step)[name])}
    folded = {"folded": step.folded} if step.folded else {}
    return {"file": harmless_line(step.file), "line": step.line, "changed": changed, **said, **folded}


def case_as_json(check: CheckReport) -> Any:
    """Return a wrong answer's case."""
    answers, call = compared(check.outcome), check.outcome.call
    if not (answers and call):
        return None
    case = {"arguments": to_wire(call.arguments), "gave": to_wire(answers[0]), "expected": to_wire(answers[1])}
    return json.loads(json.dumps(case), parse_constant=str, object_hook=with_task_id)  # JSON has no infinity


def with_task_id(record: dict[str, Any]) -> dict[str, Any]:
    """Return the call inside an after() with its task's id, in place of the target that a worker is sent."""
    return {"task": Target(*record.pop("target")).id, **record} if "target" in record else record
