"""What the player knows of a scene. An assignment's own class adds the rest: docs/play.md says how."""

from dataclasses import dataclass, field
from pathlib import Path

from ..model.assignment import Assignment
from ..model.course import Course
from ..model.fault import Fault
from ..model.note import Note


@dataclass
class Film:
    """What a submission's code made of a scene."""

    frames: list[list[float]] = field(default_factory=list)
    broken_laws: dict[str, int] = field(default_factory=dict)  # the first frame that broke each
    subjects: dict[str, list[int]] = field(default_factory=dict)  # by law: what it was then broken for
    fault: Fault | None = None  # why it ended early
    waits_for: str = ""  # the tasks that are then unwritten, or the file that cannot be imported
    stopped_in: str = ""  # or else the task that failed
    rescued: list[Note] = field(default_factory=list)  # what was left out of the files
    confined: bool = True


@dataclass(frozen=True, kw_only=True)
class Scene:
    """One animation. The driver and the drawing scripts are given all of its fields, as JSON."""

    name: str
    part: str
    title: str
    caption: str  # `this` is shown as code
    tasks: tuple[str, ...]  # those that the driver calls
    frames: int  # after the first
    dt: float  # the time between frames
    fps: float  # frames shown in a second, at normal speed

    def frame_length(self) -> int:
        """Return how many numbers the driver gives for each frame."""
        raise NotImplementedError(f"The scene {self.name} does not say how long its frames are.")

    def symptoms(self, film: Film) -> dict[str, int]:
        """Return each thing that goes wrong in a film, as a clause, with the first frame that shows it."""
        return {}

    def subjects(self, film: Film, symptom: str, frame: int) -> list[int]:
        """Return the numbers of the things that a symptom is about, for the scripts to mark."""
        return []


def all_scenes(assignment: Assignment) -> dict[str, Scene]:
    """Return an assignment's scenes, by name."""
    if not assignment.scenes:
        return {}
    return {scene.name: scene for scene in assignment.module(f"checks.{assignment.scenes}").SCENES}


def scenes_of(course: Course) -> dict[str, Scene]:
    """Return the scenes of the parts that a course's students write, by name."""
    return {name: scene for name, scene in all_scenes(course.assignment).items() if scene.part in course.modules}


def scenes_folder(assignment: Assignment) -> Path:
    """Return the folder that holds an assignment's driver and drawing scripts."""
    return assignment.checks / assignment.scenes
