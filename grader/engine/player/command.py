"""The `play` command, for students and for staff. It imports the rest only when it runs."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..front.cli import add_command, save
from ..model.course import Course
from ..model.errors import GraderFault, UsageError
from ..model.submission import Submission
from ..report.harmless import harmless_line
from ..running.launcher import Launcher

if TYPE_CHECKING:
    from ..front.cli import Commands
    from .scenes import Scene

CourseOf = Callable[[argparse.Namespace], Course]
Reference = Callable[[Course], Submission]
UNCONFINED = "grader: warning: student code is guarded but not confined on this system, so it can escape on purpose."


def add_play(commands: "Commands", course_of: CourseOf, reference: Reference | None = None) -> None:
    """Add the command. Staff pass `reference`, which gives the solution's modules."""
    does = "Animate a scene that a submission's own code computes."
    start = "grader play submission/" if reference else "python -m grader play ."
    run = partial(play, course_of, reference)
    parser = add_command(commands, "play", does, f"{start} --scene NAME --out scene.html", run)
    parser.add_argument("submission", type=Path, metavar="SUBMISSION", help="a folder, a zip or a .py file")
    scene = parser.add_argument("--scene", required=True, metavar="NAME")
    vars(scene).update(help="%(names)s", names=SceneNames(None if reference else course_of))
    parser.add_argument("--out", type=web_page, required=True, metavar="FILE.html", help="the page to write")
    if reference:
        parser.add_argument("--reference", action="store_true", help="draw the solution's film over it, dashed")
        parser.add_argument("--config", type=Path, metavar="FILE", help="a course.toml, for its limits and assignment")
        parser.add_argument("--assignment", type=Path, metavar="DIR", help="a folder that holds another assignment")


class SceneNames:
    """The help of --scene. It is worked out only if it is printed, so that other commands load no scene."""

    def __init__(self, students_course: CourseOf | None) -> None:
        self.students_course = students_course

    def __str__(self) -> str:
        from ..front.loading import load_assignment
        from .scenes import all_scenes, scenes_of

        if self.students_course:
            return ", ".join(scenes_of(self.students_course(argparse.Namespace()))) or "this assignment has none"
        return f"{', '.join(all_scenes(load_assignment()))}, or one of another assignment's"


def play(course_of: CourseOf, reference: Reference | None, options: argparse.Namespace) -> int:
    """Write a scene's page. The exit status is 1 if the submission's code could not finish the scene."""
    from ..intake.submission import read_submission
    from .film import shoot
    from .page import page_of
    from .remarks import remarks_on, why_it_stopped

    course, overlay = course_of(options), None
    scene = chosen_scene(options.scene, course, any_part=reference is not None)
    course = replace(course, parts=(scene.part, *(part for part in course.parts if part != scene.part)))
    submission = read_submission(options.submission, course)
    with Launcher() as launcher:
        film = shoot(scene, submission, course, launcher)
        remarks = remarks_on(scene, film, submission, course, launcher)
        if reference and options.reference:
            overlay = shoot(scene, reference(course), course, launcher)
    if overlay and overlay.fault:
        raise GraderFault(f"The solution could not finish the scene. {' '.join(why_it_stopped(overlay.fault))}")
    if reference and not film.confined:
        print(UNCONFINED, file=sys.stderr)
    save(options.out, page_of(course.assignment, scene, film, remarks, overlay))
    for remark in remarks:
        print(remark.time + remark.text)
    print(harmless_line(f"Wrote {options.out}. Open it in a browser."))
    return 1 if film.fault else 0


def chosen_scene(name: str, course: Course, any_part: bool) -> "Scene":
    """Return the scene with this name. Staff may play that of any part, but a download holds its own parts alone."""
    from .scenes import all_scenes, scenes_of

    scenes = all_scenes(course.assignment)
    playable = scenes if any_part else scenes_of(course)
    if name in playable:
        return playable[name]
    if not playable:
        raise UsageError("This assignment has no scenes.")
    if name in scenes:
        part = scenes[name].part
        raise UsageError(f"This assignment has no {part}.py, which {name} needs. Its scenes: {', '.join(playable)}.")
    raise UsageError(f"invalid choice of scene: {name!r}. The scenes are {', '.join(playable)}.")


def web_page(text: str) -> Path:
    """Return the path to write. It must be a page's, so that a slip cannot overwrite a student's work."""
    if not text.lower().endswith((".html", ".htm")):
        raise argparse.ArgumentTypeError(f"{text!r} does not end in .html")
    return Path(text)
