"""Run one plain test on one submission. The test's file and the student's modules are imported afresh each time."""

import inspect
import io
import os
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any
from unittest import SkipTest

import pytest

from ...answers import Failure
from ...rubric import Check, Task
from ..grading.internals import assertion
from ..model.fault import Fault
from ..model.plain_test import PlainTest
from ..running.deadline import Deadline
from ..running.student_code import StudentCode
from ..running.watchdog import Clock
from ..worker.protocol import Mode, Request
from ..worker.scratch import remove
from .beside import share_the_process
from .failures import failure_of
from .fence import Fence
from .importing import Importer
from .inner_pytest import InnerPytest
from .link import Link
from .tape import ENDINGS, UNREPEATABLE, Tape

SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, SkipTest)
FIXTURE = type(pytest.fixture(lambda: None))
SEED = 1  # not the worker's, or student code could draw the very number that a test has drawn


def run_test(check: Check, code: StudentCode, mode: Mode = "judge") -> Failure | None:
    """Return how a check's plain test fails on some code, or None if it passes."""
    assert check.test
    task, test = check.task, check.test
    for module in test.names if task.target.kind != "program" else ():
        if module not in code.imported and module in code.course.assignment.parts:
            code.load_module(module, code.limits.seconds(task.part))  # which settles any rescue
    run, watched = Run(test, task, code, mode), Run(test, task, code, "watch")
    failure = run.failure() if code.in_process or code.unloadable else from_tape(check, run)
    if failure:
        failure.watch = lambda: watched.link.called if watched.failure() else []
    return failure


def from_tape(check: Check, run: "Run") -> Failure | None:
    """Return how a test fails. It is run only once the replies differ from those of every earlier run."""
    tape = run.tape
    if (moment := tape.play(check)) in ENDINGS:
        outcome = ENDINGS[moment]
        return Failure(outcome, None) if outcome else None
    failure = run.failure()
    if tape.ahead or tape.is_cut:  # the test could not go on from what was played
        UNREPEATABLE.add(check)
        run.code.finish()
        return run_test(check, run.code)
    if not (failure and failure.fault):  # which would quote one student's lines
        tape.keep(check, failure.outcome if failure else None)
    return failure


