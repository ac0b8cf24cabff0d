"""Measure how near right work comes to the time limits, and what endless loops cost. See docs/benchmarks.md.

python tests/benchmarks/limits.py
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from grader.course import Course  # noqa: E402
from grader.referee import with_referee  # noqa: E402
from grader.rubric import PART_NAMES  # noqa: E402
from grader.staff.audit.trials import VARIANTS  # noqa: E402
from grader.staff.key import StaffKey  # noqa: E402
from grader.staff.kit import solution_source, solution_with, submission_of  # noqa: E402
from grader.staff.source import with_bodies  # noqa: E402
from grader.worker.launcher import Launcher  # noqa: E402

LOOP = "while True:\n    pass"


def first_year(referee):
    """Time each check of the plain variant by the wall clock, which is never less than its CPU time."""
    run, shares = referee.run, []

    def timed(check, answers):
        began = time.perf_counter()
        failure = run(check, answers)
        shares.append(((time.perf_counter() - began) / answers.clock.seconds, check.id))
        return failure

    referee.run = timed
    report = referee.grade(submission_of({path.stem: path.read_text() for path in VARIANTS.glob("plain/*.py")}))
    share, slowest = max(shares)
    print(f"The plain variant earns {report.score}. Its slowest check, {slowest}, takes {share:.0%} of its limit.")


def looping(course, tasks):
    """Return the solution with an endless loop in each of some tasks."""
    bodies = {name: {task: LOOP for task in tasks if task.part.name == name} for name in course.modules}
    return solution_with([], {name: with_bodies(solution_source(name), bodies[name]) for name in bodies})


def seconds(referee, tasks):
    """Return how long it takes to grade a submission that loops in some tasks."""
    began = time.perf_counter()
    referee.grade(looping(referee.key.course, tasks))
    return time.perf_counter() - began


def one_loop(referee):
    """Put a loop in each task in turn."""
    took, task = max((seconds(referee, [task]), task.id) for task in referee.key.course.tasks)
    print(f"With one endless loop, the core takes at most {took:.1f} s ({task}).")


def all_loops(referee):
    """Put a loop in every task, with the constructors and without them, since they would block the rest."""
    tasks = referee.key.course.tasks
    took = max(seconds(referee, tasks), seconds(referee, [task for task in tasks if task.name != "__init__"]))
    print(f"With loops everywhere in {len(referee.key.course.parts)} parts, it takes at most {took:.0f} s.")


if __name__ == "__main__":
    core, whole = Course(), Course(parts=PART_NAMES)
    for course, benchmark in [(whole, first_year), (core, one_loop), (core, all_loops), (whole, all_loops)]:
        with Launcher() as launcher:
            with_referee(StaffKey(course, launcher), launcher, benchmark)
