"""The pytest side of grading: collect the checks once, then run any of them, for any number of submissions."""

from collections.abc import Generator
from pathlib import Path
from typing import Any, cast

import pytest

from ...answers import Answers, Failure, has_form
from ...compare import same
from ...rubric import Check, Task
from ..model.errors import GraderFault, UsageError
from ..model.report import Report
from ..model.submission import Submission
from ..running.launcher import Launcher
from ..running.student_code import StudentCode
from ..running.watchdog import AT_MOST
from .grade import grade
from .internals import run_unreported
from .key import Key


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
        if isinstance(error, Failure) and error.__context__ and not isinstance(error.__context__, AssertionError):
            self.rule_out_bug(check, answers, error.__context__)
        if isinstance(error, Failure):
            return error
        if isinstance(error, GraderFault | UsageError):
            raise error
        if error or not answers.finished:
            why = f"raised {error!r}" if error else "did not look at every answer"
            raise GraderFault(f"The check {check.id} {why}.") from error
        return None

    def rule_out_bug(self, check: Check, answers: Answers, error: BaseException) -> None:
        """A check's own code has raised. That is the student's failure only if a wrong answer is behind it."""
        formed = all(has_form(each.value, each.expected) for each in answers.seen)
        are_right = formed and all(same(each.call, each.value, each.expected) for each in answers.seen)
        is_bug = answers.code is self.key.reference() if check.by_laws else are_right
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

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if isinstance(item, pytest.Function) and (check := getattr(item.function, "check", None)):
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
        except (Failure, GraderFault, UsageError):
            raise
        except Exception as error:
            seen = self.current.seen if self.current else []
            is_misshapen = not all(has_form(each.value, each.expected) for each in seen)
            if not seen or not (is_misshapen or isinstance(error, AssertionError | ArithmeticError | ValueError)):
                raise
            seen[-1].fail(str(error).partition("\n")[0] if isinstance(error, AssertionError) else "")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        """Keep what a check raised. pytest's own report would spend milliseconds on a traceback."""
        if call.excinfo:
            self.error = self.error or call.excinfo.value
        when: Any = call.when
        return pytest.TestReport(item.nodeid, item.location, {}, "failed" if call.excinfo else "passed", None, when)
