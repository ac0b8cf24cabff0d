"""Decide whom each row of --marks is for, and which work it was written for."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import combinations

from ..lms.links import link_key
from ..lms.names import contradicts
from ..lms.sheets import Sheet, bare_id
from ..lms.words import shown
from .ledger import Ledger
from .people import People
from .records import Record, Share
from .table import Mark, MarkRow, RowError, faulty_headings, rows_in

GROUP = "group-"  # how the id of a group with the same wrong answers begins


class Marks:
    """The rows of all the files of marks, by the key of the person or the group that they name."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.people = ledger, People(ledger.records)
        self.key_of = cache(self.people.key_of)
        self.typed: dict[str, list[MarkRow]] = defaultdict(list)  # every row
        self.rows: dict[str, list[MarkRow]] = defaultdict(list)  # those that decide something
        self.refused: dict[str, list[RowError]] = {}  # those that cannot be used

    def take(self, sheets: Collection[Sheet]) -> set[str]:
        """Take in the files as they are now. Return the keys whose rows have changed."""
        before, self.typed = self.typed, defaultdict(list)
        for row in (row for sheet in sheets for row in rows_in(sheet)):
            self.typed[self.key_of(row.id)].append(row)
        changed = {key for key in {*before, *self.typed} if before[key] != self.typed[key]}
        for key in changed:
            self.rows[key], self.refused[key] = [], []
            for row in self.typed[key]:
                try:
                    self.add(key, row)
                except RowError as error:
                    self.refused[key].append(error)
        self.headings = [each for sheet in sheets for each in faulty_headings(sheet, self.ledger.scheme)]
        return changed

    def add(self, key: str, row: MarkRow) -> None:
        """Read a row, and give it to the person or the group that it names."""
        row.read(self.ledger.scheme)
        if row.mark == Mark():
            return
        if not key.startswith(GROUP):
            self.check_whose(row)
        elif row.work or row.mark.accepted or row.mark.line_comments:
            raise RowError(row, "work, accept, file and line are for one student, and this row is a group's.")
        for earlier in self.rows[key]:
            if earlier.file == row.file and _is_main(earlier) and _is_main(row):
                raise RowError(row, f"{row.id!r} has a row already, on line {earlier.line}. Make them one.")
            is_for_other_work = earlier.work and row.work and earlier.work != row.work
            if not is_for_other_work and (column := earlier.mark.disagreement(row.mark)):
                problem = f"it gives {row.id!r} another {column} than {earlier.place}. Keep one."
                raise RowError(row, problem, column)
        self.rows[key].append(row)

    def check_whose(self, row: MarkRow) -> None:
        """Refuse a row unless its id is one person's, and its name is not another's."""
        people, id, name = self.people, row.id[:100], row.cells.get("name", "")
        named = people.named_by(row.id)
        if not id:
            raise RowError(row, "it has no id.", "id")
        if not named:
            problem = f"neither the download nor the gradebook has the id {id!r}."
            if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", id):
                problem += " A spreadsheet has rounded it: format the column as text, and type it again."
            raise RowError(row, problem, "id")
        if len(named) > 1:
            raise RowError(row, f"the id {id!r} could mean more than one. {people.choices(named)}", "id")
        if name and (called := people.called(name)) and named[0] not in called:
            choices = people.choices([named[0], called[0]])
            raise RowError(row, f"the id {id!r} is not that of {name[:100]!r}. {choices}", "name")

    def is_misnamed(self, row: MarkRow) -> bool:
        """Return whether a row's name is nobody's, and does not fit the person who has its id."""
        name, people = row.cells.get("name", ""), self.people.by_key
        if not name or self.people.called(name):
            return False
        everyone = (each.names[0] for each in people.values())
        return contradicts(name, people[self.key_of(row.id)].names, everyone)

    def errors(self) -> list[RowError]:
        """Return all that is wrong with the files, but for what only the grading can show."""
        of_rows = (error for errors in self.refused.values() for error in errors)
        return self.headings + sorted(of_rows, key=lambda error: (error.row.file, error.row.line))

    def errors_of_groups(self) -> Iterator[RowError]:
        """Yield what is wrong with the groups' rows, once the class is graded."""
        ids = {group.id for group in self.ledger.groups}
        for row in (row for key, rows in self.rows.items() if key.startswith(GROUP) for row in rows):
            if self.key_of(row.id) not in ids:
                advice = "If nobody gives its answers now, delete the row."
                yield RowError(row, f"there is no group {row.id[:100]!r}. {advice}", "id")
        for record in self.ledger.records:
            rows = sorted((row for _, row in self.group_rows(record)), key=lambda row: row.line)
            for earlier, row in combinations(rows, 2):
                if column := earlier.mark.disagreement(row.mark):
                    problem = f"it disagrees with {earlier.place}, and {record.id} is in both groups."
                    yield RowError(row, problem, column)

    def group_rows(self, record: Record) -> list[tuple[str, MarkRow]]:
        """Return the rows of the groups that a submission is in, each with the group's task."""
        mistakes = record.summary.mistakes if record.summary else []
        return [(task, row) for task, _, *ids in mistakes for id in ids for row in self.rows[id]]

    def rows_of(self, *shares: Share) -> list[MarkRow]:
        """Return the rows of some people's team, and then their own."""
        keys = dict.fromkeys(key for share in shares for key in share.keys)
        return [row for key in keys for row in self.rows[key]]

    def decisions_in(self, row: MarkRow) -> list[str]:
        """Name each thing in a row that holds for one work alone, by its id and by its key."""
        mark, points = row.mark, row.mark.points.items()
        cells = [f"{column}={cell if isinstance(cell, str) else shown(cell)}" for column, cell in points]
        cells += [f"accept={word}" for word in mark.accepted]
        cells += [f"{file}:{line}={text}" for file, line, text in mark.line_comments]
        whose = [link_key(bare_id(row.id)), self.key_of(row.id)]
        return [f"{key}/{cell}" for key in whose for cell in cells]

    def older_work(self, row: MarkRow, record: Record) -> str:
        """Return the work that a row was written for, unless that is the record's present work."""
        works = [row.work] if row.work else map(self.ledger.made_for.get, self.decisions_in(row))
        return next((work for work in works if work and work != record.work), "")


def _is_main(row: MarkRow) -> bool:
    """Return whether a row holds more than a comment on a line."""
    return row.mark != Mark(line_comments=row.mark.line_comments)
