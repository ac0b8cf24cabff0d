"""Measure how near right work comes to the time limits, and what endless loops cost. See docs/benchmarks.md.

python tests/benchmarks/limits.py
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from grader.checks import ASSIGNMENT  # noqa: E402
from grader.engine.front.judge import with_session
from grader.engine.running.launcher import Launcher  # noqa: E402
from grader.tools.key.answer_key import AnswerKey  # noqa: E402
from grader.tools.key.solution import solution_source, solution_with  # noqa: E402
from grader.tools.key.source import with_bodies  # noqa: E402
from grader.tools.settings.config import load_course  # noqa: E402

LOOP = "while True:\n    pass"


def first_year(session):
    """Time each check of the plain variant by the wall clock, which is never less than its CPU time."""
    run, shares = session.run, []

    def timed(check, answers):
        began = time.perf_counter()
        failure = run(check, answers)
        shares.append(((time.perf_counter() - began) / answers.clock.seconds, check.id))
        return failure

    session.run = timed
    report = session.grade(
        solution_with(
            session.key.course, {path.stem: path.read_text() for path in ASSIGNMENT.staff.glob("variants/plain/*.py")}
        )
    )
    share, slowest = max(shares)
    print(f"The plain variant earns {report.score}. Its slowest check, {slowest}, takes {share:.0%} of its limit.")


def looping(course, tasks):
    """Return the solution with an endless loop in each of some tasks."""
    bodies = {name: {task: LOOP for task in tasks if task.part.name == name} for name in course.modules}
    return solution_with(
        course, {name: with_bodies(solution_source(ASSIGNMENT, name), bodies[name]) for name in bodies}
    )


def seconds(session, tasks):
    """Return how long it takes to grade a submission that loops in some tasks."""
    began = time.perf_counter()
    session.grade(looping(session.key.course, tasks))
    return time.perf_counter() - began


def one_loop(session):
    """Put a loop in each task in turn."""
    took, task = max((seconds(session, [task]), task.id) for task in session.key.course.tasks)
    print(f"With one endless loop, the core takes at most {took:.1f} s ({task}).")


def all_loops(session):
    """Put a loop in every task, with the constructors and without them, since they would block the rest."""
    tasks = session.key.course.tasks
    took = max(seconds(session, tasks), seconds(session, [task for task in tasks if task.name != "__init__"]))
    print(f"With loops everywhere in {len(session.key.course.parts)} parts, it takes at most {took:.0f} s.")


def loops_on_import(session):
    """Put ten endless statements at the top level of the first file. Each must be waited for before it is skipped."""
    course = session.key.course
    sources = {name: solution_source(ASSIGNMENT, name) for name in course.modules}
    sources[course.modules[0]] += f"{LOOP}\n" * 10
    began = time.perf_counter()
    report = session.grade(solution_with(course, sources))
    took = time.perf_counter() - began
    print(f"With ten endless statements at its top level, the core takes {took:.0f} s, and earns {report.score}.")


if __name__ == "__main__":
    core, whole = load_course(), load_course(parts="all")
    benchmarks = [(whole, first_year), (core, one_loop), (core, loops_on_import), (core, all_loops), (whole, all_loops)]
    for course, benchmark in benchmarks:
        with Launcher() as launcher:
            with_session(AnswerKey(course, launcher), launcher, benchmark)
