"""Grade every student whose work or whose grader has changed since the last run."""

from collections.abc import Generator, Iterator
from dataclasses import replace

import msgspec

from ...engine.intake.submission import gather
from ...engine.model.course import Course
from ...engine.model.errors import GraderFault
from ...engine.model.note import Note
from ...engine.model.submission import Submission
from ..key.pool import Pool
from .judging import Job, grade_one
from .lms.concerns import concern
from .lms.entries import Student
from .marks.records import Record
from .pages.render import compile_all
from .results.digests import DOCUMENT, digest, files_of, fingerprint, stamp_of_run
from .results.groups import Summary
from .results.store import Store

MOST_FAULTS = 10  # if the grader fails on so many before it has graded one, the others need not wait


def grade_all(
    records: list[Record], course: Course, store: Store, jobs: int | None, afresh: bool
) -> Generator[None, None, None]:
    """Give each record its fingerprint and its score, and yield once for each submission that is done.

    Each grading is stored at once, so a stopped run loses none.
    """
    run = stamp_of_run(course)
    by_folder = {record.student.folder: record for record in records if record.student}
    hint_tables: dict[str, str] = {}  # one and the same in every job
    faults: list[GraderFault] = []

    def jobs_to_do() -> Iterator[Job]:
        for folder, record in by_folder.items():
            job = job_for(record, course, run, hint_tables)
            if job and not afresh and (stored := store.get(f"summary/{folder}")) and stored["stamp"] == job.stamp:
                record.summary, record.reused = msgspec.convert(stored["summary"], Summary), True
            elif job:
                yield job
        compile_all()  # while the last judges are at work

    with Pool(course, jobs) as judges:
        for job, answer in judges.map(grade_one, jobs_to_do()):
            record = by_folder[job.folder]
            if isinstance(answer, GraderFault):
                faults.append(answer)
                store.put({f"summary/{job.folder}": None})
                record.found.append(concern("grader_failed", why=answer))
            else:
                record.summary, documents, new_tables = answer
                hint_tables.update(new_tables)
                kept = {"summary": {"stamp": job.stamp, "summary": record.summary}, "documents": documents}
                code = {f"code/{job.folder}/{record.work}": documents.code}  # to show what has changed, later
                store.put({f"{kind}/{job.folder}": value for kind, value in kept.items()} | code)
            yield
            if len(faults) >= MOST_FAULTS and not any(each.summary for each in records):
                break
    if faults and not any(each.summary for each in records):
        raise faults[0]
    for record in records:
        record.found += record.summary.concerns if record.summary else []
    stored_names = store.names("summary/") + store.names("documents/") + store.names("code/")
    store.put({name: None for name in stored_names if name.split("/")[1] not in by_folder})


def job_for(record: Record, course: Course, run: str, hint_tables: dict[str, str]) -> Job | None:
    """Return the grading of a student's work, if there is one to do, and give their record its fingerprint."""
    student, record.work = record.student, "w0000000"  # which stays if the files cannot be read
    assert student
    try:
        files = files_of(student, course)
        record.work = fingerprint(files)
        names = [file.name for file in files if file.name not in course.assignment.given]
        if student.mended:
            mended = replace(student, entries=student.mended, attempts=1)
            record.mending = f"{student.id}/mended={fingerprint(files_of(mended, course))}"
            submission, unread = submission_of(mended, course), names
            submission.notes.insert(0, Note("mended"))
        elif student.gradable:
            submission, unread = submission_of(student, course), list(filter(DOCUMENT.search, names))
        else:
            return None
    except Exception as error:  # one student's files never stop the class
        record.found.append(concern("not_graded", note=f"Not graded: the files could not be read. {error}"))
        return None
    return Job(submission, unread, student.folder, digest([submission, unread, record.work, run]), hint_tables)


def submission_of(student: Student, course: Course) -> Submission:
    """Read a student's files."""
    submission = gather(student.files(), course)
    if student.attempts > 1:
        when = f", handed in {student.submitted:%Y-%m-%d %H:%M %Z}".rstrip() if student.submitted else ""
        submission.notes.insert(0, Note("latest_attempt", attempts=student.attempts, when=when))
        missing = [f"{module}.py" for module, note in submission.absent.items() if note.kind == "not_found"]
        if missing:
            submission.notes.append(Note("earlier_attempt", files=" or ".join(missing)))
    return submission
