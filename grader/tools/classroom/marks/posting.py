"""Put final grades into the gradebook's column. A grade that a person gave stays, unless a person says otherwise."""

import re
from dataclasses import dataclass

from ..lms.concerns import Concern, concern
from ..lms.gradebook import Gradebook
from ..lms.layout import Row
from ..lms.sheets import number, tidy
from ..lms.words import shown
from ..results.history import History, cell_key, same_grade
from .records import Action, Final, Line, Posting


@dataclass
class Poster:
    """Fills a gradebook."""

    book: Gradebook
    history: History
    overwrite: bool

    def post(self, row: Row, final: Final, came_late: bool, whose: str) -> tuple[Posting, list[Concern]]:
        """Write one grade if it may be written. `whose` names a team's member in a concern."""
        book, old = self.book, self.book.cell(row)
        new = book.platform.excusal if final.excused else ""
        if final.points is not None:
            new = book.scaled(final.points, final.maximum)
        facts = {"old": old, "new": new, "whose": whose, "platform": book.platform.name.title()}
        if not new:
            concerns = [concern("excuse_by_hand", **facts)] if final.excused else []
            return Posting(row.id, row.name, final, old, old, "left"), concerns
        if book.platform.not_assigned and tidy(old) == book.platform.not_assigned:
            return Posting(row.id, row.name, final, old, old, "left"), [concern("not_assigned", **facts)]

        action, concerns = self.action_for(row, new, final), []
        if action == "kept" and book.platform.writes_zeros and came_late and number(old) == 0:
            action = "replaced"
            concerns.append(concern("automatic_zero", **facts))
        if action == "kept":
            kind = "kept_late" if came_late and book.platform.deducts else "kept"
            return Posting(row.id, row.name, final, old, old, action), [concern(kind, **facts)]
        if row.as_of is None and (action != "same" or final.comments):
            return Posting(row.id, row.name, final, old, old, "left"), [concern("grade_time_unknown", **facts)]
        if final.points is not None and final.points > final.maximum and book.platform.stops_at_maximum:
            concerns.append(concern("above_maximum", **facts))
        ours, lines = self.still_ours(row) or self.history.written.get(cell_key(book, row), []), self.lines(final, new)
        if action == "same" and same_grade(old, new):
            return Posting(row.id, row.name, final, old, old, action, ours, lines), concerns
        if row.locked and action != "same":
            concerns.append(concern("locked", **facts))
        ours = [*(grade for grade in ours if grade != new), new]
        row.cells[book.column.index] = new
        return Posting(row.id, row.name, final, old, new, action, ours, lines), concerns

    def lines(self, final: Final, cell: str) -> list[Line]:
        """Return the lines that carry a grade's sum on to the number that the gradebook will show."""
        points, maximum = number(cell), self.book.maximum or final.maximum
        lines = []
        if points is not None and (points, maximum) != (final.points, final.maximum):
            label = "The most that the gradebook takes" if maximum == final.maximum else "Scaled for the gradebook"
            lines.append(Line(label, f"{shown(points)} of {shown(maximum)}"))
        if points and self.book.layout.is_as_downloaded and (rounded := self.book.rounded(points)) != points:
            lines.append(Line("Rounded, as the gradebook shows it", f"{shown(rounded)} of {shown(maximum)}"))
        return lines

    def action_for(self, row: Row, new: str, final: Final) -> Action:
        """Return what is to be done with a cell."""
        old, awaiting = self.book.cell(row), self.book.platform.awaiting
        if not self.book.has_grade(row):
            return "filled"
        if ours := self.still_ours(row):
            is_same = same_grade(new, old if len(ours) > 1 else ours[0])  # the cell may show it rounded
            return "same" if is_same else "updated"
        if same_grade(old, new):
            return "same"
        is_stale = bool(awaiting and re.fullmatch(awaiting, tidy(old)))
        return "replaced" if self.overwrite or final.overridden or is_stale else "kept"

    def still_ours(self, row: Row) -> list[str]:
        """Return the cell's grade, if a run wrote it, and those written since, which may yet be imported.

        Older ones are forgotten: if one of them comes back, a person has put it back.
        """
        written = self.history.written.get(cell_key(self.book, row), [])
        starts = [index for index, grade in enumerate(written) if self.book.shows(row, grade)]
        return written[starts[0] :] if starts else []
