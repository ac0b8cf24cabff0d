"""The options of `class` and `mark`. Each imports the rest only when it runs."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.front.cli import add_command
from ..settings.options import add_course_options

if TYPE_CHECKING:
    from ...engine.front.cli import Commands

PLATFORMS = ("gradescope", "moodle", "blackboard", "brightspace", "canvas", "plain")
FORGETTABLE = ("assignment", "config", "marks", "ids", "mended", "due", "parts", "seed", "out-of")


def add_class(commands: "Commands") -> None:
    """Add both commands."""
    example = "grader class submissions.zip --out graded --gradebook export.csv --column Homework"
    parser = add_command(commands, "class", "Grade a whole class, and fill in its gradebook.", example, grade_class)
    parser.add_argument("download", type=Path, metavar="DOWNLOAD", help="a bulk download, or a folder of submissions")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where grades and feedback go")
    parser.add_argument("--gradebook", type=Path, metavar="FILE", help="your exported gradebook, to fill in")
    parser.add_argument("--column", metavar="NAME", help="the gradebook's column to fill")
    parser.add_argument("--overwrite", action="store_true", help="also replace grades already in that column")
    parser.add_argument("--ids", type=Path, metavar="FILE", help="links the download's ids to the gradebook's")
    parser.add_argument("--marks", type=Path, action="append", metavar="FILE", help="marks and comments; may repeat")
    parser.add_argument("--mended", type=Path, metavar="DIR", help="DIR/ID/ is graded in place of that student's files")
    parser.add_argument("--out-of", metavar="N", help="the column's maximum, if the gradebook does not state it")
    parser.add_argument("--due", metavar="TIME", help='the due date, such as "2026-03-04 17:00"')
    parser.add_argument("--platform", choices=PLATFORMS, help="where the download came from, if its names mislead")
    parser.add_argument("--afresh", action="store_true", help="also grade again the work that has not changed")
    parser.add_argument("--forget", action="append", choices=FORGETTABLE, help="do without what the last run had")
    add_course_options(parser, seed=True, jobs=True)

    example = "grader mark graded --marks marks.csv"
    parser = add_command(commands, "mark", "Mark a graded class by hand, beside the code.", example, mark_class)
    parser.add_argument("results", type=Path, metavar="RESULTS", help="the --out of grader class")
    parser.add_argument("--marks", type=Path, required=True, metavar="FILE", help="your own .csv, new or not")
    parser.add_argument("--share", type=share, default=(1, 1), metavar="K/N", help="take one of N parts of the class")
    parser.add_argument("--port", type=int, metavar="N", help="the port on this computer (default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def share(text: str) -> tuple[int, int]:
    """Read a share of a class, such as 2/5."""
    match = re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"must be like 2/5, for the second of five parts, not {text!r}")
    return int(match[1]), int(match[2])


def grade_class(options: argparse.Namespace) -> int:
    """Grade a class."""
    from .run import run

    return run(options)


def mark_class(options: argparse.Namespace) -> int:
    """Serve the marking pages."""
    from .marking.server import serve

    return serve(options)
