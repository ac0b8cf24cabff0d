"""Part 6: generated cases, and what makes a case clear."""

import math
from functools import partial
from random import Random

from ...calls import Call, Thing
from ...checks.snooker_tolerances import RADIUS, energy, rolling_velocity, size_of
from ...checks.test_snooker import TOUCH, Ball, T, coast, collide, contact_slip, radial_force, slip
from ...tools.key.generate import Generator, between

MARGIN = 0.05
HAIR = 2e-7  # m: a contact starts with no more overlap than this
SLIP_LOSS, SPEED_LOSS, SPIN_LOSS = 3.5 * 0.2 * 9.81, 0.01 * 9.81, 10.9  # each second: sliding, rolling, about z
AXES = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def is_clear(call: Call) -> bool:
    """Return whether a case keeps the handout's promises, and leaves room for any sound integrator."""
    if call.task == radial_force.id:
        return bool(call.arguments[0] > 0 and abs(call.arguments[0] / TOUCH - 1) >= MARGIN)
    if call.task == contact_slip.id:
        return meet_within(TOUCH / 2, *call.arguments)
    if call.task == coast.id:
        return is_clear_coast(*call.arguments)
    return call.task == slip.id or is_clear_impact(*call.arguments)


def meet_within(overlap: float, a: Thing, b: Thing) -> bool:
    """Two balls overlap by up to so much, or touch along an axis, where no rounding can set them apart."""
    dx, dy = b.x - a.x, b.y - a.y
    return 1e-12 < TOUCH - math.hypot(dx, dy) <= overlap or sorted([abs(dx), abs(dy)]) == [0, TOUCH]


def moments(ball: Thing) -> tuple[float, float, float]:
    """Return when a ball starts to roll, when it stops, and when its z spin dies."""
    rolls = math.hypot(ball.vx - RADIUS * ball.wy, ball.vy + RADIUS * ball.wx) / SLIP_LOSS
    return rolls, rolls + math.hypot(*rolling_velocity(ball)) / SPEED_LOSS, abs(ball.wz) / SPIN_LOSS


def is_clear_coast(ball: Thing, duration: float) -> bool:
    """A coast ends away from every change of stage, and one step more or less is small beside its tolerances."""
    rolls, stops, _ = moments(ball)
    if duration <= 0 or round(duration, 2) != duration or not 0.5 <= size_of(ball) <= 4:
        return False
    if any(abs(duration - moment) < max(0.02, MARGIN * moment) for moment in moments(ball)):
        return False
    if duration < rolls:
        return size_of(ball) >= 1.5  # a step of sliding changes R times the spin by 0.005 m/s
    return stops == 0 or math.hypot(*rolling_velocity(ball)) >= 0.3  # and the speed by 0.002 m/s


def is_clear_impact(a: Thing, b: Thing) -> bool:
    """Two balls have just touched, and close in firmly."""
    if not (meet_within(HAIR, a, b) and 0.5 <= size_of(a, b) <= 4):
        return False
    closing = ((a.vx - b.vx) * (b.x - a.x) + (a.vy - b.vy) * (b.y - a.y)) / TOUCH
    passing = abs((a.vy - b.vy) * (b.x - a.x) - (a.vx - b.vx) * (b.y - a.y)) / TOUCH
    firm = closing >= max(0.25, passing / 2)
    # The line of centres turns during the contact. Code that holds it still is out by this much.
    steady = math.hypot(closing, passing) * passing * T / (2 * TOUCH) <= 0.005 * size_of(a, b)
    # Explicit Euler, at the handout's step, adds 0.5% to the energy that passes through the spring.
    return bool(firm and steady and closing**2 / 4 <= 0.7 * (energy(a) + energy(b)))


def heading(random: Random) -> tuple[float, float]:
    """A direction, as a vector of length 1."""
    angle = random.uniform(0, math.tau)
    return math.cos(angle), math.sin(angle)


