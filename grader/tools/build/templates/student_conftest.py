"""Say in one line that pytest was started outside the download, where it does not find pytest.ini."""

from pathlib import Path

import pytest


def pytest_ignore_collect(config: pytest.Config) -> None:
    if not config.pluginmanager.has_plugin("grader.plugin"):
        home = Path(__file__).resolve().parent.parent
        pytest.exit(f"Run check.py, or start pytest in the folder that holds it: {home}", pytest.ExitCode.USAGE_ERROR)
