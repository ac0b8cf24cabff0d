"""Put what staff have decided into the stored pages: the final grade, and comments on lines."""

from pathlib import PureWindowsPath

from markupsafe import Markup, escape

from ....engine.model.submission import Source
from ....engine.report.harmless import harmless_line
from ....engine.report.page import GRADE_PLACE
from ..lms.words import who
from ..marks.records import LineComment, Record
from ..results.summary import Documents
from .render import render

LINES_BEFORE, LONGEST_LINE = 3, 200


def with_grade(documents: Documents | None, record: Record) -> str:
    """Return a student's feedback: any stored report, with their name, final grade and comments."""
    page = documents.page if documents else render("no_work.html", place=GRADE_PLACE)
    code, on_lines = documents.code if documents else {}, []
    for comment in sorted(record.final.line_comments):
        lines = list(enumerate(lines_in(code.get(module_of(comment, code), "")), 1))
        near = lines[: comment.line][-LINES_BEFORE - 1 :] if comment.line <= len(lines) else []
        on_lines.append((comment, [(number, harmless_line(text, LONGEST_LINE)) for number, text in near]))
    grade = render("grade.html", name=who(record.name, record.id), final=record.final, on_lines=on_lines)
    return page.replace(GRADE_PLACE, grade, 1)


def with_notes(documents: Documents, comments: list[LineComment]) -> Markup:
    """Return the code for staff, with each comment under its line. One with no line comes first."""
    html = documents.work
    for comment in reversed(comments):
        start = html.find(f'data-file="{escape(module_of(comment, documents.code))}.py">')
        line = html.find(f'<span data-line="{comment.line}"', start, html.find("</pre>", start))
        end = html.index("\n</span>", line) + len("\n</span>") if min(start, line) >= 0 else 0
        text = comment.text if end else f"{comment.file}, line {comment.line}: {comment.text}"
        html = f'{html[:end]}<div class="note">{escape(text)}</div>{html[end:]}'
    return Markup(html)


def lines_in(stored: str) -> list[str]:
    """Return the lines of a module as a results folder keeps it, numbered as on the pages."""
    return Source("", stored.encode("latin-1")).lines()


def module_of(comment: LineComment, code: dict[str, str]) -> str:
    """Return the module that a comment's file names, whatever its folders and its ending, or ""."""
    stem = PureWindowsPath(comment.file).stem.casefold()
    return next((module for module in code if module.casefold() == stem), "")
