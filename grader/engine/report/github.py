"""On GitHub Actions: a job summary, and annotations on the student's own lines."""

import os
import re
from html import escape
from pathlib import Path

from ..model.report import Report, TaskReport
from .harmless import harmless_line
from .listing import failing_lines, function_of, source_named
from .notes import attention_of
from .outcome_words import feedback_for
from .summary import as_run, caveat_of, needs_words, other_notes, total_of, word_for

MOST_ANNOTATIONS = 10  # GitHub shows no more for one step
LONGEST_ANNOTATION = 4000


def report_to_github(report: Report) -> None:
    """Write the summary and print the annotations, if this is a job on GitHub Actions."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    failing = [task for task in as_run(report).tasks if needs_words(task)]
    for task in failing[:MOST_ANNOTATIONS]:
        print(annotation(task, report))
    for note in attention_of(report)[:MOST_ANNOTATIONS]:
        print(f"::warning::{quoted(note, '%')}")
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(summary(report, failing))


def summary(report: Report, failing: list[TaskReport]) -> str:
    """Return the job summary. Whatever a student wrote stands escaped in <pre>, where Markdown does not apply."""
    left_out, total = total_of(report, label="")
    blocks = [f"<h2>{escape(harmless_line(report.course.title))}: {total}</h2>", left_out]
    blocks += [f"<pre>{escape(note)}</pre>" for note in attention_of(report)]
    rows = [f"| `{task.id}` | {task.score}/{task.max_score} | {word_for(task)} |" for task in as_run(report).tasks]
    blocks.append("\n".join(["| Task | Points | Result |", "|---|--:|---|", *rows]))
    for task in failing:
        blocks += [f"### `{task.id}`", f"<pre>{escape(feedback_for(task.worst))}</pre>"]
    blocks += [f"<p>{escape(note)}</p>" for note in (*other_notes(report), caveat_of(report)) if note]
    return "\n\n".join(filter(None, blocks)) + "\n"


def annotation(task: TaskReport, report: Report) -> str:
    """Return the command that pins a task's failure to the line that raised, or else to its `def`."""
    check, function = task.worst, function_of(task, report)
    properties = {"title": f"{task.id} ({task.score}/{task.max_score})"}
    source, line = report.submission.modules.get(task.module), function.first if function else 1
    if frames := failing_lines(task, report):
        source, line = source_named(frames[-1].file, report), frames[-1].line
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    if source and source.path and source.path.resolve().is_relative_to(workspace):
        file = source.path.resolve().relative_to(workspace).as_posix()
        properties |= {"file": file, "line": str(line)}
    listed = ",".join(f"{name}={quoted(value, '%:,')}" for name, value in properties.items())
    return f"::error {listed}::{quoted(feedback_for(check)[:LONGEST_ANNOTATION], '%')}"


def quoted(text: str, special: str) -> str:
    """Return text as a workflow command takes it."""
    return re.sub(f"[{special}\r\n]", lambda match: f"%{ord(match[0]):02X}", text)
