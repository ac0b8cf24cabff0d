"""The fixture `page`: a tab of Chromium. A test module gets it with `pytest_plugins = ["browser"]`."""

import functools
import os
import shutil

import pytest

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@functools.cache
def launch(config):
    """Start one Chromium for the whole run: the program that CHROMIUM names, or else one on PATH."""
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        pytest.skip("no Chromium on PATH or in the CHROMIUM variable")
    playwright = pytest.importorskip("playwright.sync_api").sync_playwright().start()
    config.add_cleanup(playwright.stop)
    chromium = playwright.chromium.launch(executable_path=program)
    config.add_cleanup(chromium.close)
    return chromium


@pytest.fixture
def page(pytestconfig):
    """A Playwright page. The test fails on a console error, or on a request for anything but a file."""
    context = launch(pytestconfig).new_context(offline=True, viewport={"width": 1100, "height": 800})
    tab = context.new_page()
    faults = []

    def on_console(message):
        if message.type == "error":
            faults.append(f"console error: {message.text}")

    def on_request(request):
        if not request.url.startswith(("file:", "data:")):
            faults.append(f"request for {request.url}")

    tab.on("console", on_console)
    tab.on("request", on_request)
    tab.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    yield tab
    context.close()
    assert not faults
