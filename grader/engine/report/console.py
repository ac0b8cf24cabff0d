"""The one place that sets up the console."""

import io
import os
import sys


def accept_any_text() -> None:
    """Have a character that the console's encoding lacks be written as its code, and not raise."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def shows_colour() -> bool:
    """Return whether standard output is a terminal that takes colour codes. IDLE's only claims to be one."""
    terminal = isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.isatty()
    colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if colour and sys.platform == "win32":
        os.system("")  # switches the older console to escape codes
    return colour


def editor_is_debugging() -> bool:
    """Return whether this process runs under VS Code's debugger or PyCharm's. Both are built on pydevd."""
    return "pydevd" in sys.modules
