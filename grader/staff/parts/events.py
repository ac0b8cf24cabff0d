"""Part 5: generated cases, and what makes a case clear."""

import math
from functools import partial
from itertools import combinations, product
from operator import mul, sub
from random import Random
from typing import NamedTuple

from ...calls import Call, Thing
from ...checks import test_events as checks
from ...checks.events_runs import Particle, Vector, at, gas
from ...tools.key.generate import Generator, between

MARGIN = 0.05  # of the contact distance: from touching, and from a graze
MOMENT = 0.001  # of the contact distance: how near a second contact may be while one is happening
WHOLE_LENGTHS: dict[int, list[Vector]] = {  # arrows of whole length, so that a pair can touch exactly
    2: [(3, 4), (5, 12), (8, 15), (7, 24), (20, 21)],
    3: [(1, 2, 2), (2, 3, 6), (1, 4, 8), (4, 4, 7), (2, 6, 9)],
}


class Body(NamedTuple):
    """A Particle with fields that are quick to read."""

    mass: float
    position: Vector
    velocity: Vector
    radius: float


def is_clear(call: Call) -> bool:
    """Return whether a case is far from every graze and tie, and holds nothing that the handout leaves open."""
    if call.task == "events.simulate":
        particles, box, duration = call.arguments
        return is_clear_run([Body(*each) for each in particles], box, duration)
    if call.task == "events.time_to_wall":
        particle, box, axis = call.arguments
        gaps = wall_gaps(Body(*particle), box)
        return abs(gaps[axis]) >= MARGIN and min(gaps) > -1
    a, b = (Body(*each) for each in call.arguments)
    speed, ahead, aside = approach(a, b)
    if call.task == "events.bounce":
        return gap(a, b) == 0 and ahead > 0 and aside <= 1 - MARGIN
    if gap(a, b) < 0:
        return gap(a, b) <= -MARGIN and abs(ahead) >= MARGIN
    return gap(a, b) >= MARGIN and (not speed or ahead <= 0 or abs(aside - 1) >= MARGIN)


def gap(a: Body, b: Body) -> float:
    """Return the room between two particles, in contact distances."""
    return math.dist(a.position, b.position) / (a.radius + b.radius) - 1


def wall_gaps(body: Body, box: Vector) -> list[float]:
    """Return the room to the nearer wall on each axis, in radii."""
    return [min(x, end - x) / body.radius - 1 for x, end in zip(body.position, box, strict=True)]


def approach(a: Body, b: Body) -> tuple[float, float, float]:
    """Return a's speed as b sees it, and how far b is ahead of it and to one side, all in contact distances."""
    reach, speed = a.radius + b.radius, math.dist(a.velocity, b.velocity)
    ahead = sum(map(mul, map(sub, b.position, a.position), map(sub, a.velocity, b.velocity))) / speed if speed else 0
    aside = math.sqrt(max(0, math.dist(a.position, b.position) ** 2 - ahead**2))
    return speed / reach, ahead / reach, aside / reach


def is_clear_run(bodies: list[Body], box: Vector, left: float) -> bool:
    """Follow a run, and return whether it is free of grazes and ties, and too short for chaos.

    There is no chaos while everything is on one line, so such a run may be long.
    """
    in_line = all(body.position[1:] == bodies[0].position[1:] and not any(body.velocity[1:]) for body in bodies)
    if left <= 0 or room(bodies, box) < MARGIN:
        return False
    for _ in range(1000 if in_line else max(20, 2 * len(bodies))):
        wait, i, j, axis = min([(left, -1, -1, -1), *upcoming(bodies, box)])
        bodies = [body._replace(position=plus(body.position, wait, body.velocity)) for body in bodies]
        left -= wait
        if i < 0:
            return room(bodies, box) >= MOMENT
        a, b = bodies[i], bodies[j]
        others = [other for index, other in enumerate(bodies) if index not in (i, j)]
        if any(gap(*pair) < MOMENT for pair in product((a, b), others)):
            return False
        if i == j:
            bodies[i] = a._replace(velocity=tuple(-v if k == axis else v for k, v in enumerate(a.velocity)))
        elif approach(a, b)[2] > 1 - MARGIN or min(wall_gaps(a, box) + wall_gaps(b, box)) < MOMENT:
            return False
        else:
            bodies[i], bodies[j] = deflected(a, b), deflected(b, a)
    return False


def upcoming(bodies: list[Body], box: Vector) -> list[tuple[float, int, int, int]]:
    """Return each coming event as its time, its particle or two, and its axis. A near miss counts as a graze."""
    events = []
    for (i, a), (j, b) in combinations(enumerate(bodies), 2):
        speed, ahead, aside = approach(a, b)
        if ahead > 0 and aside < 1 + MARGIN:
            events.append(((ahead - math.sqrt(max(0, 1 - aside**2))) / speed, i, j, -1))
    for (i, body), axis in product(enumerate(bodies), range(len(box))):
        if velocity := body.velocity[axis]:
            wall = box[axis] - body.radius if velocity > 0 else body.radius
            events.append(((wall - body.position[axis]) / velocity, i, i, axis))
    return events


