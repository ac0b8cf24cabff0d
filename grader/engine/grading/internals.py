"""The only file that touches pytest's internals, for two things that no public hook can do."""

from typing import cast

import pytest
from _pytest.runner import runtestprotocol


def run_unreported(item: pytest.Item) -> None:
    """Set up, call and tear down a check without telling any reporter, and leave it ready to be run again."""
    folder = item.listchain()[-3]  # named as what comes next, so that pytest keeps it set up
    runtestprotocol(item, log=False, nextitem=cast(pytest.Item, folder))


def keep_out_of_the_way(config: pytest.Config) -> None:
    """Remove two of pytest's own plugins, by names that it does not document."""
    config.pluginmanager.unregister(name="lfplugin-collwrapper")  # or --last-failed would not collect every check
    config.pluginmanager.unregister(name="pdbinvoke")  # or --pdb would open in the check, not in the student's code
