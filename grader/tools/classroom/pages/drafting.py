"""Draft the class page, and each student's feedback, report, code and page for staff."""

import base64
import hashlib
import re
from collections import defaultdict
from datetime import datetime
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from ....engine.report.page import GRADE_PLACE
from ..lms.words import who
from ..marks.records import Record
from ..results.folder import CODE, FEEDBACK, GROUPS, PAGE, REPORT, REVIEW, STUDENTS, Documents, ResultsFolder
from ..results.groups import Group, groups_csv
from .overview import ClassOverview, by_name
from .render import TEMPLATES, render

PLAIN_NAME = re.compile(r"\w[\w.@ ()-]{0,60}(?<![. ])", re.ASCII)  # safe as a file's name on any system
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)  # no file's name on Windows


class Script(NamedTuple):
    """A page's one script, and the hash by which its security policy allows that one alone."""

    text: Markup
    hash: str


class ShownGroup(NamedTuple):
    """A group of two or more, with its first member's wrong answer and code."""

    group: Group
    members: list[Record]
    example: Markup


def write_pages(folder: ResultsFolder, overview: ClassOverview) -> None:
    """Draft index.html, groups.csv, students/ and review/."""
    graded = [record for record in overview.in_order if record.summary]
    by_place = {place_of(record): record for record in graded}
    shared = [group for group in overview.groups if len(group.members) > 1]
    groups_at: dict[str, list[Group]] = defaultdict(list)
    shown = []
    for group in shared:
        places = [result.student.folder for result in group.members]
        for place in places:
            groups_at[place].append(group)
        members = sorted((by_place[place] for place in places), key=by_name)
        shown.append(ShownGroup(group, members, Markup(folder.documents(place_of(members[0])).examples[group.task])))

    common = {"overview": overview, "who": who}
    for index, record in enumerate(graded):
        place = place_of(record)
        documents = folder.documents(place)
        add_student(folder, record, documents)
        values = {"graded": graded, "index": index, "work": Markup(documents.work), "groups": groups_at[place]}
        folder.add(f"{REVIEW}/{place}.html", render("review.html", script=script("review.js"), **common, **values))
    add_ungraded(folder, overview.in_order)

    folder.add(GROUPS, groups_csv(shared, {place: record.name for place, record in by_place.items()}))
    made = f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}"
    folder.add(PAGE, render("class.html", script=script("class.js"), groups=shown, made=made, **common))


def place_of(record: Record) -> str:
    """Return the name of a student's folder in students/."""
    return record.student.folder if record.student else record.id


def add_student(folder: ResultsFolder, record: Record, documents: Documents) -> None:
    """Draft the files of one graded student."""
    place = f"{STUDENTS}/{place_of(record)}"
    folder.add(f"{place}/{REPORT}", documents.report)
    folder.add(f"{place}/{FEEDBACK}", with_grade(documents.page, record))
    taken: set[str] = set()
    for module, text in documents.code.items():
        folder.add(f"{place}/{CODE}/{file_name(module, taken)}.py", text.encode("latin-1"))


def add_ungraded(folder: ResultsFolder, records: list[Record]) -> None:
    """Draft the feedback of those who have no score, but a grade or a comment from a person."""
    taken = {record.student.folder.lower() for record in records if record.student}
    for record in records:
        if not record.summary and (record.final.text or record.final.comments):
            place = record.student.folder if record.student else file_name(record.id, taken)
            folder.add(f"{STUDENTS}/{place}/{FEEDBACK}", feedback_page(folder, record))


def file_name(name: str, taken: set[str]) -> str:
    """Return a name, or a stand-in if some system could not hold it beside those taken. Then it is taken too."""
    if not PLAIN_NAME.fullmatch(name) or DEVICE.match(name) or name.lower() in taken:
        name = f"name={hashlib.sha256(ascii(name).encode()).hexdigest()[:10]}"
    taken.add(name.lower())
    return name


def feedback_page(folder: ResultsFolder, record: Record) -> str:
    """Return the page that a student gets: their name, their final grade and comments, and any report."""
    page = folder.documents(place_of(record)).page if record.summary else render("no_work.html", place=GRADE_PLACE)
    return with_grade(page, record)


def with_grade(page: str, record: Record) -> str:
    """Put a student's name, final grade and comments into a stored feedback page."""
    return page.replace(GRADE_PLACE, render("grade.html", name=who(record.name, record.id), final=record.final), 1)


@cache
def script(name: str) -> Script:
    """Return one of the scripts in templates/."""
    text = (TEMPLATES / name).read_text(encoding="utf-8")
    return Script(Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())
