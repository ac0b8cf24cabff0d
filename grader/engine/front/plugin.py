"""Grade with plain pytest: `pytest` in the students' download, `pytest grader --submission=PATH` in a checkout.

The config loads this with -p. In a conftest.py it would come too late: pytest would take the value of
--submission for a folder of tests, and run the student's own conftest.py in the judge.

It imports the engine only once it knows that this Python can read that.
PYTEST_DONT_REWRITE, or pytest warns that the staff's plugin has imported this first.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ..grading.key import Key
    from ..model.assignment import Assignment
    from ..model.course import Course
    from ..running.launcher import Launcher

GRADER = Path(__file__).resolve().parents[2]
NEEDED_PYTHON = (3, 10)
# The staff's plugin sets these. Without it, the course and the key are those that came with the download.
LOAD_COURSE: pytest.StashKey[Callable[[], Course]] = pytest.StashKey()
MAKE_KEY: pytest.StashKey[Callable[[Course, Launcher], Key]] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grader")
    group.addoption("--submission", metavar="PATH", help="the folder, zip or .py file to grade")
    group.addoption("--task", action="append", default=[], metavar="ID", help="only this task; may repeat")
    group.addoption("--in-process", action="store_true", help="run your code inside pytest, unconfined, to debug it")
    group.addoption("--replay", action="store_true", help="like --in-process, but stop only in the calls that fail")
    parser.addini("submission", "the folder to grade if --submission is not given")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    """Let the prints and the debugger of someone who is debugging reach the terminal."""
    if sys.version_info < NEEDED_PYTHON:
        version = ".".join(map(str, sys.version_info[:2]))
        sys.exit(f"This is Python {version}, and the checks need 3.10 or later. Run check.py: it says what to do.")
    options = early_config.known_args_namespace
    if options.in_process or options.replay:
        options.capture = "no"
    yield


def pytest_configure(config: pytest.Config) -> None:
    """Take over the run if it is about the checks, and leave it alone if it is about other tests."""
    from ..model.errors import UsageError

    try:
        if not config.option.help:
            take_over(config)
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None


def take_over(config: pytest.Config) -> None:
    """Register the plugin that grades, if there is a submission and the command line names checks or nothing."""
    from ..running.launcher import Launcher
    from .plain_pytest import PlainPytest
    from .stored import stored_key

    option, at_home = config.option, LOAD_COURSE not in config.stash
    arguments = config.args if config.args_source is config.ArgsSource.ARGS else []
    named = [(Path(arg.partition("::")[0]).resolve(), arg.partition("::")[2]) for arg in arguments]
    default = config.getini("submission") and config.rootpath / config.getini("submission")
    path = option.submission or default
    if not path:
        if getattr(option, "assignment", None) or any(overlap(path, GRADER / "checks") for path, _ in named):
            raise pytest.UsageError("Say what to grade: pytest grader --submission=PATH")
        return
    home_key = stored_key() if at_home else None
    course = home_key.course if home_key else config.stash[LOAD_COURSE]()
    asked = [(checks_of(path, course.assignment), name) for path, name in named]
    if asked and not any(overlap(path, course.assignment.checks) for path, _ in asked):
        return
    if missing := [path for path, _ in asked if not path.exists()]:
        raise pytest.UsageError(f"No such file or folder: {missing[0]}")
    settle_debugging(config, at_home)
    option.dist, option.tx = "no", []  # pytest-xdist's -n: tasks need each other's outcomes, so one process runs all
    launcher = Launcher()
    config.add_cleanup(launcher.__exit__)
    key = home_key or config.stash[MAKE_KEY](course, launcher)
    config.pluginmanager.register(PlainPytest(config, key, launcher, Path(path), asked))


def settle_debugging(config: pytest.Config, at_home: bool) -> None:
    """Decide whether student code runs in this process. Unasked, it does so only for a student's own debugger."""
    from ..report.console import editor_is_debugging

    option = config.option
    if at_home and editor_is_debugging() and not option.in_process:
        option.replay = True
    option.in_process = option.in_process or option.replay
    if option.trace or (option.usepdb and (option.replay or not option.in_process)):
        raise pytest.UsageError("To reach your code with the debugger, use --in-process --pdb.")
    if at_home and option.in_process:
        os.environ["GRADER_PORTABLE"] = "1"  # so that no fork server starts, for an editor's debugger to follow


def overlap(one: Path, other: Path) -> bool:
    """Return whether either of two paths holds the other."""
    return one.is_relative_to(other) or other.is_relative_to(one)


def checks_of(path: Path, assignment: Assignment) -> Path:
    """Return what a path on the command line stands for. `grader` is all checks, and a student's file is its own."""
    work = GRADER.parent / assignment.prefix
    checks = assignment.checks / f"test_{path.name}"
    if path.parent == work and checks.exists():
        return checks
    return assignment.checks if path == work or GRADER.is_relative_to(path) else path
