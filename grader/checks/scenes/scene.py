"""A scene of balls, and the words for what goes wrong in a film of it."""

import math
from dataclasses import dataclass
from itertools import combinations

from ...engine.player.scenes import Film, Scene

DRIFT = 0.01  # of the energy; a sound integrator for snooker gains less than half of this
SUNK = 0.5  # of a radius; right code overlaps by far less, except in a stepped scene
LAWS = {  # those that the driver watches, since they show in an answer and not in a frame
    "ball_too_soon": "contact_ball says that two balls touch while they are still apart",
    "ball_too_late": "contact_ball says that two balls do not touch, though they overlap",
    "wall_too_soon": "contact_wall says that a ball touches a wall while it is clear of all four",
    "wall_too_late": "contact_wall says that a ball touches no wall, though it overlaps one",
    "push_along": "a bounce changes how a ball moves along the wall, though a wall can only push straight out",
    "not_turned": "a ball is still heading into a wall after its bounce",
    "momentum": "a collision changes the two balls' total momentum",
    "push_across": "a collision pushes a ball across the line of centres, though balls can only push along it",
    "tunnel": "the fast ball passes its target in the lower shot too, where it should hit",
}


@dataclass(frozen=True)
class Disc:
    """A ball as a scene starts."""

    x: float
    y: float
    vx: float = 0.0
    vy: float = 0.0
    radius: float = 1.0
    mass: float = 1.0
    colour: str = ""  # none: it shows its speed, from blue to red
    spin: tuple[float, ...] = ()


@dataclass(frozen=True, kw_only=True)
class BallScene(Scene):
    """One animation of balls. DRIVERS, in driver.py, says which function computes its frames."""

    balls: list[Disc]
    view: tuple[float, float, float, float]  # left, bottom, width, height
    box: tuple[float, ...] = ()  # width and height, from (0, 0)
    labels: tuple[tuple[float, float, str], ...] = ()
    trail: int = 0  # in frames
    chart: str = ""  # beside the energy: "histogram" or "speeds"
    hottest: float = 0.0  # the speed that is drawn red
    string: float = 0.0  # the length that each ball hangs by
    stepped: bool = False  # show the frames alone, and no motion between them
    cloth: bool = False  # on a snooker table, where friction takes energy away

    def frame_length(self) -> int:
        return 1 + sum(3 + len(ball.spin) for ball in self.balls)

    def symptoms(self, film: Film) -> dict[str, int]:
        first = {LAWS[law]: index for law, index in film.broken_laws.items() if law in LAWS}
        for index, frame in enumerate(film.frames):
            for symptom in self.symptoms_in(frame, film.frames[0][0]):
                first.setdefault(symptom, index)
        return first

    def subjects(self, film: Film, symptom: str, frame: int) -> list[int]:
        by_laws = {LAWS[law]: balls for law, balls in film.subjects.items() if law in LAWS}
        return (by_laws | self.symptoms_in(film.frames[frame], film.frames[0][0]))[symptom]

    def symptoms_in(self, frame: list[float], energy: float) -> dict[str, list[int]]:
        """Return what is wrong in one frame of a film that began with this energy, and with which balls."""
        width = (len(frame) - 1) // len(self.balls)
        centres = list(zip(frame[1::width], frame[2::width], strict=True))
        # A ball's core is the part of it that nothing should reach.
        cores = [0 if self.stepped else ball.radius * (1 - SUNK) for ball in self.balls]
        shown = {}
        for i, core in enumerate(cores):
            if any(not core <= centres[i][axis] <= extent - core for axis, extent in enumerate(self.box)):
                shown["a ball goes into a wall"] = [i]
        for i, j in combinations(range(len(cores)), 2):
            if math.dist(centres[i], centres[j]) < cores[i] + cores[j]:
                shown["two balls pass into each other"] = [i, j]
        if frame[0] > energy * (1 + DRIFT):
            shown["the energy rises above what it started at"] = []
        if frame[0] < energy * (1 - DRIFT) and not self.cloth:
            shown["the energy falls below what it started at"] = []
        return shown
