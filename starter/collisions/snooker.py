# Name:
# Section:
# Date:
"""Part 6: snooker balls that slide, roll, spin and rub against each other. SI units; z points up."""

import math
from dataclasses import dataclass

RADIUS = 0.02625  # m
MASS = 0.142  # kg
INERTIA = 0.4 * MASS * RADIUS**2  # kg m^2, a solid sphere's
GRAVITY = 9.81  # m/s^2
MU_SLIDE = 0.2  # friction of a ball that slides on the cloth
MU_ROLL = 0.01  # resistance to a ball that rolls on the cloth
MU_SPIN = 10 / 9  # per metre: the cloth's resistance to spin about z
MU_BALL = 0.05  # friction between two balls
COLLTIME = 2e-4  # s, how long a head-on contact lasts
STIFFNESS = 0.5 * MASS * (math.pi / COLLTIME) ** 2  # N/m


@dataclass(frozen=True)
class SnookerBall:
    """Position in m, velocity in m/s and spin about each axis in rad/s. Given: leave it as it is."""

    x: float = 0.0
    y: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    wx: float = 0.0
    wy: float = 0.0
    wz: float = 0.0


def slip(ball: SnookerBall) -> tuple[float, float]:
    """Return the velocity (x, y) of the point of the ball that touches the cloth."""
    raise NotImplementedError("Task snooker.slip (4 points)")


def coast(ball: SnookerBall, duration: float) -> SnookerBall:
    """Return the ball after that time on an open cloth: it slides, rolls and stops, and its z spin dies."""
    raise NotImplementedError("Task snooker.coast (18 points)")


def radial_force(separation: float) -> float:
    """Return how hard two balls push each other, in newtons, when their centres are that far apart."""
    raise NotImplementedError("Task snooker.radial_force (4 points)")


def contact_slip(a: SnookerBall, b: SnookerBall) -> tuple[float, float, float]:
    """Return b's surface velocity minus a's, midway between the centres, less its normal part: (x, y, z)."""
    raise NotImplementedError("Task snooker.contact_slip (8 points)")


def collide(a: SnookerBall, b: SnookerBall) -> tuple[SnookerBall, SnookerBall, float]:
    """Return (new a, new b, the contact's duration), from first touch until they are 2R apart and parting.

    The cloth does not act meanwhile. The new positions are not graded.
    """
    raise NotImplementedError("Task snooker.collide (16 points)")
