"""A second pytest, for plain tests. A test's file is imported again for each run, so it is collected again too."""

import ast
import os
from pathlib import Path
from types import ModuleType
from typing import Any, cast

import pytest

from ..grading.internals import _prepareconfig, assertion, runtestprotocol
from ..worker.handles.stand_ins import is_stand_in

COMPARED: list[Any] = []  # the two sides of the last `assert a == b` that a plain test has failed


def with_explained_asserts(source: bytes, path: Path) -> ast.Module:
    """Parse a file, with each `assert` rewritten as pytest does."""
    tree = ast.parse(source, str(path))
    assertion.rewrite.rewrite_asserts(tree, source, str(path))
    return tree


class InnerPytest:
    """Has pytest's own fixtures, and no config or plugin of the user's."""

    def __init__(self) -> None:
        unused = "cacheprovider debugging doctest faulthandler junitxml pastebin setuponly setupplan stepwise"
        unused += " terminal threadexception unraisableexception"
        options = ["-c", os.devnull, f"--rootdir={Path(__file__).parent}", "--noconftest", "-s", "--assert=plain"]
        options += ["--disable-plugin-autoload", *(f"-pno:{name}" for name in unused.split())]
        with pytest.MonkeyPatch.context() as patch:
            for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
                patch.delenv(variable, raising=False)
            self.config = _prepareconfig(options, [self])
        self.config.option.trace = self.config.option.usepdb = False
        self.session = pytest.Session.from_config(self.config)
        self.config._do_configure()
        self.config.hook.pytest_sessionstart(session=self.session)
        self.fixtures = copied(vars(self.session._fixturemanager))
        self.wanted: list[str] = []
        self.position = 0
        self.errors: list[BaseException] = []

    def collect(self, module: ModuleType, path: Path, name: str, position: int) -> list[pytest.Function]:
        """Return a module's tests, or else the one that has a name, less any parameters, and a position."""
        vars(self.session._fixturemanager).update(copied(self.fixtures))  # or each module's would pile up
        self.wanted, self.position = name.partition("[")[0].split("::") if name else [], position
        node = pytest.Module.from_parent(self.session, path=path, nodeid=path.name)
        node.obj = module
        return self.items_of(node)

    def items_of(self, node: Any) -> list[pytest.Function]:
        if isinstance(node, pytest.Function):
            return [node] if node.originalname in self.wanted or not self.wanted else []
        return [item for child in node.collect() for item in self.items_of(child)]

    def run(self, item: pytest.Function, folder: Path) -> list[BaseException]:
        """Run a test with its fixtures, and return all that they raise. `tmp_path` will lie in the folder."""
        cast(Any, self.config)._tmp_path_factory._basetemp = folder
        self.errors, COMPARED[:] = [], []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                assertion.util, "_reprcompare", lambda sign, *sides: COMPARED.extend(sides if sign == "==" else ())
            )
            reports = runtestprotocol(item, log=False, nextitem=None)
        if any(hasattr(report, "wasxfail") and report.skipped for report in reports):
            return [pytest.xfail.Exception("It is expected to fail.")]
        return self.errors

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str, obj: object) -> list[pytest.Item] | None:
        """Pass over every other test, and whatever a file has imported of the student's."""
        return [] if is_stand_in(obj) or (self.wanted and name not in self.wanted) else None

    @pytest.hookimpl(trylast=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if self.wanted and metafunc._calls:
            metafunc._calls = [metafunc._calls[self.position]]

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        """Keep what a test has raised. pytest's own report would spend milliseconds on a traceback."""
        self.errors += [call.excinfo.value] if call.excinfo else []
        when: Any = call.when
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, "failed" if call.excinfo else "passed", None, when)


def copied(value: Any) -> Any:
    """Return a copy of some dicts and lists, with the same things in them."""
    if type(value) is dict:
        return {key: copied(each) for key, each in value.items()}
    return list(value) if type(value) is list else value
