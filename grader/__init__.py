"""A grader for programming assignments. Checks are written with the names that this file offers."""

from importlib import import_module

TYPE_CHECKING = False  # as in typing, which must not be imported yet
if TYPE_CHECKING:
    from typing import Any

HOMES = {
    "Assignment": "engine.model.assignment",
    **dict.fromkeys(["Part", "after", "with_files", "with_input"], "rubric"),
    "Answers": "answers",
    **dict.fromkeys(["Shape", "Thing", "Call"], "calls"),
    **dict.fromkeys(["asks_again", "changes", "exits", "prints", "raises", "shows", "writes"], "cases"),
    **dict.fromkeys(["close", "same"], "compare"),
}


def __getattr__(name: str) -> "Any":
    """Import a name when it is first used. Until `main` has run, an import could find a student's json.py."""
    if name not in HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(import_module(f"grader.{HOMES[name]}"), name)
