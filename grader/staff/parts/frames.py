"""Part 4: generated cases, and what makes a case clear."""

import math
from functools import partial
from itertools import combinations, product
from random import Random

from ...calls import Call, Thing
from ...checks.test_frames import ball, move, rebound, safe_substeps, step
from ...rubric import Check
from ...tools.key.generate import Generator, between
from .ball import CORNERS, MARGIN, WALLS, by_walls

Story = list[tuple[int, str, tuple[int, ...]]]  # the substep, what happens in it, and to which balls


def is_clear(call: Call) -> bool:
    """Return whether a case is far from every boundary, and holds nothing that the handout leaves open."""
    if call.task == rebound.id:
        one, xdim, ydim = call.arguments
        return is_clear_of_walls(complex(*one.coords), one.radius, xdim, ydim)
    if call.task == safe_substeps.id:
        balls, dt = call.arguments
        radii = [math.hypot(*each.velocity) * dt / each.radius for each in balls]
        return all(count == 0 or MARGIN <= count % 1 <= 1 - MARGIN for count in radii)
    return call.task != step.id or story(*call.arguments) is not None


def is_clear_of_walls(centre: complex, radius: float, xdim: float, ydim: float) -> bool:
    """A ball clearly overlaps or clearly misses each wall, and cannot reach two opposite ones."""
    distances = (centre.real, xdim - centre.real, centre.imag, ydim - centre.imag)
    return min(xdim, ydim) > 2 * radius and all(abs(each / radius - 1) >= MARGIN for each in distances)


def story(
    balls: list[Thing], xdim: float, ydim: float, dt: float, touching: set[tuple[int, int]], substeps: int = 1
) -> Story | None:
    """Replay a frame, with vectors as complex numbers. Return what happens, or None if any of it is unclear."""
    x = [complex(*each.coords) for each in balls]
    v = [complex(*each.velocity) for each in balls]
    m, r = [each.mass for each in balls], [each.radius for each in balls]
    events: Story = []
    for substep in range(substeps + 1):  # substep 0 is the start, where the set must be the true contacts
        if substep:
            x = [centre + velocity * dt / substeps for centre, velocity in zip(x, v, strict=True)]
        apart = {(i, j): abs(x[j] - x[i]) / (r[i] + r[j]) for i, j in combinations(range(len(balls)), 2)}
        contacts = {pair for pair in apart if apart[pair] < 1}
        if any(each < MARGIN or abs(each - 1) < MARGIN for each in apart.values()):
            return None
        if not substep and contacts != touching:
            return None
        events += [(substep, "stay" if pair in contacts else "part", pair) for pair in sorted(touching)]
        for i, j in sorted(contacts - touching):
            normal = (x[j] - x[i]) / abs(x[j] - x[i])
            closing = ((v[i] - v[j]) / normal).real
            if closing <= MARGIN * abs(v[i] - v[j]):
                return None
            impulse = 2 * closing * normal / (1 / m[i] + 1 / m[j])
            v[i], v[j] = v[i] - impulse / m[i], v[j] + impulse / m[j]
            events.append((substep, "collide", (i, j)))
        touching = contacts
        for i, centre in enumerate(x):
            if not is_clear_of_walls(centre, r[i], xdim, ydim):
                return None
            walls = {1: centre.real, -1: xdim - centre.real, 1j: centre.imag, -1j: ydim - centre.imag}
            for inwards in (inwards for inwards, distance in walls.items() if distance < r[i]):
                speed = (v[i] / inwards).real
                events.append((substep, "enter a wall" if speed < 0 else "leave a wall", (i,)))
                v[i] += (abs(speed) - speed) * inwards if substep else 0
    return events


def any_ball(random: Random, xdim: float, ydim: float, fastest: float) -> Thing:
    """A ball whose centre is in a box."""
    coords = between(random, 0, xdim), between(random, 0, ydim)
    velocity = between(random, -fastest, fastest), between(random, -fastest, fastest)
    return ball(between(random, 0.5, 9), coords, velocity, between(random, 0.5, 2.5))


def at_walls(
    places: list[str], depths: list[tuple[float, float]], signs: list[tuple[int, int]], random: Random
) -> list[Call]:
    """A ball at each place, for each range of radii from its walls, and each way to head: 1 is out, -1 back in."""
    calls = []
    for walls, (nearest, furthest), (x_sign, y_sign) in product(places, depths, signs):
        one, xdim, ydim = by_walls(random, walls, nearest, furthest)
        velocity = x_sign * one.velocity.x, y_sign * one.velocity.y
        calls.append(rebound(ball(one.mass, one.coords, velocity, one.radius), xdim, ydim))
    return calls


