"""The pages for staff: the class, each student and each group. `grader mark` serves the same."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from markupsafe import Markup

from ....engine.report.harmless import harmless_line
from ..lms.downloads import DEVICE
from ..lms.gradebook import Gradebook
from ..lms.sheets import csv_text
from ..lms.words import who
from ..marks.ledger import Group
from ..marks.records import LineComment, Record
from ..marks.whose_marks import Marks
from ..results.folder import CODE, FEEDBACK, GROUPS, PAGE, REPORT, REVIEW, STUDENTS, ResultsFolder
from ..results.summary import Documents
from . import overview
from .comments import with_grade, with_notes
from .render import render

PLAIN_NAME = re.compile(r"\w[\w.@ ()-]{0,60}(?<![. ])", re.ASCII)  # safe for a file on any system


@dataclass
class Pages:
    """Makes each page, and tells the templates what a student is called and where their page is."""

    marks: Marks
    documents: Callable[[str], Documents]  # by a student's folder
    made: datetime  # when the class was graded
    # Only a run has these to show.
    book: Gradebook | None = None
    warnings: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # what to upload, in order
    moved: list[tuple[str, str, str, str]] = field(default_factory=list)  # id, name, before, after
    has_fields = hides_names = False

    def __post_init__(self) -> None:
        self.ledger = self.marks.ledger
        self.documents = lru_cache(1)(self.documents)  # a student's files are made one by one
        self.everyone = self.listed = self.ledger.in_order  # a marker's list may be only a share
        self.groups = [group for group in self.ledger.groups if group.is_shown and group.members[1:]]
        self.places = {each.id: each.student.folder for each in self.everyone if each.student}
        taken = {place.lower() for place in self.places.values()}
        others = [each.id for each in self.everyone if not each.student] + [each.id for each in self.groups]
        self.places |= {id: file_name(id, taken) for id in others}  # in students/ and review/
        self.turns = [record for record in self.listed if record.summary]  # for the keys n and p

    def write(self, folder: ResultsFolder) -> None:
        """Draft the pages, groups.csv, and each student's feedback, report and code."""
        folder.add(PAGE, self.html(None))
        rows = [["group", "task", "id", "name"]]
        for group in self.groups:
            folder.add(f"{REVIEW}/{self.page(group)}", self.html(group))
            rows += [[group.id, group.task, each.id, each.name] for each in group.members]
        folder.add(GROUPS, csv_text([*map(harmless_line, row)] for row in rows))
        for record in self.everyone:
            folder.add(f"{REVIEW}/{self.page(record)}", self.html(record))
            place, taken = f"{STUDENTS}/{self.places[record.id]}", set[str]()
            documents = self.documents(self.places[record.id]) if record.summary else None
            if documents or record.final.text or record.final.comments:
                folder.add(f"{place}/{FEEDBACK}", with_grade(documents, record))
            if documents:
                folder.add(f"{place}/{REPORT}", documents.report)
                for module, text in documents.code.items():
                    file = f"{place}/{CODE}/{file_name(module, taken)}.py"
                    folder.add(file, text.encode("latin-1"))

    def html(self, subject: Record | Group | None) -> str:
        """Return a student's or a group's page, or else the class's."""
        template = "review" if isinstance(subject, Record) else "group" if subject else "class"
        values = {"subject": subject, "scheme": self.ledger.scheme, "overview": overview}
        return render(f"{template}.html", pages=self, marking=self if self.has_fields else None, **values)

    def work(self, record: Record, in_fields: list[LineComment]) -> Markup:
        """Return a student's failures and code, with those comments on it that have no field."""
        notes = [each for each in record.final.line_comments if each not in in_fields]
        return with_notes(self.documents(self.places[record.id]), notes)

    def example(self, group: Group, member: Record) -> Markup:
        """Return a group's wrong answer, and the function that gave it as one member wrote it."""
        return Markup(self.documents(self.places[member.id]).examples[group.task])

    def members(self, group: Group) -> list[Record]:
        """Return a group's members in the pages' order."""
        return list(filter(set(group.members).__contains__, self.everyone))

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
    """Take a name, or a stand-in if some system could not hold it beside those that are taken."""
    if not PLAIN_NAME.fullmatch(name) or DEVICE.match(name) or name.lower() in taken:
        name = f"name={hashlib.sha256(ascii(name).encode()).hexdigest()[:10]}"
    taken.add(name.lower())
    return name