def struck(way: tuple[float, float], speed: float, top: float = 0, swerve: float = 0, side: float = 0) -> Thing:
    """A ball at the origin that heads one way. Each spin is given as the speed of the surface, in m/s."""
    dx, dy = way
    spin = (swerve * dx - top * dy) / RADIUS, (swerve * dy + top * dx) / RADIUS, side / RADIUS
    return Ball(0.0, 0.0, round(speed * dx, 3) + 0.0, round(speed * dy, 3) + 0.0, *(round(w, 1) + 0.0 for w in spin))


def placed(ball: Thing, x: float, y: float) -> Thing:
    """The same ball somewhere else."""
    return Ball(x, y, *tuple(ball)[2:])


def anywhere(random: Random, ball: Thing) -> Thing:
    """The same ball at any place on the table."""
    return placed(ball, between(random, -2, 2), between(random, -2, 2))


def beside(a: Thing, b: Thing, way: tuple[float, float], distance: float = TOUCH - HAIR / 2) -> Thing:
    """Ball b, moved to stand at a distance from a."""
    return placed(b, round(a.x + distance * way[0], 7), round(a.y + distance * way[1], 7))


def signed(random: Random, low: float, high: float) -> float:
    """A number of either sign, with its size in a range."""
    return random.choice([-1, 1]) * between(random, low, high)


def any_ball(random: Random) -> Thing:
    """A ball with any motion, anywhere."""
    spins = [between(random, -2, 2) for _ in range(3)]
    return anywhere(random, struck(heading(random), between(random, 0.2, 3.5), *spins))


def ending(random: Random, stage: str, ball: Thing) -> list[Call]:
    """A coast that ends in one stage. The times are short, since students take a thousand steps a second."""
    rolls, stops, _ = moments(ball)
    spans = {"slide": (0.3 * rolls, 0.9 * rolls), "roll": (rolls + 0.1, min(rolls + 2, 0.9 * stops))}
    return [coast(anywhere(random, ball), between(random, *spans.get(stage, (1.06 * stops, 1.3 * stops))))]


def topspin_or_backspin(random: Random) -> list[Call]:
    """Two slow balls that spin fast, one each way."""
    balls = [struck(heading(random), between(random, 0, 1), sign * between(random, 2, 3.8)) for sign in (1, -1)]
    return [call for ball in balls for call in ending(random, "slide", ball)]


def rolling(random: Random) -> list[Call]:
    """A ball that rolls from the start."""
    wx, wy = random.randint(-40, 40), random.randint(-40, 40)
    return ending(random, "roll", Ball(vx=round(RADIUS * wy, 5), vy=round(-RADIUS * wx, 5), wx=wx, wy=wy))


def swerving(random: Random) -> list[Call]:
    """A ball with spin about its path, seen while it slides and again when it rolls."""
    ball = struck(heading(random), between(random, 0.5, 3), between(random, -1.5, 1.5), signed(random, 1, 3))
    return ending(random, "slide", ball) + ending(random, "roll", ball)


def stopping(random: Random) -> list[Call]:
    """A slow ball, after it has stopped."""
    spins = between(random, -0.3, 0.3), between(random, -0.3, 0.3)
    return ending(random, "rest", struck(heading(random), between(random, 0.5, 0.7), *spins))


def spinning(random: Random) -> list[Call]:
    """Balls with z spin: one slides, one rolls, and one stays on the spot."""
    fast = struck(heading(random), between(random, 1.5, 4), side=signed(random, 0.2, 2))
    slow = struck(heading(random), between(random, 0.5, 2), side=signed(random, 0.05, 0.7))
    top = anywhere(random, Ball(wz=signed(random, 20, 25)))
    return [*ending(random, "slide", fast), *ending(random, "roll", slow), coast(top, between(random, 1, 3))]


