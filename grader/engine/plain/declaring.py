"""Turn the plain tests that a part declares into its tasks and checks."""

import json
import re
from dataclasses import asdict, replace
from typing import Any

from ...rubric import Check, Part, Task, total
from ..model.assignment import GRADER
from ..model.course import Course
from ..model.errors import UsageError
from ..model.plain_test import Declared, PlainTest
from ..model.target import Target
from ..running.launcher import Launcher
from .survey import Found, survey


def add_tests(part: Part) -> None:
    """Add a check for each test. A download has their list, and elsewhere it comes of a run on the solution."""
    stored = part.assignment.folder / "course.json"
    if stored.is_file() and not (GRADER / "tools").is_dir():
        listing = json.loads(stored.read_text(encoding="utf-8"))["plain_tests"][part.name]
        part.hidden_points = listing["hidden_points"]
        for test, title, points, target in listing["tests"]:
            add(part, Found(PlainTest(**test), title, points, Target(*target)), "")
        part.tasks[:] = [task for task in part.tasks if task.checks]
        return
    with Launcher() as launcher:
        surveys = [(each, survey(part.assignment, part.name, each, launcher)) for each in part.declared]
    for declared, tests in surveys:
        if unusable := [each for each in tests if each.problem]:
            first, without = unusable[0], [*declared.without, *(each.name for each in unusable)]
            problem = f"{declared.place}: {first.name} cannot be used, so no score is given. {first.problem}"
            raise UsageError(f"{problem} To leave out every test that cannot be used, add without={without}")
    for declared, tests in surveys:
        sharing = parts_with(declared, part)
        own = [each.target for each in tests if each.target.module == part.name] or [Target("program", part.name)]
        for each in tests:
            home = each.subject.module if each.subject and each.subject.module in sharing else sharing[0]
            if home == part.name or declared.doctest:
                add(part, each if each.target in own else replace(each, target=own[0]), declared.place)


def parts_with(declared: Declared, part: Part) -> list[str]:
    """Return the parts that declare the same file. Each takes those of its tests that are about its own module."""
    parts = [getattr(part.assignment.module(f"checks.test_{name}"), "PART", part) for name in part.assignment.parts]
    return [each.name for each in parts if declared.file in [other.file for other in each.declared]]


def add(part: Part, found: Found, place: str) -> None:
    """Make a test a check of the task that it is about."""
    task = next((task for task in part.tasks if task.id == found.target.id), None)
    task = task or part.add(Task(part, found.target, place=place))
    function = found.name.partition("[")[0]
    name = "examples" if found.test.examples else re.sub(r"^test_?(?=.)", "", function.rpartition("::")[2])
    name, taken = name + found.case, {check.name for check in task.checks}
    name = next(each for each in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if each not in taken)
    task.checks.append(Check(task, name, found.title, found.points, place, test=found.test))


def listing_of(course: Course) -> dict[str, Any]:
    """Return what a download keeps of the plain tests. Of the hidden ones, that is only their points."""
    listing = {}
    for part in map(course.part, course.modules):
        tests = [(check, check.test) for task in part.tasks for check in task.checks if check.test]
        shown = [
            (asdict(test), check.title, check.points, check.task.target) for check, test in tests if not test.hidden
        ]
        hidden_points = total([check.points for check, test in tests if test.hidden])
        listing[part.name] = {"tests": shown, "hidden_points": hidden_points}
    return listing
