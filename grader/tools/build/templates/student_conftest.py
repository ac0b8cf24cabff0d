"""Say in one line that pytest was started outside the download, where it does not find pytest.ini."""

from pathlib import Path

import pytest

HOME = Path(__file__).resolve().parent.parent


def pytest_ignore_collect(config: pytest.Config) -> "bool | None":
    """Without their plugin, the checks can only end in pages of errors."""
    return None if config.pluginmanager.has_plugin("grader.engine.front.plugin") else True


def pytest_collection_finish(session: pytest.Session) -> None:
    if not session.config.pluginmanager.has_plugin("grader.engine.front.plugin") and not session.items:
        pytest.exit(f"Run check.py, or start pytest in the folder that holds it: {HOME}", pytest.ExitCode.USAGE_ERROR)