def touching(spins: list[str], random: Random) -> list[Call]:
    """Two balls that touch along an axis, and only spin."""
    a, b = (Ball(**{spin: between(random, -99, 99, 1) for spin in spins}) for _ in range(2))
    return [contact_slip(a, beside(a, b, random.choice(AXES), TOUCH))]


def overlapping(spin: bool, random: Random) -> list[Call]:
    """Two moving balls that overlap on a slant."""
    a, b = (ball if spin else Ball(*tuple(ball)[:4]) for ball in (any_ball(random), any_ball(random)))
    return [contact_slip(a, beside(a, b, heading(random), between(random, 0.035, 0.049, 3)))]


def straight_hit(random: Random) -> list[Call]:
    """A hit with no spin, or with the spins of two gears. It is along an axis, so that rounding leaves no slip."""
    way, spin = random.choice(AXES), random.choice([0, between(random, -1, 1)])
    a = struck(way, between(random, 0.5, 4), side=spin)
    b = struck(way, random.choice([0, between(random, -1, 2)]), side=-spin)
    return [collide(a, beside(a, b, way, TOUCH))]


def slow_cuts(random: Random) -> list[Call]:
    """A cut in which the slip runs out, and one in which it does not."""
    calls = []
    for cut in (signed(random, 6, 16), signed(random, 22, 55)):
        aim = random.uniform(0, math.tau)
        a = anywhere(random, struck((math.cos(aim), math.sin(aim)), between(random, 0.5, 1)))
        line = aim + math.radians(cut)
        calls.append(collide(a, beside(a, Ball(), (math.cos(line), math.sin(line)))))
    return calls


def spun_hits(spin: str, least: float, random: Random) -> list[Call]:
    """Two straight hits on a ball at rest, with one kind of spin each way."""
    calls = []
    for sign in (1, -1):
        way, speed = heading(random), between(random, 0.5, 3.5)
        a = anywhere(random, struck(way, speed, **{spin: sign * speed * between(random, least, 1.2)}))
        calls.append(collide(a, beside(a, Ball(), way)))
    return calls


def any_hit(random: Random) -> list[Call]:
    """Two balls with any motion that meet at any angle."""
    a = any_ball(random)
    return [collide(a, beside(a, any_ball(random), heading(random)))]


GENERATORS: dict[str, Generator] = {
    "snooker.slip/any_spin": lambda random: [slip(any_ball(random))],
    "snooker.coast/sliding": lambda random: ending(random, "slide", struck(heading(random), between(random, 1.5, 4))),
    "snooker.coast/topspin_and_backspin": topspin_or_backspin,
    "snooker.coast/rolling": rolling,
    "snooker.coast/slides_then_rolls": lambda random: ending(
        random, "roll", struck(heading(random), between(random, 0.5, 4))
    ),
    "snooker.coast/swerve": swerving,
    "snooker.coast/stops": stopping,
    "snooker.coast/z_spin": spinning,
    "snooker.radial_force/overlap": lambda random: [radial_force(between(random, 0.01, 0.05, 5))],
    "snooker.radial_force/apart": lambda random: [
        radial_force(between(random, low, high, 5)) for low, high in ((0.04, 0.05), (0.055, 0.07), (0.07, 3))
    ],
    "snooker.contact_slip/no_spin": partial(overlapping, False),
    "snooker.contact_slip/spin_about_z": partial(touching, ["wz"]),
    "snooker.contact_slip/spin_about_x_and_y": partial(touching, ["wx", "wy"]),
    "snooker.contact_slip/any_contact": partial(overlapping, True),
    "snooker.collide/straight": straight_hit,
    "snooker.collide/duration": straight_hit,
    "snooker.collide/throw": slow_cuts,
    "snooker.collide/follow_and_draw": partial(spun_hits, "top", 0.5),
    "snooker.collide/sidespin": partial(spun_hits, "side", 0.1),
    "snooker.collide/any_collision": any_hit,
    "snooker.collide/laws": lambda random: straight_hit(random) + any_hit(random),
}
