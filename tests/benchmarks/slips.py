"""Break the core's solution by every single typing slip, and count the slips that cost only their own method.

python tests/benchmarks/slips.py
"""

import sys
from collections import Counter
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[1] / "support"), str(Path(__file__).parents[2])]

from typing_slips import slips_of  # noqa: E402

from grader.tools.key.pool import Pool  # noqa: E402
from grader.tools.key.solution import solution_source, solution_with  # noqa: E402
from grader.tools.settings.config import load_course  # noqa: E402

USERS_OF_HELPERS = {"ball._reaches_wall": {"Ball.contact_wall", "Ball.update_velocity_wall"}}


def failing_tasks(session, slip):
    report = session.grade(solution_with(session.key.course, {slip.module: slip.text}))
    return {task.id for task in report.tasks if task.status != "passed"}


def main():
    course = load_course()
    slips = [slip for name in course.modules for slip in slips_of(name, solution_source(course.assignment, name))]
    tried, pinned = Counter(), Counter()
    with Pool(course) as pool:
        for slip, failing in pool.map(failing_tasks, slips):
            if isinstance(failing, Exception):
                raise failing
            where = "inside a function" if slip.within else "outside every function"
            kind = f"{where}, {'still valid Python' if slip.compiles else 'a syntax error'}"
            tried[kind] += 1
            if failing <= USERS_OF_HELPERS.get(slip.within, {slip.within}):
                pinned[kind] += 1
            else:
                print(f"{slip} costs {len(failing)} tasks")
    for kind in sorted(tried):
        print(f"{kind}: {pinned[kind]} of {tried[kind]} cost no other task")
    print(f"In all: {pinned.total()} of {tried.total()}, {pinned.total() / tried.total():.1%}")


if __name__ == "__main__":
    main()