def deflected(a: Body, b: Body) -> Body:
    """Return a, after it has hit b."""
    line = plus(b.position, -1, a.position)
    closing = sum(map(mul, line, map(sub, a.velocity, b.velocity))) / sum(map(mul, line, line))
    return a._replace(velocity=plus(a.velocity, -2 * closing * b.mass / (a.mass + b.mass), line))


def room(bodies: list[Body], box: Vector) -> float:
    """Return the smallest gap of all."""
    gaps = [each for body in bodies for each in wall_gaps(body, box)]
    return min(gaps + [gap(*pair) for pair in combinations(bodies, 2)], default=math.inf)


def plus(u: Vector, scale: float, v: Vector) -> Vector:
    """Return u plus scale times v."""
    return tuple([x + scale * y for x, y in zip(u, v, strict=True)])


def short(vector: Vector) -> Vector:
    """Return a vector that is short enough to read in a message."""
    return tuple(round(part, 2) + 0.0 for part in vector)


def any_vector(random: Random, size: int, low: float, high: float) -> Vector:
    """A vector with every part in a range."""
    return tuple(between(random, low, high) for _ in range(size))


def any_particle(random: Random, position: Vector, velocity: Vector, radius: float) -> Thing:
    """A particle of any mass."""
    return Particle(between(random, 0.5, 9, 1), position, velocity, radius)


def heading(random: Random, size: int, slanted: bool, ahead: float, aside: float) -> Call:
    """A pair whose second lies so many contact distances ahead of the first, and to one side of its path."""
    radii = between(random, 0.2, 4), between(random, 0.2, 4)
    if slanted:
        forward, other = ([random.gauss(0, 1) for _ in range(size)] for _ in "uv")
        along = tuple(x / math.hypot(*forward) for x in forward)
        across = plus(tuple(other), -sum(map(mul, other, along)), along)
    else:
        along = across = tuple(random.sample([random.choice([-1, 1])] + [0] * (size - 1), size))
    here = any_vector(random, size, 40, 60)
    there = plus(plus(here, ahead * sum(radii), along), aside * sum(radii) / math.hypot(*across), across)
    drift = any_vector(random, size, -5, 5) if slanted else plus((0,) * size, between(random, -5, 5), along)
    a = any_particle(random, here, short(plus(drift, 3 ** random.uniform(-2, 2), along)), radii[0])
    return checks.to_particle(a, any_particle(random, short(there), short(drift), radii[1]))


def head_on(random: Random) -> list[Call]:
    """A pair that closes along an axis, and a pair that parts."""
    return [heading(random, 2, False, sign * random.uniform(1.1, 6), 0) for sign in (1, -1)]


def hit_and_miss(size: int, random: Random) -> list[Call]:
    """A glancing hit, a near miss, and a pair that would have hit in the past."""
    places = [(1, random.uniform(0.1, 0.93)), (1, random.uniform(1.07, 1.6)), (-1, random.uniform(0, 0.93))]
    return [heading(random, size, True, sign * random.uniform(1.1, 6), aside) for sign, aside in places]


def overlapping(random: Random) -> list[Call]:
    """An overlapping pair that closes, and one that parts."""
    return [heading(random, 2, True, sign * random.uniform(0.2, 0.7), random.uniform(0, 0.6)) for sign in (1, -1)]


def by_wall(size: int, kinds: list[tuple[int, float, float]], random: Random) -> list[Call]:
    """For each kind, a particle so many radii from a wall, that moves towards it (1), away (-1) or along it (0)."""
    calls = []
    for sense, nearest, furthest in kinds:
        radius, axis, side = between(random, 0.2, 3), random.randrange(size), random.choice([-1, 1])
        box = any_vector(random, size, 10 * radius, 30 * radius)
        position = [between(random, 1.1 * radius, end - 1.1 * radius) for end in box]
        velocity, distance = list(any_vector(random, size, -9, 9)), radius * random.uniform(nearest, furthest)
        position[axis] = round(box[axis] - distance if side > 0 else distance, 2)
        velocity[axis] = sense * side * between(random, 0.2, 9) + 0.0
        calls.append(checks.to_wall(any_particle(random, tuple(position), tuple(velocity), radius), box, axis))
    return calls


def touching(size: int, slanted: bool, unequal: bool, random: Random) -> list[Call]:
    """Two particles that touch exactly: their positions and radii are eighths, which a float holds in full."""
    parts = random.choice(WHOLE_LENGTHS[size]) if slanted else (random.randrange(4, 40), 0)
    line = tuple(random.choice([-1, 1]) * part / 4 for part in random.sample(parts, size))
    here = tuple(random.randrange(80, 240) / 8 for _ in line)
    radius = random.randrange(1, round(8 * math.hypot(*line))) / 8
    velocities = [tuple(between(random, -9, 9) if slanted or part else 0.0 for part in line) for _ in "ab"]
    a = any_particle(random, here, velocities[0], radius)
    mass = round(a.mass * random.choice([0.1, 0.4, 2.5, 8]), 2) if unequal else a.mass
    return [checks.bounce(a, Particle(mass, plus(here, 1, line), velocities[1], math.hypot(*line) - radius))]


