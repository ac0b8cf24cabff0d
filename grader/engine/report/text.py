"""The report in a terminal. It ends with the score and the first thing to fix, since the end is what is seen."""

from collections.abc import Callable
from itertools import groupby
from textwrap import indent

from ..model.outcome import Hidden
from ..model.report import Report, TaskReport
from .console import shows_colour
from .harmless import harmless_line
from .summary import as_run, first_step, needs_words, other_notes, subject_of, total_of, word_for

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
        if needs_words(task) and all(task.worst.message != other.worst.message for other in explained):
            explained.append(task)
    blocks = [
        paint(harmless_line(report.title), "strong"),
        "\n".join(paint(f"Note: {note}", "note") for note in report.attention),
        *(failure(task, paint) for task in explained),
        "\n".join(table(report, paint)),
        "\n".join(note if note == report.caveat else f"Note: {note}" for note in other_notes(report)),
        see_also,
        "\n".join(ending(whole, paint)),
    ]
    return "\n\n".join(filter(None, blocks))


def ending(report: Report, paint: Paint) -> list[str]:
    """Return the last lines: what to do first, and the total."""
    lines = []
    step = first_step(as_run(report), "above")
    if report.attention and not (step and step.by_note):
        lines.append(paint(f"Read the {'note' if len(report.attention) == 1 else 'notes'} at the top.", "note"))
    if step:
        lines.append(f"Start with {paint(step.subject, 'strong')}: {step.advice}")
    left_out, total = total_of(report)
    if left_out:
        lines.append(left_out)
    return [*lines, paint(total, "strong")]


def failure(task: TaskReport, paint: Paint) -> str:
    """Return a task's first failure in full, and the titles of the others."""
    check = task.worst
    heading = paint(subject_of(task), task.status)
    if check.outcome.call or isinstance(check.outcome.cause, Hidden):  # or else it is true of every check
        heading += f": {check.title}"
    lines = [heading, indent(check.message, "    ")]
    if check.hint:
        lines.append(paint(f"    Hint: {check.hint}", "hint"))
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
            why = task.worst.message.partition("\n")[0] if word == "blocked" else ""
            points = f"{task.score}/{task.max_score}"
            rows.append(f"  {task.id:<{width}} {points:>7}  {paint(word, task.status)}  {why}".rstrip())
    return rows
