"""The options that several commands share."""

import argparse
from pathlib import Path

from ...engine.front.cli import Parser


def add_course_options(parser: Parser, seed: bool = False, jobs: bool = False) -> None:
    """Add the options that several commands share."""
    parser.add_argument("--config", type=Path, metavar="FILE", help="a course.toml; flags win over it")
    parser.add_argument("--assignment", type=Path, metavar="DIR", help="a folder that holds another assignment")
    parser.add_argument("--parts", metavar="LIST", help="part names with commas, or all")
    if seed:
        parser.add_argument("--seed", type=int, metavar="N", help="chooses the generated cases (default: the config's)")
    if jobs:
        parser.add_argument("--jobs", type=positive, metavar="N", help="submissions at a time (default: the cores)")


def positive(text: str) -> int:
    """Return a whole number that is at least 1."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
