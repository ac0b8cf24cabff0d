"""Everyone whom an instructor can name by an id, and which of them an id or a name means."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ..lms.entries import Student
from ..lms.layout import Row
from ..lms.links import link_key
from ..lms.matching import Matching
from ..lms.names import names_differ
from ..lms.sheets import bare_id, letters


@dataclass(eq=False)
class Person:
    """Whoever handed in a submission, a member of a team, or a student with no work."""

    key: str  # the same from run to run
    names: list[str]  # the one to show, and any others that fit
    ids: list[str]


def key_of(whom: Student | Row) -> str:
    """Return the key of a submission's author, or of a student of the gradebook."""
    return f"work/{whom.id}" if isinstance(whom, Student) else f"row/{whom.id}"


def people_in(students: list[Student], matching: Matching) -> list[Person]:
    """List them. One who works alone is one person, with the ids of the download and of the gradebook."""
    people = []
    for student in students:
        rows, ids = matching.rows.get(student.id, []), [student.id, *student.known_as]
        ids += [student.name] if student.is_team else [id for row in rows for id in row.ids]
        people.append(Person(key_of(student), [student.name, *(row.name for row in rows)], [*ids, student.folder]))
        if student.is_team:
            people += [Person(key_of(row), [row.name, student.name], row.ids) for row in rows]
    return people + [Person(key_of(row), [row.name], row.ids) for row in matching.absent]


class People:
    """A class's people, by their keys, their ids and their names."""

    def __init__(self, people: list[Person]) -> None:
        self.by_key = {person.key: person for person in people}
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
        """Return everyone whom an id could mean. One that is marked as text, as '7 is, has lost no zeros."""
        key = link_key(bare_id(cell))
        shortened = [] if cell.startswith(("'", "=")) else self.without_zeros.get(key, [])
        return list(dict.fromkeys(self.by_id.get(key, []) + shortened))

    def called(self, name: str) -> list[Person]:
        """Return everyone who has this name, in any order of its words, or has it as an id."""
        return self.by_name.get("".join(letters(name)), []) + self.by_id.get(link_key(name), [])

    def clear_id(self, person: Person) -> str | None:
        """Return the first of someone's ids that names nobody else, even once a spreadsheet has saved it."""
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
        return ", or ".join(f"{self.id_for(person)} for {person.names[0] or person.ids[0]}" for person in people)


def could_be(name: str, person: Person) -> bool:
    """Return whether a name has something in common with one of a person's, or there is none to compare it with."""
    known = list(filter(None, person.names))
    words = re.findall(r"\w{3,}", name.casefold())
    is_within = any(word in each.casefold() for word in words for each in known if " " not in each)  # "quillada"
    return not known or is_within or not all(names_differ(name, each) for each in known)
