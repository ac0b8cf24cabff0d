"""General cross products, exact stages on the cloth, and Runge-Kutta steps in the contact."""

import math
from dataclasses import astuple, dataclass, replace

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


def cross(p, q):
    return p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]


def plus(p, q, factor=1):
    return [i + factor * j for i, j in zip(p, q, strict=True)]


def surface(ball, arm):
    return plus((ball.vx, ball.vy, 0), cross((ball.wx, ball.wy, ball.wz), arm))


def slip(ball):
    return surface(ball, (0, 0, -RADIUS))[:2]


def coast(ball, duration):
    ux, uy = slip(ball)
    time = min(duration, math.hypot(ux, uy) / (3.5 * MU_SLIDE * GRAVITY))
    ball = brake(ball, math.atan2(uy, ux), MU_SLIDE * GRAVITY, 2.5, time)
    time = min(duration - time, math.hypot(ball.vx, ball.vy) / (MU_ROLL * GRAVITY))
    ball = brake(ball, math.atan2(ball.vy, ball.vx), MU_ROLL * GRAVITY, -1, time)
    loss = MU_SPIN * GRAVITY * duration
    return replace(ball, wz=ball.wz - max(-loss, min(loss, ball.wz)))


def brake(ball, angle, rate, gearing, time):
    dvx, dvy = -rate * time * math.cos(angle), -rate * time * math.sin(angle)
    dx, dy = (ball.vx + dvx / 2) * time, (ball.vy + dvy / 2) * time
    change = dx, dy, dvx, dvy, gearing * dvy / RADIUS, -gearing * dvx / RADIUS, 0
    return SnookerBall(*plus(astuple(ball), change))


def radial_force(separation):
    return STIFFNESS * (2 * RADIUS - min(separation, 2 * RADIUS))


def contact_slip(a, b):
    r = (b.x - a.x) / 2, (b.y - a.y) / 2, 0
    s = plus(surface(b, [-part for part in r]), surface(a, r), -1)
    return plus(s, r, -(s[0] * r[0] + s[1] * r[1]) / (r[0] ** 2 + r[1] ** 2))


def rates(state):
    a, b = SnookerBall(*state[:7]), SnookerBall(*state[7:])
    r = (b.x - a.x) / 2, (b.y - a.y) / 2, 0
    push, s = radial_force(2 * math.hypot(*r)), contact_slip(a, b)
    friction = [MU_BALL * push * part / max(math.hypot(*s), 1e-9) for part in s]
    ax, ay, _ = (part / MASS for part in plus(friction, r, -push / math.hypot(*r)))
    spin = [part / INERTIA for part in cross(r, friction)]
    return [a.vx, a.vy, ax, ay, *spin, b.vx, b.vy, -ax, -ay, *spin]


def collide(a, b, dt=COLLTIME / 50):
    state, time = step(astuple(a) + astuple(b), dt), dt
    while math.dist(state[:2], state[7:9]) < 2 * RADIUS:
        state, time = step(state, dt), time + dt
    return SnookerBall(*state[:7]), SnookerBall(*state[7:]), time


def step(state, dt):
    k1 = rates(state)
    k2 = rates(plus(state, k1, dt / 2))
    k3 = rates(plus(state, k2, dt / 2))
    k4 = rates(plus(state, k3, dt))
    return plus(state, plus(plus(k1, k4), plus(k2, k3), 2), dt / 6)
