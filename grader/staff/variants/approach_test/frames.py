"""Part 4 by recursion, impulses and frozen sets. It takes the other choice wherever the handout gives one."""

from itertools import combinations
from math import copysign, dist, floor, hypot

from .ball import Ball
from .twod import TwoD


def move(b, time):
    return Ball(b.mass, b.coords.diff(b.velocity.mult(-time)), b.velocity, b.radius)


def rebound(b, width, height):
    def part(position, v, size):
        offset = size / 2 - position
        return copysign(v, offset) if abs(offset) > size / 2 - b.radius else v

    return TwoD(part(b.coords.x, b.velocity.x, width), part(b.coords.y, b.velocity.y, height))


def safe_substeps(crowd, time):
    return 1 + floor(max((hypot(b.velocity.x, b.velocity.y) * time / b.radius for b in crowd), default=0))


def overlap(a, b):
    return dist((a.coords.x, a.coords.y), (b.coords.x, b.coords.y)) < a.radius + b.radius


def kicked(b, impulse):
    return Ball(b.mass, b.coords, b.velocity.diff(impulse.mult(1 / b.mass)), b.radius)


def step(crowd, width, height, time, before, count=1):
    if count == 0:
        return tuple(crowd), before
    crowd = [move(b, time / count) for b in crowd]
    now = frozenset((i, j) for (i, a), (j, b) in combinations(enumerate(crowd), 2) if overlap(a, b))
    for i, j in sorted(now - before):
        a, b = crowd[i], crowd[j]
        line = b.coords.diff(a.coords)
        closing = a.velocity.diff(b.velocity).dot_product(line)
        if closing > 0:  # a pair that is already parting is left alone
            impulse = line.mult(2 * closing / line.magnitude_squared() / (1 / a.mass + 1 / b.mass))
            crowd[i], crowd[j] = kicked(a, impulse), kicked(b, impulse.mult(-1))
    crowd = [Ball(b.mass, b.coords, rebound(b, width, height), b.radius) for b in crowd]
    return step(crowd, width, height, time - time / count, now, count - 1)
