"""Make today's history of what an older folder has: the history of version 1, or nothing but its tables."""

import json
from decimal import Decimal
from pathlib import Path
from typing import Any

from ....engine.model.errors import UsageError
from ..lms.gradebook import Gradebook, read_gradebook
from ..lms.links import link_key
from ..lms.matching import Matching
from ..lms.sheets import bare_id, number, read_sheet
from ..results.folder import CODE, GRADEBOOK, GRADES, REPORT, STUDENTS, ResultsFolder
from ..results.history import HISTORY, NO_WORK, Handed, History, cell_key, same_grade
from ..results.origin import Origin
from ..results.summary import Result
from .people import key_of

UNKNOWN = "unknown"  # in place of a fingerprint or a time: it equals none of today's
Grades = dict[str, dict[str, str]]  # the rows of grades.csv, by id


def older_origin(out: Path, stored: dict[str, Any] | None) -> Origin | None:
    """Return what an older folder's files tell of the run that made them."""
    report = next(map(_report_at, (out / STUDENTS).glob(f"*/{REPORT}")), {})
    if "tasks" not in report:
        return None
    origin = Origin(report.get("title", ""), [task["id"] for task in report["tasks"]])
    for row in _grades_in(out):
        if row.get("final_max", row["max_score"]) != row["max_score"] or number(row.get("penalty", "")):
            origin.options = ["config"]
    if stored and stored["marks"]:
        origin.options.append("marks")
    return origin


def older_history(folder: ResultsFolder, results: list[Result], book: Gradebook | None, matching: Matching) -> History:
    """Return the history of a folder that keeps none of today's form. That of a new folder is empty."""
    stored = folder.recall(HISTORY)
    ids = {link_key(result.student.id): result.student.id for result in results}
    grades = {ids.get(link_key(bare_id(row["id"])), row["id"]): row for row in _grades_in(folder.out)}
    overrides = stored["overrides"] if stored else {}
    works, handed = {}, {}
    for row in matching.absent:
        if row.id in overrides:
            handed[key_of(row)] = Handed(NO_WORK, "", None, Decimal(0), overridden=True, cell=overrides[row.id]["cell"])
    for result in results:
        student, cells = result.student, grades.get(result.student.id, {})
        # A folder with no history kept no code to compare.
        work = UNKNOWN if stored and not _has_same_code(folder, result) else result.work
        keys = {key_of(row): row.id for row in matching.rows.get(student.id, [])} | {key_of(student): student.id}
        for key, id in keys.items():
            override = overrides.get(id, {})
            is_outgrown = override and not same_grade(override["score"], cells.get("score", ""))
            if stored:
                works[key] = NO_WORK if not cells.get("score") else UNKNOWN if is_outgrown else work
            if cells:
                handed[key] = Handed(work, UNKNOWN, *_final_in(cells), bool(override), override.get("cell", ""))
    if stored:
        kept = {name: stored[name] for name in ("finals", "written", "comments")}
        return History(**kept, works=works, handed=handed)
    finals = {id: [row.get("name", ""), row.get("final", row["score"])] for id, row in grades.items()}
    written = _written_in(folder.out, grades, book, matching) if book else {}
    return History(finals=finals or None, written=written, handed=handed)


def _grades_in(out: Path) -> list[dict[str, str]]:
    """Return the rows of a folder's grades.csv, if it has one that can be read."""
    try:
        sheet = read_sheet(out / GRADES, lambda header, _: {"id", "score", "max_score"} <= set(header), "")
    except UsageError:
        return []
    return [dict(zip(sheet.header, cells, strict=False)) for cells in sheet.body]


def _final_in(row: dict[str, str]) -> tuple[Decimal | None, Decimal]:
    """Return the grade in a row of grades.csv, and its maximum."""
    return number(row.get("final", row["score"])), number(row.get("final_max", row["max_score"])) or Decimal(0)


def _has_same_code(folder: ResultsFolder, result: Result) -> bool:
    """Return whether the code that was just graded is what the last run left in the student's folder."""
    place = result.student.folder
    now = folder.documents(place).code.values() if result.summary else []
    then = (folder.out / STUDENTS / place / CODE).glob("*.py")
    return {text.encode("latin-1") for text in now} == {path.read_bytes() for path in then}


def _written_in(out: Path, grades: Grades, book: Gradebook, matching: Matching) -> dict[str, list[str]]:
    """Return the cells of an old gradebook.csv that hold just what its run's own grades would put there."""
    try:
        old = read_gradebook(out / GRADEBOOK, book.heading, book.maximum)
    except UsageError:  # what cannot be read shows no grade to be ours, so none is replaced
        return {}
    old_rows, written = {row.id: row for row in old.rows}, {}
    for id, cells in grades.items():
        points, out_of = _final_in(cells)
        reported = _report_at(out / STUDENTS / id / REPORT).get("score", cells["score"])
        if points is not None and same_grade(cells["score"], str(reported)):  # or else someone edited grades.csv
            for row in filter(None, (old_rows.get(each.id) for each in matching.rows.get(id, []))):
                if same_grade(old.cell(row), old.scaled(points, out_of)):
                    written[cell_key(old, row)] = [old.cell(row)]
    return written


def _report_at(path: Path) -> dict[str, Any]:
    """Return a JSON report, or nothing if it cannot be read."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
