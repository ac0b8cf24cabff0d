"""One file for each platform. To add one, write a file here that defines PLATFORM, and put its name in NAMES."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .record import Platform

NAMES = ("gradescope", "moodle", "blackboard", "brightspace", "canvas", "plain")  # the first wins a tie


def platform_named(name: str) -> "Platform":
    """Return a platform's record. Its file is imported only now, so that other commands start fast."""
    platform: Platform = import_module(f"{__name__}.{name}").PLATFORM
    return platform
