"""Run one plain test on one submission. The test's file and the student's modules are imported afresh each time."""

import io
import math
import os
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any
from unittest import SkipTest

import pytest

from ...answers import Failure
from ...rubric import Check, Task
from ..model.fault import Fault
from ..model.plain_test import PlainTest
from ..running.deadline import Deadline
from ..running.student_code import StudentCode
from ..running.watchdog import Clock
from ..worker.protocol import Mode, Request
from ..worker.scratch import remove
from . import passes
from .examples import run_examples
from .failures import failure_of
from .fence import Fence
from .importing import Importer, Lost
from .inner_pytest import InnerPytest, keep_comparisons, parameters, run_directly
from .link import Link, clock_for, end_talk

HEADROOM = 4  # times the solution's own time, that a test may take unless the course sets a limit
SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, SkipTest)


def run_test(check: Check, code: StudentCode, mode: Mode = "judge") -> Failure | None:
    """Return how a check's plain test fails on some code, or None if it passes."""
    assert check.test
    task, test = check.task, check.test
    for module in test.names if task.target.kind != "program" else ():
        if module not in code.imported and module in code.course.assignment.parts:
            code.load_module(module, code.limits.seconds(task.part))  # which settles any rescue
    is_ordinary = type(code).ask is StudentCode.ask and not code.unloadable  # not so when it is traced or debugged
    if is_ordinary and passes.has(check, code):
        return None
    run, watched = Run(test, task, code, mode), Run(test, task, code, "watch")
    if failure := run.failure():
        failure.watch = lambda: watched.link.called if watched.failure() else []
    elif is_ordinary:
        passes.add(check, run.link)
    return failure


