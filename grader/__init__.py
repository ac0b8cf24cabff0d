"""A grader for programming assignments. Checks are written with the names that this file offers."""

from importlib import import_module

HOMES = {"Assignment": "engine.assignment", "Answers": "answers", "Part": "rubric", "Shape": "calls"}


def __getattr__(name: str) -> object:
    """Import a name when it is first used. Until `main` has run, an import could find a student's json.py."""
    if name not in HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(import_module(f"grader.{HOMES[name]}"), name)
