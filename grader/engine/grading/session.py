"""The pytest side of grading: collect the checks once, then run any of them, for any number of submissions."""

import os
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any, TypeVar, cast

import pytest

from ...answers import Answers, Failure
from ...compare import same
from ...rubric import Check, Task
from ..intake.submission import Submission
from ..model.course import Course
from ..model.errors import GraderFault, UsageError
from ..model.report import Report
from ..running.launcher import Launcher
from ..running.student_code import StudentCode
from ..running.watchdog import AT_MOST
from .grade import grade
from .internals import call_alone, run_unreported
from .key import Key

UNUSED_PLUGINS = """assertion cacheprovider capture debugging doctest faulthandler junitxml legacypath logging
    monkeypatch pastebin recwarn setuponly setupplan skipping stepwise subtests terminal threadexception tmpdir
    unittest unraisableexception warnings"""
T = TypeVar("T")


class PytestSession:
    """A pytest plugin that holds the collected checks and runs them on request."""

    def __init__(self, key: Key, launcher: Launcher) -> None:
        self.key, self.launcher = key, launcher
        self.items: dict[Check, pytest.Item] = {}
        self.current: Answers | None = None
        self.error: BaseException | None = None

    def grade(self, submission: Submission, tasks: list[Task] | None = None, key: Key | None = None) -> Report:
        """Return the report on a submission, for all of the course's tasks or some."""
        key = key or self.key
        tasks = tasks or key.course.tasks
        student = StudentCode(submission, key.course, self.launcher)
        return grade(student, key, self.run, tasks, [check for task in tasks for check in task.checks], 0)

    def run(self, check: Check, answers: Answers) -> Failure | None:
        """Have pytest run one check on these answers. Anything but a pass or a failed assertion is our fault."""
        item, self.current, self.error = self.items[check], answers, None
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        error, self.current = cast("BaseException | None", self.error), None
        if isinstance(error, Failure) and isinstance(error.__context__, ArithmeticError | ValueError):
            self.rule_out_bug(check, answers, error.__context__)
        if isinstance(error, Failure):
            return error
        if isinstance(error, GraderFault | UsageError):
            raise error
        if error or not answers.finished:
            why = f"raised {error!r}" if error else "did not look at every answer"
            raise GraderFault(f"The check {check.id} {why}.") from error
        return None

    def rule_out_bug(self, check: Check, answers: Answers, error: Exception) -> None:
        """A check's own arithmetic has raised. That is the student's failure only if a wrong answer is behind it."""
        reference = self.key.reference()
        if check.by_laws and reference and answers.code is not reference:
            is_bug = self.run(check, Answers(check, reference, answers.generated)) is not None
        elif check.by_laws:
            is_bug = answers.code is reference
        else:
            is_bug = all(same(each.call, each.value, each.expected) for each in answers.seen)
        if is_bug:
            raise GraderFault(f"The check {check.id} raised {error!r} on right answers ({check.place}).") from error

    def backstop(self, check: Check) -> float:
        """Return pytest-timeout's limit for a check: well past anything that the watchdog allows."""
        return 60 + 4 * AT_MOST * self.key.course.limits.seconds(check.task.part)

    @pytest.fixture
    def answers(self) -> Answers | None:
        """The student's answers to the cases of the check that is running."""
        return self.current

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Collector:
        """Take checks/ as a plain folder, so that pytest does not import it a second time."""
        return pytest.Dir.from_parent(parent, path=path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> pytest.Module:
        """Give pytest a file of checks as the assignment has imported it."""
        module = pytest.Module.from_parent(parent, path=module_path)
        module.obj = self.key.course.assignment.module(f"checks.{module_path.stem}")
        return module

    def pytest_itemcollected(self, item: pytest.Function) -> None:
        if check := getattr(item.function, "check", None):
            self.items[check] = item
            item.add_marker(pytest.mark.timeout(self.backstop(check)))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool:
        """Run a check without reporting it yet, since a second run may still change its outcome."""
        run_unreported(item)
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self) -> Generator[None, object, object]:
        """Word a plain `assert`, or a law that an answer has made impossible to work out, like any failure."""
        try:
            return (yield)
        except (AssertionError, ArithmeticError, ValueError) as error:
            if isinstance(error, Failure) or not (self.current and self.current.latest):
                raise
            self.current.latest.fail(str(error).partition("\n")[0] if isinstance(error, AssertionError) else "")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        """Keep what a check raised. pytest's own report would spend milliseconds on a traceback."""
        if call.excinfo:
            self.error = self.error or call.excinfo.value
        when: Any = call.when
        return pytest.TestReport(item.nodeid, item.location, {}, "failed" if call.excinfo else "passed", None, when)


def check_files(course: Course) -> list[str]:
    """Return the files of checks that a course runs."""
    return [str(course.assignment.checks / f"test_{module}.py") for module in course.modules]


def with_session(key: Key, launcher: Launcher, job: Callable[[PytestSession], T]) -> T:
    """Start pytest, deaf to every config file, plugin and variable but ours, and do a job inside it."""
    results: list[T] = []
    errors: list[BaseException] = []

    class Job(PytestSession):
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
    options += [
        "--disable-plugin-autoload",
        "-p",
        "pytest_timeout",
        *(f"-pno:{name}" for name in UNUSED_PLUGINS.split()),
    ]
    status = pytest.main([*options, *check_files(key.course)], plugins=[Job(key, launcher)])
    if status == pytest.ExitCode.INTERRUPTED and not errors:
        raise KeyboardInterrupt
    if errors or not results:
        raise errors[0] if errors else GraderFault(f"pytest ended with {status!r} before any check ran.")
    return results[0]