class Run:
    """One run. With `is_survey`, the code is the solution, and this run is to find out what the test needs."""

    def __init__(self, test: PlainTest, task: Task, code: StudentCode, mode: Mode, is_survey: bool = False) -> None:
        self.test, self.task, self.code, self.mode, self.is_survey = test, task, code, mode, is_survey
        self.assignment = code.course.assignment
        self.path = self.assignment.folder / (test.file or "checks/examples")
        self.was_skipped = False
        self.names: set[str] = set()  # the names in the test's own code

    def failure(self) -> Failure | None:
        """Run the test, and return how it fails. A survey keeps in the test what it has needed."""
        with self.surroundings(), ExitStack() as stack:
            try:
                errors = run_examples(self.test, self.importer) if self.test.examples else self.run_item()
            except BaseException as error:
                errors = [error]
            stack.enter_context(self.link.turn)  # a thread of the test's may still be waiting for an answer
            if not (errors or self.link.fence.cause):
                if self.is_survey:
                    self.note_needs()
                return None
            self.was_skipped = not self.link.fence.cause and all(isinstance(error, SKIPS) for error in errors)
            return failure_of(errors[0] if errors else None, self.link, self.test.hidden and not self.is_survey)

    def note_needs(self) -> None:
        """Keep in the test what the solution's run has shown."""
        test, folder = self.test, self.assignment.folder
        test.names = {own: self.importer.names_of(own) for own in self.importer.imported}
        test.seconds = 2 ** math.ceil(math.log2(max(HEADROOM * self.link.clock.cpu, 1)))
        test.imports = sorted(set(self.importer.imports))
        test.liberties = sorted(self.link.taken)
        imported = [Path(file).relative_to(folder).as_posix() for file in self.link.fence.files if file[0] != "<"]
        test.files = sorted({*test.files, *imported})

    def module(self) -> ModuleType:
        """Import the test's file. It gets the fixtures of a conftest.py beside it."""
        conftest = self.path.with_name("conftest.py")
        is_needed = conftest.is_file() if self.is_survey else any(conftest.match(each) for each in self.test.files)
        shared = vars(import_module(conftest.stem)) if is_needed else {}
        module = sys.modules[self.path.stem] = ModuleType(self.path.stem)
        self.importer.made.append(self.path.stem)
        vars(module).update({key: each for key, each in shared.items() if is_for_pytest(key, each)})
        self.importer.run(self.path, module)
        return module

    def run_item(self) -> list[BaseException]:
        """Run the test, and return what it raised."""
        module, test = self.module(), self.test
        holder = function = module
        for name in test.name.partition("[")[0].split("::"):
            holder, function = function, getattr(function, name)
        self.require([holder, function])
        items = inner_pytest().collect(module, self.path, test.name, test.position) if test.needs_pytest else []
        named = (
            getattr(getattr(items[0], "callspec", None), "params", {}) if items else parameters(function, test.position)
        )
        self.importer.is_importing = False
        while hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        self.names = names_in(function.__code__)
        self.require([*(vars(module).get(name) for name in sorted(self.names)), *named.values()])
        self.link.transcript.start()
        return (
            inner_pytest().run(items[0], Path(self.link.fence.folder)) if items else run_directly(holder, name, named)
        )

    def require(self, values: list[Any]) -> None:
        """Stop the test if it needs something that its file could not get."""
        for value in values:
            if type(value) is Lost:
                self.link.fence.stop(value.__lost__[1])

    @contextmanager
    def surroundings(self) -> Iterator[None]:
        """Give the test a folder, a terminal and random numbers of its own, and put back all that it may change."""
        assignment, code = self.assignment, self.code
        if self.test.needs_pytest and self.test.file:
            inner_pytest()  # before the fence is up
        if not code.running():
            code.ask(Request(action="end_talk"), 1, Clock(30))  # which starts a worker
        folder = os.path.realpath(tempfile.mkdtemp(prefix="grader-"))
        secret = [str(each) for each in (assignment.solution, assignment.staff, assignment.checks)]
        fence = Fence(folder, {f"{part}.py" for part in assignment.parts}, secret)
        with ExitStack() as stack:
            stack.callback(remove, folder)
            patch = stack.enter_context(pytest.MonkeyPatch.context())
            data = self.lay_out(Path(folder))
            patch.chdir(folder)
            patch.setattr(tempfile, "tempdir", folder)
            patch.setattr("threading.excepthook", lambda error: None)
            patch.setattr("unittest.main", lambda *arguments, **named: None)  # which a file may call with no guard
            for name in ("stdin", "stdout", "stderr"):
                patch.setattr(sys, name, io.StringIO())
                patch.setattr(sys, f"__{name}__", getattr(sys, name))  # which a test may put back
            patch.setattr(sys, "path", list(sys.path))
            patch.setattr(sys, "argv", ["main.py"])
            generators = ["random"]
            if "numpy" in assignment.imports:
                generators.append("numpy.random")
            for name in generators:
                module = import_module(name)
                module.seed(1)
                if not code.in_process:
                    patch.setattr(module, "seed", partial(self.seed, name, module.seed))
            self.link = Link(code, self.task, fence, None if self.is_survey else self.test.liberties, self.mode)
            self.link.withheld = data
            self.importer = Importer(self.link, self.path.parent, None if self.is_survey else self.test)
            stack.enter_context(warnings.catch_warnings(record=True))
            keep_comparisons(patch, self.link.transcript.compared)
            self.link.clock = clock_for(self.task, self.test, code)
            stack.callback(self.leave)
            if code.in_process:
                from .beside import share_the_process

                share_the_process(self.link, self.importer)
            else:
                stack.enter_context(Stall(self.link).after(5 * self.link.clock.seconds))
                stack.enter_context(fence)
            stack.enter_context(self.importer)
            yield

    def seed(self, module: str, real: Any, /, *arguments: Any, **named: Any) -> None:
        """Seed the worker's random numbers along with the judge's."""
        real(*arguments, **named)
        self.link.ask("seed", module, (*arguments, *named.values()))

    def leave(self) -> None:
        """End the conversation. The worker forgets it, and a stand-in that is still about can ask nothing more."""
        with self.link.turn:
            self.link.patches.undo()
            end_talk(self.code)
            self.link.fence.cause = self.link.fence.cause or Fault("lost")

    def lay_out(self, folder: Path) -> list[str]:
        """Fill a folder with the given files, an empty one for each of the student's, and the test's data.

        Return the names of the data. It is also where a test that is run from the folder above would look for it.
        """
        paths = [self.assignment.folder / name for name in self.test.files if not name.endswith(".py")]
        data = {path.relative_to(self.path.parent).as_posix(): path.read_bytes() for path in paths}
        if data and re.search(rf"""["']{self.path.parent.name}["'/]""".encode(), self.path.read_bytes()):
            data = {f"{self.path.parent.name}/{name}": content for name, content in data.items()} | data
        given = self.assignment.given_files()
        empty = {f"{module}.py": b"" for module in self.code.submission.modules}
        for name, content in (given | data | empty).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(b"" if name.endswith(".py") else content)
        return [name for name in data if name not in given]


class Stall(Deadline):
    """Interrupts the test's own code, if an answer has sent it into a loop. The watchdog times the worker."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.link, self.calls = link, 0

    def interrupted(self, number: int, frame: FrameType | None) -> None:
        is_moving, self.calls = self.calls != self.link.calls or not self.link.fence.is_up, self.link.calls
        if self.due and is_moving:
            self.due = False
        else:
            try:
                super().interrupted(number, frame)
            except BaseException as error:  # which neither the test nor the student's code may catch
                self.link.fence.cause = error
                raise


def is_for_pytest(name: str, value: Any) -> bool:
    """Return whether something in a conftest.py is a fixture, or the hook that parametrizes."""
    return name == "pytest_generate_tests" or type(value) is type(pytest.fixture(is_for_pytest))


def names_in(code: CodeType) -> set[str]:
    """Return the names that a function's code uses."""
    return set(code.co_names).union(*(names_in(each) for each in code.co_consts if isinstance(each, CodeType)))


@cache
def inner_pytest() -> InnerPytest:
    """Return the pytest that runs plain tests, whichever pytest grades."""
    return InnerPytest()
