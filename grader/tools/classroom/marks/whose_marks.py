"""Decide whom each row of --marks is for, and offer a blank table whose ids leave no doubt."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

from ....engine.model.course import Course
from ..lms.entries import Student
from ..lms.layout import Row
from ..lms.links import link_key
from ..lms.matching import Matching
from ..lms.sheets import bare_id, csv_text
from .table import Mark, MarkRow

GROUP = "group-"  # how the id of a group with the same wrong answers begins


@dataclass(eq=False)
class Target:
    """Someone whom a row can name: whoever handed in a submission, a member of a team, or a student with no work."""

    name: str
    ids: list[str]
    row: MarkRow | None = None

    @property
    def mark(self) -> Mark:
        """What their own row says."""
        return self.row.mark if self.row else Mark()


class Marks:
    """The rows of --marks, by whom they are for."""

    def __init__(self, students: list[Student], matching: Matching) -> None:
        self.of_work: dict[str, Target] = {}  # by the download's id
        self.of_row = {row: Target(row.name, row.ids) for row in matching.absent}
        self.matching = matching
        self.group_rows: dict[str, MarkRow] = {}
        self.of_groups: dict[str, Mark] = {}  # by the download's id: all of their groups' rows together
        for student in students:
            rows, ids = matching.rows.get(student.id, []), [student.id, *student.known_as]
            if student.is_team:
                ids.append(student.name)
                self.of_row |= {row: Target(row.name, row.ids) for row in rows}
            else:
                ids += [id for row in rows for id in row.ids]
            self.of_work[student.id] = Target(student.name, [*ids, student.folder])
        self.by_id: dict[str, list[Target]] = defaultdict(list)
        self.without_zeros: dict[str, list[Target]] = defaultdict(list)  # as a spreadsheet saves 007
        for target in (*self.of_work.values(), *self.of_row.values()):
            for key in set(map(link_key, target.ids)):
                self.by_id[key].append(target)
                if re.fullmatch(r"0+[1-9]\d*", key):
                    self.without_zeros[key.lstrip("0")].append(target)

    def named_by(self, cell: str) -> list[Target]:
        """Return everyone whom a cell could name. One that is marked as text, as '7 is, has lost no zeros."""
        key = link_key(bare_id(cell))
        shortened = [] if cell.startswith(("'", "=")) else self.without_zeros.get(key, [])
        return list(dict.fromkeys(self.by_id.get(key, []) + shortened))

    def clear_id(self, target: Target) -> str | None:
        """Return the first of someone's ids that names nobody else, even once a spreadsheet has saved it."""
        for id in filter(None, target.ids):
            saved = id.lstrip("0") if id.isdigit() and id.strip("0") else id
            if self.named_by(id) == self.named_by(saved) == [target]:
                return id
        return None

    def choice(self, target: Target) -> str:
        """Say what to write for someone. An apostrophe marks an id as text."""
        id = self.clear_id(target) or f"'{target.ids[0]}"
        return f"{id} for {target.name or target.ids[0]}"

    def take(self, rows: list[MarkRow]) -> None:
        """Give each row to the one whom it names. Those for groups wait for take_groups."""
        for row in rows:
            targets, key = self.named_by(row.id), link_key(bare_id(row.id))
            if len(targets) > 1 and row.mark == Mark():
                continue
            if len(targets) > 1:
                choices = ", or ".join(map(self.choice, targets))
                raise row.error(f"the id {row.id!r} could mean more than one. Write {choices}.")
            if not targets and not key.startswith(GROUP):
                raise row.error(
                    f"neither the download nor the gradebook has the id {row.id[:100]!r}.{_mangled(row.id)}"
                )
            earlier = targets[0].row if targets else self.group_rows.get(key)
            if earlier:
                raise row.error(f"{row.id!r} has a row already, on line {earlier.line}. Make the two into one.")
            if targets:
                targets[0].row = row
            else:
                self.group_rows[key] = row

    def take_groups(self, groups: dict[str, list[str]]) -> None:
        """Give each group's row to its members, who are known only once the work is graded."""
        rows_of: dict[str, list[MarkRow]] = defaultdict(list)
        for key, row in self.group_rows.items():
            if key not in groups:
                raise row.error(f"there is no group {row.id[:100]!r}. If nobody gives its answers now, delete the row.")
            for id in groups[key]:
                for earlier in rows_of[id]:
                    if _disagree(earlier.mark, row.mark):
                        raise row.error(f"it disagrees with line {earlier.line}, and {id} is in both groups.")
                rows_of[id].append(row)
        self.of_groups = {id: _together(row.mark for row in rows) for id, rows in rows_of.items()}

    def mark_for(self, student: Student | None, row: Row | None = None) -> Mark:
        """Return all that bears on a submission, on one member's share in it, or on a row with no work."""
        marks = [self.of_groups.get(student.id, Mark()), self.of_work[student.id].mark] if student else []
        if row in self.of_row:
            marks.append(self.of_row[row].mark)
        return _together(marks)

    def has_own_adjustment(self, student: Student, row: Row | None) -> bool:
        """Return whether a submission's own row, or a member's, gives an adjustment, be it 0."""
        targets = [self.of_work[student.id], *([self.of_row[row]] if row in self.of_row else [])]
        return any(target.mark.adjust is not None for target in targets)

    def blank(self, course: Course) -> str:
        """Return a table to fill in, in order of name. A team has one row, if it has an id of its own."""
        targets = [self.of_row[row] for row in self.matching.absent]
        for id, target in self.of_work.items():
            members = [self.of_row[row] for row in self.matching.rows.get(id, []) if row in self.of_row]
            targets += [target] if self.clear_id(target) or not members else members
        header = ["id", "name", *course.by_hand, "adjust", "override", "due", "comment"]
        rows = [[self.clear_id(each) or each.ids[0], each.name, *[""] * (len(header) - 2)] for each in targets]
        return "\ufeff" + csv_text([header, *sorted(rows, key=lambda row: (row[1] or row[0]).casefold())])


def _together(marks: Iterable[Mark]) -> Mark:
    return reduce(Mark.then, marks, Mark())


def _disagree(one: Mark, other: Mark) -> bool:
    """Return whether it would matter which of two marks wins."""
    forth, back = one.then(other), other.then(one)
    return (forth.by_hand, forth.override, forth.due) != (back.by_hand, back.override, back.due)


def _mangled(id: str) -> str:
    """Return a sentence on an id that a spreadsheet has rounded, if this is one."""
    is_rounded = re.fullmatch(r"\d([.,]\d+)?e\+\d+", id, re.IGNORECASE)
    return " A spreadsheet has rounded it: format the column as text, and type it again." if is_rounded else ""
