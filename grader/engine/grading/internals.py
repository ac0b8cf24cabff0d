"""The only file that imports pytest's internals, for what no public hook can do. plain/inner_pytest.py uses some."""

from typing import cast

import pytest
from _pytest import assertion as assertion
from _pytest.config import _prepareconfig as _prepareconfig
from _pytest.runner import runtestprotocol as runtestprotocol


def run_unreported(item: pytest.Item) -> None:
    """Set up, call and tear down a check without telling any reporter, and leave it ready to be run again."""
    folder = item.listchain()[-3]  # named as what comes next, so that pytest keeps it set up
    runtestprotocol(item, log=False, nextitem=cast(pytest.Item, folder))


def call_alone(item: pytest.Function, fixtures: dict[str, object]) -> BaseException | None:
    """Have pytest call a check with these fixtures, and return what it raised. Set-up and reports would cost more."""
    item.funcargs = fixtures
    call = pytest.CallInfo.from_call(item.runtest, "call", reraise=KeyboardInterrupt)
    return call.excinfo.value if call.excinfo else None


def hide_from_listeners(report: pytest.TestReport) -> pytest.TestReport:
    """Mark a failure as expected, so that pytest does not call `pytest_exception_interact` for it.

    That hook would open --pdb in the check, and VS Code would take a failure with no message as the check's result.
    """
    report.wasxfail = ""
    return report


def keep_out_of_the_way(config: pytest.Config) -> None:
    """Remove one of pytest's own plugins, by a name that it does not document."""
    config.pluginmanager.unregister(name="lfplugin-collwrapper")  # or --last-failed would not collect every check
