"""The midpoint rule in the contact, worked in the directions normal, tangent and up."""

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


def slip(ball):
    return ball.vx - ball.wy * RADIUS, ball.vy + ball.wx * RADIUS


def coast(ball, duration):
    # The velocity at which the ball will roll does not change while it slides.
    ux, uy = slip(ball)
    rx, ry = ball.vx - ux / 3.5, ball.vy - uy / 3.5
    slide = math.hypot(ux, uy) / (3.5 * MU_SLIDE * GRAVITY)
    roll = math.hypot(rx, ry) / (MU_ROLL * GRAVITY)

    def motion(t):
        if t < slide:
            left = 1 - t / slide
            return rx + left * ux / 3.5, ry + left * uy / 3.5, left
        left = 1 - (t - slide) / roll if t < slide + roll else 0
        return rx * left, ry * left, 0

    x, y, steps = ball.x, ball.y, round(duration * 1000)
    for i in range(steps):
        vx, vy, _ = motion((i + 0.5) * duration / steps)
        x, y = x + vx * duration / steps, y + vy * duration / steps
    vx, vy, left = motion(duration)
    loss = MU_SPIN * GRAVITY * duration
    wz = max(0, ball.wz - loss) if ball.wz > 0 else min(0, ball.wz + loss)
    return SnookerBall(x, y, vx, vy, (left * uy - vy) / RADIUS, (vx - left * ux) / RADIUS, wz)


def radial_force(separation):
    return 0 if separation > 2 * RADIUS else STIFFNESS * (2 * RADIUS - separation)


def geometry(a, b):
    angle = math.atan2(b.y - a.y, b.x - a.x)
    return math.cos(angle), math.sin(angle), math.dist((a.x, a.y), (b.x, b.y)) / 2


def rubbing(a, b):
    c, s, arm = geometry(a, b)
    tangent = c * (b.vy - a.vy) - s * (b.vx - a.vx) - arm * (a.wz + b.wz)
    return tangent, arm * (c * (a.wy + b.wy) - s * (a.wx + b.wx))


def contact_slip(a, b):
    c, s, _ = geometry(a, b)
    tangent, up = rubbing(a, b)
    return -s * tangent, c * tangent, up


def advance(start, sample, dt):
    """Return the pair `start` after dt, at the rates that hold for the pair `sample`."""
    c, s, arm = geometry(*sample)
    push = radial_force(2 * arm) * dt
    tangent, up = rubbing(*sample)
    size = math.hypot(tangent, up)
    tangent, up = (MU_BALL * push * part / size if size else 0 for part in (tangent, up))
    return [
        replace(
            ball,
            x=ball.x + rate.vx * dt,
            y=ball.y + rate.vy * dt,
            vx=ball.vx - sign * (c * push + s * tangent) / MASS,
            vy=ball.vy - sign * (s * push - c * tangent) / MASS,
            wx=ball.wx + arm * s * up / INERTIA,
            wy=ball.wy - arm * c * up / INERTIA,
            wz=ball.wz + arm * tangent / INERTIA,
        )
        for ball, rate, sign in zip(start, sample, (1, -1), strict=True)
    ]


def collide(a, b, dt=COLLTIME / 50):
    pair, time = (a, b), 0
    while time == 0 or geometry(*pair)[2] < RADIUS:
        pair = advance(pair, advance(pair, pair, dt / 2), dt)
        time += dt
    return *pair, time
