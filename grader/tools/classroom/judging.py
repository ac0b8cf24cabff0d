"""A judge's part of a class run. Each judge imports this, so it leaves out the rest of the run."""

import json
import zlib
from typing import TYPE_CHECKING, NamedTuple

from ...engine.front.stored import table_from_json, table_to_json
from ...engine.model.submission import Submission
from ...engine.report.json_report import to_json
from ...engine.report.text import to_text
from ..handout.feedback import feedback_page
from .pages.listing import examples_of, work_of
from .results.summary import Documents, Summary, summarise

if TYPE_CHECKING:
    from ...engine.grading.session import PytestSession

HintTables = dict[str, bytes]  # by task, as JSON. They go with every job, and so are compressed.


class Job(NamedTuple):
    """One grading for a judge to do."""

    submission: Submission
    unread: list[str]  # the student's other files that may hold work
    folder: str  # the student's
    stamp: str  # a digest of all that the result depends on
    hint_tables: HintTables  # those that any judge of this run has worked out


def grade_one(session: "PytestSession", job: Job) -> tuple[Summary, Documents, HintTables]:
    """Grade a submission. Return what is kept of it, and any hint tables that were worked out."""
    key = session.key
    key.diagnoses = True  # staff see known mistakes even if students get no hints
    for id in job.hint_tables.keys() - key.hint_tables.keys():
        table = json.loads(zlib.decompress(job.hint_tables[id]))
        key.hint_tables[id] = table_from_json(table, key.course.shapes)
    report = session.grade(job.submission)
    code = {name: source.data.decode("latin-1") for name, source in report.submission.modules.items()}
    texts = to_json(report), feedback_page(report), to_text(report)
    documents = Documents(*texts, code, work_of(report), examples_of(report))
    tables = {}
    for id in key.hint_tables.keys() - job.hint_tables.keys():
        tables[id] = zlib.compress(json.dumps(table_to_json(key.hint_tables[id])).encode())
    return summarise(report, job.unread), documents, tables
