"""A student's code as HTML for staff: highlighted, with numbered lines, beside what it failed."""

import keyword
import re
from collections.abc import Container
from dataclasses import replace
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from ....engine.model.outcome import Hidden
from ....engine.model.report import Report, TaskReport
from ....engine.model.submission import Source
from ....engine.report.listing import function_of, listings_for, source_named
from ....engine.report.notes import notes_of
from ....engine.report.outcome_words import feedback_for, message_of
from ....engine.report.summary import subject_of
from ..results.own_text import squeezed, starter_lines
from ..results.wrong_answers import WRONG
from .render import render

MOST_LINES, MOST_SHOWN = 3000, 200_000  # lines and characters of one file
# Pygments would add a fifth to the time of a class. A string may lack its end, so that no match is ever retried.
TOKEN = re.compile(
    r"(?P<comment>#.*)"
    r"|(?P<string>(?P<quotes>'{3}|\"{3})(?:\\.|[\s\S])*?(?:(?P=quotes)|\Z)|'(?:\\.|[^'\n])*'?|\"(?:\\.|[^\"\n])*\"?)"
    rf"|\b(?:(?P<keyword>{'|'.join(keyword.kwlist)})\b|(?P<literal>\d[\w.]*))"
)
UNSEEN = re.compile("[\0-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]")  # control codes, and those that turn text round


class Listing(NamedTuple):
    """One file, or a part of one."""

    name: str
    html: Markup
    is_cut: bool


def work_of(report: Report) -> str:
    """Return a submission's failures beside all of its files."""
    modules, wanted = report.submission.modules, report.course.modules
    in_order = sorted(modules, key=lambda name: wanted.index(name) if name in wanted else len(wanted))
    sources = list(dict.fromkeys(modules[name] for name in in_order))  # one file may hold several modules
    anchors: dict[str, str] = {}  # by task
    marked: dict[Source, dict[int, str]] = {source: {} for source in sources}
    failing = [task for task in report.tasks if task.status != "passed"]
    for task in failing:
        if task.status in WRONG and (place := place_of(task, report)):
            source, line = place
            anchors[task.id] = marked[source][line] = f"line-{sources.index(source)}-{line}"
    listings = [listing(source, source.lines(), 1, marked[source], starter_lines(report.course)) for source in sources]
    files = {modules[name]: f"{name}.py" for name in reversed(in_order)}  # as a comment on a line names them
    values = {"notes": notes_of(report), "failing": failing, "anchors": anchors, "listings": listings}
    return render(
        "work.html",
        message=message_for_staff,
        heading_of=subject_of,
        files=[files[source] for source in sources],
        **values,
    )


def examples_of(report: Report) -> dict[str, str]:
    """Return, for each task that gave a wrong answer, the failed call and the student's function."""
    examples = {}
    for task in report.tasks:
        if task.status in WRONG or task.worst.outcome.call:  # a blank function is to do, and has its group
            quoted = [(each.source, each.lines()) for each in listings_for(task, report)]
            code = [listing(source, [text for _, text in lines], lines[0][0], {}) for source, lines in quoted if lines]
            examples[task.id] = render("example.html", message=message_for_staff(task), listings=code)
    return examples


def message_for_staff(task: TaskReport) -> str:
    """Return a task's most urgent failure and any hint, with a generated case that the student is not shown."""
    outcome = task.worst.outcome
    if isinstance(outcome.cause, Hidden):
        shown = message_of(replace(outcome, cause=outcome.cause.cause, call=outcome.cause.call))
        return f"{shown}\nStudents are not shown this case."
    return feedback_for(task.worst)


def place_of(task: TaskReport, report: Report) -> tuple[Source, int] | None:
    """Return the file and line at which a task raised, or else those of its `def`."""
    frame = task.worst.outcome.place
    if frame and (source := source_named(frame.file, report)):
        return source, frame.line
    if function := function_of(task, report):
        return report.submission.modules[task.module], function.first
    return None


def listing(
    source: Source, lines: list[str], first: int, anchors: dict[int, str], starter: Container[str] = ()
) -> Listing:
    """Return some lines of a file, numbered from `first`. Each line in `anchors` is marked, and gets that id."""
    text = "\n".join(lines[:MOST_LINES])
    given = {number for number, line in enumerate(lines, first) if squeezed(line) in starter}
    rows = []
    for number, line in enumerate(highlighted(text[:MOST_SHOWN]).split("\n"), first):
        mark = ' class="given"' if number in given else ""
        if number in anchors:
            mark = f' id="{anchors[number]}" class="marked"'
        rows.append(f'<span data-line="{number}"{mark}>{line}\n</span>')
    return Listing(source.name, Markup("".join(rows)), len(lines) > MOST_LINES or len(text) > MOST_SHOWN)


def highlighted(text: str) -> str:
    """Return Python as escaped HTML, in which no element runs over the end of a line."""

    def painted(token: re.Match[str]) -> str:
        return "\n".join(f'<span class="{token.lastgroup}">{line}</span>' for line in token[0].split("\n"))

    return TOKEN.sub(painted, escape(UNSEEN.sub("\ufffd", text), quote=False))
