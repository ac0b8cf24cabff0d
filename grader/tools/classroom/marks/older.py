"""Make today's history of what an older folder has: the history of version 1, or nothing but its tables."""

import json
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from typing import Any

from ....engine.model.errors import UsageError
from ...settings.scheme import Scheme
from ..lms.gradebook import Gradebook
from ..lms.links import link_key
from ..lms.platforms import read_gradebook
from ..lms.sheets import bare_id, number, read_sheet, same_grade
from ..results.folder import CODE, GRADEBOOK, GRADES, REPORT, STUDENTS, ResultsFolder
from .history import History
from .origin import Input, Origin
from .records import NO_WORK, UNKNOWN, Handed, Record

Grades = dict[str, dict[str, str]]  # the rows of grades.csv, by id


def older_origin(out: Path, stored: dict[str, Any] | None, now: Origin, scheme: Scheme) -> Origin | None:
    """Return the assignment that an older folder's files tell of, with those of its inputs that this run lacks."""
    report = next(map(_report_at, (out / STUDENTS).glob(f"*/{REPORT}")), {})
    if "tasks" not in report:
        return None
    points, rows = {task["id"]: task["max_score"] for task in report["tasks"]}, _grades_in(out)
    origin = Origin(report.get("title", ""), list(points))
    has_other_points = any(points.get(task.id, task.points) != task.points for task in scheme.tasks)
    hand_points = scheme.maximum - Decimal(str(scheme.max_score))
    has_other_hand_marks = any(_final_in(row)[1] - (number(row["max_score"]) or 0) > hand_points for row in rows)
    lacks_penalty = not scheme.percent_per_day and any(number(row.get("penalty", "")) for row in rows)
    if has_other_points or has_other_hand_marks or lacks_penalty:
        origin.inputs.append(Input("config", "--config that gave other points or a penalty"))
    if set(now.tasks) - set(points):
        origin.inputs.append(Input("parts", "--parts that had fewer tasks"))
    marks = stored["marks"] if stored else ""
    if marks and PureWindowsPath(marks).name not in {path.name for path in now.files("marks", out)}:
        origin.inputs.append(Input("marks", f"--marks '{marks}'"))
    return origin


def older_history(folder: ResultsFolder, stored: Any, records: list[Record], book: Gradebook | None) -> History:
    """Return the history of a folder that keeps none of today's form. That of a new folder is empty."""
    ids = {link_key(record.id): record.id for record in records}
    grades = {ids.get(link_key(bare_id(row["id"])), row["id"]): row for row in _grades_in(folder.out)}
    if stored:
        history = History(finals=stored["finals"], written=stored["written"], comments=stored["comments"])
    else:
        finals = {id: [row.get("name", ""), row.get("final", row["score"])] for id, row in grades.items()}
        history = History(finals=finals or None, written=_written_in(folder.out, grades, records, book) if book else {})
    for record in records:
        cells = grades.get(record.id, {})
        # A folder with no history kept no code to compare, so a fall in the gradebook may be other work's.
        is_lower = book and record.summary and record.summary.score < (number(cells.get("score", "")) or 0)
        work = UNKNOWN if (not _has_same_code(folder, record) if stored else is_lower) else record.work
        for share in record.shares:
            overrides = stored["overrides"] if stored else {}
            override = overrides.get(share.id) or overrides.get(record.id, {})
            is_outgrown = override and not same_grade(override["score"], cells.get("score", ""))
            if stored and record.student:
                seen = NO_WORK if not cells.get("score") else UNKNOWN if is_outgrown else work
                history.works |= dict.fromkeys(share.known_by, seen)
            if cells:
                grade = Handed(work, UNKNOWN, *_final_in(cells), bool(override), override.get("cell", ""))
                history.handed |= dict.fromkeys(share.known_by, grade)
    return history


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


def _has_same_code(folder: ResultsFolder, record: Record) -> bool:
    """Return whether the code that was just graded is what the last run left in the student's folder."""
    place = record.student.folder if record.student else record.id
    now = folder.documents(place).code.values() if record.summary else []
    then = (folder.out / STUDENTS / place / CODE).glob("*.py")
    return {text.encode("latin-1") for text in now} == {path.read_bytes() for path in then}


def _written_in(out: Path, grades: Grades, records: list[Record], book: Gradebook) -> dict[str, list[str]]:
    """Return the cells of an old gradebook.csv that hold just what its run's own grades would put there."""
    try:
        old = read_gradebook(out / GRADEBOOK, book.heading, book.maximum)
    except UsageError:  # what cannot be read shows no grade to be ours, so none is replaced
        return {}
    authors, written = {share.id: record.id for record in records for share in record.postings}, {}
    for row in old.rows:
        if cells := grades.get(authors.get(row.id, "")):
            points, out_of = _final_in(cells)
            reported = _report_at(out / STUDENTS / authors[row.id] / REPORT).get("score", cells["score"])
            is_unedited = same_grade(cells["score"], str(reported))
            if points is not None and is_unedited and same_grade(old.cell(row), old.scaled(points, out_of)):
                written[old.cell_key(row)] = [old.cell(row)]
    return written


def _report_at(path: Path) -> dict[str, Any]:
    """Return a JSON report, or nothing if it cannot be read."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
