"""Draft the pages for staff, and each student's feedback, report and code."""

from datetime import datetime

from ....engine.report.page import GRADE_PLACE
from ..lms.words import who
from ..marks.records import Record
from ..results.folder import CODE, FEEDBACK, GROUPS, PAGE, REPORT, REVIEW, STUDENTS, Documents, ResultsFolder
from ..results.groups import groups_csv
from .line_comments import excerpts
from .overview import ClassOverview
from .render import render
from .staff import StaffPages, file_name


def write_pages(folder: ResultsFolder, overview: ClassOverview) -> None:
    """Draft index.html, groups.csv, students/ and review/."""
    pages = StaffPages(overview, folder.documents, made=f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}")
    for record in overview.in_order:
        add_student(folder, record, pages.places[record.id])
        folder.add(f"{REVIEW}/{pages.page(record)}", pages.student_page(record))
    for group in pages.groups:
        folder.add(f"{REVIEW}/{pages.page(group)}", pages.group_page(group))
    folder.add(GROUPS, groups_csv(pages.groups))
    folder.add(PAGE, pages.class_page())


def add_student(folder: ResultsFolder, record: Record, place: str) -> None:
    """Draft one student's files. With no score there is only feedback, if a person gave a grade or a comment."""
    documents = folder.documents(place) if record.summary else None
    if documents or record.final.text or record.final.comments:
        folder.add(f"{STUDENTS}/{place}/{FEEDBACK}", with_grade(documents, record))
    if documents:
        folder.add(f"{STUDENTS}/{place}/{REPORT}", documents.report)
        taken: set[str] = set()
        for module, text in documents.code.items():
            folder.add(f"{STUDENTS}/{place}/{CODE}/{file_name(module, taken)}.py", text.encode("latin-1"))


def with_grade(documents: Documents | None, record: Record) -> str:
    """Return any stored report, with the student's name, final grade and comments put into it."""
    page = documents.page if documents else render("no_work.html", place=GRADE_PLACE)
    on_lines = excerpts(documents.code if documents else {}, record.final.line_comments)
    grade = render("grade.html", name=who(record.name, record.id), final=record.final, on_lines=on_lines)
    return page.replace(GRADE_PLACE, grade, 1)
