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

_STEP = COLLTIME / 50
_LONGEST = 5 * COLLTIME  # no contact lasts as long as this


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
    return ball.vx - RADIUS * ball.wy, ball.vy + RADIUS * ball.wx


def coast(ball: SnookerBall, duration: float) -> SnookerBall:
    """Return the ball after that time on an open cloth: it slides, rolls and stops, and its z spin dies."""
    # Friction is constant within each stage, so each has an exact answer and needs no time steps.
    sliding = min(duration, math.hypot(*slip(ball)) / (3.5 * MU_SLIDE * GRAVITY))
    moved = _slide(ball, sliding)
    if sliding < duration:
        moved = _roll(moved, duration - sliding)
    spin = max(0.0, abs(ball.wz) - MU_SPIN * GRAVITY * duration)
    return SnookerBall(moved.x, moved.y, moved.vx, moved.vy, moved.wx, moved.wy, math.copysign(spin, ball.wz))


def radial_force(separation: float) -> float:
    """Return how hard two balls push each other, in newtons, when their centres are that far apart."""
    return STIFFNESS * max(0.0, 2 * RADIUS - separation)


def contact_slip(a: SnookerBall, b: SnookerBall) -> tuple[float, float, float]:
    """Return b's surface velocity minus a's, midway between the centres, less its normal part: (x, y, z)."""
    rx, ry = (b.x - a.x) / 2, (b.y - a.y) / 2
    # b's arm is -r and a's velocity is subtracted, so the two spins enter with the same sign.
    wx, wy, wz = a.wx + b.wx, a.wy + b.wy, a.wz + b.wz
    # Keep the part along (-ry, rx). Subtracting the normal part instead would leave a rounding error along
    # the normal, and in a dead straight hit the whole force of friction would follow it.
    across = ((b.vy - a.vy) * rx - (b.vx - a.vx) * ry) / (rx**2 + ry**2) - wz
    return -across * ry, across * rx, wy * rx - wx * ry


def collide(a: SnookerBall, b: SnookerBall) -> tuple[SnookerBall, SnookerBall, float]:
    """Return (new a, new b, the contact's duration), from first touch until they are 2R apart and parting.

    The cloth does not act meanwhile. The new positions are not graded.
    """
    duration = 0.0
    while duration < _LONGEST:
        before = _separation(a, b)
        a, b = _move(a), _move(b)
        duration += _STEP
        if _separation(a, b) >= max(before, 2 * RADIUS):
            return a, b, duration
        a, b = _push(a, b)  # moving first and pushing second keeps the spring from gaining energy
    raise ValueError("The balls have not parted. Were they touching at the start?")


def _slide(ball: SnookerBall, time: float) -> SnookerBall:
    """Return the ball, less its z spin, after sliding for a time in which the slip does not run out."""
    dvx, dvy = _with_length(slip(ball), -MU_SLIDE * GRAVITY * time)
    turn = MASS * RADIUS / INERTIA
    x, y = ball.x + (ball.vx + dvx / 2) * time, ball.y + (ball.vy + dvy / 2) * time
    return SnookerBall(x, y, ball.vx + dvx, ball.vy + dvy, ball.wx + turn * dvy, ball.wy - turn * dvx)


def _roll(ball: SnookerBall, time: float) -> SnookerBall:
    """Return the ball, less its z spin, after rolling for a time or until it stops."""
    speed = math.hypot(ball.vx, ball.vy)
    final = max(0.0, speed - MU_ROLL * GRAVITY * time)
    dx, dy = _with_length((ball.vx, ball.vy), (speed**2 - final**2) / (2 * MU_ROLL * GRAVITY))
    vx, vy = _with_length((ball.vx, ball.vy), final)
    return SnookerBall(ball.x + dx, ball.y + dy, vx, vy, -vy / RADIUS, vx / RADIUS)


def _move(ball: SnookerBall) -> SnookerBall:
    """Return the ball one step further on, at constant velocity."""
    x, y = ball.x + ball.vx * _STEP, ball.y + ball.vy * _STEP
    return SnookerBall(x, y, ball.vx, ball.vy, ball.wx, ball.wy, ball.wz)


def _push(a: SnookerBall, b: SnookerBall) -> tuple[SnookerBall, SnookerBall]:
    """Return both balls after one step of the spring's push and the friction between them."""
    rx, ry = (b.x - a.x) / 2, (b.y - a.y) / 2
    force = radial_force(_separation(a, b))
    px, py = _with_length((rx, ry), force)
    fx, fy, fz = _with_length(contact_slip(a, b), MU_BALL * force)
    torque = ry * fz, -rx * fz, rx * fy - ry * fx  # the same for b, whose arm and force are both reversed
    return _kick(a, fx - px, fy - py, torque), _kick(b, px - fx, py - fy, torque)


def _kick(ball: SnookerBall, fx: float, fy: float, torque: tuple[float, float, float]) -> SnookerBall:
    """Return the ball after a force and a torque have acted for one step."""
    tx, ty, tz = torque
    vx, vy = ball.vx + fx / MASS * _STEP, ball.vy + fy / MASS * _STEP
    turn = _STEP / INERTIA
    return SnookerBall(ball.x, ball.y, vx, vy, ball.wx + turn * tx, ball.wy + turn * ty, ball.wz + turn * tz)


def _separation(a: SnookerBall, b: SnookerBall) -> float:
    """Return the distance between the centres."""
    return math.hypot(b.x - a.x, b.y - a.y)


def _with_length(vector: tuple[float, ...], length: float) -> list[float]:
    """Return the vector scaled to that length. A zero vector has no direction, and stays zero."""
    size = math.hypot(*vector)
    return [part / size * length if size else 0.0 for part in vector]
