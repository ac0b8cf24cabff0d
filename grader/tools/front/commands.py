"""The staff's commands. Each imports what it needs when it runs, so that `grade` starts fast."""

import argparse
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.front.cli import add_command, save
from ...engine.player.command import UNCONFINED, add_play
from ...engine.report.json_report import to_json
from ...engine.running.launcher import Launcher
from ..classroom.command import add_class
from ..key.solution import solution_with
from ..settings.config import course_of
from ..settings.options import add_course_options, positive

if TYPE_CHECKING:
    from ...engine.front.cli import Commands

BUILDS = {
    "student": ("The students' download: starter, handout, public checks, CI workflows.", "lab.zip"),
    "gradescope": ("The autograder to upload to Gradescope.", "autograder.zip"),
    "handout": ("The handout as offline web pages, from index.html.", "site"),
    "starter": ("The stubs, made from the solution, in DIR.", "starter"),
}
BROUGHT = {
    "solution": "the files that students write",
    "tests": "pytest or unittest files, or NAME.in and NAME.out (default: the solution's doctests)",
    "starter": "your own starter for those files (default: made from the solution)",
    "given": "modules and data that students get as they are",
}


def run_by(module: str, function: str) -> Callable[[argparse.Namespace], int]:
    """Return a command that is a function in a module of the tools, which it imports when it runs."""
    return lambda options: getattr(import_module(f"grader.tools.{module}"), function)(options)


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

    add_class(commands)

    example = "grader build student --out lab.zip"
    builds = add_command(commands, "build", "Make what a course hands out or uploads.", example, None)
    kinds = builds.add_subparsers(metavar="WHAT", required=True, dest="kind")
    for kind, (does, out) in BUILDS.items():
        parser = add_command(kinds, kind, does, f"grader build {kind} --out {out}", run_by("build.output", "build"))
        parser.add_argument("--out", type=Path, required=True, metavar="FILE.zip" if "." in out else "DIR")
        add_course_options(parser)

    example = "grader audit --parts all"
    parser = add_command(commands, "audit", "Test the checks themselves.", example, run_by("audit.run", "audit"))
    add_course_options(parser, seed=True, jobs=True)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the findings as JSON")
    parser.add_argument("--task", action="append", default=[], metavar="ID", help="only this task; may repeat")
    parser.add_argument("--seeds", type=positive, default=3, metavar="N", help="seeds to compare (default: 3)")
    parser.add_argument("--no-mutants", action="store_true", help="leave out the mutants, which take longest")

    add_play(commands, course_of, solution_with)

    example = "grader new grains --solution grains.py --tests grains_test.py"
    parser = add_command(commands, "new", "Start an assignment of your own.", example, run_by("new.command", "new"))
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new folder; with no options, it gets an example")
    for name, holds in BROUGHT.items():
        parser.add_argument(f"--{name}", type=Path, action="extend", nargs="+", default=[], metavar="PATH", help=holds)


def grade(options: argparse.Namespace) -> int:
    """Grade one submission."""
    with Launcher() as launcher:
        from ...engine.front.judge import with_session
        from ...engine.intake.submission import read_submission
        from ...engine.report.github import report_to_github
        from ...engine.report.text import print_report
        from ..key.answer_key import AnswerKey
        from ..key.vetting import vet_checks

        course = course_of(options)
        vet_checks(course)
        tasks, submission = course.choose(options.task), read_submission(options.submission, course)
        key = AnswerKey(course, launcher, options.public)
        report = with_session(key, launcher, lambda session: session.grade(submission, tasks))
    if not report.confined:
        print(UNCONFINED, file=sys.stderr)
    if options.json:
        save(options.json, to_json(report))
    if options.junit:
        from ...engine.report.junit import to_junit

        save(options.junit, to_junit(report))
    if options.html:
        from ..handout.feedback import feedback_page

        save(options.html, feedback_page(report))
    print_report(report, f"The feedback page is {options.html}" if options.html else "")
    report_to_github(report)
    return 0 if report.has_full_marks else 1
