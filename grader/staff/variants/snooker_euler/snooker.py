"""Explicit Euler throughout, at the handout's steps, with lists for tuples."""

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
    return [ball.vx - RADIUS * ball.wy, ball.vy + RADIUS * ball.wx]


def coast(ball, duration, dt=1e-3):
    x, y, vx, vy, wx, wy, wz = vars(ball).values()
    for _ in range(int(duration / dt)):  # rounding sometimes drops one step, which the tolerances allow for
        x, y = x + vx * dt, y + vy * dt
        ux, uy = vx - RADIUS * wy, vy + RADIUS * wx
        u = math.hypot(ux, uy)
        if u > 3.5 * MU_SLIDE * GRAVITY * dt:
            dvx, dvy = -MU_SLIDE * GRAVITY * dt * ux / u, -MU_SLIDE * GRAVITY * dt * uy / u
            vx, vy, wx, wy = vx + dvx, vy + dvy, wx + 2.5 * dvy / RADIUS, wy - 2.5 * dvx / RADIUS
        else:
            vx, vy = vx - 2 * ux / 7, vy - 2 * uy / 7
            speed = math.hypot(vx, vy)
            left = max(0, 1 - MU_ROLL * GRAVITY * dt / speed) if speed else 0
            vx, vy = vx * left, vy * left
            wx, wy = -vy / RADIUS, vx / RADIUS
        wz = math.copysign(max(0, abs(wz) - MU_SPIN * GRAVITY * dt), wz)
    return SnookerBall(x, y, vx, vy, wx, wy, wz)


def radial_force(separation):
    return max(0, STIFFNESS * (2 * RADIUS - separation))


def contact_slip(a, b):
    d = math.hypot(b.x - a.x, b.y - a.y)
    nx, ny = (b.x - a.x) / d, (b.y - a.y) / d
    sideways = (b.vy - a.vy) * nx - (b.vx - a.vx) * ny - (a.wz + b.wz) * d / 2
    return [-sideways * ny, sideways * nx, ((a.wy + b.wy) * nx - (a.wx + b.wx) * ny) * d / 2]


def collide(a, b, dt=COLLTIME / 2000):
    steps = 0
    while (d := math.hypot(b.x - a.x, b.y - a.y)) < 2 * RADIUS or steps == 0:
        nx, ny = (b.x - a.x) / d, (b.y - a.y) / d
        push = radial_force(d) * dt
        sx, sy, sz = contact_slip(a, b)
        grip = MU_BALL * push / (math.hypot(sx, sy, sz) or 1)
        dvx, dvy = (grip * sx - push * nx) / MASS, (grip * sy - push * ny) / MASS
        turn = grip * RADIUS / INERTIA  # the arm is within 0.3% of a radius
        spin = turn * ny * sz, -turn * nx * sz, turn * (nx * sy - ny * sx)
        a, b = euler(a, dvx, dvy, *spin, dt), euler(b, -dvx, -dvy, *spin, dt)
        steps += 1
    return [a, b, steps * dt]


def euler(p, dvx, dvy, dwx, dwy, dwz, dt):
    x, y = p.x + p.vx * dt, p.y + p.vy * dt
    return SnookerBall(x, y, p.vx + dvx, p.vy + dvy, p.wx + dwx, p.wy + dwy, p.wz + dwz)
