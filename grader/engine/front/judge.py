"""Start a pytest of our own to be the judge, for any number of submissions."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import pytest

from ...answers import Answers, Failure
from ...rubric import Check
from ..grading.internals import call_alone
from ..grading.key import Key
from ..grading.session import PytestSession
from ..model.course import Course
from ..model.errors import GraderFault
from ..plain.session import Session
from ..running.launcher import Launcher
from .passes import Passes

UNUSED_PLUGINS = """assertion cacheprovider capture debugging doctest faulthandler junitxml legacypath logging
    monkeypatch pastebin recwarn setuponly setupplan skipping stepwise subtests terminal threadexception tmpdir
    unittest unraisableexception warnings"""
T = TypeVar("T")


def with_session(key: Key, launcher: Launcher, job: Callable[[PytestSession], T]) -> T:
    """Start pytest, deaf to every config file, plugin and variable but ours, and do a job inside it."""
    results: list[T] = []
    errors: list[BaseException] = []
    passes = Passes()

    class Job(Session):
        def run(self, check: Check, answers: Answers) -> Failure | None:
            if check.test:
                return super().run(check, answers)
            if passes.has(answers):
                return None
            failure = super().run(check, answers)
            if not failure:
                passes.add(answers)
            return failure

        def pytest_ignore_collect(self, collection_path: Path) -> bool:
            """Spare the time of importing the checks of parts that the course leaves out."""
            return str(collection_path) not in check_files(key.course)

        def pytest_collectreport(self, report: Any) -> None:
            if report.failed:
                errors.append(GraderFault(f"The checks could not be collected: {report.longrepr}"))

        @pytest.hookimpl(tryfirst=True)
        def pytest_runtest_protocol(self, item: pytest.Item) -> bool:
            """Take the short way for a check that needs no fixture but its answers."""
            if not isinstance(item, pytest.Function) or item.fixturenames != ["answers"]:
                return super().pytest_runtest_protocol(item)
            self.error = call_alone(item, {"answers": self.current})
            return True

        def pytest_runtestloop(self) -> bool:
            try:
                if not errors:
                    results.append(job(self))
            except BaseException as error:  # pytest would print it and carry on
                errors.append(error)
            return True

    for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTEST_TIMEOUT"):
        os.environ.pop(variable, None)
    checks = key.course.assignment.checks
    options = ["-c", os.devnull, f"--rootdir={checks}", f"--confcutdir={checks}", "--noconftest"]
    options += ["--disable-plugin-autoload", "-p", "pytest_timeout"]
    options += [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
    status = pytest.main([*options, *check_files(key.course)], plugins=[Job(key, launcher)])
    if status == pytest.ExitCode.INTERRUPTED and not errors:
        raise KeyboardInterrupt
    if errors or not results:
        raise errors[0] if errors else GraderFault(f"pytest ended with {status!r} before any check ran.")
    return results[0]


def check_files(course: Course) -> list[str]:
    """Return the files of checks that a course runs."""
    return [str(course.assignment.checks / f"test_{module}.py") for module in course.modules]
