"""Part 2: generated cases, and what makes a case clear."""

import math
from functools import partial
from random import Random

from ...calls import Call, Thing
from ...checks.test_ball import Ball
from ...checks.test_twod import TwoD
from ...engine.model.target import Target
from ...tools.key.generate import Generator, between
from . import twod

MARGIN = 0.05  # of the contact distance
CORNERS = ["left bottom", "left top", "right bottom", "right top"]
WALLS = ["left", "right", "bottom", "top"]


def is_clear(call: Call) -> bool:
    """Return whether a case is far from touching, and holds nothing that the handout leaves open."""
    if call.task in ("Ball.contact_wall", "Ball.update_velocity_wall"):
        ball, xdim, ydim = call.arguments
        (x, y), (vx, vy), radius = ball.coords, ball.velocity, ball.radius
        walls = [(x, -vx), (xdim - x, vx), (y, -vy), (ydim - y, vy)]  # distance to each, and speed towards it
        return all(is_clear_of_wall(distance / radius, speed) for distance, speed in walls)
    if call.task in ("Ball.contact_ball", "Ball.update_velocity_ball"):
        a, b = call.arguments
        (ax, ay), (bx, by) = a.coords, b.coords
        distance = math.hypot(bx - ax, by - ay)
        apart = distance / (a.radius + b.radius)
        if call.task == "Ball.contact_ball":
            return bool(abs(apart - 1) >= MARGIN)
        (avx, avy), (bvx, bvy) = a.velocity, b.velocity
        closing = (avx - bvx) * (bx - ax) + (avy - bvy) * (by - ay)
        approaching = closing > MARGIN * distance * math.hypot(avx - bvx, avy - bvy)
        return bool(MARGIN <= apart <= 1 - MARGIN and approaching and min(a.mass, b.mass) > 0)
    return twod.is_clear(call)


def is_clear_of_wall(radii: float, speed_towards: float) -> bool:
    """A ball stands clear, or else overlaps the wall, is still partly inside, and is heading out."""
    return radii >= 1 + MARGIN or (-1 + MARGIN <= radii <= 1 - MARGIN and speed_towards > 0)


def any_vector(random: Random, low: float, high: float, decimals: int = 2) -> Thing:
    """A vector with both parts in a range."""
    return TwoD(between(random, low, high, decimals), between(random, low, high, decimals))


def short_numbers(random: Random) -> list[Call]:
    """A ball whose numbers have one decimal."""
    mass, radius = between(random, 0.5, 50, 1), between(random, 0.5, 9, 1)
    return [Ball(mass, any_vector(random, 0, 99, 1), any_vector(random, -9, 9, 1), radius).to_string()]


def neighbours(slanted: bool, unequal: bool, random: Random) -> list[Call]:
    """Two balls that overlap, and two that nearly do."""
    calls = []
    for nearest, furthest in ((0.6, 0.94), (1.06, 1.4)):
        radius = between(random, 0.1, 0.45) if random.random() < 0.3 else between(random, 0.5, 5)
        other = round(radius * random.choice([0.3, 0.5, 2, 3]), 2) if unequal else radius
        angle = random.uniform(0, math.tau) if slanted else random.randrange(4) * math.tau / 4
        here, there = centres(random, angle, (radius + other) * random.uniform(nearest, furthest))
        a = Ball(between(random, 1, 9), here, any_vector(random, -9, 9), radius)
        calls.append(a.contact_ball(Ball(between(random, 1, 9), there, any_vector(random, -9, 9), other)))
    return calls


def centres(random: Random, angle: float, distance: float) -> tuple[Thing, Thing]:
    """Two points, the second at a distance and an angle from the first."""
    x, y = between(random, 30, 70), between(random, 30, 70)
    return TwoD(x, y), TwoD(round(x + distance * math.cos(angle), 2), round(y + distance * math.sin(angle), 2))


