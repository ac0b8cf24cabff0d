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
from .pages.render import compile_all
from .results.fingerprint import fingerprint
from .results.folder import ResultsFolder
from .results.reuse import stamp_of, stamp_of_run
from .results.summary import Result, Summary

MOST_FAULTS = 10  # if the grader fails on so many before it has graded one, the others need not wait


def grade_students(
    students: list[Student],
    mended: dict[str, Student],
    course: Course,
    jobs: int | None,
    folder: ResultsFolder,
    afresh: bool,
) -> Generator[Result, None, None]:
    """Yield every student's result, as they finish. Each grading is stored at once, so a stopped run loses none."""
    run, store = stamp_of_run(course), folder.store
    by_folder = {student.folder: Result(student) for student in students}
    settled: list[Result] = []  # those that need no judge
    hint_tables: dict[str, str] = {}  # one and the same in every job

    def jobs_to_do() -> Iterator[Job]:
        for result in by_folder.values():
            job = job_for(result, mended.get(result.student.id), course, run, hint_tables)
            if not job:
                settled.append(result)
            elif not afresh and (stored := store.get(f"summary/{job.folder}")) and stored["stamp"] == job.stamp:
                settled.append(replace(result, summary=msgspec.convert(stored["summary"], Summary), reused=True))
            else:
                yield job
        compile_all()  # while the last judges are at work

    faults: list[GraderFault] = []
    graded = False
    with Pool(course, jobs) as judges:
        for job, answer in judges.map(grade_one, jobs_to_do()):
            if isinstance(answer, GraderFault):
                faults.append(answer)
                store.put({f"summary/{job.folder}": None})
                yield replace(by_folder[job.folder], concerns=[concern("grader_failed", why=answer)])
            else:
                summary, documents, new_tables = answer
                hint_tables.update(new_tables)
                result = replace(by_folder[job.folder], summary=summary)
                store.put(
                    {
                        f"summary/{job.folder}": {"stamp": job.stamp, "summary": summary},
                        f"documents/{job.folder}": documents,
                        f"code/{job.folder}/{result.work}": documents.code,
                    }
                )
                graded = True
                yield result
            graded = graded or any(result.reused for result in settled)
            yield from settled
            settled.clear()
            if len(faults) >= MOST_FAULTS and not graded:
                break
    if faults and not graded:
        raise faults[0]
    yield from settled
    stored_names = store.names("summary/") + store.names("documents/") + store.names("code/")
    store.put({name: None for name in stored_names if name.split("/")[1] not in by_folder})


def job_for(
    result: Result, mended: Student | None, course: Course, run: str, hint_tables: dict[str, str]
) -> Job | None:
    """Return the grading of a student's work, if there is one to do, and put the work's fingerprint in their result."""
    student = mended or result.student
    try:
        result.work = fingerprint(result.student, course)
        if not student.gradable:
            return None
        submission = submission_of(student, course)
        if mended:
            result.mending = f"{student.id}/mended={fingerprint(mended, course)}"
            submission.notes.insert(0, Note("mended"))
    except Exception as error:  # one student's files never stop the class
        result.concerns.append(concern("unreadable", why=error))
        return None
    return Job(submission, student.folder, stamp_of(submission, run + result.work), hint_tables)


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
