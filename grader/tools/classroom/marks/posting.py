"""Put final grades into the gradebook's column. A grade that a person gave stays, unless a person says otherwise."""

import re
from dataclasses import dataclass

from ..lms.concerns import Concern, concern
from ..lms.gradebook import Gradebook
from ..lms.layout import Row
from ..lms.sheets import number, tidy
from ..results.history import History, cell_key, same_grade
from .records import Action, Final, Posting


@dataclass
class Poster:
    """Fills a gradebook."""

    book: Gradebook
    history: History
    overwrite: bool

    def post(self, row: Row, final: Final, came_late: bool, whose: str) -> tuple[Posting, list[Concern]]:
        """Write one grade if it may be written. `whose` names a team's member in a concern."""
        book, old = self.book, self.book.cell(row)
        new = book.export.excusal if final.excused else ""
        if final.points is not None:
            new = book.scaled(final.points, final.maximum)
        facts = {"old": old, "new": new, "whose": whose, "platform": book.platform.name.title()}
        if not new:
            concerns = [concern("excuse_by_hand", **facts)] if final.excused else []
            return Posting(row.id, row.name, final, old, old, "left"), concerns

        action, concerns = self.action_for(row, new, final), []
        if action == "kept" and book.export.writes_zeros and came_late and number(old) == 0:
            action = "replaced"
            concerns.append(concern("automatic_zero", **facts))
        if action == "kept":
            kind = "kept_late" if came_late and book.platform.deducts else "kept"
            return Posting(row.id, row.name, final, old, old, action), [concern(kind, **facts)]
        ours = self.still_ours(row) or self.history.written.get(cell_key(book, row), [])
        if action == "same":
            return Posting(row.id, row.name, final, old, old, action, ours), concerns
        if row.locked:
            concerns.append(concern("locked", **facts))
        ours = [*(grade for grade in ours if grade != new), new]
        row.cells[book.column.index] = new
        return Posting(row.id, row.name, final, old, new, action, ours), concerns

    def action_for(self, row: Row, new: str, final: Final) -> Action:
        """Return what is to be done with a cell."""
        old, awaiting = self.book.cell(row), self.book.export.awaiting
        if not self.book.has_grade(row):
            return "filled"
        if same_grade(old, new):
            return "same"
        if self.still_ours(row):
            return "updated"
        is_stale = bool(awaiting and re.fullmatch(awaiting, tidy(old)))
        return "replaced" if self.overwrite or final.overridden or is_stale else "kept"

    def still_ours(self, row: Row) -> list[str]:
        """Return the cell's grade, if a run wrote it, and those written since, which may yet be imported.

        Older ones are forgotten: if one of them comes back, a person has put it back.
        """
        written = self.history.written.get(cell_key(self.book, row), [])
        starts = [index for index, grade in enumerate(written) if same_grade(grade, self.book.cell(row))]
        return written[starts[0] :] if starts else []
