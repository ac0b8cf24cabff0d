"""Draft the class page, and each student's feedback, report, code and page for staff."""

import base64
import hashlib
import re
from datetime import datetime
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from ...engine.report.harmless import harmless_line
from ...engine.report.page import render
from .folder import CODE, FEEDBACK, GROUPS, PAGE, REPORT, REVIEW, STUDENTS, Documents, ResultsFolder
from .groups import Group, groups_csv
from .listing import TEMPLATES
from .overview import ClassOverview, PageRow, who

GRADE_PLACE = "</h1>"
MODULE_NAME = re.compile(r"\w[\w. ()-]{0,60}", re.ASCII)  # safe as a file's name on any system
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)  # no file's name on Windows


class Script(NamedTuple):
    """A page's one script, and the hash by which its security policy allows that one alone."""

    text: Markup
    hash: str


class ShownGroup(NamedTuple):
    """A group of two or more, with its first member's wrong answer and code."""

    group: Group
    members: list[PageRow]
    example: Markup


def write_pages(folder: ResultsFolder, overview: ClassOverview) -> None:
    """Draft index.html, groups.csv, students/ and review/."""
    graded = [row for row in overview.in_order if row.summary]
    by_student = {row.result.student.id: row for row in graded if row.result}
    shared = [group for group in overview.groups if len(group.members) > 1]
    groups: dict[PageRow, list[Group]] = {row: [] for row in graded}
    shown = []
    for group in shared:
        members = [by_student[result.student.id] for result in group.members]
        for row in members:
            groups[row].append(group)
        shown.append(ShownGroup(group, members, Markup(folder.documents(members[0].folder).examples[group.task])))

    for index, row in enumerate(graded):
        documents = folder.documents(row.folder)
        add_student(folder, row, documents)
        review = render(
            TEMPLATES / "review.html",
            title=overview.course.title,
            row=row,
            work=Markup(documents.work),
            groups=groups[row],
            before=graded[index - 1] if index else None,
            after=graded[index + 1] if index + 1 < len(graded) else None,
            place=f"{index + 1:,} of {len(graded):,}",
            script=script("review.js"),
            quote=quote,
        )
        folder.add(f"{REVIEW}/{row.folder}.html", review)
    for row in overview.rows:
        if not row.summary and row.folder and (row.lines or row.comments):
            folder.add(f"{STUDENTS}/{row.folder}/{FEEDBACK}", feedback_page(folder, row))

    folder.add(GROUPS, groups_csv(shared, {id: harmless_line(row.name) for id, row in by_student.items()}))
    made = f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}"
    values = {"overview": overview, "groups": shown, "made": made, "script": script("class.js"), "quote": quote}
    folder.add(PAGE, render(TEMPLATES / "class.html", who=who, **values))


def add_student(folder: ResultsFolder, row: PageRow, documents: Documents) -> None:
    """Draft the files of one graded student."""
    place = f"{STUDENTS}/{row.folder}"
    folder.add(f"{place}/{REPORT}", documents.report)
    folder.add(f"{place}/{FEEDBACK}", with_grade(documents.page, row))
    taken: set[str] = set()
    for module, text in documents.code.items():
        name = module
        if not MODULE_NAME.fullmatch(name) or DEVICE.match(name) or name.lower() in taken:
            name = f"module={hashlib.sha256(ascii(module).encode()).hexdigest()[:10]}"
        taken.add(name.lower())
        folder.add(f"{place}/{CODE}/{name}.py", text.encode("latin-1"))


def feedback_page(folder: ResultsFolder, row: PageRow) -> str:
    """Return the page that a student gets: their name, their final grade and comments, and any report."""
    return with_grade(folder.documents(row.folder).page if row.summary else render(TEMPLATES / "no_work.html"), row)


def with_grade(page: str, row: PageRow) -> str:
    """Put a student's name, final grade and comments into a stored feedback page."""
    return page.replace(GRADE_PLACE, GRADE_PLACE + "\n" + render(TEMPLATES / "grade.html", row=row), 1)


@cache
def script(name: str) -> Script:
    """Return one of the scripts in templates/."""
    text = (TEMPLATES / name).read_text(encoding="utf-8")
    return Script(Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())
