"""The `play` command, for students and for staff. It imports the rest only when it runs."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..cli import add_command, save
from ..errors import GraderFault, UsageError

if TYPE_CHECKING:
    from ..cli import Commands
    from ..course import Course
    from ..intake.submission import Submission

    CourseOf = Callable[[argparse.Namespace], Course]
    Reference = Callable[[Course], Submission]

UNCONFINED = "grader: warning: student code is not confined on this system, so it can do whatever you can."


def add_play(commands: "Commands", course_of: "CourseOf", reference: "Reference | None" = None) -> None:
    """Add the command. Staff pass `reference`, which gives the solution's modules."""
    does = "Animate a scene that a submission's own code computes."
    example = f"{'grader play submission/' if reference else 'python -m grader play .'} --scene box --out box.html"
    parser = add_command(commands, "play", does, example, partial(play, course_of, reference))
    parser.add_argument("submission", type=Path, metavar="SUBMISSION", help="a folder, a zip or a .py file")
    parser.add_argument("--scene", required=True, metavar="NAME", help="one of the assignment's scenes")
    parser.add_argument("--out", type=web_page, required=True, metavar="FILE.html", help="the page to write")
    if reference:
        parser.add_argument("--reference", action="store_true", help="draw the solution's balls over them, dashed")
        parser.add_argument("--config", type=Path, metavar="FILE", help="a course.toml, for its limits")


def play(course_of: "CourseOf", reference: "Reference | None", options: argparse.Namespace) -> int:
    """Write a scene's page. The exit status is 1 if the submission's code could not finish the scene."""
    from dataclasses import replace

    from ..intake.submission import read_submission
    from ..report.harmless import harmless_line
    from ..worker.launcher import Launcher
    from .film import shoot
    from .page import page_of

    course, overlay = course_of(options), None
    if not course.assignment.scenes:
        raise UsageError("This assignment has no scenes.")
    scenes = course.assignment.module(f"checks.{course.assignment.scenes}")
    SCENES, remarks_on = scenes.SCENES, scenes.remarks_on
    if options.scene not in SCENES:
        raise UsageError(f"invalid choice of scene: {options.scene!r}. The scenes are {', '.join(SCENES)}.")
    scene = SCENES[options.scene]
    if not reference and scene.part not in course.modules:  # a download holds its own parts alone
        others = ", ".join(name for name in SCENES if SCENES[name].part in course.modules) or "none"
        raise UsageError(f"This assignment has no {scene.part}.py, which {scene.name} needs. Its scenes: {others}.")
    course = replace(course, parts=(*course.parts, scene.part))
    with Launcher() as launcher:
        film = shoot(scene, read_submission(options.submission, course), course, launcher)
        if reference and options.reference:
            overlay = shoot(scene, reference(course), course, launcher)
    if overlay and overlay.fault:
        raise GraderFault(f"The solution could not finish the scene. {' '.join(overlay.fault.splitlines())}")
    if reference and not film.confined:
        print(UNCONFINED, file=sys.stderr)
    save(options.out, page_of(scene, film, overlay))
    said = "\n".join([*remarks_on(scene, film), harmless_line(f"Wrote {options.out}. Open it in a browser.")])
    print(said)
    return 1 if film.fault else 0


def web_page(text: str) -> Path:
    """Return the path to write. It must be a page's, so that a slip cannot overwrite a student's work."""
    if not text.lower().endswith((".html", ".htm")):
        raise argparse.ArgumentTypeError(f"{text!r} does not end in .html")
    return Path(text)
