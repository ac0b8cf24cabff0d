"""Part 4 as a first-year student might write it: nested loops, and counting up to the substeps."""

import math

from collisions.ball import Ball
from collisions.twod import TwoD


def move(ball, dt):
    x = ball.coords.x + ball.velocity.x * dt
    y = ball.coords.y + ball.velocity.y * dt
    return Ball(ball.mass, TwoD(x, y), TwoD(ball.velocity.x, ball.velocity.y), ball.radius)


def rebound(ball, xdim, ydim):
    vx = ball.velocity.x
    vy = ball.velocity.y
    if ball.coords.x - ball.radius <= 0 and vx < 0:
        vx = -vx
    if ball.coords.x + ball.radius >= xdim and vx > 0:
        vx = -vx
    if ball.coords.y - ball.radius <= 0 and vy < 0:
        vy = -vy
    if ball.coords.y + ball.radius >= ydim and vy > 0:
        vy = -vy
    return TwoD(vx, vy)


def safe_substeps(balls, dt):
    n = 1
    for ball in balls:
        speed = math.sqrt(ball.velocity.x**2 + ball.velocity.y**2)
        while speed * dt / n > ball.radius:
            n = n + 1
    return n


def step(balls, xdim, ydim, dt, touching, substeps=1):
    new = balls.copy()
    pairs = touching.copy()
    for _ in range(substeps):
        for i in range(len(new)):
            new[i] = move(new[i], dt / substeps)
        for i in range(len(new)):
            for j in range(i + 1, len(new)):
                if new[i].contact_ball(new[j]):
                    if (i, j) not in pairs:
                        vi = new[i].update_velocity_ball(new[j])
                        vj = new[j].update_velocity_ball(new[i])
                        new[i] = Ball(new[i].mass, new[i].coords, vi, new[i].radius)
                        new[j] = Ball(new[j].mass, new[j].coords, vj, new[j].radius)
                        pairs.add((i, j))
                elif (i, j) in pairs:
                    pairs.remove((i, j))
        for i in range(len(new)):
            new[i] = Ball(new[i].mass, new[i].coords, rebound(new[i], xdim, ydim), new[i].radius)
    return new, pairs
