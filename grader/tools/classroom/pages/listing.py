"""A student's code as HTML for staff: highlighted, with numbered lines, beside what it failed."""

import keyword
import re
from collections.abc import Container
from dataclasses import replace
from html import escape

from markupsafe import Markup

from ....engine.model.outcome import Hidden
from ....engine.model.report import Report, TaskReport
from ....engine.model.submission import Source
from ....engine.report.listing import function_of, listings_for, source_named
from ....engine.report.notes import notes_of
from ....engine.report.outcome_words import feedback_for, message_of
from ....engine.report.summary import subject_of
from ..results.summary import squeezed, starter_lines
from ..results.wrong_answers import WRONG
from .render import render

MOST_LINES, MOST_SHOWN = 3000, 200_000  # lines and characters of one file
# Pygments would add a fifth to a class's time. A string may lack its end, so no match is retried.
TOKEN = re.compile(
    r"""(?=[#'"\da-zFNT])"""  # how any token begins: this passes over the rest twice as fast
    r"(?:(?P<comment>#.*)"
    r"""|(?P<string>(?P<quotes>'{3}|"{3})(?:[^\\'"]+|\\.|[\s\S])*?(?:(?P=quotes)|\Z)"""
    r"""|'(?:\\.|[^'\n])*'?|"(?:\\.|[^"\n])*"?)"""
    rf"|\b(?P<keyword>{'|'.join(keyword.kwlist)})\b"
    r"|\b(?P<literal>\d[\w.]*))"
)
UNSEEN = re.compile("[\0-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]")  # and what turns text


def work_of(report: Report) -> str:
    """Return a submission's failures beside all of its files."""
    modules, starter = report.submission.modules, starter_lines(report.course)
    failing = [task for task in report.tasks if task.status != "passed"]
    places = {task.id: place_of(task, report) for task in failing if task.status in WRONG}
    ids = {place: f"failure-{number}" for number, place in enumerate(places.values()) if place}
    anchors = {task: ids[place] for task, place in places.items() if place}
    files = {}  # one may hold several modules. A comment on a line names it by the first.
    for name in [*report.course.modules, *modules]:
        if (source := modules.get(name)) and source not in files:
            marked = {line: id for (file, line), id in ids.items() if file == source}
            files[source] = (f"{name}.py", *listing(source.lines(), 1, marked, starter))
    words = {"message": message_for_staff, "heading_of": subject_of, "notes": notes_of(report)}
    return render("work.html", failing=failing, anchors=anchors, files=files, **words)


def examples_of(report: Report) -> dict[str, str]:
    """Return, for each task that gave a wrong answer, the failed call and the student's function."""
    examples = {}
    for task in report.tasks:
        if task.status in WRONG or task.worst.outcome.call:  # a blank function has its group too
            quoted = filter(None, (each.lines() for each in listings_for(task, report)))
            code = [listing([text for _, text in lines], lines[0][0], {})[0] for lines in quoted]
            examples[task.id] = render("example.html", message=message_for_staff(task), listings=code)
    return examples


def message_for_staff(task: TaskReport) -> str:
    """Return a task's most urgent failure and any hint, even a case that students are not shown."""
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


def listing(lines: list[str], first: int, marked: dict[int, str], starter: Container[str] = ()) -> tuple[Markup, bool]:
    """Return some lines, numbered from `first`, and whether they were cut. Marked lines get ids."""
    text, rows = "\n".join(lines[:MOST_LINES]), []
    html = TOKEN.sub(painted, escape(UNSEEN.sub("\ufffd", text[:MOST_SHOWN]), quote=False))
    given = {number for number, line in enumerate(lines, first) if squeezed(line) in starter}
    for number, line in enumerate(html.split("\n"), first):
        mark = ' class="given"' if number in given else ""
        if number in marked:
            mark = f' id="{marked[number]}" class="marked"'
        rows.append(f'<span data-line="{number}"{mark}>{line}\n</span>')
    return Markup("".join(rows)), len(lines) > MOST_LINES or len(text) > MOST_SHOWN


def painted(token: re.Match[str]) -> str:
    """Return a token in its colour, with no element that runs over the end of a line."""
    return "\n".join(f'<span class="{token.lastgroup}">{line}</span>' for line in token[0].split("\n"))
