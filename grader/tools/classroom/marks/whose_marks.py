"""Decide whom each row of --marks is for, and which work it was written for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from ..lms.concerns import Concern, concern
from ..lms.links import link_key
from ..lms.names import contradicts
from ..lms.sheets import bare_id
from ..lms.words import shown
from ..results.groups import Group
from .people import People, Person
from .records import Record, Share, key_of
from .table import Mark, MarkRow, RowError

GROUP = "group-"  # how the id of a group with the same wrong answers begins


class Decided(NamedTuple):
    """What the rows say of one person."""

    mark: Mark
    own: Mark  # less their groups' rows
    concerns: list[Concern]  # about the rows themselves

    def unsettled(self, concerns: list[Concern]) -> list[Concern]:
        """Return those of some concerns that a person has not accepted for the present work."""
        return [each for each in concerns if not (each.cure == "accept" and each.word in self.mark.accepted)]


class Marks:
    """The rows of all the files of marks, by whom they are for."""

    def __init__(self, people: People, rows: Iterable[MarkRow], made_for: dict[str, str]) -> None:
        self.people = people
        self.rows: dict[str, list[MarkRow]] = defaultdict(list)  # by a person's key, or a group's id
        self.of_groups: dict[str, Mark] = {}  # by a submission's key: all of its groups' rows together
        self.made_for = made_for  # the work that each decision was made for, in rows that name none
        self.misnamed: set[MarkRow] = set()
        for row in rows:
            self.take(row)

    def take(self, row: MarkRow) -> None:
        """Give a row to the person or the group that it names."""
        key, named = link_key(bare_id(row.id)), self.people.named_by(row.id)
        if len(named) > 1:
            choices = self.people.choices(named)
            raise RowError(row, f"the id {row.id!r} could mean more than one. Write {choices}.", "id")
        if named:
            key = named[0].key
            self.check_name(row, named[0])
        elif not key.startswith(GROUP):
            unknown = f"neither the download nor the gradebook has the id {row.id[:100]!r}."
            raise RowError(row, unknown + _mangled(row.id), "id")
        elif row.work or row.mark.accepted or row.mark.line_comments:
            raise RowError(row, "work, accept, file and line are for one student's work, and this row is a group's.")
        for earlier in self.rows[key]:
            if earlier.file == row.file and _is_main(earlier) and _is_main(row):
                raise RowError(row, f"{row.id!r} has a row already, on line {earlier.line}. Make the two into one.")
            for_other_work = earlier.work and row.work and earlier.work != row.work
            if not for_other_work and (column := _disagreement(earlier.mark, row.mark)):
                raise RowError(row, f"it gives {row.id!r} another {column} than {earlier.place}. Keep one.", column)
        self.rows[key].append(row)

    def check_name(self, row: MarkRow, person: Person) -> None:
        """Refuse a row that has one student's id and another's name. Note one whose name is in doubt."""
        called = self.people.called(row.name) if row.name else [person]
        if called and person not in called:
            choices = self.people.choices([person, called[0]])
            raise RowError(row, f"the id {row.id!r} is not that of {row.name[:100]!r}. Write {choices}.", "name")
        everyone = (each.names[0] for each in self.people.by_key.values())
        if not called and contradicts(row.name, person.names, everyone):
            self.misnamed.add(row)

    def take_groups(self, groups: list[Group]) -> None:
        """Give each group's rows to its members, who are known only once the work is graded."""
        by_id = {group.id: group for group in groups}
        rows_of: dict[str, list[MarkRow]] = defaultdict(list)
        for key, row in [(key, row) for key, rows in self.rows.items() if key.startswith(GROUP) for row in rows]:
            if key not in by_id:
                problem = f"there is no group {row.id[:100]!r}. If nobody gives its answers now, delete the row."
                raise RowError(row, problem, "id")
            comments = [f"On {by_id[key].task}: {comment}" for comment in row.mark.comments]
            for student in by_id[key].members:
                for earlier in rows_of[key_of(student)]:
                    if column := _disagreement(earlier.mark, row.mark):
                        problem = f"it disagrees with {earlier.place}, and {student.id} is in both groups."
                        raise RowError(row, problem, column)
                rows_of[key_of(student)].append(replace(row, mark=replace(row.mark, comments=comments)))
        self.of_groups = {key: _together(row.mark for row in rows) for key, rows in rows_of.items()}

    def rows_of(self, share: Share) -> list[MarkRow]:
        """Return the rows of a person's team, and then their own."""
        return [row for key in share.keys for row in self.rows.get(key, [])]

    def decisions_in(self, row: MarkRow) -> list[str]:
        """Name each thing in a row that holds for one piece of work alone, by the row's id and by whom that means."""
        mark, whose = row.mark, [link_key(bare_id(row.id)), *(person.key for person in self.people.named_by(row.id))]
        cells = [f"{column}={cell if isinstance(cell, str) else shown(cell)}" for column, cell in mark.points.items()]
        cells += [f"accept={word}" for word in mark.accepted]
        cells += [f"{each.file}:{each.line}={each.text}" for each in mark.line_comments]
        return [f"{key}/{cell}" for key in whose for cell in cells]

    def work_of(self, row: MarkRow, present: str) -> str:
        """Return the work that a row was written for."""
        works = [row.work] if row.work else [self.made_for.get(name, present) for name in self.decisions_in(row)]
        return next((work for work in works if work != present), present)

    def decided(self, record: Record, share: Share) -> Decided:
        """Add up the rows that bear on one person, and say what is in doubt about them."""
        rows = self.rows_of(share)
        older = [row for row in rows if self.work_of(row, record.work) != record.work]
        present = _together(row.mark for row in rows if row not in older)
        marks, concerns = [], []
        for row in rows:
            facts = {"whose": share.whose, "place": row.place, "work": record.work}
            if row in self.misnamed and row.work != record.work:  # a fingerprint shows that the id is right
                concerns.append(concern("misnamed", name=row.name[:100], **facts))
            if row not in older:
                marks.append(row.mark)
                continue
            if row.mark.line_comments:
                concerns.append(concern("older_comment", cure="confirm", **facts))
            unconfirmed = " and ".join(column for column in row.mark.points if column not in present.points)
            if not unconfirmed or present.override is not None:  # a row for the present work has taken its place
                marks.append(Mark(due=row.mark.due, comments=row.mark.comments))
                continue
            marks.append(replace(row.mark, accepted=set(), line_comments=[]))
            if record.student or row.mark.override is not None:  # or else its points count for nothing anyway
                concerns.append(concern("older_work", columns=unconfirmed, cure="confirm", **facts))
        for key in share.keys:
            extras = [(row.mark.adjust, row.mark.bonus) for row in self.rows.get(key, []) if row not in older]
            if any(any(extra) and extras.count(extra) > 1 for extra in extras):
                concerns.append(concern("counted_twice", whose=share.whose, cure="accept"))
        if self.made_for.get(record.mending, record.work) != record.work and present.override is None:
            concerns.append(concern("older_mending", cure="accept"))
        own = _together(marks)
        return Decided(self.of_groups.get(share.keys[0], Mark()).then(own), own, concerns)


def _is_main(row: MarkRow) -> bool:
    """Return whether a row holds more than a comment on a line."""
    return row.mark != Mark(line_comments=row.mark.line_comments)


def _together(marks: Iterable[Mark]) -> Mark:
    return reduce(Mark.then, marks, Mark())


def _disagreement(one: Mark, other: Mark) -> str:
    """Return a column in which it would matter which of two marks wins, or "" if there is none."""
    forth, back = (mark.points | {"due": str(mark.due)} for mark in (one.then(other), other.then(one)))
    return next((column for column in forth if forth[column] != back[column]), "")


def _mangled(id: str) -> str:
    """Return a sentence on an id that a spreadsheet has rounded, if this is one."""
    is_rounded = re.fullmatch(r"\d([.,]\d+)?e\+\d+", id, re.IGNORECASE)
    return " A spreadsheet has rounded it: format the column as text, and type it again." if is_rounded else ""
