"""Grade inside a pytest that somebody else started: in a terminal, in CI, or from an editor's test panel."""

from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ...rubric import Check
from ..grading.grade import grade
from ..grading.internals import hide_from_listeners, keep_out_of_the_way, run_unreported
from ..grading.key import Key
from ..intake.submission import read_submission
from ..model.errors import GraderFault, UsageError
from ..model.report import CheckReport, Report
from ..plain.session import Session
from ..report.console import accept_any_text, editor_is_debugging
from ..report.github import report_to_github
from ..report.outcome_words import feedback_for
from ..report.text import print_report
from ..running.launcher import Launcher
from ..running.left_out import Rescues
from ..running.student_code import StudentCode
from .judge import check_files

if TYPE_CHECKING:
    from ..running.in_process import InProcessCode

Asked = list[tuple[Path, str]]  # each path on the command line, and the function named after it, if any


class PlainPytest(Session):
    """Grades one submission, tells pytest each check's final outcome, and ends with the report."""

    def __init__(self, config: pytest.Config, key: Key, launcher: Launcher, path: Path, asked: Asked) -> None:
        super().__init__(key, launcher)
        self.option, self.asked = config.option, asked or [(key.course.assignment.checks, "")]
        self.tasks = key.course.choose(config.option.task)
        self.submission = read_submission(path, key.course)
        self.report: Report | None = None
        self.final: dict[pytest.Item, CheckReport] = {}
        self.debugged: InProcessCode | None = None
        self.checks = as_seen_from(config.rootpath, key.course.assignment.checks)
        files = check_files(key.course)  # all of them: a task may need the outcomes of others
        config.args = [str(self.checks / Path(file).name) for file in files]
        if config.option.tbstyle == "auto":  # the report says it all, and better
            config.option.tbstyle, config.option.no_summary = "no", True

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        accept_any_text()
        keep_out_of_the_way(session.config)

    def backstop(self, check: Check) -> float:
        return 0 if self.option.in_process else super().backstop(check)

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool:
        """Go straight to the checks, whatever the project around them says to leave out."""
        return not (self.checks.is_relative_to(collection_path) or collection_path.parent == self.checks)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> pytest.Module:
        """Give a file of checks an id even if it lies outside pytest's root folder, where pytest would give it none."""
        assignment, root = self.key.course.assignment, parent.config.rootpath
        base = root if module_path.is_relative_to(root) else assignment.folder.parent
        module = pytest.Module.from_parent(parent, path=module_path, nodeid=module_path.relative_to(base).as_posix())
        module.obj = assignment.module(f"checks.{module_path.stem}")
        return module

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        wanted = [self.items[check] for task in self.tasks for check in task.checks]
        items[:] = [item for item in wanted if item in items and self.was_asked_for(item)]

    def was_asked_for(self, item: pytest.Item) -> bool:
        """Return whether the paths on the command line take in a check."""
        file = self.key.course.assignment.checks / item.path.name
        return any(file.is_relative_to(path) and name in ("", item.name) for path, name in self.asked)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if session.testsfailed or self.option.collectonly or self.option.setuponly or not session.items:
            return None
        checks = [check for check, item in self.items.items() if item in session.items]
        code = self.student_code()
        try:
            self.report = grade(code, self.key, self.run, self.tasks, checks, self.option.maxfail or 0)
        except UsageError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        except GraderFault as error:
            pytest.exit(f"the grader itself failed, so no score is given: {error}", pytest.ExitCode.INTERNAL_ERROR)
        by_id = {check.id: check for check in checks}
        results = {by_id[each.id]: each for task in self.report.tasks for each in task.checks if each.was_chosen}
        if self.option.replay or self.option.usepdb:
            self.replay(results, code.rescues)
        self.final = {self.items[check]: result for check, result in results.items()}
        for item in self.final:
            if not session.shouldfail:
                item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return True

    def student_code(self) -> StudentCode:
        """Return what runs the student's code for the grading."""
        if not self.option.in_process:
            return StudentCode(self.submission, self.key.course, self.launcher)
        from ..running.in_process import InProcessCode

        unseen = self.option.replay
        timed = unseen or not editor_is_debugging()
        self.debugged = InProcessCode(self.submission, self.key.course, self.launcher, unseen=unseen, timed=timed)
        return self.debugged

    def pytest_enter_pdb(self) -> None:
        if self.debugged:
            self.debugged.deadline.lift()

    def replay(self, results: dict[Check, CheckReport], rescues: Rescues) -> None:
        """Make each failing call again, where a debugger can stop in it. If none fails, make the written calls."""
        from ..plain.running import run_test
        from ..running.in_process import InProcessCode

        failing = {check: result for check, result in results.items() if result.status != "passed"}
        timed = not (self.option.usepdb or editor_is_debugging())
        code = self.debugged = InProcessCode(
            self.submission, self.key.course, self.launcher, rescues=rescues, timed=timed
        )
        try:
            for check, result in (failing or results).items():
                module, call = check.task.part.name, result.outcome.call
                calls = [call] if call else [case.call for case in check.cases]
                clock = code.clock(check.task.part)
                again: Any = partial(run_test, check, code) if check.test else partial(code.call, module, calls, clock)
                if self.option.replay:
                    print(f"\n{check.task.id}: {result.title}\n{feedback_for(result) or 'It passes.'}")
                    again()
                elif call or (check.test and failing):
                    print(f"\nThis call fails its check. Here it is again, in the debugger:\n{feedback_for(result)}")
                    again(mode="debug")
                    pytest.exit("Left the debugger.")
        finally:
            code.finish()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool:
        """Run a check unreported, or once all is graded, report it. VS Code learns a check's file from this hook."""
        if item in self.final:
            log(item, self.final[item])
        else:
            run_unreported(item)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        return hide_from_listeners(super().pytest_runtest_makereport(item, call))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self) -> Generator[None, None, None]:
        if self.debugged:
            self.debugged.finish()
        yield
        if self.report:
            accept_any_text()
            print()
            print_report(self.report)
            report_to_github(self.report)


def as_seen_from(root: Path, path: Path) -> Path:
    """Return a path as an editor names it, if that has opened the root folder through a link or a mapped drive."""
    return root / path.relative_to(root.resolve()) if path.is_relative_to(root.resolve()) else path


def log(item: pytest.Item, check: CheckReport) -> None:
    """Give pytest's own reporters, and an editor's, the final outcome of a check."""
    points: Any = [("score", check.score), ("max_score", check.max_score)]
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for when in ("setup", "call", "teardown"):
        failed = when == "call" and check.status != "passed"
        text = f"{check.id.partition('/')[0]}: {check.title}\n{feedback_for(check)}" if failed else None
        report = pytest.TestReport(
            item.nodeid, item.location, {}, "failed" if failed else "passed", text, when, user_properties=points
        )
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
