"""The report in a terminal. It ends with the score and the first thing to fix, since the end is what is seen."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from textwrap import indent

from ..model.outcome import Hidden
from ..model.report import Report, TaskReport
from .console import shows_colour
from .harmless import harmless_line
from .notes import attention_of
from .outcome_words import clues_for, message_for
from .summary import (
    as_run,
    caveat_of,
    first_step,
    needs_words,
    other_notes,
    repeated_error,
    subject_of,
    total_of,
    why_blocked,
    word_for,
)

Paint = Callable[[str, str], str]
STYLES = {"passed": "32", "todo": "33", "note": "33", "blocked": "2", "hint": "36", "strong": "1"}  # others are red


def print_report(report: Report, see_also: str = "") -> None:
    """Print a report: in colour on a terminal, and plain in a pipe."""
    for line in to_text(report, in_colour if shows_colour() else plain, see_also).split("\n"):
        print(line)  # one at a time, since IDLE hides a long text behind a button


def plain(text: str, style: str) -> str:
    """Return text as it is."""
    return text


def in_colour(text: str, style: str) -> str:
    """Return text in a style's colour."""
    return f"\033[{STYLES.get(style, '31')}m{text}\033[0m"


def to_text(whole: Report, paint: Paint = plain, see_also: str = "") -> str:
    """Return the notes to act on, each failure, the table of tasks, and then the score."""
    report = as_run(whole)
    explained: list[TaskReport] = []
    for task in report.tasks:
        if needs_words(task) and all(not is_repeat(task, other) for other in explained):
            explained.append(task)
    blocks = [
        paint(harmless_line(report.course.title), "strong"),
        "\n".join(paint(f"Note: {note}", "note") for note in attention_of(report)),
        *(failure(task, report, paint) for task in explained),
        "\n".join(table(report, paint)),
        "\n".join([*(f"Note: {note}" for note in other_notes(report)), caveat_of(report)]).strip(),
        see_also,
        "\n".join(ending(whole, paint)),
    ]
    return "\n\n".join(filter(None, blocks))


def is_repeat(task: TaskReport, other: TaskReport) -> bool:
    """Return whether two tasks fail in one and the same way, such as for a file that is missing."""
    one, two = (replace(each.worst.outcome, hint=None, clues=None) for each in (task, other))
    faults = one.fault, two.fault
    if faults[0] and faults[1] and faults[0].note and faults[1].note:
        return vars(faults[0].note) == vars(faults[1].note)
    return one == two


def ending(report: Report, paint: Paint) -> list[str]:
    """Return the last lines: what to do first, and the total."""
    lines = []
    step = first_step(as_run(report), "above")
    if attention_of(report) and not (step and step.by_note):
        lines.append(paint(f"Read the {'note' if len(attention_of(report)) == 1 else 'notes'} at the top.", "note"))
    if step:
        lines.append(f"Start with {paint(step.subject, 'strong')}: {step.advice}")
    left_out, total = total_of(report)
    if left_out:
        lines.append(left_out)
    return [*lines, paint(total, "strong")]


def failure(task: TaskReport, report: Report, paint: Paint) -> str:
    """Return a task's first failure in full, and the titles of the others."""
    check = task.worst
    heading = paint(subject_of(task), task.status)
    if check.outcome.call or isinstance(check.outcome.cause, Hidden):  # or else it is true of every check
        heading += f": {check.title}"
    if repeated := repeated_error(task, report):
        return f"{heading}\n{indent(repeated, '    ')}"
    lines = [heading, indent(message_for(check), "    ")]
    if check.hint:
        lines.append(paint(f"    Hint: {check.hint}", "hint"))
    if clues := clues_for(check):
        lines.append(indent(clues, "    "))
    others = [other for other in task.checks if other is not check and other.status in ("failed", "error")]
    return "\n".join(lines + [f"    Also fails: {other.title}" for other in others])


def table(report: Report, paint: Paint) -> list[str]:
    """Return a row for each task, under its part."""
    width = max((len(task.id) for task in report.tasks), default=0)
    rows = []
    for part, tasks in groupby(report.tasks, lambda task: task.part):
        rows.append(part)
        for task in tasks:
            word = word_for(task)
            why = why_blocked(task) if word == "blocked" else ""
            points = f"{task.score}/{task.max_score}"
            rows.append(f"  {task.id:<{width}} {points:>7}  {paint(word, task.status)}  {why}".rstrip())
    return rows
