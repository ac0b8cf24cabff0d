"""A second pytest, for plain tests. A test's file is imported again for each run, so it is collected again too."""

import os
from collections.abc import Generator
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from ..grading.internals import _prepareconfig, runtestprotocol
from ..worker.handles.stand_ins import is_stand_in

UNUSED_PLUGINS = """cacheprovider debugging doctest faulthandler junitxml pastebin setuponly setupplan
    stepwise terminal threadexception unraisableexception warnings"""
OPTIONS = ("argnames", "argvalues", "indirect", "ids", "scope")  # of `parametrize`, in order


@cache  # so there is only one
class InnerPytest:
    """Has pytest's own fixtures, and no config or plugin of the user's."""

    def __init__(self) -> None:
        options = ["-c", os.devnull, f"--rootdir={Path(__file__).parent}", "--noconftest", "-s"]
        options += ["--assert=plain", "--disable-plugin-autoload"]
        options += [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("PYTEST_ADDOPTS", raising=False)
            patch.delenv("PYTEST_PLUGINS", raising=False)
            patch.setattr(pytest.mark, "_config", None)  # so that the outer pytest gets its own back
            self.config: Any = _prepareconfig(options, [self])
            self.config.option.trace = self.config.option.usepdb = False
            self.session = pytest.Session.from_config(self.config)
            self.config._do_configure()
        self.config.hook.pytest_sessionstart(session=self.session)
        self.fixtures = copied(vars(self.session._fixturemanager))
        self.wanted: list[str] = []
        self.position, self.case_id = 0, ""
        self.errors: list[BaseException] = []

    def collect(self, module: ModuleType, path: Path, name: str = "", position: int = 0) -> list[Any]:
        """Return a module's tests, or only the one of a name, which has a position among its function's cases."""
        vars(self.session._fixturemanager).update(copied(self.fixtures))  # or they would pile up
        function, _, self.case_id = name.removesuffix("]").partition("[")
        self.wanted, self.position = function.split("::") if name else [], position
        node = pytest.Module.from_parent(self.session, path=path, nodeid=path.name)
        node.obj = ModuleType(module.__name__)  # less the student's things, which pytest would examine
        vars(node.obj).update({key: each for key, each in vars(module).items() if not is_stand_in(each)})
        return self.items_of(node)

    def items_of(self, node: Any) -> list[pytest.Function]:
        if isinstance(node, pytest.Function):
            return [node] if self.wanted[-1:] in ([], [node.originalname]) else []
        return [item for child in node.collect() for item in self.items_of(child)]

    def run(self, item: pytest.Function, folder: Path) -> list[BaseException]:
        """Run a test with its fixtures, and return all that they raise. `tmp_path` will lie in the folder."""
        self.config._tmp_path_factory._basetemp = folder
        self.errors = []
        try:
            reports = runtestprotocol(item, log=False, nextitem=None)
        finally:
            self.session._setupstate.teardown_exact(None)  # even after a student's KeyboardInterrupt
        if any(hasattr(report, "wasxfail") and report.skipped for report in reports):
            return [pytest.xfail.Exception("It is expected to fail.")]
        return self.errors

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str) -> list[pytest.Item] | None:
        """Pass over all but what is wanted. A function and a method may have one name."""
        names = [*collector.nodeid.split("::")[1:], name]
        return [] if self.wanted and names != self.wanted[: len(names)] else None

    @pytest.hookimpl(wrapper=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> Generator[None, None, None]:
        """Make only the wanted case, so that what student code gives for another cannot spoil it."""
        if self.wanted:
            for node in metafunc.definition.listchain():
                narrowed = map(self.with_one_row, reversed(node.own_markers))  # the last varies fastest
                node.own_markers[:] = reversed(list(narrowed))
        yield
        if self.wanted and metafunc._calls:
            assert self.position < len(metafunc._calls), "With your code, this test is not made."
            case = metafunc._calls[self.position]
            metafunc._calls = [replace(case, _idlist=[self.case_id])]  # a test may read its id

    def with_one_row(self, mark: pytest.Mark) -> pytest.Mark:
        """Return a `parametrize` with only the wanted case's row, and take that out of the position."""
        if mark.name != "parametrize":
            return mark
        options = dict(zip(OPTIONS, mark.args, strict=False), **mark.kwargs)
        if rows := list(options["argvalues"]):
            self.position, index = divmod(self.position, len(rows))
            options.update(argvalues=[rows[index]], ids=["case"])
        return pytest.mark.parametrize(**options).mark

    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> pytest.TestReport:
        """Keep what a test has raised. pytest's own report would spend milliseconds on a traceback."""
        if call.excinfo:
            error = call.excinfo.value
            if isinstance(error, pytest.FixtureLookupError):
                error = AssertionError(f"It takes the argument {error.argname}, which is no fixture.")
            self.errors.append(error)
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, call.when)


def copied(value: Any) -> Any:
    """Return a copy of some dicts, lists and sets, with the same things in them."""
    if type(value) is dict:
        return {key: copied(each) for key, each in value.items()}
    return value.copy() if type(value) in (list, set) else value
