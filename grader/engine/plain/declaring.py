"""Turn the plain tests that a part declares into its tasks and checks."""

import json
import re
from dataclasses import asdict
from typing import Any

from ...rubric import Check, Part, Task, total
from ..model.assignment import GRADER
from ..model.course import Course
from ..model.errors import UsageError
from ..model.plain_test import Declared, PlainTest
from ..model.target import Target
from ..running.launcher import Launcher
from .survey import Found, Survey, case_of


def add_tests(part: Part) -> None:
    """Add a check for each test. A download has their list, and elsewhere it comes of a run on the solution."""
    stored = part.assignment.folder / "course.json"
    if stored.is_file() and not (GRADER / "tools").is_dir():
        listing = json.loads(stored.read_text(encoding="utf-8"))["plain_tests"][part.name]
        part.hidden_points = listing["hidden_points"]
        for test, target, title, points in listing["tests"]:
            add(part, Found(PlainTest(**test), Target(*target), title, points), place="")
        part.tasks[:] = [task for task in part.tasks if task.checks]
        return
    with Launcher() as launcher:
        survey = Survey(part.assignment, part.name, launcher)
        for declared in part.declared:
            for found in share_of(part, declared, survey.of(declared)):
                add(part, found, declared.place)


def share_of(part: Part, declared: Declared, tests: list[Found]) -> list[Found]:
    """Return a part's own tests. Of several parts that declare one file, each takes those about its module."""
    if unusable := [each for each in tests if each.problem]:
        without = [*declared.without, *(each.test.name for each in unusable)]
        raise UsageError(
            f"{declared.place}: {unusable[0].test.name} cannot be used, so no score is given."
            f" {unusable[0].problem} To leave out every test that cannot be used, add without={without}"
        )
    sharing = [name for name in part.assignment.parts if declared.file in files_of(part, name)]
    own = [each.target for each in tests if each.target.module == part.name]
    share = []
    for each in tests:
        home = each.subject.module if each.subject and each.subject.module in sharing else sharing[0]
        if each.target not in own:
            each.target = own[0] if own else Target("program", part.name)
        if home == part.name or declared.doctest:
            share.append(each)
    return share


def files_of(part: Part, name: str) -> list[str]:
    """Return the files of tests that a part of the same assignment declares."""
    other = getattr(part.assignment.module(f"checks.test_{name}"), "PART", part)
    return [each.file for each in other.declared]


def add(part: Part, found: Found, place: str) -> None:
    """Make a test a check of the task that it is about."""
    task = next((task for task in part.tasks if task.id == found.target.id), None)
    task = task or part.add(Task(part, found.target, place=place))
    function = found.test.name.partition("[")[0].rpartition("::")[2]
    name = "examples" if found.test.examples else re.sub(r"^test_?(?=.)", "", function) + case_of(found.test)
    taken = {check.name for check in task.checks}
    names = [name, *(f"{name}_{number}" for number in range(2, len(taken) + 2))]
    name = next(each for each in names if each not in taken)
    task.checks.append(Check(task, name, found.title, found.points, place, test=found.test))


def listing_of(course: Course) -> dict[str, Any]:
    """Return what a download keeps of the plain tests. Of the hidden ones, that is only their points."""
    listing = {}
    for part in map(course.part, course.modules):
        shown, hidden = [], []
        for check in (check for task in part.tasks for check in task.checks):
            if check.test and check.test.hidden:
                hidden.append(check.points)
            elif check.test:
                shown.append((asdict(check.test), check.task.target, check.title, check.points))
        listing[part.name] = {"tests": shown, "hidden_points": total(hidden)}
    return listing
