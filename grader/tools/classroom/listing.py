"""A student's code as HTML for staff: highlighted, with numbered lines, beside what it failed."""

import keyword
import re
from html import escape
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from ...engine.intake.submission import Source
from ...engine.report.model import Report, TaskReport
from ...engine.report.page import render
from .wrong_answers import WRONG

TEMPLATES = Path(__file__).with_name("templates")
MOST_SHOWN = 200_000  # characters of one file
MOST_EXAMPLE = 40  # lines of one function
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
    listings = [listing(source, source.lines(), 1, marked[source]) for source in sources]
    return render(TEMPLATES / "work.html", report=report, failing=failing, anchors=anchors, listings=listings)


def examples_of(report: Report) -> dict[str, str]:
    """Return, for each task that gave a wrong answer, the failed call and the student's function."""
    examples = {}
    for task in report.tasks:
        if task.status in WRONG:
            source, code = report.submission.modules.get(task.module), None
            if source and (span := function_lines(source.lines(), task.id)):
                code = listing(source, source.lines()[span.start : span.stop][:MOST_EXAMPLE], span.start + 1, {})
                code = code._replace(is_cut=code.is_cut or len(span) > MOST_EXAMPLE)
            examples[task.id] = render(TEMPLATES / "example.html", check=task.worst, code=code)
    return examples


def place_of(task: TaskReport, report: Report) -> tuple[Source, int] | None:
    """Return the file and line at which a task raised, or else those of its `def`."""
    modules, fault = report.submission.modules, task.worst.outcome.fault
    if fault and fault.frames:
        for source in modules.values():
            if source.name == fault.frames[-1].file:
                return source, fault.frames[-1].line
    if task.module in modules and (span := function_lines(modules[task.module].lines(), task.id)):
        return modules[task.module], span.start + 1
    return None


def function_lines(lines: list[str], task: str) -> range:
    """Return the indexes of a task's lines, if it has any. Indentation decides, since the file may not parse."""
    owner, _, name = task.partition(".")
    begin = next((index for index, line in enumerate(lines) if re.match(rf"class +{owner}\b", line)), 0)
    starts = (index for index in range(begin, len(lines)) if re.match(rf"\s*def +{name}\b", lines[index]))
    start = next(starts, None)
    if start is None:
        return range(0)
    end = start + 1
    for index in range(end, len(lines)):
        code = lines[index].strip()
        if code and indent_of(lines[index]) > indent_of(lines[start]):
            end = index + 1
        elif code and not code.startswith(("#", ")")):
            break
    return range(start, end)


def indent_of(line: str) -> int:
    """Return how many spaces or tabs a line starts with."""
    return len(line) - len(line.lstrip())


def listing(source: Source, lines: list[str], first: int, anchors: dict[int, str]) -> Listing:
    """Return some lines of a file, numbered from `first`. Each line in `anchors` is marked, and gets that id."""
    text = "\n".join(lines)
    rows = []
    for number, line in enumerate(highlighted(text[:MOST_SHOWN]).split("\n"), first):
        mark = f' id="{anchors[number]}" class="marked"' if number in anchors else ""
        rows.append(f'<span data-line="{number}"{mark}>{line}\n</span>')
    return Listing(source.name, Markup("".join(rows)), len(text) > MOST_SHOWN)


def highlighted(text: str) -> str:
    """Return Python as escaped HTML, in which no element runs over the end of a line."""

    def painted(token: re.Match[str]) -> str:
        return "\n".join(f'<span class="{token.lastgroup}">{line}</span>' for line in token[0].split("\n"))

    return TOKEN.sub(painted, escape(UNSEEN.sub("\ufffd", text), quote=False))
