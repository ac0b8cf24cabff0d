"""What a build keeps in grader/course.json: the course's settings, and the solution's answers and hints."""

import json
from dataclasses import asdict, fields
from typing import Any

from ...calls import Shape
from ...rubric import Case
from ..advice.hints import HintTable, Symptoms
from ..grading.key import Key
from ..model.assignment import GRADER
from ..model.course import Course
from ..model.settings import Limits, Settings
from ..running.wire import call_to_wire, from_stored, stored_call, to_wire
from .loading import load_assignment

STORED = GRADER / "course.json"


def stored_text(course: Course, hint_tables: dict[str, HintTable]) -> str:
    """Return the file's text. A key must have prepared the course's checks, so that each case has its answer."""
    from ..plain.declaring import listing_of

    settings = {each.name: getattr(course, each.name) for each in fields(Settings)} | {"limits": asdict(course.limits)}
    checks = [check for task in course.uses for check in task.checks if check.cases]
    answers = {check.id: [(to_wire(case.expected), case.call.lines_read) for case in check.cases] for check in checks}
    tables = {id: table_to_json(table) for id, table in hint_tables.items()}
    stored = {"course": settings, "answers": answers, "hint_tables": tables, "plain_tests": listing_of(course)}
    return json.dumps(stored) + "\n"


def stored_course() -> Course:
    """Return the course that a build was made for."""
    settings = json.loads(STORED.read_text(encoding="utf-8"))["course"]
    return Course(
        load_assignment(), **settings | {"parts": tuple(settings["parts"]), "limits": Limits(**settings["limits"])}
    )


def stored_key() -> Key:
    """Return the key that came with the students' download. A student may have added cases to a check since."""
    course, stored = stored_course(), json.loads(STORED.read_text(encoding="utf-8"))
    for check in (check for task in course.uses for check in task.checks):
        answers = stored["answers"].get(check.id, [])
        for index, (case, (answer, lines_read)) in enumerate(zip(check.cases, answers, strict=False)):
            expected = case.expected if case.is_answered else from_stored(answer, course.shapes)
            check.cases[index], case.call.lines_read = Case(case.call, expected), lines_read
    return Key(course, {id: table_from_json(table, course.shapes) for id, table in stored["hint_tables"].items()})


def table_to_json(table: HintTable) -> dict[str, Any]:
    """Return a table of hints as JSON."""
    probes = [[(call_to_wire(case.call), to_wire(case.expected)) for case in cases] for cases in table.probes]
    mistakes = [vars(each) | {"answers": list(map(to_wire, each.answers))} for each in table.mistakes]
    return {"probes": probes, "mistakes": mistakes}


def table_from_json(stored: dict[str, Any], shapes: dict[str, Shape]) -> HintTable:
    """Read what table_to_json wrote."""
    table = HintTable([], [])
    for cases in stored["probes"]:
        table.probes.append([Case(stored_call(call, shapes), from_stored(wire, shapes)) for call, wire in cases])
    for mistake in stored["mistakes"]:
        answers = [from_stored(wire, shapes) for wire in mistake["answers"]]
        table.mistakes.append(Symptoms(**mistake | {"answers": answers}))
    return table