class Run:
    """One run. With `is_survey`, the code is the solution, and what the test needs is written into it."""

    def __init__(self, test: PlainTest, task: Task, code: StudentCode, mode: Mode, is_survey: bool = False) -> None:
        self.test, self.code, self.is_survey = test, code, is_survey
        self.tape = Tape(test, task, code, mode)
        self.assignment = code.course.assignment
        self.path = self.assignment.folder / (test.file or "checks/examples")
        self.was_skipped = False
        self.names: set[str] = set()  # the names in the test's own code
        self.streams = {name: io.StringIO() for name in ("stdin", "stdout", "stderr")}

    def failure(self) -> Failure | None:
        """Run the test, and return how it fails."""
        with self.surroundings():
            try:
                errors = self.errors()
            except BaseException as error:
                errors = [error]
            with self.link.turn:  # a thread of the test's may still be waiting for an answer
                if self.link.fence.cause:
                    return failure_of(None, self.link)
                self.was_skipped = {isinstance(error, SKIPS) for error in errors} == {True}
                return failure_of(errors[0], self.link) if errors else None

    def errors(self) -> list[BaseException]:
        """Run the test, and return or raise whatever it raises."""
        if self.test.examples:
            from .examples import run_examples  # only now, since doctest is slow to import

            run_examples(self.importer)
            return []
        module, wanted = self.module(), self.test.name.partition("[")[0].split("::")
        self.importer.require([getattr(module, wanted[0])])
        item = InnerPytest().collect(module, self.path, self.test.name, self.test.position)[0]
        self.names = names_in(inspect.unwrap(item.function).__code__)
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else []
        self.importer.require([*map(vars(module).get, sorted(self.names)), *parameters])
        self.link.transcript.start()
        for stream in (self.streams["stdout"], self.streams["stderr"]):  # a test reads only its own prints
            stream.truncate(stream.seek(0))
        return InnerPytest().run(item, Path(self.link.fence.folder))

    def module(self) -> ModuleType:
        """Import the test's file. It gets the fixtures of a conftest.py beside it."""
        module = sys.modules[self.path.stem] = ModuleType(self.path.stem)
        self.importer.made.append(self.path.stem)
        conftest = self.path.with_name("conftest.py")
        if conftest.is_file() if self.is_survey else any(map(conftest.match, self.test.files)):
            for name, value in vars(import_module(conftest.stem)).items():
                if name == "pytest_generate_tests" or type(value) is FIXTURE:
                    setattr(module, name, value)
        self.importer.run(self.path, module)
        return module

    @contextmanager
    def surroundings(self) -> Iterator[None]:
        """Give the test a folder, a link and an importer of its own, and put back all that it may change."""
        assignment, code = self.assignment, self.code
        if self.test.file:  # before the fence is up
            InnerPytest()
        if not code.running():
            self.end_talk()  # which starts a worker
        folder = os.path.realpath(tempfile.mkdtemp(prefix="grader-"))
        secret = [str(each) for each in (assignment.solution, assignment.staff, assignment.checks)]
        fence = Fence(folder, {f"{part}.py" for part in assignment.parts}, secret)
        with ExitStack() as stack:
            stack.callback(remove, folder)
            data = self.lay_out(Path(folder))
            self.set_apart(stack.enter_context(pytest.MonkeyPatch.context()), folder)
            stack.enter_context(warnings.catch_warnings(record=True))
            self.link = link = Link(self.tape, fence, self.is_survey)
            link.files.withheld = data
            self.importer = Importer(link, self.path.parent)
            stack.callback(self.leave)
            stack.enter_context(self.importer)
            if code.in_process:
                share_the_process(link, self.importer)
            else:
                stack.enter_context(Stall(link).after(5 * self.tape.clock.seconds))
                stack.enter_context(fence)
            yield

    def set_apart(self, patch: pytest.MonkeyPatch, folder: str) -> None:
        """Make this process as a test would find a new one, with the same random numbers each time."""
        patch.chdir(folder)
        patch.setattr(tempfile, "tempdir", folder)
        patch.setattr(sys, "path", list(sys.path))
        patch.setattr(sys, "argv", ["main.py"])
        for name, stream in self.streams.items():
            patch.setattr(sys, name, stream)
            patch.setattr(sys, f"__{name}__", stream)  # which a test may put back
        patch.setattr("threading.excepthook", lambda error: None)
        patch.setattr("unittest.main", lambda *given, **named: None)  # a file may call it with no guard
        patch.setattr(pytest.mark, "_config", None)  # so that a test may have any mark
        patch.setattr(assertion.util, "_reprcompare", self.note_sides)
        for name in ["random", "numpy.random"] if "numpy" in self.assignment.imports else ["random"]:
            module = import_module(name)
            module.seed(SEED)
            if not self.code.in_process:
                patch.setattr(module, "seed", partial(self.seed, name, module.seed))

    def note_sides(self, sign: str, *sides: Any) -> None:
        """Hear of a comparison in an `assert` that has failed."""
        if sign == "==":
            self.link.transcript.compared = list(sides)

    def seed(self, module: str, real: Any, /, *arguments: Any, **named: Any) -> None:
        """Seed the worker's random numbers along with the judge's."""
        real(*arguments, **named)
        self.link.ask("seed", module, *arguments, *named.values())

    def end_talk(self) -> None:
        """Tell the worker that a test is over. One that has left something running is ended."""
        self.code.ask(Request(action="end_talk"), 1, Clock(30))
        self.code.loaded = set()

    def leave(self) -> None:
        """End the conversation. A stand-in that is still about can ask nothing more."""
        with self.link.turn:
            self.link.patches.undo()
            if self.code.running():
                self.end_talk()
            self.link.fence.cause = self.link.fence.cause or Fault("lost")

    def lay_out(self, folder: Path) -> list[str]:
        """Fill a folder with the given files, an empty one for each of the student's, and the test's data.

        Return the names of the data. It is also where a test that is run from the folder above would look for it.
        """
        home, given = self.path.parent, self.assignment.given_files()
        paths = [self.assignment.folder / name for name in self.test.files if not name.endswith(".py")]
        data = {path.relative_to(home).as_posix(): path.read_bytes() for path in paths}
        if data and re.search(rf"""["']{home.name}["'/]""".encode(), self.path.read_bytes()):
            data = {f"{home.name}/{name}": content for name, content in data.items()} | data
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
        is_moving = self.calls != self.link.calls or not self.link.fence.is_up
        self.calls = self.link.calls
        if self.due and is_moving:
            self.due = False
            return
        try:
            super().interrupted(number, frame)
        except BaseException as error:  # which neither the test nor the student's code may catch
            self.link.fence.cause = error
            raise


def names_in(code: CodeType) -> set[str]:
    """Return the names that a function's code uses."""
    inner = [names_in(each) for each in code.co_consts if isinstance(each, CodeType)]
    return set(code.co_names).union(*inner)
