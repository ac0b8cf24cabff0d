# Name:
# Section:
# Date:
"""Part 3: one collision, derived three ways. Angles are in degrees, counter-clockwise from the +x axis."""

import math

from collisions.ball import Ball
from collisions.twod import TwoD


def collide_1d(m1: float, v1: float, m2: float, v2: float) -> tuple[float, float]:
    """Return both new velocities, the first body's first, after an elastic collision on a line."""
    raise NotImplementedError("Task formulas.collide_1d (6 points)")


def disc_mass(radius: float) -> float:
    """Return the mass of a disc, taken to be its area."""
    raise NotImplementedError("Task formulas.disc_mass (2 points)")


def heading(velocity: TwoD) -> float:
    """Return the direction of a vector, at least 0 and below 360. The zero vector has heading 0."""
    raise NotImplementedError("Task formulas.heading (6 points)")


def rotate(vector: TwoD, degrees: float) -> TwoD:
    """Return a new TwoD: the vector turned counter-clockwise by the angle."""
    raise NotImplementedError("Task formulas.rotate (6 points)")


def normal_tangent(a: Ball, b: Ball) -> tuple[TwoD, TwoD]:
    """Return the unit vector from a's centre towards b's, and the one 90 degrees counter-clockwise of it."""
    raise NotImplementedError("Task formulas.normal_tangent (6 points)")


def collide_by_projection(a: Ball, b: Ball) -> tuple[TwoD, TwoD]:
    """Return the new velocities of a and b, found from their parts along the normal and the tangent."""
    raise NotImplementedError("Task formulas.collide_by_projection (8 points)")


def collide_by_rotation(a: Ball, b: Ball) -> tuple[TwoD, TwoD]:
    """Return the new velocities of a and b, found by turning the line of centres onto the x axis."""
    raise NotImplementedError("Task formulas.collide_by_rotation (8 points)")


def oblique_shot(
    m1: float, r1: float, m2: float, r2: float, speed: float, aim: float
) -> tuple[float, float, float] | None:
    """Shoot ball 1 at ball 2, which rests with its centre a distance aim from ball 1's path.

    Return None for a miss. For a hit, return the angle between that path and the direction in which
    ball 2 leaves, then the new speed of ball 1, then that of ball 2.
    """
    raise NotImplementedError("Task formulas.oblique_shot (8 points)")
