"""Put final grades into the gradebook's column. A grade that a person gave stays, unless a person says otherwise."""

from dataclasses import dataclass

from ..lms.concerns import concern
from ..lms.gradebook import Gradebook
from ..lms.layout import Row
from ..lms.sheets import number, same_grade, tidy
from ..lms.words import shown
from .history import History
from .records import Action, Final, Line, Record, Share

LATE_POLICY = " The work was late: if this is the platform's late policy, leave it, and put no penalty in an override."


@dataclass
class Poster:
    """Fills a gradebook, and notes in each share what came of that."""

    book: Gradebook
    history: History
    overwrite: bool

    def post(self, record: Record) -> None:
        """Write each of a settled record's grades that may be written."""
        platform, came_late = self.book.platform, bool(record.student and record.student.late)
        for share in record.shares:
            if share.row:
                new = self.cell_for(share.final)
                kinds = self.fill(share, share.row, new, came_late)
                facts = {"old": share.before, "new": new, "whose": share.whose, "platform": platform.name.title()}
                facts["more"] = LATE_POLICY if came_late and platform.deducts else ""
                share.posted = [
                    concern(kind, "" if kind == "grade_time_unknown" else "accept", **facts) for kind in kinds
                ]
        if platform.row_sets_team and len({share.after for share in record.postings if not share.is_held}) > 1:
            record.shares[0].posted.append(concern("team_differs", "accept", platform=platform.name.title()))

    def cell_for(self, final: Final) -> str:
        """Return a grade as the gradebook takes it, or nothing if there is none that it can take."""
        if final.points is not None:
            return self.book.scaled(final.points, final.maximum)
        return self.book.platform.excusal if final.excused else ""

    def fill(self, share: Share, row: Row, new: str, came_late: bool) -> list[str]:
        """Write one cell if it may be written, and return the kinds of concern that this raises."""
        book, platform, final, before = self.book, self.book.platform, share.final, share.handed
        old = share.before = share.after = book.cell(row)
        kinds = ["withdrawn"] if before and before.overridden and old and book.shows(row, before.cell) else []
        if not new:
            return [*kinds, "excuse_by_hand"] if final.excused else kinds
        if old and tidy(old) == platform.not_assigned:
            return ["not_assigned"]
        ours = self.still_ours(row)
        action = self.action_for(row, new, ours, final.overridden)
        if action == "kept" and platform.writes_zeros and came_late and number(old) == 0:
            action = "replaced"
            kinds.append("automatic_zero")
        if action == "kept":
            share.action = action
            return ["kept"]
        if row.as_of is None and (action != "same" or final.comments):
            return ["grade_time_unknown"]
        if final.points and final.points > final.maximum and platform.stops_at_maximum:
            kinds.append("above_maximum")
        if row.locked and action != "same":
            kinds.append("locked")
        share.action, share.lines = action, self.lines(final, new)
        share.ours = ours or self.history.written.get(book.cell_key(row), [])
        if action != "same" or not same_grade(old, new):
            share.after = row.cells[book.column.index] = new
            share.ours = [*(grade for grade in share.ours if grade != new), new]
        return kinds

    def action_for(self, row: Row, new: str, ours: list[str], is_override: bool) -> Action:
        """Return what is to be done with a cell."""
        old = self.book.cell(row)
        if not self.book.has_grade(row):
            return "filled"
        if same_grade(new, ours[0] if len(ours) == 1 else old):  # the cell may show ours rounded
            return "same"
        if ours:
            return "updated"
        return "replaced" if self.overwrite or is_override or self.book.awaiting(row) else "kept"

    def still_ours(self, row: Row) -> list[str]:
        """Return the cell's grade, if a run wrote it, and those written since, which may yet be imported.

        Older ones are forgotten: if one of them comes back, a person has put it back.
        """
        written = self.history.written.get(self.book.cell_key(row), [])
        starts = [index for index, grade in enumerate(written) if self.book.shows(row, grade)]
        return written[starts[0] :] if starts else []

    def lines(self, final: Final, cell: str) -> list[Line]:
        """Return the lines that carry a grade's sum on to the number that the gradebook will show."""
        points, maximum = number(cell), self.book.maximum or final.maximum
        lines = []
        if points is not None and (points, maximum) != (final.points, final.maximum):
            label = "The most that the gradebook takes" if maximum == final.maximum else "Scaled for the gradebook"
            lines.append((label, f"{shown(points)} of {shown(maximum)}"))
        if points and self.book.layout.is_as_downloaded and (rounded := self.book.rounded(points)) != points:
            lines.append(("Rounded, as the gradebook shows it", f"{shown(rounded)} of {shown(maximum)}"))
        return lines
