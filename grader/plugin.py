"""Grade with plain pytest: `pytest` in the students' download, `pytest grader --submission PATH` in a checkout.

The config loads this with -p. In a conftest.py it would come too late: pytest would take the value of
--submission for a folder of tests, and run the student's own conftest.py in the judge.

PYTEST_DONT_REWRITE, or pytest warns that the staff's plugin has imported this first.
"""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest

from .engine.assignment import load_assignment
from .engine.console import accept_any_text
from .engine.errors import UsageError
from .engine.grading.grade import grade
from .engine.grading.internals import keep_out_of_the_way
from .engine.grading.session import PytestSession, check_files
from .engine.intake.submission import read_submission
from .engine.key import Key, stored_key
from .engine.report.github import report_to_github
from .engine.report.model import CheckReport, Report
from .engine.report.text import print_report
from .engine.worker.in_process import InProcessCode
from .engine.worker.launcher import Launcher
from .engine.worker.student_code import StudentCode
from .rubric import Check

CHECKS = load_assignment().checks
MAKE_KEY = pytest.StashKey[Callable[[Launcher], Key]]()  # set by the staff's plugin


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grader")
    group.addoption("--submission", metavar="PATH", help="the folder, zip or .py file to grade")
    group.addoption("--task", action="append", default=[], metavar="ID", help="only this task; may repeat")
    group.addoption("--in-process", action="store_true", help="run your code inside pytest, unconfined, to debug it")
    parser.addini("submission", "the folder to grade if --submission is not given")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    """Let the prints and the debugger of someone who is debugging reach the terminal."""
    if early_config.known_args_namespace.in_process:
        early_config.known_args_namespace.capture = "no"
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    """Take over the run if it is about the checks, and leave it alone if it is about other tests."""
    named = config.args if config.args_source is config.ArgsSource.ARGS else []
    asked = [(checks_of(Path(arg.partition("::")[0]).resolve()), arg.partition("::")[2]) for arg in named]
    about_checks = any(CHECKS.is_relative_to(path) or path.is_relative_to(CHECKS) for path, _ in asked)
    default = config.getini("submission") and config.rootpath / config.getini("submission")
    path = config.option.submission or default
    if config.option.help or not (about_checks or (path and not asked)):
        return
    if not path:
        raise pytest.UsageError("Say what to grade: pytest grader --submission PATH")
    if missing := [path for path, _ in asked if not path.exists()]:
        raise pytest.UsageError(f"No such file or folder: {missing[0]}")
    if config.option.trace or (config.option.usepdb and not config.option.in_process):
        raise pytest.UsageError("To reach your code with the debugger, use --in-process --pdb.")
    launcher = Launcher()
    config.add_cleanup(launcher.__exit__)
    try:
        key = config.stash[MAKE_KEY](launcher) if MAKE_KEY in config.stash else stored_key()
        config.pluginmanager.register(PlainPytest(config, key, launcher, Path(path), asked))
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None


def checks_of(path: Path) -> Path:
    """Return what a path on the command line stands for: in the download, a student's file means its checks."""
    work = CHECKS.parent.with_name(load_assignment().package)
    checks = CHECKS / f"test_{path.name}"
    if path.parent == work and checks.exists():
        return checks
    return CHECKS if path == work else path


class PlainPytest(PytestSession):
    """Grades one submission, tells pytest each check's final outcome, and ends with the report."""

    def __init__(
        self, config: pytest.Config, key: Key, launcher: Launcher, path: Path, asked: list[tuple[Path, str]]
    ) -> None:
        super().__init__(key, launcher)
        self.option, self.asked = config.option, asked or [(key.course.assignment.checks, "")]
        self.tasks = key.course.choose(config.option.task)
        self.submission = read_submission(path, key.course)
        self.report: Report | None = None
        config.args = check_files(key.course)  # all of them: a task may need the outcomes of others
        if config.option.tbstyle == "auto":  # the report says it all, and better
            config.option.tbstyle, config.option.no_summary = "no", True

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        keep_out_of_the_way(session.config)

    def backstop(self, check: Check) -> float:
        if self.option.in_process:
            return 0 if self.option.usepdb else 2 * self.key.course.limits.seconds(check.task.part)
        return super().backstop(check)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        wanted = [self.items[check] for task in self.tasks for check in task.checks]
        items[:] = [item for item in wanted if item in items and self.was_asked_for(item)]

    def was_asked_for(self, item: pytest.Item) -> bool:
        """Return whether the paths on the command line take in a check."""
        return any(item.path.is_relative_to(path) and name in ("", item.name) for path, name in self.asked)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if session.testsfailed or self.option.collectonly or self.option.setuponly or not session.items:
            return None
        arguments = self.submission, self.key.course, self.launcher
        checks = [check for check, item in self.items.items() if item in session.items]
        debugged = frozenset(check.task.id for check in checks if self.option.usepdb)
        student = InProcessCode(*arguments, debugged=debugged) if self.option.in_process else StudentCode(*arguments)
        self.report = grade(student, self.key, self.run, self.tasks, checks, self.option.maxfail or 0)
        items = {check.id: item for check, item in self.items.items()}
        for task in self.report.tasks:
            for check in task.checks:
                if check.was_chosen and not session.shouldfail:
                    log(items[check.id], check)
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self) -> Generator[None, None, None]:
        yield
        if self.report:
            accept_any_text()
            print()
            print_report(self.report)
            report_to_github(self.report, self.submission)


def log(item: pytest.Item, check: CheckReport) -> None:
    """Give pytest's own reporters the final outcome of a check."""
    points: Any = [("score", check.score), ("max_score", check.max_score)]
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for when in ("setup", "call", "teardown"):
        failed = when == "call" and check.status != "passed"
        text = f"{check.title}\n{check.feedback}" if failed else None
        report = pytest.TestReport(
            item.nodeid, item.location, {}, "failed" if failed else "passed", text, when, user_properties=points
        )
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
