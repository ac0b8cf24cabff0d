"""Everyone whom an instructor can name by an id, and which of them an id or a name means."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ..lms.links import link_key
from ..lms.sheets import bare_id, letters
from .records import Record


@dataclass(eq=False)
class Person:
    """Whoever handed in a submission, a member of a team, or a student with no work."""

    key: str  # the same from run to run
    names: list[str]  # the one to show, and any others that fit
    ids: list[str]


class People:
    """A class's people, by their keys, their ids and their names."""

    def __init__(self, records: list[Record]) -> None:
        self.by_key = {person.key: person for record in records for person in _people_in(record)}
        self.by_id: dict[str, list[Person]] = defaultdict(list)
        self.without_zeros: dict[str, list[Person]] = defaultdict(list)  # as a spreadsheet saves 007
        self.by_name: dict[str, list[Person]] = defaultdict(list)
        for person in self.by_key.values():
            for key in set(map(link_key, person.ids)):
                self.by_id[key].append(person)
                if re.fullmatch(r"0+[1-9]\d*", key):
                    self.without_zeros[key.lstrip("0")].append(person)
            for name in set(filter(None, person.names)):
                self.by_name["".join(letters(name))].append(person)

    def named_by(self, cell: str) -> list[Person]:
        """Return everyone whom an id could mean. One marked as text, as '7 is, has lost no zeros."""
        key = link_key(bare_id(cell))
        shortened = [] if cell.startswith(("'", "=")) else self.without_zeros[key]
        return list(dict.fromkeys(self.by_id[key] + shortened))

    def key_of(self, cell: str) -> str:
        """Return the key of the one person whom an id names, or else the id, as of a group."""
        named = self.named_by(cell)
        return named[0].key if len(named) == 1 else link_key(bare_id(cell))

    def called(self, name: str) -> list[Person]:
        """Return everyone who has this name, in any order of its words, or has it as an id."""
        return self.by_name["".join(letters(name))] + self.by_id[link_key(name)]

    def clear_id(self, person: Person) -> str | None:
        """Return the first of someone's ids that names nobody else, even if it loses its zeros."""
        for id in filter(None, person.ids):
            saved = id.lstrip("0") if id.isdigit() and id.strip("0") else id
            if self.named_by(id) == self.named_by(saved) == [person]:
                return id
        return None

    def id_for(self, person: Person) -> str:
        """Return what to write for someone under id. An apostrophe marks an id as text."""
        return self.clear_id(person) or f"'{person.ids[0]}"

    def choices(self, people: list[Person]) -> str:
        """Say what to write for each of some people."""
        ways = [f"{self.id_for(each)} for {each.names[0] or each.ids[0]}" for each in people]
        return f"Write {', or '.join(ways)}."


def _people_in(record: Record) -> list[Person]:
    """Return a team and its members, or else one person, each with all their ids."""
    student, names = record.student, [record.name, *(share.name for share in record.postings)]
    if not student or not student.is_team:
        return [Person(record.key, names, [*record.ids, student.folder] if student else record.ids)]
    team = Person(record.key, names, [student.id, *student.known_as, student.name, student.folder])
    members = [(share, share.row.ids) for share in record.shares if share.row]
    return [team, *(Person(share.keys[-1], [share.name, record.name], ids) for share, ids in members)]