def scattered(size: int, count: int, duration: float, random: Random) -> list[Call]:
    """Some particles in a box that is small enough for them to meet."""
    box = any_vector(random, size, 8, 18 - 2 * size)
    bodies: list[Body] = []
    for _ in range(50):
        radius = between(random, 0.6, 1.8)
        position = tuple(between(random, radius, end - radius) for end in box)
        body = Body(between(random, 0.5, 9, 1), position, any_vector(random, size, -4, 4), radius)
        if room([*bodies, body], box) >= MARGIN:
            bodies.append(body)
        if len(bodies) == count:
            break
    return [checks.simulate([Particle(*body) for body in bodies], box, between(random, duration / 2, duration))]


def into_a_corner(random: Random) -> list[Call]:
    """A particle that meets two or three walls at exactly the same time."""
    box = tuple(random.sample(range(20, 40), random.choice([2, 3])))
    radius, time = random.randrange(2, 9) / 4, random.randrange(2, 7) / 2
    velocity = tuple(random.choice([-1, 1]) * random.randrange(2, 17) / 4 for _ in box)
    corner = tuple(end - radius if v > 0 else radius for end, v in zip(box, velocity, strict=True))
    particle = any_particle(random, plus(corner, -time, velocity), velocity, radius)
    return [checks.simulate([particle], box, between(random, time + 0.2, time + 1))]


def bullet(random: Random) -> list[Call]:
    """A small, fast particle that hits a small one at rest, a little off centre."""
    radius, speed, (x, y) = between(random, 0.03, 0.1), between(random, 500, 5000, 0), any_vector(random, 2, 5, 9)
    shot = any_particle(random, (1.0, round(y + radius * random.uniform(-1.5, 1.5), 2)), (speed, 0.0), radius)
    target = any_particle(random, (x, y), (0.0, 0.0), radius)
    return [checks.simulate([shot, target], (24, 14), round(random.uniform(10, 20) / speed, 5))]


def cascade(random: Random) -> list[Call]:
    """A written cascade at another size and speed, mirrored, and in another order."""
    particles, box, duration = random.choice(checks.CASCADES)[0].arguments
    size, speed, zero = between(random, 0.5, 2), between(random, 0.5, 2), (0,) * len(box)
    scaled = [
        Particle(2, plus(zero, size, each.position)[::-1], plus(zero, speed, each.velocity)[::-1], size)
        for each in random.sample(particles, len(particles))
    ]
    return [checks.simulate(scaled, short(plus(zero, size, box))[::-1], duration * size / speed)]


def galperin(random: Random) -> list[Call]:
    """Galperin's pair, with any ratio of masses up to some hundreds."""
    light = at((between(random, 2, 4), 5), (0, 0))
    heavy = at((between(random, 7, 9), 5), (-between(random, 0.5, 2), 0), mass=between(random, 2, 400, 0))
    return [checks.simulate([light, heavy], (1000, 10), 100)]


GENERATORS: dict[str, Generator] = {
    "events.time_to_particle/head_on": head_on,
    "events.time_to_particle/hit_or_miss": partial(hit_and_miss, 2),
    "events.time_to_particle/overlapping": overlapping,
    "events.time_to_particle/spheres": partial(hit_and_miss, 3),
    "events.time_to_wall/wall_ahead": partial(by_wall, 2, [(1, 1.1, 8)]),
    "events.time_to_wall/at_rest_on_the_axis": partial(by_wall, 2, [(0, 1.1, 8), (1, 1.1, 8)]),
    "events.time_to_wall/overlapping_a_wall": partial(by_wall, 2, [(1, 0.1, 0.9), (-1, 0.1, 0.9)]),
    "events.time_to_wall/solid_box": partial(by_wall, 3, [(1, 1.1, 8)]),
    "events.bounce/in_line": partial(touching, 2, False, True),
    "events.bounce/glancing": partial(touching, 2, True, False),
    "events.bounce/any_discs": partial(touching, 2, True, True),
    "events.bounce/any_spheres": partial(touching, 3, True, True),
    "events.simulate/alone": partial(scattered, 2, 1, 8),
    "events.simulate/corner": into_a_corner,
    "events.simulate/discs": partial(scattered, 2, 3, 3),
    "events.simulate/solid": partial(scattered, 3, 3, 2.5),
    "events.simulate/bullet": bullet,
    "events.simulate/cascades": cascade,
    "events.simulate/digits_of_pi": galperin,
    "events.simulate/gas": lambda random: [gas(between(random, 0.5, 6))],
}
