"""Grade every student whose work or whose grader has changed since the last run."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

import msgspec

from ...engine.intake.contents import MOST_FILES
from ...engine.intake.submission import gather
from ...engine.model.course import Course
from ...engine.model.errors import GraderFault
from ...engine.model.note import Note
from ...engine.model.submission import Submission
from ..key.pool import Pool
from .judging import HintTables, Job, grade_one
from .lms.concerns import concern
from .marks.records import Record
from .results.digests import digest, fingerprint, stamp_of_run, unpacked
from .results.store import Store
from .results.summary import Summary

MOST_FAULTS = 10  # if the grader fails on so many before it has graded one, the rest need not wait
DOCUMENT = re.compile(r"\.(pdf|docx?|odt|rtf|pages|pyc|zip|tar|t?gz|rar|7z)$", re.IGNORECASE)


def grade_all(records: list[Record], course: Course, store: Store, jobs: int | None, afresh: bool) -> None:
    """Give each record its fingerprint and score. Each is stored at once, so a stop loses none."""
    run = stamp_of_run(course)
    by_folder = {record.student.folder: record for record in records if record.student}
    hint_tables: HintTables = {}  # one and the same in every job
    faults: list[GraderFault] = []

    def jobs_to_do() -> Iterator[Job]:
        for folder, record in by_folder.items():
            try:
                work = read_work(record, course)
            except Exception as error:  # one student's files never stop the class
                why = f"Not graded: the files could not be read. {error}"
                record.found.append(concern("not_graded", note=why))
                continue
            stamp, stored = digest([work, record.work, run]), store.get(f"summary/{folder}")
            if stored and stored["stamp"] == stamp and not afresh:
                record.summary, record.reused = msgspec.convert(stored["summary"], Summary), True
                advance()
            elif work:
                yield Job(*work, folder, stamp, hint_tables)

    with Pool(course, jobs) as judges, progress_bar(len(by_folder)) as advance:
        for job, answer in judges.map(grade_one, jobs_to_do()):
            record = by_folder[job.folder]
            if isinstance(answer, GraderFault):
                faults.append(answer)
                record.found.append(concern("grader_failed", why=answer))
                store.put({f"summary/{job.folder}": None})
            else:
                record.summary, documents, new_tables = answer
                hint_tables.update(new_tables)
                kept = {
                    f"summary/{job.folder}": {"stamp": job.stamp, "summary": record.summary},
                    f"documents/{job.folder}": documents,
                    f"code/{job.folder}/{record.work}": documents.code,  # to show changes, later
                }
                store.put(kept)
            advance()
            if len(faults) >= MOST_FAULTS and not any(each.summary for each in records):
                break
    if faults and not any(each.summary for each in records):
        raise faults[0]
    names = store.names("summary/", "documents/", "code/")
    store.put({name: None for name in names if name.split("/")[1] not in by_folder})


def read_work(record: Record, course: Course) -> tuple[Submission, list[str]] | None:
    """Give a record its fingerprint. Return any code to grade, and the files that may hold more."""
    student, record.work = record.student, "w0000000"  # which stays if the files cannot be read
    assert student
    files = list(islice(student.files(), MOST_FILES + 1))  # enough to show that there are too many
    inner = unpacked(files, course)
    record.work = fingerprint(inner)
    names = [file.name for file in inner if file.name not in course.assignment.given]
    if student.mended:
        mended = [file for entry in student.mended for file in entry.files()]
        record.mending = f"{student.id}/mended={fingerprint(unpacked(mended, course))}"
        submission = gather(mended, course)
        submission.notes.insert(0, Note("mended"))
        return submission, names
    if not student.gradable:
        return None
    submission = gather(files, course)
    if student.attempts > 1:
        when = f", handed in {student.submitted:%Y-%m-%d %H:%M %Z}" if student.submitted else ""
        submission.notes.insert(0, Note("latest_attempt", attempts=student.attempts, when=when.rstrip()))
        missing = [f"{name}.py" for name, note in submission.absent.items() if note.kind == "not_found"]
        if missing:
            submission.notes.append(Note("earlier_attempt", files=" or ".join(missing)))
    return submission, list(filter(DOCUMENT.search, names))


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[], None]]:
    """Show a bar if there is a terminal, and yield what moves it on by one."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("Grading", total=total)
        yield lambda: bar.advance(task)
