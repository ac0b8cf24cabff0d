"""Part 4: motion frame by frame, without sticking, tunnelling or escaping the box."""

import math
from itertools import combinations

from collisions.ball import Ball
from collisions.twod import TwoD


def move(ball: Ball, dt: float) -> Ball:
    """Return a new Ball: this one after a time dt at constant velocity, whatever is in its way."""
    coords = TwoD(ball.coords.x + ball.velocity.x * dt, ball.coords.y + ball.velocity.y * dt)
    return Ball(ball.mass, coords, ball.velocity, ball.radius)


def rebound(ball: Ball, xdim: float, ydim: float) -> TwoD:
    """Return the new velocity: on each axis where the ball is at or past a wall, it points into the box."""
    vx = _inwards(ball.coords.x, ball.velocity.x, ball.radius, xdim)
    vy = _inwards(ball.coords.y, ball.velocity.y, ball.radius, ydim)
    return TwoD(vx, vy)


def safe_substeps(balls: list[Ball], dt: float) -> int:
    """Return the smallest whole n, at least 1, such that no ball travels more than its radius in dt / n."""
    substeps = 1
    for ball in balls:
        distance = math.sqrt(ball.velocity.magnitude_squared()) * dt
        substeps = max(substeps, math.ceil(distance / ball.radius))
    return substeps


def step(
    balls: list[Ball], xdim: float, ydim: float, dt: float, touching: set[tuple[int, int]], substeps: int = 1
) -> tuple[list[Ball], set[tuple[int, int]]]:
    """Return a new list of Balls and a new set of touching pairs, one frame of length dt later.

    touching holds the index pairs (i, j), with i < j, that are already in contact and must not collide
    again. Each substep moves the balls, then collides new pairs in index order, then rebounds the balls.
    """
    touching = set(touching)
    for _ in range(substeps):
        balls = [move(ball, dt / substeps) for ball in balls]
        for i, j in combinations(range(len(balls)), 2):
            a, b = balls[i], balls[j]
            if not a.contact_ball(b):
                touching.discard((i, j))
            elif (i, j) not in touching:
                balls[i] = _with_velocity(a, a.update_velocity_ball(b))
                balls[j] = _with_velocity(b, b.update_velocity_ball(a))  # a still has its old velocity
                touching.add((i, j))
        balls = [_with_velocity(ball, rebound(ball, xdim, ydim)) for ball in balls]
    return balls, touching


def _inwards(centre: float, velocity: float, radius: float, extent: float) -> float:
    """Return the velocity on one axis, pointed into the box if the ball is at or past a wall."""
    if centre <= radius:
        return abs(velocity)
    if centre >= extent - radius:
        return -abs(velocity)
    return velocity


def _with_velocity(ball: Ball, velocity: TwoD) -> Ball:
    """Return a copy of the ball with another velocity."""
    return Ball(ball.mass, ball.coords, velocity, ball.radius)
