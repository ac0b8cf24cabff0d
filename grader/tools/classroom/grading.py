"""Grade the solution, and then every student whose work or whose grader has changed since the last run."""

from collections.abc import Generator, Iterator
from dataclasses import asdict

from ...engine.intake.submission import gather
from ...engine.model.course import Course
from ...engine.model.errors import GraderFault
from ...engine.model.note import Note
from ...engine.model.submission import Submission
from ..key.pool import Pool
from ..key.solution import solution_with
from .judging import Job, grade_one
from .lms.concerns import concern
from .lms.entries import Student
from .pages.render import compile_all
from .results.folder import ResultsFolder
from .results.reuse import stamp_of, stamp_of_run
from .results.summary import Result, Summary

MOST_FAULTS = 10  # if the grader fails on so many before it has graded one, the others need not wait


def grade_students(
    students: list[Student], course: Course, jobs: int | None, folder: ResultsFolder, afresh: bool = False
) -> Generator[Result, None, None]:
    """Yield every student's result, as they finish. Each grading is stored at once, so a stopped run loses none."""
    run, store = stamp_of_run(course), folder.store
    by_folder = {student.folder: student for student in students}
    settled: list[Result] = []  # those that need no judge
    hint_tables: dict[str, str] = {}  # one and the same in every job

    def jobs_to_do() -> Iterator[Job]:
        if afresh or store.get("solution") != run:
            store.put({"solution": None})
            yield Job(solution_with(course), "", run, hint_tables)
        for student in students:
            job = job_for(student, course, run, hint_tables)
            if isinstance(job, Result):
                settled.append(job)
            elif not afresh and (stored := store.get(f"summary/{job.folder}")) and stored["stamp"] == job.stamp:
                settled.append(result_of(student, Summary.from_json(stored["summary"]), reused=True))
            else:
                yield job
        compile_all()  # while the last judges are at work

    faults: list[GraderFault] = []
    graded = False
    with Pool(course, jobs) as judges:
        for job, answer in judges.map(grade_one, jobs_to_do()):
            if not job.folder:
                require_full_marks(answer if isinstance(answer, GraderFault) else answer.summary, course)
                store.put({"solution": run})
            elif isinstance(answer, GraderFault):
                faults.append(answer)
                store.put({f"summary/{job.folder}": None})
                yield Result(by_folder[job.folder], concerns=[concern("grader_failed", why=answer)])
            else:
                summary, documents, new_tables = answer
                hint_tables.update(new_tables)
                stored = {"stamp": job.stamp, "summary": asdict(summary)}
                store.put({f"summary/{job.folder}": stored, f"documents/{job.folder}": documents})
                graded = True
                yield result_of(by_folder[job.folder], summary)
            graded = graded or any(result.reused for result in settled)
            yield from settled
            settled.clear()
            if len(faults) >= MOST_FAULTS and not graded:
                break
    if faults and not graded:
        raise faults[0]
    yield from settled
    stored_names = store.names("summary/") + store.names("documents/")
    store.put({name: None for name in stored_names if name.partition("/")[2] not in by_folder})


def require_full_marks(solution: Summary | GraderFault, course: Course) -> None:
    """Stop the run unless the solution has passed every check."""
    if isinstance(solution, GraderFault):
        raise solution
    if solution.first_failure:
        raise GraderFault(
            f"The solution earns {solution.score} of {course.max_score}, so a check, a limit or the solution is wrong, "
            f"and no result was written. It fails {solution.first_failure}"
        )


def job_for(student: Student, course: Course, run: str, hint_tables: dict[str, str]) -> Job | Result:
    """Return the grading of a student's work, or their result if there is none to do."""
    if not student.gradable:
        return Result(student)
    try:
        submission = submission_of(student, course)
    except Exception as error:  # one student's files never stop the class
        return Result(student, concerns=[concern("unreadable", why=error)])
    return Job(submission, student.folder, stamp_of(submission, run), hint_tables)


def result_of(student: Student, summary: Summary, reused: bool = False) -> Result:
    """Return the result of a student who has a score."""
    return Result(student, summary, concerns=list(summary.concerns), reused=reused)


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
