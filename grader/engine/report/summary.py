"""What the text, the page and the CI summary all say of a report: its total, and where to start."""

from dataclasses import replace
from typing import NamedTuple

from ..model.fault import Fault, Frame
from ..model.outcome import Unloadable, Waits
from ..model.report import Report, TaskReport
from .fault_words import place_of
from .harmless import harmless_line
from .listing import failing_lines, is_within
from .notes import is_flagged, sentence_of
from .outcome_words import call_lines, cause_lines

WORDS = {"todo": "to do"}
# The kinds of note on a line that keeps a file from running. What needs that line fails through no fault of its own.
RESCUES = ("rescued_import", "rescued_statement", "rescued_unreadable", "rescued_function")


class Step(NamedTuple):
    """The first thing to do."""

    subject: str  # a task, a file, or a line of one
    advice: str
    task: TaskReport  # the one whose message says more
    by_note: bool = False  # then a note says more, and not that message


def as_run(report: Report) -> Report:
    """Return a report less the checks that were not asked for, or not reached."""
    tasks = [replace(task, checks=[check for check in task.checks if check.was_chosen]) for task in report.tasks]
    return replace(report, tasks=[task for task in tasks if task.checks])


def total_of(report: Report, label: str = "Score: ") -> tuple[str, str]:
    """Return a sentence on what was left out, if anything was, and the total. Only whole tasks give a score."""
    checks = [check for task in report.tasks for check in task.checks]
    run = [check for check in checks if check.was_chosen]
    if len(run) < len(checks):
        passed = sum(check.status == "passed" for check in run)
        return "Only some checks were run. Run them all for your score.", f"Checks passed: {passed} of {len(run)}"
    score, tasks = f"{label}{report.score}/{report.max_score}", len(report.course.tasks)
    if len(report.tasks) < tasks:
        return f"This counts {len(report.tasks)} of the {tasks} tasks. Run them all for the whole score.", score
    return "", score


def other_notes(report: Report) -> list[str]:
    """Return the notes that ask nothing of anybody."""
    return [sentence_of(note) for note in report.remarks if not is_flagged(note)]


def caveat_of(report: Report) -> str:
    """Return what a public run must say of the official one."""
    if not report.public:
        return ""
    text = "These are the written cases. The official run may try more of the same kinds."
    if report.course.refunds and any(task.status == "blocked" or task.worst.outcome.suspect for task in report.tasks):
        text += " It may refund a failure that only follows from another."
    return text


def why_blocked(task: TaskReport) -> str:
    """Return the few words on a blocked task that its row of the table has."""
    return "".join(cause_lines(task.worst.outcome)[:1])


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


def subject_of(task: TaskReport) -> str:
    """Return what a task's message is about: the task, or else its file as a whole."""
    cause = task.worst.outcome.cause
    lacks_file = isinstance(cause, Fault) and cause.kind in ("absent", "refused")
    return f"{task.module}.py" if lacks_file or isinstance(cause, Unloadable) else task.id


def repeated_error(task: TaskReport, report: Report) -> str:
    """Return a short message for a task that only meets the error which another task shows."""
    alike = [each for each in report.tasks if error_of(each) == error_of(task)] if error_of(task) else []
    first = min(alike, key=lambda each: bool(each.worst.outcome.suspect), default=task)
    said = f"It meets the same error as {first.id}. Fix that first."
    return "" if first is task else "\n".join([*call_lines(task.worst.outcome), said])


def error_of(task: TaskReport) -> tuple[str, Frame] | None:
    """Return the exception that a task's own code has raised, and where."""
    fault = task.worst.outcome.cause
    if isinstance(fault, Fault) and fault.kind == "raised" and fault.frames:
        return fault.exception, fault.frames[-1]
    return None


def first_to_fix(report: Report) -> TaskReport | None:
    """Return the first task that fails for a reason of its own."""

    def can_wait(each: TaskReport) -> tuple[bool, ...]:
        return each.task.bonus, each.status == "blocked", bool(each.worst.outcome.suspect)

    failing = [each for each in report.tasks if each.status != "passed" and each.worst.was_chosen]
    return min(failing, key=can_wait, default=None)


def first_step(report: Report, where: str) -> Step | None:
    """Return what to mend first. It names the place of the mistake, since the task that met it may be right."""
    task = first_to_fix(report)
    if not task:
        return None
    check, cause = task.worst, task.worst.outcome.cause
    rescues = [note for note in report.remarks if note.kind in RESCUES]
    if rescues:
        place = harmless_line(rescues[0].facts["place"])
        return Step(place, "the note at the top says why.", task, by_note=True)
    if isinstance(cause, Waits):
        return Step(cause.awaited, f"{task.id} waits for it.", task)
    if check.outcome.suspect:
        return Step(check.outcome.suspect, f"{task.id} calls it, and it fails too.", task)
    if check.hint:
        return Step(task.id, check.hint, task)
    if pointer := check.outcome.clues and check.outcome.clues.pointer:
        place = f"{harmless_line(pointer.file)}, line {pointer.line}"
        return Step(task.id, f"look at {place}. The message is {where}.", task)
    if frames := failing_lines(task, report):
        place = harmless_line(place_of(frames[-1]))
        if isinstance(cause, Unloadable) or not is_within(frames[-1], task, report):
            return Step(place, f"the message is {where}.", task)
        return Step(task.id, f"look at {place}. The message is {where}.", task)
    if needs_words(task):
        return Step(subject_of(task), f"see its message {where}.", task)
    return Step(subject_of(task), "not written yet." if task.status == "todo" else "not run.", task)
