"""A first-year solution: fixed steps, the handout's smallest, and a new ball made at every one."""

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
    return (ball.vx - RADIUS * ball.wy, ball.vy + RADIUS * ball.wx)


def coast(ball, duration):
    dt = 0.001
    t = 0
    while t < duration:  # rounding sometimes adds one step, which the tolerances allow for
        vx, vy, wx, wy, wz = ball.vx, ball.vy, ball.wx, ball.wy, ball.wz
        ux, uy = slip(ball)
        u = math.sqrt(ux**2 + uy**2)
        if u > 3.5 * MU_SLIDE * GRAVITY * dt:
            ax = -MU_SLIDE * GRAVITY * ux / u
            ay = -MU_SLIDE * GRAVITY * uy / u
            vx = vx + ax * dt
            vy = vy + ay * dt
            wx = wx + 2.5 * ay / RADIUS * dt
            wy = wy - 2.5 * ax / RADIUS * dt
        else:
            vx = vx - 2 * ux / 7
            vy = vy - 2 * uy / 7
            speed = math.sqrt(vx**2 + vy**2)
            if speed > MU_ROLL * GRAVITY * dt:
                vx = vx - MU_ROLL * GRAVITY * vx / speed * dt
                vy = vy - MU_ROLL * GRAVITY * vy / speed * dt
            else:
                vx = 0
                vy = 0
            wx = -vy / RADIUS
            wy = vx / RADIUS
        if wz > MU_SPIN * GRAVITY * dt:
            wz = wz - MU_SPIN * GRAVITY * dt
        elif wz < -MU_SPIN * GRAVITY * dt:
            wz = wz + MU_SPIN * GRAVITY * dt
        else:
            wz = 0
        ball = SnookerBall(ball.x + vx * dt, ball.y + vy * dt, vx, vy, wx, wy, wz)
        t = t + dt
    return ball


def radial_force(separation):
    if separation < 2 * RADIUS:
        return STIFFNESS * (2 * RADIUS - separation)
    return 0


def contact_slip(a, b):
    rx = (b.x - a.x) / 2
    ry = (b.y - a.y) / 2
    surface_a = [a.vx - a.wz * ry, a.vy + a.wz * rx, a.wx * ry - a.wy * rx]
    surface_b = [b.vx + b.wz * ry, b.vy - b.wz * rx, -b.wx * ry + b.wy * rx]
    sx = surface_b[0] - surface_a[0]
    sy = surface_b[1] - surface_a[1]
    sz = surface_b[2] - surface_a[2]
    nx = rx / math.sqrt(rx**2 + ry**2)
    ny = ry / math.sqrt(rx**2 + ry**2)
    normal = sx * nx + sy * ny
    return (sx - normal * nx, sy - normal * ny, sz)


def advance(ball, fx, fy, tx, ty, tz, dt):
    vx = ball.vx + fx / MASS * dt
    vy = ball.vy + fy / MASS * dt
    wx = ball.wx + tx / INERTIA * dt
    wy = ball.wy + ty / INERTIA * dt
    wz = ball.wz + tz / INERTIA * dt
    return SnookerBall(ball.x + vx * dt, ball.y + vy * dt, vx, vy, wx, wy, wz)


def collide(a, b):
    dt = COLLTIME / 2000
    t = 0
    while True:
        dx = b.x - a.x
        dy = b.y - a.y
        d = math.sqrt(dx**2 + dy**2)
        if d >= 2 * RADIUS and dx * (b.vx - a.vx) + dy * (b.vy - a.vy) > 0:
            return (a, b, t)
        push = radial_force(d)
        sx, sy, sz = contact_slip(a, b)
        s = math.sqrt(sx**2 + sy**2 + sz**2)
        fx = fy = fz = 0
        if s > 0:
            fx = MU_BALL * push * sx / s
            fy = MU_BALL * push * sy / s
            fz = MU_BALL * push * sz / s
        tx = dy / 2 * fz
        ty = -dx / 2 * fz
        tz = dx / 2 * fy - dy / 2 * fx
        a = advance(a, fx - push * dx / d, fy - push * dy / d, tx, ty, tz, dt)
        b = advance(b, push * dx / d - fx, push * dy / d - fy, tx, ty, tz, dt)
        t = t + dt
