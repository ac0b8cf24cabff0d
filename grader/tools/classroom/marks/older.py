"""Read a folder's history, whichever version left it. The first release left only its tables."""

import json
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from ....engine.model.errors import UsageError
from ...settings.scheme import Scheme
from ..lms.gradebook import Gradebook
from ..lms.links import link_key
from ..lms.platforms import read_gradebook
from ..lms.sheets import bare_id, number, read_sheet, same_grade
from ..results.folder import CODE, GRADEBOOK, GRADES, REPORT, STUDENTS, ResultsFolder
from ..results.store import recalled
from .history import HISTORY, VERSION, History
from .origin import Input, Origin
from .records import NO_WORK, UNKNOWN, Handed, Record

Grades = dict[str, dict[str, str]]  # the rows of grades.csv, by id


def last_origin(out: Path, now: Origin, scheme: Scheme) -> Origin | None:
    """Return what made a folder's results. An older one shows only the inputs that `now` lacks."""
    stored = recalled(out, HISTORY).get(HISTORY, {})
    if stored.get("version", 1) > VERSION:
        raise UsageError(f"A later version of the kit made '{out}'. Use that, or another --out.")
    if stored.get("version") == VERSION:
        return msgspec.convert(stored["origin"], Origin)

    report = next(map(_report_at, (out / STUDENTS).glob(f"*/{REPORT}")), {})
    if "tasks" not in report:
        return None
    points, rows = {task["id"]: task["max_score"] for task in report["tasks"]}, _grades_in(out)
    origin = Origin(report.get("title", ""), list(points))
    has_other_points = any(points.get(id, most) != most for id, most, _ in scheme.tasks)
    by_hand = [_final_in(row)[1] - (number(row["max_score"]) or 0) for row in rows]
    lacks_hand_marks = max(by_hand, default=0) > scheme.maximum - Decimal(str(scheme.max_score))
    had_penalty = any(number(row.get("penalty", "")) for row in rows)
    if has_other_points or lacks_hand_marks or (had_penalty and not scheme.percent_per_day):
        origin.inputs.append(Input("config", "--config that gave other points or a penalty"))
    if set(now.tasks) - set(points):
        origin.inputs.append(Input("parts", "--parts that had fewer tasks"))
    names = {path.name for path in now.files("marks", out)}
    if (marks := stored.get("marks")) and PureWindowsPath(marks).name not in names:
        origin.inputs.append(Input("marks", f"--marks '{marks}'"))
    return origin


def last_history(folder: ResultsFolder, records: list[Record], book: Gradebook | None) -> History:
    """Return a folder's history in today's form. That of a new folder is empty."""
    stored = folder.store.get(HISTORY) or {}
    if stored.get("version") == VERSION:
        return msgspec.convert(stored, History)

    ids, rows = {link_key(record.id): record.id for record in records}, _grades_in(folder.out)
    grades = {ids.get(link_key(bare_id(row["id"])), row["id"]): row for row in rows}
    finals = {id: [row.get("name", ""), row.get("final", row["score"])] for id, row in grades.items()}
    history, overrides = History(finals=finals or None), stored.get("overrides", {})
    if stored:
        history = History(**{name: stored[name] for name in ("finals", "written", "comments")})
    elif book:
        history.written = _written_in(folder.out, grades, records, book)
    for record in records:
        cells = grades.get(record.id, {})
        score = cells.get("score", "")
        if stored:
            has_changed = not _has_same_code(folder, record)
        else:  # it kept no code to compare, so a fall in the gradebook may be other work's
            has_changed = bool(book and record.summary and record.summary.score < (number(score) or 0))
        work = UNKNOWN if has_changed else record.work
        for share in record.shares:
            override = overrides.get(share.id) or overrides.get(record.id, {})
            if stored and record.student:
                seen = UNKNOWN if override and not same_grade(override["score"], score) else work
                history.works |= dict.fromkeys(share.known_by, seen if score else NO_WORK)
            if cells:
                grade = Handed(work, UNKNOWN, *_final_in(cells), bool(override), override.get("cell", ""))
                history.handed |= dict.fromkeys(share.known_by, grade)
    return history


def _grades_in(out: Path) -> list[dict[str, str]]:
    """Return the rows of a folder's grades.csv, if it has one that can be read."""
    columns = {"id", "score", "max_score"}
    try:
        sheet = read_sheet(out / GRADES, lambda header, _: columns <= set(header), "")
    except UsageError:
        return []
    return [dict(zip(sheet.header, cells, strict=False)) for cells in sheet.body]


def _final_in(row: dict[str, str]) -> tuple[Decimal | None, Decimal]:
    """Return the grade in a row of grades.csv, and its maximum."""
    maximum = number(row.get("final_max", row["max_score"])) or Decimal(0)
    return number(row.get("final", row["score"])), maximum


def _has_same_code(folder: ResultsFolder, record: Record) -> bool:
    """Return whether the code that was just graded is what the last run left in students/."""
    place = record.student.folder if record.student else record.id
    now = folder.documents(place).code.values() if record.summary else []
    then = (folder.out / STUDENTS / place / CODE).glob("*.py")
    return {text.encode("latin-1") for text in now} == {path.read_bytes() for path in then}


def _written_in(out: Path, grades: Grades, records: list[Record], book: Gradebook) -> dict[str, list[str]]:
    """Return the cells of an old gradebook.csv that hold just what its run would have put there."""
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
