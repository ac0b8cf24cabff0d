"""On GitHub Actions: a job summary, and annotations on the student's own lines."""

import os
import re
from html import escape
from pathlib import Path

from ..intake.submission import Source, Submission
from .harmless import harmless_line
from .model import Report, TaskReport
from .text import WORDS, needs_words

MOST_ANNOTATIONS = 10  # GitHub shows no more for one step
LONGEST_ANNOTATION = 4000


def report_to_github(report: Report, submission: Submission) -> None:
    """Write the summary and print the annotations, if this is a job on GitHub Actions."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    failing = [task for task in report.tasks if needs_words(task)]
    for task in failing[:MOST_ANNOTATIONS]:
        print(annotation(task, submission))
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(summary(report, failing))


def summary(report: Report, failing: list[TaskReport]) -> str:
    """Return the job summary. Whatever a student wrote stands escaped in <pre>, where Markdown does not apply."""
    title = escape(harmless_line(report.title))
    lines = [f"<h2>{title}: {report.score}/{report.max_score}</h2>", "", report.caveat, ""]
    lines += ["| Task | Points | Result |", "|---|--:|---|"]
    for task in report.tasks:
        lines.append(f"| `{task.id}` | {task.score}/{task.max_score} | {WORDS.get(task.status, task.status)} |")
    for task in failing:
        lines += ["", f"### `{task.id}`", "", f"<pre>{escape(task.worst.feedback)}</pre>"]
    for note in report.notes:
        lines += ["", f"<pre>{escape(note)}</pre>"]
    return "\n".join(lines) + "\n"


def annotation(task: TaskReport, submission: Submission) -> str:
    """Return the command that pins a task's failure to the line that raised, or else to its `def`."""
    check = task.worst
    properties = {"title": f"{task.id} ({task.score}/{task.max_score})"}
    source = submission.modules.get(task.id.partition(".")[0].lower())
    source = next((each for each in submission.modules.values() if each.name == check.file), source)
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    if source and source.path and source.path.resolve().is_relative_to(workspace):
        file = source.path.resolve().relative_to(workspace).as_posix()
        properties |= {"file": file, "line": str(check.line or line_of(task, source))}
    listed = ",".join(f"{name}={quoted(value, '%:,')}" for name, value in properties.items())
    return f"::error {listed}::{quoted(check.feedback[:LONGEST_ANNOTATION], '%')}"


def line_of(task: TaskReport, source: Source) -> int:
    """Return the line on which a task's function starts."""
    start = re.compile(rf"\s*def {task.id.partition('.')[2]}\b")
    return next((number for number, line in enumerate(source.lines(), 1) if start.match(line)), 1)


def quoted(text: str, special: str) -> str:
    """Return text as a workflow command takes it."""
    return re.sub(f"[{special}\r\n]", lambda match: f"%{ord(match[0]):02X}", text)
