"""What a judge makes of one submission: a short summary for the class's tables, and the long texts to store."""

import hashlib
import json
from typing import TYPE_CHECKING, NamedTuple

from ...engine.front.stored import table_from_json, table_to_json
from ...engine.intake.submission import listed
from ...engine.model.report import Report
from ...engine.model.submission import Submission
from ...engine.report.json_report import to_json
from ...engine.report.notes import is_flagged, notes_of, sentence_of
from ...engine.report.text import to_text
from ..handout.feedback import feedback_page
from .lms.concerns import Concern, concern
from .pages.listing import examples_of, work_of
from .results.folder import Documents
from .results.groups import Summary
from .results.own_text import own_lines
from .results.wrong_answers import group_ids, name_of

if TYPE_CHECKING:
    from ...engine.grading.session import PytestSession

NOT_PYTHON = (b"%PDF", b"PK\3\4", b"{\\rtf", b"<!DOCTYPE")  # how a document begins, whatever it is named


class Job(NamedTuple):
    """One grading for a judge to do."""

    submission: Submission
    unread: list[str]  # the student's other files that may hold work
    folder: str  # the student's
    stamp: str
    hint_tables: dict[str, str]  # as JSON, by task: those that any judge of this run has worked out


class Graded(NamedTuple):
    """What a judge sends back."""

    summary: Summary
    documents: Documents
    hint_tables: dict[str, str]  # those that it had to work out itself


def grade_one(session: "PytestSession", job: Job) -> Graded:
    """Grade a submission, and return all that is kept of its report."""
    session.key.diagnoses = True  # staff see known mistakes even if students get no hints
    for id in job.hint_tables.keys() - session.key.hint_tables.keys():
        session.key.hint_tables[id] = table_from_json(json.loads(job.hint_tables[id]), session.key.course.shapes)
    report = session.grade(job.submission)
    code = {name: source.data.decode("latin-1") for name, source in report.submission.modules.items()}
    texts = to_json(report), feedback_page(report), to_text(report)
    new = {id: table for id, table in session.key.hint_tables.items() if id not in job.hint_tables}
    return Graded(
        summarise(report, job.unread),
        Documents(*texts, code, work_of(report), examples_of(report)),
        {id: json.dumps(table_to_json(table)) for id, table in new.items()},
    )


def summarise(report: Report, unread: list[str]) -> Summary:
    """Return the short part of what is kept of a report."""
    own = own_lines(report.submission, report.course)
    concerns = concerns_in(report, unread)
    kinds = {each.kind for each in concerns}
    is_blank = not report.score and all(line.startswith("#") for line in own)
    if is_blank and not kinds & {"untouched", "not_graded"}:
        concerns.append(concern("empty"))
    return Summary(
        scores=[task.score for task in report.tasks],
        statuses=[task.status for task in report.tasks],
        mistakes=[[task.id, name_of(task), *ids] for task in report.tasks if (ids := group_ids(task))],
        notes=notes_of(report),
        concerns=concerns,
        confined=report.confined,
        own_text=hashlib.sha256("".join(own).encode()).hexdigest(),
        own_lines=len(own),
        is_empty=(is_blank or "untouched" in kinds) and "not_graded" not in kinds and not unread,
    )


def concerns_in(report: Report, unread: list[str]) -> list[Concern]:
    """Return a concern for each flagged note. Work that may be there, and was not graded, holds the grade."""
    submission = report.submission
    concerns = []
    for note in report.remarks:
        if is_flagged(note):
            is_ungraded = not submission.modules or note in submission.absent.values()
            concerns.append(concern("not_graded" if is_ungraded else note.kind, note=sentence_of(note)))
    code = {name: submission.modules[name].data if name in submission.modules else b"" for name in report.course.parts}
    unread = unread + [submission.modules[name].name for name, data in code.items() if data.startswith(NOT_PYTHON)]
    lacking = [f"{name}.py" for name, data in code.items() if not data.strip() or data.startswith(NOT_PYTHON)]
    if lacking and unread and not any(each.kind == "not_graded" for each in concerns):
        why = f"No code was found for {listed(lacking)}. Not read: {listed(unread)}."
        concerns.append(concern("not_graded", note=why))
    return concerns
