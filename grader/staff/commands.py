"""The staff's commands. Each imports what it needs when it runs, so that `grade` starts fast."""

import argparse
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ..cli import Parser, add_command, save
from ..play.command import UNCONFINED, add_play
from ..worker.launcher import Launcher

if TYPE_CHECKING:
    from ..cli import Commands
    from ..course import Course
    from ..submission import Submission

PLATFORMS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope", "plain")
BUILDS = {
    "student": ("The students' download: starter, handout, public checks, CI workflows.", "collisions.zip"),
    "gradescope": ("The autograder to upload to Gradescope.", "autograder.zip"),
    "handout": ("The handout as offline web pages, from index.html.", "site"),
    "starter": ("The stubs, made from the solution, as DIR/collisions/.", "starter"),
}


def add_commands(commands: "Commands") -> None:
    """Add every command."""
    example = "grader grade submission/ --html feedback.html"
    parser = add_command(commands, "grade", "Grade one folder, zip or .py file.", example, grade)
    parser.add_argument("submission", type=Path, metavar="SUBMISSION")
    add_course_options(parser, seed=True)
    parser.add_argument("--task", action="append", default=[], metavar="ID", help="only this task; may repeat")
    parser.add_argument("--public", action="store_true", help="only the written cases, as students run them")
    for form in ("JSON", "HTML", "JUnit"):
        parser.add_argument(f"--{form.lower()}", type=Path, metavar="FILE", help=f"also write the report as {form}")

    example = "grader class submissions.zip --out graded --gradebook export.csv --column Collisions"
    parser = add_command(commands, "class", "Grade a whole class, and fill in its gradebook.", example, grade_class)
    parser.add_argument("download", type=Path, metavar="DOWNLOAD", help="a bulk download, or a folder of submissions")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where grades and feedback go")
    parser.add_argument("--gradebook", type=Path, metavar="FILE", help="your exported gradebook, to fill in")
    parser.add_argument("--column", metavar="NAME", help="the gradebook's column to fill")
    parser.add_argument("--overwrite", action="store_true", help="also replace grades already in that column")
    parser.add_argument("--ids", type=Path, metavar="FILE", help="links the download's ids to the gradebook's")
    parser.add_argument("--out-of", metavar="N", help="the column's maximum, if the gradebook does not state it")
    parser.add_argument("--due", metavar="TIME", help='mark later work as late, such as "2026-03-04 17:00"')
    parser.add_argument("--platform", choices=PLATFORMS, help="where the download came from, if its names mislead")
    add_course_options(parser, seed=True, jobs=True)

    example = "grader build student --out collisions.zip"
    builds = add_command(commands, "build", "Make what a course hands out or uploads.", example, None)
    kinds = builds.add_subparsers(metavar="WHAT", required=True, dest="kind")
    for kind, (does, out) in BUILDS.items():
        parser = add_command(kinds, kind, does, f"grader build {kind} --out {out}", build)
        parser.add_argument("--out", type=Path, required=True, metavar="FILE.zip" if "." in out else "DIR")
        add_course_options(parser)

    parser = add_command(commands, "audit", "Test the checks themselves.", "grader audit --parts all", audit)
    add_course_options(parser, seed=True, jobs=True)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the findings as JSON")
    parser.add_argument("--task", action="append", default=[], metavar="ID", help="only this task; may repeat")
    parser.add_argument("--seeds", type=positive, default=3, metavar="N", help="seeds to compare (default: 3)")
    parser.add_argument("--no-mutants", action="store_true", help="leave out the mutants, which take longest")

    add_play(commands, course_of, reference)


def add_course_options(parser: Parser, seed: bool = False, jobs: bool = False) -> None:
    """Add the options that several commands share."""
    parser.add_argument("--config", type=Path, metavar="FILE", help="a course.toml; flags win over it")
    parser.add_argument("--parts", metavar="LIST", help="part names with commas, or all (default: twod,ball)")
    if seed:
        parser.add_argument("--seed", type=int, metavar="N", help="chooses the generated cases (default: 0)")
    if jobs:
        parser.add_argument("--jobs", type=positive, metavar="N", help="submissions at a time (default: the cores)")


def positive(text: str) -> int:
    """Return a whole number that is at least 1."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def course_of(options: argparse.Namespace) -> "Course":
    """Return the course that a command's options describe."""
    from .config import load_course

    return load_course(options.config, getattr(options, "parts", None), getattr(options, "seed", None))


def reference(modules: list[str]) -> "Submission":
    """Return some modules of the solution, for `play` to draw beside a student's."""
    from .kit import solution_with

    return solution_with(modules)


def grade(options: argparse.Namespace) -> int:
    """Grade one submission."""
    with Launcher() as launcher:
        from ..referee import with_referee
        from ..report.github import report_to_github
        from ..report.text import print_report
        from ..submission import read_submission
        from .key import StaffKey

        course = course_of(options)
        tasks, submission = course.choose(options.task), read_submission(options.submission, course)
        key = StaffKey(course, launcher, options.public)
        report = with_referee(key, launcher, lambda referee: referee.grade(submission, tasks))
    if not report.confined:
        print(UNCONFINED, file=sys.stderr)
    if options.json:
        save(options.json, report.to_json())
    if options.junit:
        save(options.junit, import_module("grader.report.junit").to_junit(report))
    if options.html:
        save(options.html, import_module("grader.report.page").to_html(report))
    print_report(report)
    report_to_github(report, submission)
    return 0 if report.score == report.max_score else 1


def grade_class(options: argparse.Namespace) -> int:
    """Grade a class."""
    from .classroom.run import run

    return run(options)


def build(options: argparse.Namespace) -> int:
    """Make one of the builds."""
    from .build.output import build

    return build(options.kind, course_of(options), options.out)


def audit(options: argparse.Namespace) -> int:
    """Test the checks."""
    from .audit.run import run

    return run(course_of(options), options)
