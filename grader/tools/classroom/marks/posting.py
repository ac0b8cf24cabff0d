"""Put final grades into the gradebook's column. A person's grade stays, unless overruled."""

from dataclasses import dataclass
from itertools import dropwhile

from ..lms.concerns import concern
from ..lms.gradebook import Gradebook, Row
from ..lms.sheets import number, same_grade, tidy
from ..lms.words import shown
from .history import History
from .records import Action, Final, Line, Record, Share

LATE_POLICY = " The work was late: if this is the platform's late policy, leave it, and put no penalty in an override."


@dataclass
class Poster:
    """Fills a gradebook, and notes what came of that in each share and in the history."""

    book: Gradebook
    history: History
    overwrite: bool

    def post(self, record: Record) -> None:
        """Write each of a settled record's grades that may be written."""
        book, platform = self.book, self.book.platform.title()
        under_policy = bool(book.has_late_policy and record.student and record.student.late)
        for share in record.shares:
            if share.row:
                final = share.final
                new = book.excusal if final.excused else ""
                if final.points is not None:
                    new = book.scaled(final.points, final.maximum)
                for kind in self.fill(share, share.row, new, under_policy):
                    cure = "" if kind == "grade_time_unknown" else "accept"
                    facts = {"old": share.before, "new": new, "more": LATE_POLICY if under_policy else ""}
                    share.posted.append(concern(kind, cure, whose=share.whose, platform=platform, **facts))
        if book.row_sets_team and len({share.after for share in record.postings if not share.is_held}) > 1:
            record.shares[0].posted.append(concern("team_differs", "accept", platform=platform))

    def fill(self, share: Share, row: Row, new: str, under_policy: bool) -> list[str]:
        """Write one cell if it may be written, and return the kinds of concern that this raises."""
        book, final, handed = self.book, share.final, share.handed
        old = share.before = share.after = book.cell(row)
        kinds = ["withdrawn"] if handed and handed.overridden and old and book.shows(row, handed.cell) else []
        if not new:
            return [*kinds, "excuse_by_hand"] if final.excused else kinds
        if old and tidy(old) == book.not_assigned:
            return ["not_assigned"]
        # The cell's grade, if a run wrote it, and those written since, which may yet be imported.
        # If an older one comes back, a person has put it back.
        key = book.cell_key(row)
        written = self.history.written.get(key, [])
        ours = list(dropwhile(lambda grade: not book.shows(row, grade), written))
        action = self.action_for(row, new, ours, final.overridden)
        if action == "kept" and under_policy and number(old) == 0:
            action = "replaced"
            kinds.append("automatic_zero")
        if action == "kept":
            share.action = action
            return ["kept"]
        if row.as_of is None and (action != "same" or final.comments):
            return ["grade_time_unknown"]
        if final.points and final.points > final.maximum and book.stops_at_maximum:
            kinds.append("above_maximum")
        if row.locked and action != "same":
            kinds.append("locked")
        share.action, share.lines, ours = action, self.lines(final, new), ours or written
        if action != "same" or not same_grade(old, new):
            share.after = row.cells[book.column.index] = new
            ours = [*(grade for grade in ours if grade != new), new]
        self.history.written[key] = ours
        self.history.comments[key] = list(dict.fromkeys(self.history.comments.get(key, []) + final.comments))
        return kinds

    def action_for(self, row: Row, new: str, ours: list[str], is_override: bool) -> Action:
        """Return what is to be done with a cell."""
        if not self.book.has_grade(row):
            return "filled"
        held = ours[0] if len(ours) == 1 else self.book.cell(row)  # the cell may show ours rounded
        if same_grade(new, held):
            return "same"
        if ours:
            return "updated"
        return "replaced" if self.overwrite or is_override or self.book.awaiting(row) else "kept"

    def lines(self, final: Final, cell: str) -> list[Line]:
        """Return the last lines of a grade's sum, down to the number in the gradebook."""
        points, maximum = number(cell), self.book.maximum or final.maximum
        lines = {}
        if points is not None and (points, maximum) != (final.points, final.maximum):
            label = "The most that the gradebook takes" if maximum == final.maximum else "Scaled for the gradebook"
            lines[label] = points
        if points and self.book.is_as_downloaded and self.book.rounded(points) != points:
            lines["Rounded, as the gradebook shows it"] = self.book.rounded(points)
        return [(label, f"{shown(each)} of {shown(maximum)}") for label, each in lines.items()]
