# Name:
# Section:
# Date:
"""Part 4: motion frame by frame, without sticking, tunnelling or escaping the box."""

import math

from collisions.ball import Ball
from collisions.twod import TwoD


def move(ball: Ball, dt: float) -> Ball:
    """Return a new Ball: this one after a time dt at constant velocity, whatever is in its way."""
    raise NotImplementedError("Task frames.move (6 points)")


def rebound(ball: Ball, xdim: float, ydim: float) -> TwoD:
    """Return the new velocity: on each axis where the ball is at or past a wall, it points into the box."""
    raise NotImplementedError("Task frames.rebound (12 points)")


def safe_substeps(balls: list[Ball], dt: float) -> int:
    """Return the smallest whole n, at least 1, such that no ball travels more than its radius in dt / n."""
    raise NotImplementedError("Task frames.safe_substeps (8 points)")


def step(
    balls: list[Ball], xdim: float, ydim: float, dt: float, touching: set[tuple[int, int]], substeps: int = 1
) -> tuple[list[Ball], set[tuple[int, int]]]:
    """Return a new list of Balls and a new set of touching pairs, one frame of length dt later.

    touching holds the index pairs (i, j), with i < j, that are already in contact and must not collide
    again. Each substep moves the balls, then collides new pairs in index order, then rebounds the balls.
    """
    raise NotImplementedError("Task frames.step (24 points)")
