"""Put comments on lines where they belong: under the line on the page for staff, and beside it in the feedback."""

from codecs import BOM_UTF8
from pathlib import PureWindowsPath

from markupsafe import Markup, escape

from ....engine.report.harmless import harmless_line
from ..marks.records import LineComment
from ..results.folder import Documents

LINES_BEFORE, LONGEST_LINE = 3, 200


def lines_in(stored: str) -> list[str]:
    """Return the lines of a module as a results folder keeps it, numbered as they are on the pages."""
    return [line.decode(errors="replace") for line in stored.encode("latin-1").removeprefix(BOM_UTF8).splitlines()]


def module_of(comment: LineComment, code: dict[str, str]) -> str:
    """Return the module that a comment's file names, with or without its folders and its ending, or ""."""
    stem = PureWindowsPath(comment.file).stem.casefold()
    return next((module for module in code if module.casefold() == stem), "")


def excerpts(code: dict[str, str], comments: list[LineComment]) -> list[tuple[LineComment, list[tuple[int, str]]]]:
    """Return the comments in order, each with its line and the few before it, if the code has that line."""
    found = []
    for comment in sorted(comments):
        lines = list(enumerate(lines_in(code.get(module_of(comment, code), "")), 1))
        near = lines[: comment.line][-LINES_BEFORE - 1 :] if comment.line <= len(lines) else []
        found.append((comment, [(number, harmless_line(text, LONGEST_LINE)) for number, text in near]))
    return found


def with_notes(documents: Documents, comments: list[LineComment]) -> Markup:
    """Return a student's code as HTML, with each comment under its line. One that has no such line comes first."""
    html = documents.work
    for comment in reversed(comments):
        start = html.find(f'data-file="{escape(module_of(comment, documents.code))}.py">')
        line = html.find(f'<span data-line="{comment.line}"', start, html.find("</pre>", start)) if start >= 0 else -1
        end = html.index("\n</span>", line) + len("\n</span>") if line >= 0 else 0
        text = comment.text if end else f"{comment.file}, line {comment.line}: {comment.text}"
        html = f'{html[:end]}<div class="note">{escape(text)}</div>{html[end:]}'
    return Markup(html)
