"""Say what a film shows going wrong: a ball in a wall or in another ball, or energy that is not kept."""

import math
from itertools import combinations

from ...engine.player.film import Film
from .setups import Scene

DRIFT = 0.01  # of the energy; a sound integrator for snooker gains less than half of this
SUNK = 0.5  # of a radius; right code overlaps by far less, except in a stepped scene


def remarks_on(scene: Scene, film: Film) -> list[str]:
    """Return why the film stopped, if it did, and then a sentence for the first time that it breaks each law."""
    first: dict[str, float] = {}
    for index, frame in enumerate(film.frames):
        for symptom in symptoms(scene, frame, film.frames[0][0]):
            first.setdefault(symptom, index * scene.dt)
    remarks = [f"At {time:.2f} s, {symptom}." for symptom, time in first.items()]
    return [film.fault, *remarks] if film.fault else remarks


def symptoms(scene: Scene, frame: list[float], energy: float) -> list[str]:
    """Return what is wrong in one frame of a scene that began with this energy."""
    width = (len(frame) - 1) // len(scene.balls)
    centres = zip(frame[1::width], frame[2::width], strict=True)
    # A ball's core is the part of it that nothing should reach.
    cores = [
        (at, 0 if scene.stepped else ball.radius * (1 - SUNK)) for at, ball in zip(centres, scene.balls, strict=True)
    ]
    shown = {
        "a ball goes into a wall": any(
            not core <= at[axis] <= extent - core for at, core in cores for axis, extent in enumerate(scene.box)
        ),
        "two balls pass into each other": any(math.dist(p, q) < r + s for (p, r), (q, s) in combinations(cores, 2)),
        "the energy rises above what it started at": frame[0] > energy * (1 + DRIFT),
        "the energy falls below what it started at": frame[0] < energy * (1 - DRIFT) and not scene.cloth,
    }
    return [symptom for symptom, shows in shown.items() if shows]
