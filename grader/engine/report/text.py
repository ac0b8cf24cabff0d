"""The report in a terminal. It ends with the score and the first thing to fix, since the end is what is seen."""

from collections.abc import Callable
from itertools import groupby
from textwrap import indent

from ..console import shows_colour
from ..worker.faults import Fault
from .harmless import harmless_line
from .model import Report, TaskReport
from .outcome import Hidden, Waits

Paint = Callable[[str, str], str]
STYLES = {"passed": "32", "todo": "33", "blocked": "2", "hint": "36", "strong": "1"}  # anything else is red
WORDS = {"todo": "to do"}


def print_report(report: Report) -> None:
    """Print a report: in colour on a terminal, and plain in a pipe."""
    print(to_text(report, in_colour if shows_colour() else plain))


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
    cause = task.worst.outcome.cause
    if isinstance(cause, Waits):
        return cause.because is not None
    if isinstance(cause, Fault):
        return cause.kind != "unwritten"
    return task.status not in ("passed", "todo", "blocked")


def word_for(task: TaskReport) -> str:
    """Return a task's result, as the table has it."""
    return WORDS.get(task.status, task.status) if task.worst.was_chosen else "not run"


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
    heading = paint(task.id, task.status)
    if check.outcome.call or isinstance(check.outcome.cause, Hidden):  # or else it is true of every check
        heading += f": {check.title}"
    lines = [heading, indent(check.message, "    ")]
    if check.hint:
        lines.append(paint(f"    Hint: {check.hint}", "hint"))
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
