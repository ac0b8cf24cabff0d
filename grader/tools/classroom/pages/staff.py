"""The pages for staff: the class, each student and each group. A run writes them, and `grader mark` serves them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from ..lms.downloads import DEVICE
from ..lms.words import who
from ..marks.records import LineComment, Record
from ..results.folder import Documents
from ..results.groups import Group
from .line_comments import with_notes
from .overview import ClassOverview
from .render import render

PLAIN_NAME = re.compile(r"\w[\w.@ ()-]{0,60}(?<![. ])", re.ASCII)  # safe as a file's name on any system


@dataclass
class StaffPages:
    """Makes each page, and tells the templates what a student is called and where their page is."""

    overview: ClassOverview
    documents: Callable[[str], Documents]  # by a student's folder
    made: str  # when the class was graded
    hides_names = False

    def __post_init__(self) -> None:
        self.part = self.overview  # those who are listed: a marker may have only a share of the class

    def class_page(self, marking: object = None) -> str:
        """Return index.html. With `marking`, this page and the others have fields in them."""
        return render("class.html", pages=self, overview=self.overview, marking=marking)

    def student_page(self, record: Record, marking: object = None, in_fields: Container[LineComment] = ()) -> str:
        """Return a student's page: their grade and flags, and their code beside their failures."""
        notes = [each for each in record.final.line_comments if each not in in_fields]
        work = with_notes(self.documents(self.places[record.id]), notes) if record.summary else ""
        return render("review.html", pages=self, overview=self.overview, marking=marking, record=record, work=work)

    def group_page(self, group: Group, marking: object = None) -> str:
        """Return a group's page: the wrong answer, one member's code, and the members."""
        return render("group.html", pages=self, overview=self.overview, marking=marking, group=group)

    @cached_property
    def places(self) -> dict[str, str]:
        """The name in students/ and review/ of each record and group, by its id."""
        records = self.overview.in_order
        places = {record.id: record.student.folder for record in records if record.student}
        taken = {place.lower() for place in places.values()}
        others = [record.id for record in records if not record.student] + [group.id for group in self.groups]
        return places | {id: file_name(id, taken) for id in others}

    @cached_property
    def groups(self) -> list[Group]:
        """The groups of two or more."""
        return [group for group in self.overview.groups if group.is_shown and len(group.members) > 1]

    @cached_property
    def groups_with(self) -> dict[str, list[Group]]:
        """Those groups, by the id of each member."""
        groups = defaultdict(list)
        for group in self.groups:
            for member in group.members:
                groups[member.id].append(group)
        return groups

    @cached_property
    def turns(self) -> list[Record]:
        """Those whom the keys n and p go through, in order."""
        return [record for record in self.part.in_order if record.summary]

    @cached_property
    def turn_of(self) -> dict[str, int]:
        """Each one's index among those, by id."""
        return {record.id: index for index, record in enumerate(self.turns)}

    def members(self, group: Group) -> list[Record]:
        """Return a group's records, in order of name."""
        ids = {member.id for member in group.members}
        return [record for record in self.overview.in_order if record.id in ids]

    def example(self, group: Group, member: Record) -> Markup:
        """Return a group's wrong answer, and the function that gave it as one member wrote it."""
        return Markup(self.documents(self.places[member.id]).examples[group.task])

    def page(self, subject: Record | Group) -> str:
        """Return the name of someone's page in review/."""
        return f"{self.places[subject.id]}.html"

    def name(self, record: Record) -> str:
        """Return what a student is called on the pages."""
        return who(record.name, record.id)

    def veiled(self, text: str, record: Record | None) -> str:
        """Return a text that may name a student. Only pages that hide names change it."""
        return text


def file_name(name: str, taken: set[str]) -> str:
    """Return a name, or a stand-in if some system could not hold it beside those taken. Then it is taken too."""
    if not PLAIN_NAME.fullmatch(name) or DEVICE.match(name) or name.lower() in taken:
        name = f"name={hashlib.sha256(ascii(name).encode()).hexdigest()[:10]}"
    taken.add(name.lower())
    return name
