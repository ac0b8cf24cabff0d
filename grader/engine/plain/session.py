"""Give pytest an item for each plain test, beside the checks that are written as tables."""

from collections.abc import Generator
from typing import Any

import pytest

from ...answers import Answers, Failure
from ...rubric import Check
from ..grading.session import PytestSession


class PlainItem(pytest.Item):
    """A plain test, as a test panel lists it. The session runs it."""

    def runtest(self) -> None:
        """Do nothing."""

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name


class Session(PytestSession):
    """Runs tables and plain tests."""

    def run(self, check: Check, answers: Answers) -> Failure | None:
        if not check.test:
            return super().run(check, answers)
        from .running import run_test

        return run_test(check, answers.code)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(collector, pytest.Module) and report.passed:
            part = self.key.course.part(collector.path.stem.removeprefix("test_"))
            for check in [check for task in part.tasks for check in task.checks if check.test]:
                name = check.test.name if check.test else ""
                report.result.append(item := PlainItem.from_parent(collector, name=name.replace("::", ".")))
                self.items[check] = item
        return report
