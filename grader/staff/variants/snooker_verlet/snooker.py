"""Vectors as complex numbers: the trapezoidal rule on the cloth, and velocity Verlet in the contact."""

import math
from dataclasses import dataclass, replace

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


def unit(z):
    return z / abs(z) if z else 0j


def slip(ball):
    u = complex(ball.vx, ball.vy) + 1j * RADIUS * complex(ball.wx, ball.wy)
    return u.real, u.imag


def coast(ball, duration):
    steps = math.ceil(duration / 1e-3)
    p, v, w = complex(ball.x, ball.y), complex(ball.vx, ball.vy), complex(ball.wx, ball.wy)
    for _ in range(steps):
        dt, old, u = duration / steps, v, v + 1j * RADIUS * w
        if abs(u) > 3.5 * MU_SLIDE * GRAVITY * dt:
            v -= MU_SLIDE * GRAVITY * dt * unit(u)
            w -= 2.5j * (v - old) / RADIUS
        else:
            v -= 2 * u / 7
            v = unit(v) * max(0, abs(v) - MU_ROLL * GRAVITY * dt)
            w = 1j * v / RADIUS
        p += (old + v) / 2 * dt
    loss = min(abs(ball.wz), MU_SPIN * GRAVITY * duration)
    return SnookerBall(p.real, p.imag, v.real, v.imag, w.real, w.imag, ball.wz - math.copysign(loss, ball.wz))


def radial_force(separation):
    overlap = 2 * RADIUS - separation
    return STIFFNESS * overlap if overlap > 0 else 0.0


def arm(a, b):
    return complex(b.x - a.x, b.y - a.y) / 2


def contact_slip(a, b):
    r = arm(a, b)
    relative = complex(b.vx - a.vx, b.vy - a.vy) - 1j * (a.wz + b.wz) * r
    level = 1j * (relative / r).imag * r
    return level.real, level.imag, (complex(a.wx + b.wx, a.wy + b.wy) * r.conjugate()).imag


def kick(a, b, dt):
    r = arm(a, b)
    push = radial_force(2 * abs(r)) * dt
    sx, sy, sz = contact_slip(a, b)
    size = math.hypot(sx, sy, sz)
    grip = MU_BALL * push / size if size > 1e-12 else 0
    dv = (grip * complex(sx, sy) - push * unit(r)) / MASS
    dw, dwz = -1j * r * grip * sz / INERTIA, (r.conjugate() * grip * complex(sx, sy)).imag / INERTIA
    return [
        replace(p, vx=p.vx + d.real, vy=p.vy + d.imag, wx=p.wx + dw.real, wy=p.wy + dw.imag, wz=p.wz + dwz)
        for p, d in ((a, dv), (b, -dv))
    ]


def collide(a, b, dt=COLLTIME / 50):
    time = 0
    while not time or abs(arm(a, b)) <= RADIUS:
        a, b = (replace(p, x=p.x + p.vx * dt, y=p.y + p.vy * dt) for p in kick(a, b, dt / 2))
        a, b = kick(a, b, dt / 2)
        time += dt
    return a, b, time
