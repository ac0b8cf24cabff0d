"""The report in a terminal. It ends with the score and the first thing to fix, since the end is what is seen."""

import io
import os
import sys
from collections.abc import Callable
from itertools import groupby
from textwrap import indent

from .harmless import harmless_line
from .model import NOT_RUN, Report, TaskReport

Paint = Callable[[str, str], str]
STYLES = {"passed": "32", "todo": "33", "blocked": "2", "hint": "36", "strong": "1"}  # anything else is red
WORDS = {"todo": "to do"}


def print_report(report: Report) -> None:
    """Print a report: in colour on a terminal, plain in a pipe, and in whatever encoding the console has."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if colour and sys.platform == "win32":
        os.system("")  # switches the older console to escape codes
    print(to_text(report, in_colour if colour else plain))


def plain(text: str, style: str) -> str:
    """Return text as it is."""
    return text


def in_colour(text: str, style: str) -> str:
    """Return text in a style's colour."""
    return f"\033[{STYLES.get(style, '31')}m{text}\033[0m"


def to_text(report: Report, paint: Paint = plain) -> str:
    """Return each failure, then the table of tasks, then the score."""
    explained: list[TaskReport] = []
    for task in report.tasks:
        if needs_words(task) and all(task.worst.message != other.worst.message for other in explained):
            explained.append(task)
    blocks = [paint(harmless_line(report.title), "strong"), *(failure(task, paint) for task in explained)]
    blocks.append("\n".join(table(report, paint)))
    blocks.append("\n".join([*(f"Note: {note}" for note in report.notes), *filter(None, [report.caveat])]))
    ending = [paint(f"Score: {report.score}/{report.max_score}", "strong")]
    if first := report.first_to_fix:
        ending.insert(0, f"Start with {paint(first.id, 'strong')}: {first_step(first)}")
    return "\n\n".join(filter(None, [*blocks, "\n".join(ending)]))


def needs_words(task: TaskReport) -> bool:
    """Return whether a task has more to say than its row of the table."""
    if task.status in ("todo", "blocked"):
        return task.worst.message.startswith("Looked for") or "\n" in task.worst.message
    return task.status != "passed"


def word_for(task: TaskReport) -> str:
    """Return a task's result, as the table has it."""
    return "not run" if task.worst.message == NOT_RUN else WORDS.get(task.status, task.status)


def first_step(task: TaskReport, where: str = "above") -> str:
    """Return one line on what to do about a task."""
    if task.worst.hint:
        return task.worst.hint
    message = task.worst.message
    if task.worst.file:
        return f"look at {task.worst.file}, line {task.worst.line}. The message is {where}."
    return f"see its message {where}." if needs_words(task) else message[:1].lower() + message[1:]


def failure(task: TaskReport, paint: Paint) -> str:
    """Return a task's first failure in full, and the titles of the others."""
    check = task.worst
    ran = check.message.startswith((">>>", "The written"))
    lines = [paint(task.id, task.status) + f": {check.title}" * ran, indent(check.message, "    ")]
    lines += [paint(f"    Hint: {check.hint}", "hint")] if check.hint else []
    others = [other for other in task.checks if other is not check and other.status in ("failed", "error")]
    return "\n".join(lines + [f"    Also fails: {other.title}" for other in others])


def table(report: Report, paint: Paint) -> list[str]:
    """Return a row for each task, under its part."""
    width = max(len(task.id) for task in report.tasks)
    rows = []
    for part, tasks in groupby(report.tasks, lambda task: task.part):
        rows.append(part)
        for task in tasks:
            word = word_for(task)
            why = task.worst.message.partition("\n")[0] if word == "blocked" else ""
            points = f"{task.score}/{task.max_score}"
            rows.append(f"  {task.id:<{width}} {points:>7}  {paint(word, task.status)}  {why}".rstrip())
    return rows
