"""Part 5 by geometry: the point of closest approach, and a mirror in the frame of the centre of mass.

Particles are named tuples, and lists stand in for the other tuples.
"""

from itertools import combinations
from math import dist, hypot, sqrt
from typing import NamedTuple

NEVER = float("inf")


class Particle(NamedTuple):
    mass: float
    position: tuple
    velocity: tuple
    radius: float


def mix(s, u, t, v):
    return [s * x + t * y for x, y in zip(u, v, strict=True)]


def along(u, unit):
    return sum(x * y for x, y in zip(u, unit, strict=True))


def time_to_particle(one, two):
    speed = dist(one.velocity, two.velocity)
    if not speed:
        return NEVER
    heading = [v / speed for v in mix(1, one.velocity, -1, two.velocity)]
    offset = mix(1, two.position, -1, one.position)
    ahead = along(offset, heading)
    aside = hypot(*mix(1, offset, -ahead, heading))
    reach = one.radius + two.radius
    if ahead <= 0 or aside >= reach:
        return NEVER
    return max(ahead - sqrt(reach**2 - aside**2), 0) / speed


def time_to_wall(p, extents, k):
    try:
        return max(0, *((wall - p.position[k]) / p.velocity[k] for wall in (p.radius, extents[k] - p.radius)))
    except ZeroDivisionError:
        return NEVER


def bounce(one, two):
    reach, total = one.radius + two.radius, one.mass + two.mass
    normal = mix(1 / reach, two.position, -1 / reach, one.position)  # they touch, so this has length 1
    drift = along(mix(one.mass / total, one.velocity, two.mass / total, two.velocity), normal)
    return [mix(1, p.velocity, 2 * (drift - along(p.velocity, normal)), normal) for p in (one, two)]


def upcoming(state, box):
    for i, j in combinations(range(len(state)), 2):
        yield time_to_particle(state[i], state[j]), False, i, j
    for i, p in enumerate(state):
        for k in range(len(box)):
            yield time_to_wall(p, box, k), True, i, k


def simulate(state, box, duration):
    clock = hits = 0
    while True:
        wait, is_wall, i, j = min(upcoming(state, box), default=(NEVER, False, 0, 0))
        hop = min(wait, duration - clock)
        state = [p._replace(position=mix(1, p.position, hop, p.velocity)) for p in state]
        clock += wait
        if clock > duration:
            return [tuple(state), hits]
        hits += 1
        if is_wall:
            changes = {i: [-v if k == j else v for k, v in enumerate(state[i].velocity)]}
        else:
            changes = dict(zip((i, j), bounce(state[i], state[j]), strict=True))
        for k, velocity in changes.items():
            state[k] = state[k]._replace(velocity=velocity)
