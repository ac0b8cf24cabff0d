"""The reference TwoD and Ball keep the laws of physics, and the core's cases keep their promise."""

import math

import pytest
from collisions.ball import Ball
from collisions.twod import TwoD
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.calls import walk
from grader.tools.key.generate import generate
from grader.tools.settings.config import load_course

QUICK = settings(derandomize=True, deadline=None, database=None, max_examples=200)
vectors = st.builds(TwoD, st.floats(-10, 10), st.floats(-10, 10))
masses = st.floats(0.1, 10)


def test_the_handouts_collision():
    a, b = Ball(2, TwoD(4, 4), TwoD(3, 1), 3), Ball(6, TwoD(7, 8), TwoD(-1, -2), 2.5)
    u, w = a.update_velocity_ball(b), b.update_velocity_ball(a)
    assert (u.x, u.y, w.x, w.y) == pytest.approx((-1.32, -4.76, 0.44, -0.08))


@QUICK
@given(m1=masses, m2=masses, v1=vectors, v2=vectors, angle=st.floats(0, math.tau))
def test_a_collision_keeps_momentum_and_energy_and_reverses_the_approach(m1, m2, v1, v2, angle):
    line, across = TwoD(math.cos(angle), math.sin(angle)), TwoD(-math.sin(angle), math.cos(angle))
    a, b = Ball(m1, TwoD(), v1, 1), Ball(m2, line.mult(1.7), v2, 1)
    u1, u2 = a.update_velocity_ball(b), b.update_velocity_ball(a)

    def totals(p, q):
        energy = m1 * p.magnitude_squared() + m2 * q.magnitude_squared()
        return m1 * p.x + m2 * q.x, m1 * p.y + m2 * q.y, energy, p.dot_product(across)

    assert totals(u1, u2) == pytest.approx(totals(v1, v2), abs=1e-9)
    assert u1.diff(u2).dot_product(line) == pytest.approx(-v1.diff(v2).dot_product(line), abs=1e-9)


@QUICK
@given(coords=vectors, x=st.floats(1, 9), y=st.floats(1, 9))
def test_a_wall_keeps_the_speed_and_turns_a_ball_only_on_contact(coords, x, y):
    ball = Ball(1, coords, TwoD(x, y), 1)
    new = ball.update_velocity_wall(9, 6)
    assert (abs(new.x), abs(new.y)) == (x, y)
    assert ((new.x, new.y) != (x, y)) == ball.contact_wall(9, 6)


def test_every_case_of_the_core_is_clear():
    """The generators filter by their own rule, so this measures the promise afresh, over 20 seeds."""
    checks = [check for task in load_course().tasks for check in task.checks]
    calls = [case.call for check in checks for case in check.cases]
    calls += [case.call for check in checks for seed in range(20) for case in generate(check, seed, check.generated)]
    margins, ties = [], []
    for call in calls:
        if call.task.endswith("_ball"):
            a, b = call.arguments
            margins.append(math.dist(a.coords, b.coords) / (a.radius + b.radius))
        elif call.task.endswith("_wall"):
            (x, y), radius, (xdim, ydim) = call.arguments[0].coords, call.arguments[0].radius, call.arguments[1:]
            margins += [distance / radius for distance in (x, y, xdim - x, ydim - y)]
        elif call.task.endswith("to_string"):
            numbers = [part for part in walk(call.arguments) if isinstance(part, float)]
            ties += [number for number in numbers if round(number - 0.0004, 2) != round(number + 0.0004, 2)]
    assert len(margins) > 10_000 and min(abs(margin - 1) for margin in margins) >= 0.05
    assert not ties
