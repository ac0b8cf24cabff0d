"""Make today's history of what an older folder has: the history of version 1, or nothing but its tables."""

import json
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from ....engine.model.errors import UsageError
from ..lms.entries import Student
from ..lms.gradebook import Gradebook, read_gradebook
from ..lms.layout import Row
from ..lms.links import link_key
from ..lms.matching import Matching
from ..lms.sheets import bare_id, number, read_sheet
from ..results.folder import CODE, GRADEBOOK, GRADES, REPORT, STUDENTS, ResultsFolder
from ..results.history import HISTORY, NO_WORK, Handed, History, cell_key, same_grade
from ..results.origin import Origin
from ..results.summary import Result
from .people import key_of

UNKNOWN = "unknown"  # in place of a fingerprint or a time: it equals none of today's
Table = list[dict[str, str]]


def older_origin(out: Path, stored: dict[str, Any] | None) -> Origin | None:
    """Return what an older folder's files tell of the run that made them."""
    try:
        report = json.loads(next((out / STUDENTS).glob(f"*/{REPORT}")).read_bytes())
        origin = Origin(report["title"], [task["id"] for task in report["tasks"]])
    except (OSError, ValueError, LookupError, TypeError, StopIteration):
        return None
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
    old = stored or _from_tables(folder.out, grades, book, matching)
    works, handed = {}, {}
    for row in matching.absent:
        if override := old["overrides"].get(row.id):
            handed[key_of(row)] = Handed(NO_WORK, "", None, Decimal(0), overridden=True, cell=override["cell"])
    for result in results:
        student, cells = result.student, grades.get(result.student.id, {})
        work = UNKNOWN if stored and not _has_same_code(folder, result) else result.work
        everyone: list[Student | Row] = [student, *matching.rows.get(student.id, [])]
        for whom in everyone:
            override = old["overrides"].get(whom.id, {})
            if stored:  # a folder with no history had no marks, and kept no code
                is_for_other_score = override and not same_grade(override["score"], cells.get("score", ""))
                works[key_of(whom)] = NO_WORK if not cells.get("score") else UNKNOWN if is_for_other_score else work
            if cells:
                points, maximum = _final_in(cells)
                handed[key_of(whom)] = Handed(work, UNKNOWN, points, maximum, bool(override), override.get("cell", ""))
    return History(finals=old["finals"], written=old["written"], comments=old["comments"], works=works, handed=handed)


def _grades_in(out: Path) -> Table:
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


def _from_tables(
    out: Path, grades: dict[str, dict[str, str]], book: Gradebook | None, matching: Matching
) -> dict[str, Any]:
    """Return a history of version 1, from what the last run's tables show that it did."""
    finals = {id: [row.get("name", ""), row.get("final", row["score"])] for id, row in grades.items()}
    written = {}
    if book:
        with suppress(UsageError):  # what cannot be read shows no grade to be ours, so none is replaced
            unedited = {id: row for id, row in grades.items() if not _is_edited(row, out / STUDENTS / id / REPORT)}
            written = _written_in(read_gradebook(out / GRADEBOOK, book.heading, book.maximum), unedited, matching)
    return {"finals": finals or None, "written": written, "comments": {}, "overrides": {}}


def _is_edited(row: dict[str, str], report: Path) -> bool:
    """Return whether a row of an old grades.csv has another score than the student's report."""
    try:
        return not same_grade(row["score"], str(json.loads(report.read_bytes())["score"]))
    except (OSError, ValueError, LookupError):
        return False


def _written_in(old: Gradebook, grades: dict[str, dict[str, str]], matching: Matching) -> dict[str, list[str]]:
    """Return the cells of an old gradebook.csv that hold just what the grades.csv beside it would put there."""
    old_rows = {row.id: row for row in old.rows}
    written = {}
    for id, cells in grades.items():
        points, out_of = _final_in(cells)
        for row in filter(None, (old_rows.get(each.id) for each in matching.rows.get(id, []))):
            if points is not None and same_grade(old.cell(row), old.scaled(points, out_of)):
                written[cell_key(old, row)] = [old.cell(row)]
    return written
