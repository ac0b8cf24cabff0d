"""What earlier runs into a folder gave and wrote, so that a run can tell its own old grades from a person's."""

import json
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from ....engine.model.errors import UsageError
from ..lms.gradebook import Gradebook, read_gradebook
from ..lms.layout import Row
from ..lms.links import link_key
from ..lms.matching import Matching
from ..lms.sheets import bare_id, number, read_sheet, tidy
from .folder import GRADEBOOK, GRADES, REPORT, STUDENTS, ResultsFolder

MEMORY = "grades"


@dataclass(frozen=True)
class History:
    """All that one run leaves for the next. marks/remembering.py makes each from the one before."""

    finals: dict[str, list[str]] | None = None  # the last run's [name, grade], by id; None before the first run
    written: dict[str, list[str]] = field(default_factory=dict)  # the grades put in a cell, oldest first
    comments: dict[str, list[str]] = field(default_factory=dict)  # likewise
    marks: str = ""  # the last file of marks that a run had
    overrides: dict[str, dict[str, Any]] = field(default_factory=dict)  # by id; overrides.py keeps them


def cell_key(book: Gradebook, row: Row) -> str:
    """Return what names one cell in every export of a gradebook."""
    return f"{book.platform.name}/{tidy(book.column.title)}/{row.id}"


def same_grade(one: str, other: str) -> bool:
    """Return whether two cells hold one grade, however it is written."""
    return tidy(one) == tidy(other) or (number(one) is not None and number(one) == number(other))


def recall(folder: ResultsFolder, book: Gradebook | None, matching: Matching) -> History:
    """Return the folder's history. If it keeps none, its tables tell what the last run did."""
    if stored := folder.recall(MEMORY):
        return History(**stored)
    finals, written = None, {}
    try:
        sheet = read_sheet(folder.out / GRADES, lambda header, _: {"id", "score", "max_score"} <= set(header), "")
        rows = [dict(zip(sheet.header, cells, strict=False)) for cells in sheet.body]
        ids = {link_key(id): id for id in [*matching.rows, *matching.unmatched]}
        by_id = {ids.get(link_key(bare_id(row["id"])), row["id"]): row for row in rows}
        finals = {id: [row.get("name", ""), row.get("final", row["score"])] for id, row in by_id.items()}
        if book:
            unedited = {
                id: row for id, row in by_id.items() if not _is_edited(row, folder.out / STUDENTS / id / REPORT)
            }
            old = read_gradebook(folder.out / GRADEBOOK, book.heading, book.maximum)
            written = _written_in(old, unedited, matching)
    except UsageError:  # what cannot be read shows no grade to be ours, so none is replaced
        pass
    return History(finals, written)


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
        points = number(cells.get("final", cells["score"]))
        out_of = number(cells.get("final_max", cells["max_score"])) or Decimal(0)
        for row in filter(None, (old_rows.get(each.id) for each in matching.rows.get(id, []))):
            if points is not None and same_grade(old.cell(row), old.scaled(points, out_of)):
                written[cell_key(old, row)] = [old.cell(row)]
    return written
