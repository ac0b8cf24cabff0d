# Name:
# Section:
# Date:
"""Part 5: exact motion from one collision to the next, in two or three dimensions."""

import math
from dataclasses import dataclass

Vector = tuple[float, ...]


@dataclass(frozen=True)
class Particle:
    """A disc or a sphere, whose vectors are tuples of two or three numbers. Given: leave it as it is."""

    mass: float
    position: Vector
    velocity: Vector
    radius: float


def time_to_particle(a: Particle, b: Particle) -> float:
    """Return the time until two particles touch, never negative, or math.inf if they part or miss."""
    raise NotImplementedError("Task events.time_to_particle (12 points)")


def time_to_wall(particle: Particle, box: Vector, axis: int) -> float:
    """Return the time until it touches the wall ahead on that axis, never negative, or math.inf if never."""
    raise NotImplementedError("Task events.time_to_wall (8 points)")


def bounce(a: Particle, b: Particle) -> tuple[Vector, Vector]:
    """Return a's velocity and b's, as tuples, after an elastic collision between two particles that touch."""
    raise NotImplementedError("Task events.bounce (10 points)")


def simulate(particles: list[Particle], box: Vector, duration: float) -> tuple[list[Particle], int]:
    """Return the particles after that time, in the same order, and the number of collisions, walls included.

    The box runs from 0 to each of its extents. The particles start inside it and apart.
    """
    raise NotImplementedError("Task events.simulate (20 points)")
