"""A second pytest, for plain tests. A test's file is imported again for each run, so it is collected again too."""

import ast
import os
from pathlib import Path
from types import ModuleType
from typing import Any, cast
from unittest import SkipTest, TestCase, TestResult, TestSuite

import pytest

from ..grading.internals import _prepareconfig, assertion, runtestprotocol
from ..worker.handles.stand_ins import is_stand_in

HEEDED = {"skip", "skipif", "xfail", "parametrize", "filterwarnings"}  # the marks that pytest acts on


def with_explained_asserts(source: bytes, path: Path) -> ast.Module:
    """Parse a file, with each `assert` rewritten as pytest does."""
    tree = ast.parse(source, str(path))
    assertion.rewrite.rewrite_asserts(tree, source, str(path))
    return tree


def keep_comparisons(patch: pytest.MonkeyPatch, compared: list[Any]) -> None:
    """Have a failing `assert a == b` put its two sides in a list."""
    patch.setattr(pytest.mark, "_config", None)  # and let a test have any mark

    def note_sides(sign: str, *sides: Any) -> None:
        if sign == "==":
            compared.extend(sides)

    patch.setattr(assertion.util, "_reprcompare", note_sides)


def needs_pytest(item: pytest.Function) -> bool:
    """Return whether a test needs more than its own `parametrize`. To collect it again would take most of its time."""
    marks = [each for each in item.iter_markers() if each.name in HEEDED]
    own = [each for each in getattr(item.function, "pytestmark", []) if each.name == "parametrize"]
    if len(marks) != len(own) or any(len(each.args) != 2 or "indirect" in each.kwargs for each in own):
        return True
    given = {name for each in own for name in names_in(each)}
    given |= {"request"} if issubclass(item.cls or object, TestCase) else set()
    return any(name not in given and not name.startswith("_unittest") for name in item.fixturenames)


def names_in(mark: pytest.Mark) -> list[str]:
    return mark.args[0].replace(",", " ").split() if isinstance(mark.args[0], str) else list(mark.args[0])


def parameters(function: Any, position: int) -> dict[str, Any]:
    """Return the arguments of one of the tests that a function's `parametrize` marks make, in pytest's order."""
    marks = [each for each in getattr(function, "pytestmark", []) if each.name == "parametrize"]
    named: dict[str, Any] = {}
    for mark in reversed(marks):
        rows, names = list(mark.args[1]), names_in(mark)
        position, index = divmod(position, len(rows))
        is_bare = isinstance(mark.args[0], str) and "," not in mark.args[0]
        row = (
            rows[index].values
            if type(rows[index]) is type(pytest.param())
            else [rows[index]]
            if is_bare
            else rows[index]
        )
        named.update(zip(names, row, strict=True))
    if position:
        raise AssertionError("With your code, the file of tests does not make this test.")
    return named


def run_directly(holder: Any, name: str, named: dict[str, Any]) -> list[BaseException]:
    """Run a test of a module, or of a class, that does not need pytest. Return all that it raises."""
    errors: list[BaseException] = []

    class Result(TestResult):
        def addError(self, test: Any, error: Any) -> None:
            errors.append(error[1])

        def addSubTest(self, test: Any, subtest: Any, error: Any) -> None:
            errors.extend(error[1:2] if error else ())

        def addSkip(self, test: Any, reason: Any = "") -> None:
            errors.append(SkipTest("It is skipped, or expected to fail."))

        addFailure, addExpectedFailure, addUnexpectedSuccess = addError, addSkip, addSkip  # type: ignore[assignment]

    if isinstance(holder, type) and issubclass(holder, TestCase):
        result = Result()
        result.buffer = True  # so that a test can read sys.stdout, and finds only what it has printed itself
        TestSuite([holder(name)]).run(result)
    elif hasattr(getattr(holder() if isinstance(holder, type) else holder, name)(**named), "__await__"):
        errors.append(TypeError("pytest does not run an async test. Call asyncio.run() in a plain one."))
    return errors


class InnerPytest:
    """Has pytest's own fixtures, and no config or plugin of the user's."""

    def __init__(self) -> None:
        unused = "cacheprovider debugging doctest faulthandler junitxml pastebin setuponly setupplan stepwise"
        unused += " terminal threadexception unraisableexception warnings"
        options = ["-c", os.devnull, f"--rootdir={Path(__file__).parent}", "--noconftest", "-s", "--assert=plain"]
        options += ["--disable-plugin-autoload", *(f"-pno:{name}" for name in unused.split())]
        with pytest.MonkeyPatch.context() as patch:
            for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
                patch.delenv(variable, raising=False)
            self.config = _prepareconfig(options, [self])
        self.config.option.trace = self.config.option.usepdb = False
        self.session = pytest.Session.from_config(self.config)
        marks_config = pytest.mark._config
        self.config._do_configure()
        pytest.mark._config = marks_config  # the outer pytest's
        self.config.hook.pytest_sessionstart(session=self.session)
        self.fixtures = copied(vars(self.session._fixturemanager))
        self.wanted: list[str] = []
        self.position = 0
        self.errors: list[BaseException] = []

    def collect(self, module: ModuleType, path: Path, name: str = "", position: int = 0) -> list[pytest.Function]:
        """Return a module's tests, or else the one that has a name, less any parameters, and a position."""
        vars(self.session._fixturemanager).update(copied(self.fixtures))  # or each module's would pile up
        self.wanted, self.position = name.partition("[")[0].split("::") if name else [], position
        node = pytest.Module.from_parent(self.session, path=path, nodeid=path.name)
        node.obj = ModuleType(module.__name__)  # less what it has imported of the student's, which pytest would examine
        vars(node.obj).update({key: each for key, each in vars(module).items() if not is_stand_in(each)})
        return self.items_of(node)

    def items_of(self, node: Any) -> list[pytest.Function]:
        if isinstance(node, pytest.Function):
            return [node] if node.originalname in self.wanted or not self.wanted else []
        return [item for child in node.collect() for item in self.items_of(child)]

    def run(self, item: pytest.Function, folder: Path) -> list[BaseException]:
        """Run a test with its fixtures, and return all that they raise. `tmp_path` will lie in the folder."""
        cast(Any, self.config)._tmp_path_factory._basetemp = folder
        self.errors = []
        try:
            reports = runtestprotocol(item, log=False, nextitem=None)
        finally:
            self.session._setupstate.teardown_exact(None)  # even after a KeyboardInterrupt of the student's
        if any(hasattr(report, "wasxfail") and report.skipped for report in reports):
            return [pytest.xfail.Exception("It is expected to fail.")]
        return self.errors

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> list[pytest.Item] | None:
        return [] if self.wanted and name not in self.wanted else None

    @pytest.hookimpl(trylast=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if self.wanted and metafunc._calls:
            metafunc._calls = [metafunc._calls[self.position]]

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        """Keep what a test has raised. pytest's own report would spend milliseconds on a traceback."""
        self.errors += [call.excinfo.value] if call.excinfo else []
        if call.excinfo and isinstance(error := call.excinfo.value, pytest.FixtureLookupError):
            self.errors[-1] = AssertionError(f"It takes the argument {error.argname}, which is no fixture.")
        when: Any = call.when
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, "failed" if call.excinfo else "passed", None, when)


def copied(value: Any) -> Any:
    """Return a copy of some dicts and lists, with the same things in them."""
    if type(value) is dict:
        return {key: copied(each) for key, each in value.items()}
    return list(value) if type(value) is list else value
