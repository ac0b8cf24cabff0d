"""No time steps: formulas on the cloth, and a contact in which the balls stay put and trade impulse in slices."""

import math
from dataclasses import dataclass

RADIUS = 0.02625
MASS = 0.142
INERTIA = 0.4 * MASS * RADIUS**2
GRAVITY = 9.81
MU_SLIDE = 0.2
MU_ROLL = 0.01
MU_SPIN = 10 / 9
MU_BALL = 0.05
COLLTIME = 2e-4
STIFFNESS = 0.5 * MASS * (math.pi / COLLTIME) ** 2


@dataclass(frozen=True)
class SnookerBall:
    x: float = 0.0
    y: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    wx: float = 0.0
    wy: float = 0.0
    wz: float = 0.0


def slip(ball):
    return ball.vx - RADIUS * ball.wy, ball.vy + RADIUS * ball.wx


def coast(ball, duration):
    place, velocity, u = complex(ball.x, ball.y), complex(ball.vx, ball.vy), complex(*slip(ball))
    if u:
        time = min(duration, abs(u) / (3.5 * MU_SLIDE * GRAVITY))
        change = -MU_SLIDE * GRAVITY * time * u / abs(u)
        place += (velocity + change / 2) * time
        velocity, u, duration_left = velocity + change, u + 3.5 * change, duration - time
    else:
        duration_left = duration
    if velocity:
        time = min(duration_left, abs(velocity) / (MU_ROLL * GRAVITY))
        change = -MU_ROLL * GRAVITY * time * velocity / abs(velocity)
        place += (velocity + change / 2) * time
        velocity += change
    spin = 1j * (velocity - u) / RADIUS
    wz = math.copysign(max(0, abs(ball.wz) - MU_SPIN * GRAVITY * duration), ball.wz)
    return SnookerBall(place.real, place.imag, velocity.real, velocity.imag, spin.real, spin.imag, wz)


def radial_force(separation):
    return STIFFNESS * max(2 * RADIUS - separation, 0)


def contact_slip(a, b):
    d = math.hypot(b.x - a.x, b.y - a.y)
    tx, ty = (a.y - b.y) / d, (b.x - a.x) / d
    level = (b.vx - a.vx) * tx + (b.vy - a.vy) * ty - (a.wz + b.wz) * d / 2
    return level * tx, level * ty, ((a.wx + b.wx) * tx + (a.wy + b.wy) * ty) * d / 2


def collide(a, b, slices=200):
    d = math.hypot(b.x - a.x, b.y - a.y)
    nx, ny = (b.x - a.x) / d, (b.y - a.y) / d
    closing = (a.vx - b.vx) * nx + (a.vy - b.vy) * ny
    sx, sy, sz = contact_slip(a, b)
    level = up = 0  # the friction's impulse on a, for each kilogram
    for _ in range(slices):
        rubs_level, rubs_up = sy * nx - sx * ny - 7 * level, sz - 5 * up
        grip = MU_BALL * closing / slices / (math.hypot(rubs_level, rubs_up) or 1)
        level, up = level + grip * rubs_level, up + grip * rubs_up
    dvx, dvy = -closing * nx - level * ny, -closing * ny + level * nx
    dwx, dwy, dwz = (2.5 / RADIUS * part for part in (ny * up, -nx * up, level))
    a = SnookerBall(a.x, a.y, a.vx + dvx, a.vy + dvy, a.wx + dwx, a.wy + dwy, a.wz + dwz)
    b = SnookerBall(b.x, b.y, b.vx - dvx, b.vy - dvy, b.wx + dwx, b.wy + dwy, b.wz + dwz)
    return a, b, COLLTIME
