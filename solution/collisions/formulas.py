"""Part 3: one collision, derived three ways. Angles are in degrees, counter-clockwise from the +x axis."""

import math

from collisions.ball import Ball
from collisions.twod import TwoD


def collide_1d(m1: float, v1: float, m2: float, v2: float) -> tuple[float, float]:
    """Return both new velocities, the first body's first, after an elastic collision on a line."""
    new_v1 = ((m1 - m2) * v1 + 2 * m2 * v2) / (m1 + m2)
    new_v2 = ((m2 - m1) * v2 + 2 * m1 * v1) / (m1 + m2)
    return new_v1, new_v2


def disc_mass(radius: float) -> float:
    """Return the mass of a disc, taken to be its area."""
    return math.pi * radius**2


def heading(velocity: TwoD) -> float:
    """Return the direction of a vector, at least 0 and below 360. The zero vector has heading 0."""
    if velocity.x == 0 and velocity.y == 0:  # atan2 would give 180 for (-0.0, 0.0)
        return 0.0
    degrees = math.degrees(math.atan2(velocity.y, velocity.x))
    return (degrees + 360) % 360  # add first: -1e-20 % 360 rounds to 360


def rotate(vector: TwoD, degrees: float) -> TwoD:
    """Return a new TwoD: the vector turned counter-clockwise by the angle."""
    angle = math.radians(degrees)
    cos, sin = math.cos(angle), math.sin(angle)
    return TwoD(vector.x * cos - vector.y * sin, vector.x * sin + vector.y * cos)


def normal_tangent(a: Ball, b: Ball) -> tuple[TwoD, TwoD]:
    """Return the unit vector from a's centre towards b's, and the one 90 degrees counter-clockwise of it."""
    a_to_b = b.coords.diff(a.coords)
    normal = a_to_b.mult(1 / math.sqrt(a_to_b.magnitude_squared()))
    return normal, TwoD(-normal.y, normal.x)


def collide_by_projection(a: Ball, b: Ball) -> tuple[TwoD, TwoD]:
    """Return the new velocities of a and b, found from their parts along the normal and the tangent."""
    normal, tangent = normal_tangent(a, b)
    a_normal, a_tangent = a.velocity.dot_product(normal), a.velocity.dot_product(tangent)
    b_normal, b_tangent = b.velocity.dot_product(normal), b.velocity.dot_product(tangent)
    a_normal, b_normal = collide_1d(a.mass, a_normal, b.mass, b_normal)
    new_a = _add(normal.mult(a_normal), tangent.mult(a_tangent))
    new_b = _add(normal.mult(b_normal), tangent.mult(b_tangent))
    return new_a, new_b


def collide_by_rotation(a: Ball, b: Ball) -> tuple[TwoD, TwoD]:
    """Return the new velocities of a and b, found by turning the line of centres onto the x axis."""
    angle = heading(b.coords.diff(a.coords))
    a_turned, b_turned = rotate(a.velocity, -angle), rotate(b.velocity, -angle)
    a_x, b_x = collide_1d(a.mass, a_turned.x, b.mass, b_turned.x)
    return rotate(TwoD(a_x, a_turned.y), angle), rotate(TwoD(b_x, b_turned.y), angle)


def oblique_shot(
    m1: float, r1: float, m2: float, r2: float, speed: float, aim: float
) -> tuple[float, float, float] | None:
    """Shoot ball 1 at ball 2, which rests with its centre a distance aim from ball 1's path.

    Return None for a miss. For a hit, return the angle between that path and the direction in which
    ball 2 leaves, then the new speed of ball 1, then that of ball 2.
    """
    if aim >= r1 + r2:
        return None
    q = math.asin(aim / (r1 + r2))
    new_normal1, speed2 = collide_1d(m1, speed * math.cos(q), m2, 0)
    speed1 = math.hypot(new_normal1, speed * math.sin(q))
    return math.degrees(q), speed1, speed2


def _add(first: TwoD, second: TwoD) -> TwoD:
    """Return the sum of two vectors."""
    return TwoD(first.x + second.x, first.y + second.y)
