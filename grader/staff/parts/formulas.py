"""Part 3: generated cases, and what makes a case clear."""

import math
from functools import partial
from random import Random

from ...calls import Call, Thing
from ...checks.test_ball import Ball
from ...checks.test_formulas import (
    by_projection,
    by_rotation,
    collide_1d,
    heading,
    normal_tangent,
    oblique_shot,
    rotate,
)
from ...checks.test_twod import TwoD
from ...rubric import Task
from ...tools.key.generate import Generator, between
from . import ball
from .ball import MARGIN, any_vector, centres

RATIOS = [0.1, 0.4, 2.5, 8]  # of two masses that are clearly unequal


def is_clear(call: Call) -> bool:
    """Return whether a case is far from every boundary, and holds nothing that the handout leaves open."""
    if call.task == collide_1d.id:
        m1, v1, m2, v2 = call.arguments
        return bool(min(m1, m2) > 0 and abs(v1 - v2) > MARGIN * max(abs(v1), abs(v2)))
    if call.task == heading.id:  # along an axis, or clearly not
        smaller, larger = sorted(map(abs, call.arguments[0]))
        return bool(smaller == 0 or smaller >= MARGIN * larger)
    if call.task == normal_tangent.id:
        a, b = call.arguments
        distinct = math.dist(a.coords, b.coords) >= MARGIN * (a.radius + b.radius)
        return distinct and ball.is_clear(a.contact_ball(b))
    if call.task in (by_projection.id, by_rotation.id):
        a, b = call.arguments
        return ball.is_clear(a.update_velocity_ball(b))
    if call.task == oblique_shot.id:
        m1, r1, m2, r2, speed, aim = call.arguments
        if min(m1, r1, m2, r2, speed) <= 0 or aim < 0:
            return False
        sine = aim / (r1 + r2)
        keeps_moving = max(sine, abs(m1 - m2) / (m1 + m2)) >= MARGIN  # or the handout's root is of rounding error
        return bool(keeps_moving and abs(sine - 1) >= MARGIN)
    return True


def masses(unequal: bool, random: Random) -> tuple[float, float]:
    """Two masses that are the same, or clearly not."""
    mass = between(random, 0.5, 9)
    return mass, round(mass * random.choice(RATIOS), 2) if unequal else mass


def on_a_line(resting: bool, random: Random) -> list[Call]:
    """Two unequal bodies on a line."""
    m1, m2 = masses(True, random)
    return [collide_1d(m1, between(random, -9, 9), m2, 0.0 if resting else between(random, -9, 9))]


def similar_masses(random: Random) -> list[Call]:
    """Two equal bodies on a line, and the same with one a little heavier."""
    mass, v1, v2 = between(random, 0.5, 9), between(random, -9, 9), between(random, -9, 9)
    return [collide_1d(mass, v1, other, v2) for other in (mass, between(random, 1.1 * mass, 1.3 * mass))]


def any_turn(quarters: bool, random: Random) -> list[Call]:
    """A vector and an angle."""
    degrees = random.choice([90, 180, 270]) if quarters else between(random, -720, 720, 1)
    return [rotate(any_vector(random, -9, 9), degrees)]


def two_balls(slanted: bool, unequal: bool, furthest: float, random: Random) -> tuple[Thing, Thing]:
    """Two moving balls, their centres up to so many contact distances apart."""
    (m1, m2), r1, r2 = masses(unequal, random), between(random, 0.3, 4), between(random, 0.3, 4)
    quarters = random.randrange(4) + (random.uniform(0.05, 0.95) if slanted else 0)
    here, there = centres(random, quarters * math.tau / 4, (r1 + r2) * random.uniform(0.6, furthest))
    return Ball(m1, here, any_vector(random, -9, 9), r1), Ball(m2, there, any_vector(random, -9, 9), r2)


def pair(task: Task, slanted: bool, unequal: bool, random: Random) -> list[Call]:
    """Two balls that overlap. For the normal and the tangent, they may also stand apart."""
    return [task(*two_balls(slanted, unequal, 1.5 if task is normal_tangent else 0.94, random))]


def shots(unequal: bool, aims: list[tuple[float, float]], random: Random) -> list[Call]:
    """One shot for each range of aims, given as shares of the contact distance."""
    (m1, m2), r1, r2 = masses(unequal, random), between(random, 0.3, 4), between(random, 0.3, 4)
    speed, reach = between(random, 0.5, 20), r1 + r2
    return [oblique_shot(m1, r1, m2, r2, speed, between(random, low * reach, high * reach)) for low, high in aims]


def other_quadrants(random: Random) -> list[Call]:
    """A vector in each quadrant but the first."""
    signs = [(-1, 1), (-1, -1), (1, -1)]
    return [heading(TwoD(x * between(random, 0.1, 9), y * between(random, 0.1, 9))) for x, y in signs]


GENERATORS: dict[str, Generator] = {
    "formulas.collide_1d/similar_masses": similar_masses,
    "formulas.collide_1d/resting_target": partial(on_a_line, True),
    "formulas.collide_1d/both_moving": partial(on_a_line, False),
    "formulas.heading/other_quadrants": other_quadrants,
    "formulas.rotate/quarter_turns": partial(any_turn, True),
    "formulas.rotate/any_angle": partial(any_turn, False),
    "formulas.normal_tangent/beside_or_above": partial(pair, normal_tangent, False, True),
    "formulas.normal_tangent/slanting_line": partial(pair, normal_tangent, True, True),
    "formulas.collide_by_projection/projected_on_an_axis": partial(pair, by_projection, False, True),
    "formulas.collide_by_projection/projected_glancing": partial(pair, by_projection, True, False),
    "formulas.collide_by_projection/projected_unequal": partial(pair, by_projection, True, True),
    "formulas.collide_by_rotation/rotated_on_an_axis": partial(pair, by_rotation, False, True),
    "formulas.collide_by_rotation/rotated_glancing": partial(pair, by_rotation, True, False),
    "formulas.collide_by_rotation/rotated_unequal": partial(pair, by_rotation, True, True),
    "formulas.oblique_shot/head_on": partial(shots, True, [(0, 0)]),
    "formulas.oblique_shot/off_centre": partial(shots, True, [(0.1, 0.9)]),
    "formulas.oblique_shot/graze_or_miss": partial(shots, False, [(0.7, 0.94), (1.06, 1.4)]),
}