def by_walls(random: Random, walls: str, nearest: float, furthest: float) -> tuple[Thing, float, float]:
    """A ball that heads for some walls, its centre so many radii from them, and a box that is not square."""
    radius = between(random, 0.2, 3)
    extents = [between(random, 6 * radius, 9 * radius), between(random, 14 * radius, 20 * radius)]
    random.shuffle(extents)
    coords, velocity = [], []
    for extent, low_wall, high_wall in zip(extents, ("left", "bottom"), ("right", "top"), strict=True):
        gap, speed = between(random, nearest * radius, furthest * radius), between(random, 0.5, 9)
        if low_wall in walls or high_wall in walls:
            coords.append(gap if low_wall in walls else round(extent - gap, 2))
            velocity.append(-speed if low_wall in walls else speed)
        else:
            coords.append(between(random, 1.1 * radius, extent - 1.1 * radius))
            velocity.append(random.choice([-speed, speed]))
    return Ball(between(random, 1, 9), TwoD(*coords), TwoD(*velocity), radius), extents[0], extents[1]


def in_contact(task: str, places: list[str], nearest: float, random: Random) -> list[Call]:
    """A ball in contact at each of some places."""
    return [Call(Target.named(task, "ball"), by_walls(random, walls, nearest, 0.94)) for walls in places]


def in_and_out_of_contact(task: str, places: list[str], nearest: float, random: Random) -> list[Call]:
    """At each of some places, a ball in contact and a ball just short of it."""
    short = [Call(Target.named(task, "ball"), by_walls(random, walls, 1.06, 1.8)) for walls in places]
    return in_contact(task, places, nearest, random) + short


def collision(unequal: bool, slanted: bool, head_on: bool, random: Random) -> list[Call]:
    """A collision, from each ball's side."""
    mass = between(random, 0.5, 9)
    other_mass = round(mass * random.choice([0.1, 0.4, 2.5, 8]), 2) if unequal else mass
    radius, other_radius = between(random, 0.3, 4), between(random, 0.3, 4)
    quarters = random.uniform(0, 4) if slanted else random.randrange(4)
    here, there = centres(random, quarters * math.tau / 4, (radius + other_radius) * random.uniform(0.7, 0.94))
    velocities = [any_vector(random, -9, 9), any_vector(random, -9, 9)]
    if head_on:
        velocities = [TwoD(0.0, each.y) if quarters % 2 else TwoD(each.x, 0.0) for each in velocities]
    a, b = Ball(mass, here, velocities[0], radius), Ball(other_mass, there, velocities[1], other_radius)
    return [a.update_velocity_ball(b), b.update_velocity_ball(a)]


CONTACT, BOUNCE = "Ball.contact_wall", "Ball.update_velocity_wall"
GENERATORS: dict[str, Generator] = {
    "Ball.to_string/order": short_numbers,
    "Ball.contact_ball/side_by_side": partial(neighbours, False, False),
    "Ball.contact_ball/on_a_slant": partial(neighbours, True, False),
    "Ball.contact_ball/large_and_small": partial(neighbours, True, True),
    f"{CONTACT}/right_wall": partial(in_and_out_of_contact, CONTACT, ["right"], 0.2),
    f"{CONTACT}/top_wall": partial(in_and_out_of_contact, CONTACT, ["top"], 0.2),
    f"{CONTACT}/left_and_bottom_walls": partial(in_and_out_of_contact, CONTACT, ["left", "bottom"], 0.2),
    f"{CONTACT}/corners_and_deep_contact": partial(in_and_out_of_contact, CONTACT, CORNERS + WALLS, -0.9),
    f"{BOUNCE}/side_bounce": partial(in_contact, BOUNCE, ["left", "right"], 0.2),
    f"{BOUNCE}/top_or_bottom_bounce": partial(in_contact, BOUNCE, ["bottom", "top"], 0.2),
    f"{BOUNCE}/corner": partial(in_contact, BOUNCE, CORNERS, 0.2),
    f"{BOUNCE}/only_on_contact": partial(in_and_out_of_contact, BOUNCE, WALLS, -0.9),
    "Ball.update_velocity_ball/equal_masses": partial(collision, False, False, False),
    "Ball.update_velocity_ball/heavy_and_light": partial(collision, True, False, True),
    "Ball.update_velocity_ball/glancing": partial(collision, False, True, False),
    "Ball.update_velocity_ball/any_collision": partial(collision, True, True, False),
}
