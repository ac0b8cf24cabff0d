"""Part 4 by changing deep copies. It takes the pairs column by column, which comes to the same as index order."""

import copy
import math

from .twod import TwoD


def move(ball, dt):
    moved = copy.deepcopy(ball)
    moved.coords.x += ball.velocity.x * dt
    moved.coords.y += ball.velocity.y * dt
    return moved


def rebound(ball, xdim, ydim):
    velocity = TwoD(ball.velocity.x, ball.velocity.y)
    for axis, extent in (("x", xdim), ("y", ydim)):
        centre, part = getattr(ball.coords, axis), getattr(velocity, axis)
        depth = centre - min(max(centre, ball.radius), extent - ball.radius)
        if depth * part > 0:
            setattr(velocity, axis, -part)
    return velocity


def travel(ball, dt):
    return math.sqrt(move(ball, dt).coords.diff(ball.coords).magnitude_squared())


def safe_substeps(balls, dt):
    n = 1
    while any(travel(ball, dt / n) > ball.radius for ball in balls):
        n += 1
    return n


def step(balls, xdim, ydim, dt, touching, substeps=1):
    balls, touching = copy.deepcopy((balls, touching))
    for _ in range(substeps):
        for ball in balls:
            ball.coords = move(ball, dt / substeps).coords
        before, touching = touching, set()
        for j, b in enumerate(balls):
            for i, a in enumerate(balls[:j]):
                if b.contact_ball(a):
                    touching.add((i, j))
                    if (i, j) not in before:
                        a.velocity, b.velocity = a.update_velocity_ball(b), b.update_velocity_ball(a)
        for ball in balls:
            ball.velocity = rebound(ball, xdim, ydim)
    return balls, touching
