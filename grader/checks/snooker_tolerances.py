"""Part 6: how close is close enough, as the handout's table has it.

Each function here yields a sentence for every quantity that is too far out, and nothing for a good answer.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

from ..calls import Call, Thing

RADIUS = 0.02625
STILL = 1e-6  # a speed or a spin that has stopped is zero to within this
Faults = Iterator[str]
Comparison = Callable[[Call, Any, Any], Faults]  # a call, what it gave, and what was expected


def size_of(*balls: Thing) -> float:
    """Return the size of a shot: the largest speed, or R times the length of the spin, that a ball has."""
    return max(max(math.hypot(b.vx, b.vy), RADIUS * math.hypot(b.wx, b.wy, b.wz)) for b in balls)


def rolling_velocity(ball: Thing) -> tuple[float, float]:
    """Return the velocity at which a ball will roll off, once it has finished sliding."""
    return (5 * ball.vx + 2 * RADIUS * ball.wy) / 7, (5 * ball.vy - 2 * RADIUS * ball.wx) / 7


def off(name: str, got: float, expected: float, tolerance: float, unit: str) -> Faults:
    """Compare one quantity."""
    if not abs(got - expected) <= tolerance:
        yield f"{name} is {got + 0.0:.5g} {unit}, but should be within {tolerance:.2g} of {expected + 0.0:.5g}."


def motion_faults(whose: str, got: Thing, expected: Thing, fields: str, tolerance: float) -> Faults:
    """Compare parts of a velocity to a tolerance in m/s, and parts of a spin to that over R."""
    for field in fields.split():
        allowed, unit = (tolerance, "m/s") if field[0] == "v" else (tolerance / RADIUS, "rad/s")
        yield from off(whose + field, getattr(got, field), getattr(expected, field), allowed, unit)


def coast_faults(call: Call, got: Thing, expected: Thing) -> Faults:
    """Compare a ball's motion and place after a coast."""
    start = call.arguments[0]
    if any((expected.vx, expected.vy, expected.wx, expected.wy)):
        yield from motion_faults("", got, expected, "vx vy wx wy", 0.01 * size_of(start))
    elif moving := [field for field in ("vx", "vy", "wx", "wy") if not abs(getattr(got, field)) <= STILL]:
        yield f"The ball should have stopped, with {' and '.join(moving)} within {STILL} of 0."
    yield from off("wz", got.wz, expected.wz, 0.05 if expected.wz else STILL, "rad/s")
    allowed = 0.004 + 0.02 * math.hypot(expected.x - start.x, expected.y - start.y)
    if not (gap := math.hypot(got.x - expected.x, got.y - expected.y)) <= allowed:
        yield f"The position is out by {gap:.3g} m, and may be out by {allowed:.2g}."


def contact_faults(call: Call, got: Any, expected: Any) -> Faults:
    """Compare both balls' velocities and spins after a contact. Their positions are not graded."""
    for index, whose in enumerate(("a.", "b.")):
        yield from motion_faults(whose, got[index], expected[index], "vx vy wx wy wz", 0.007 * size_of(*call.arguments))


def duration_faults(call: Call, got: Any, expected: Any) -> Faults:
    """Compare how long a contact lasted."""
    return off("The duration", got[2], expected[2], 0.1 * abs(expected[2]), "s")


def throw_faults(call: Call, got: Any, expected: Any) -> Faults:
    """Compare the angle between the line of centres and b's new velocity."""
    a, b = call.arguments
    dx, dy = b.x - a.x, b.y - a.y
    yours, right = (math.atan2(dx * p.vy - dy * p.vx, dx * p.vx + dy * p.vy) for p in (got[1], expected[1]))
    return off("The throw (counter-clockwise)", math.degrees(yours), math.degrees(right), 0.25, "degrees")


def roll_off_faults(call: Call, got: Any, expected: Any) -> Faults:
    """Compare the velocities at which the balls will roll off."""
    for index, whose in enumerate("ab"):
        for axis, yours, right in zip(
            "xy", rolling_velocity(got[index]), rolling_velocity(expected[index]), strict=True
        ):
            yield from off(f"Once it rolls, {whose}.v{axis}", yours, right, 0.005 * size_of(*call.arguments), "m/s")


def broken_laws(call: Call, got: Any) -> dict[str, str]:
    """Return the laws that an answer to `collide` breaks, each with how."""
    (a, b), (p, q, _), size = call.arguments, got, size_of(*call.arguments)
    drift = max(abs(p.vx + q.vx - a.vx - b.vx), abs(p.vy + q.vy - a.vy - b.vy))
    unlike = max(abs(getattr(p, w) - getattr(a, w) - getattr(q, w) + getattr(b, w)) for w in ("wx", "wy", "wz"))
    gain = (energy(p) + energy(q)) / (energy(a) + energy(b)) - 1
    laws = [
        ("Momentum is not kept", "the sum of the velocities changes by", drift, 1e-9 * size, " m/s"),
        ("The spins do not change alike", "their changes differ by", unlike, 1e-5 * size / RADIUS, " rad/s"),
        ("Energy is made", "the total rises by", 100 * gain, 0.5, "%"),
    ]
    return {
        law: f"{law}: {how} {amount:.3g}{unit}, and the limit is {limit:.2g}{unit}."
        for law, how, amount, limit, unit in laws
        if not amount <= limit
    }


def law_faults(call: Call, got: Any, expected: Any) -> Faults:
    """Try the three laws of a contact."""
    yield from broken_laws(call, got).values()


def energy(ball: Thing) -> float:
    """Return a ball's energy of motion and spin, for each kilogram."""
    return float(ball.vx**2 + ball.vy**2 + 0.4 * RADIUS**2 * (ball.wx**2 + ball.wy**2 + ball.wz**2)) / 2


def same_coast(call: Call, got: Any, expected: Any) -> bool:
    """Two coasts agree if nothing is too far out."""
    return not any(coast_faults(call, got, expected))


def same_contact(call: Call, got: Any, expected: Any) -> bool:
    """Two contacts agree if their numbers do, and they keep the same laws. A known mistake may break some."""
    faults = [*contact_faults(call, got, expected), *duration_faults(call, got, expected)]
    return not faults and broken_laws(call, got).keys() == broken_laws(call, expected).keys()