def fast_balls(counts: list[int], random: Random) -> list[Call]:
    """Some balls, and a frame that is long for them."""
    balls = [any_ball(random, 90, 90, 30) for _ in range(random.choice(counts))]
    return [safe_substeps(balls, between(random, 0.3, 2.5))]


def retold(check: Check, random: Random) -> list[Call]:
    """A written frame that is nudged, scaled and mirrored, and in which the same things still happen."""
    arguments = random.choice([case.call.arguments for case in check.cases if case.call.arguments[0]])
    balls, xdim, ydim, dt, *rest = arguments
    size, pace = random.uniform(0.5, 3), random.uniform(0.5, 3)
    mirrored, order = [random.random() < 0.5 for _ in "xy"], random.choice([1, -1])

    def nudged(vector: Thing, by: float, scale: float, mirror: tuple[float, float]) -> tuple[float, float]:
        parts = zip(vector, mirror, mirrored, strict=True)
        parts_seen = [extent - part if flipped else part for part, extent, flipped in parts]
        x, y = [round((part + random.uniform(-by, by)) * scale, 2) for part in parts_seen][::order]
        return x, y

    box = [round(extent * size, 2) for extent in (xdim, ydim)][::order]
    for _ in range(1000):
        others = [
            ball(
                between(random, 0.7 * each.mass, 1.4 * each.mass),
                nudged(each.coords, 0.2 * each.radius, size, (xdim, ydim)),
                nudged(each.velocity, 0.4, size * pace, (0, 0)),
                between(random, 0.9 * each.radius * size, 1.1 * each.radius * size),
            )
            for each in balls
        ]
        call = step(others, *box, round(dt / pace, 2), *rest)
        if story(*call.arguments) == story(*arguments):
            return [call]
    return []


def crowd(random: Random) -> list[Call]:
    """Three or four balls that make for the middle of a small box, and collide at least twice in a frame."""
    xdim, ydim, dt = between(random, 8, 14), between(random, 8, 14), between(random, 0.4, 1.2)
    balls = []
    for _ in range(random.randint(3, 4)):
        x, y = between(random, 0, xdim), between(random, 0, ydim)
        vx, vy = (round((gap + random.uniform(-2, 2)) / dt, 2) for gap in (xdim / 2 - x, ydim / 2 - y))
        balls.append(ball(between(random, 0.5, 9), (x, y), (vx, vy), between(random, 1, 2.5)))
    pairs = combinations(enumerate(balls), 2)
    touching = {(i, j) for (i, a), (j, b) in pairs if math.dist(a.coords, b.coords) < a.radius + b.radius}
    call = step(balls, xdim, ydim, dt, touching, random.randint(2, 4))
    happenings = [what for _, what, _ in story(*call.arguments) or []]
    return [call] if happenings.count("collide") >= 2 else []


IN_A_WALL, SHORT_OF_IT, OUTSIDE = (-0.9, 0.94), (1.06, 1.8), (-5, -1.1)
GENERATORS: dict[str, Generator] = {
    "frames.move/one_unit_of_time": lambda random: [move(any_ball(random, 50, 50, 9), 1)],
    "frames.move/any_time": lambda random: [move(any_ball(random, 20, 20, 9), between(random, 0.01, 4))],
    "frames.rebound/each_wall": partial(at_walls, WALLS, [IN_A_WALL, SHORT_OF_IT], [(1, 1)]),
    "frames.rebound/corner": partial(at_walls, CORNERS, [IN_A_WALL], [(1, 1)]),
    "frames.rebound/already_leaving": partial(at_walls, WALLS + CORNERS, [IN_A_WALL], [(1, -1), (-1, 1), (-1, -1)]),
    "frames.rebound/outside": partial(at_walls, WALLS, [OUTSIDE], [(1, 1), (-1, -1)]),
    "frames.safe_substeps/one_ball": partial(fast_balls, [1]),
    "frames.safe_substeps/several_balls": partial(fast_balls, [2, 3, 4, 5]),
    **{check.id: partial(retold, check) for check in step.checks},
    "frames.step/busy_frame": crowd,
}
