"""The physics of part 3: laws that the solution must keep on any input."""

import math

import pytest
from collisions.ball import Ball
from collisions.formulas import (
    collide_1d,
    collide_by_projection,
    collide_by_rotation,
    disc_mass,
    heading,
    normal_tangent,
    oblique_shot,
    rotate,
)
from collisions.twod import TwoD
from hypothesis import example, given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, database=None)
masses = st.floats(0.1, 10)
radii = st.floats(0.1, 5)
parts = st.floats(-10, 10)
speeds = st.floats(0.1, 10)
angles = st.floats(-720, 720)
vectors = st.builds(TwoD, parts, parts)
balls = st.builds(Ball, masses, st.builds(TwoD, st.floats(0, 100), st.floats(0, 100)), vectors, radii)
pairs = st.tuples(balls, balls).filter(lambda pair: math.dist(xy(pair[0].coords), xy(pair[1].coords)) > 0.01)


def xy(vector):
    return vector.x, vector.y


def length(vector):
    return math.hypot(*xy(vector))


def near(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-9)


@seeded
@given(masses, parts, masses, parts)
def test_a_collision_on_a_line_keeps_momentum_and_energy_and_reverses_the_approach(m1, v1, m2, v2):
    w1, w2 = collide_1d(m1, v1, m2, v2)
    assert m1 * w1 + m2 * w2 == near(m1 * v1 + m2 * v2)
    assert m1 * w1**2 + m2 * w2**2 == near(m1 * v1**2 + m2 * v2**2)
    assert w2 - w1 == near(v1 - v2)


@seeded
@given(masses, parts, parts)
def test_velocities_are_exchanged_by_equal_masses(mass, v1, v2):
    assert collide_1d(mass, v1, mass, v2) == near((v2, v1))


@seeded
@given(radii)
def test_a_disc_weighs_as_much_as_the_polygon_that_nearly_fills_it(radius):
    sides = 10**6
    assert disc_mass(radius) == near(sides * radius**2 * math.sin(math.tau / sides) / 2)


@seeded
@given(vectors)
@example(TwoD(1, -1e-20))
def test_a_heading_is_in_range_and_turns_the_x_axis_onto_the_vector(vector):
    assert 0 <= heading(vector) < 360
    assert xy(rotate(TwoD(length(vector), 0), heading(vector))) == near(xy(vector))


@pytest.mark.parametrize("zero", [TwoD(0.0, 0.0), TwoD(-0.0, 0.0), TwoD(-0.0, -0.0)])
def test_every_zero_vector_has_heading_0(zero):
    assert heading(zero) == 0


@seeded
@given(vectors, angles, angles)
def test_rotations_keep_length_and_add_up(vector, first, second):
    assert length(rotate(vector, first)) == near(length(vector))
    assert xy(rotate(rotate(vector, first), second)) == near(xy(rotate(vector, first + second)))


@seeded
@given(pairs)
def test_the_normal_leads_from_a_to_b_and_the_tangent_is_a_left_turn(pair):
    a, b = pair
    normal, tangent = normal_tangent(a, b)
    assert xy(normal.mult(math.dist(xy(a.coords), xy(b.coords)))) == near(xy(b.coords.diff(a.coords)))
    assert xy(tangent) == near(xy(rotate(normal, 90)))


@seeded
@given(pairs)
@example((Ball(2, TwoD(4, 4), TwoD(3, 1), 3), Ball(6, TwoD(4, 9), TwoD(-1, -2), 2.5)))
def test_the_three_derivations_agree_to_rounding(pair):
    a, b = pair
    scale = max(1, length(a.velocity), length(b.velocity))
    by_formula = a.update_velocity_ball(b), b.update_velocity_ball(a)
    for route in (collide_by_projection, collide_by_rotation):
        for got, expected in zip(route(a, b), by_formula, strict=True):
            assert math.dist(xy(got), xy(expected)) < 1e-13 * scale


@seeded
@given(masses, radii, masses, radii, speeds, st.floats(0, 0.99))
def test_a_shot_matches_the_closed_form_and_a_collision_in_the_plane(m1, r1, m2, r2, speed, sine):
    reach, cosine = r1 + r2, math.sqrt(1 - sine**2)
    q, speed1, speed2 = oblique_shot(m1, r1, m2, r2, speed, sine * reach)
    shot = Ball(m1, TwoD(0, 0), TwoD(speed, 0), r1)
    target = Ball(m2, TwoD(cosine * reach, sine * reach), TwoD(0, 0), r2)
    new1, new2 = shot.update_velocity_ball(target), target.update_velocity_ball(shot)
    assert (q, speed1, speed2) == near((heading(new2), length(new1), length(new2)))
    under_root = m1**2 + m2**2 - 2 * m1 * m2 * math.cos(math.radians(2 * q))
    assert speed1**2 == near(speed**2 * under_root / (m1 + m2) ** 2)


@seeded
@given(radii, radii, st.floats(1, 10))
def test_a_shot_aimed_at_the_edge_or_wider_misses(r1, r2, factor):
    assert oblique_shot(1, r1, 2, r2, 5, factor * (r1 + r2)) is None


@pytest.mark.parametrize(("m2", "faster"), [(1.5, False), (2.99, False), (3.01, True), (50, True)])
def test_a_light_ball_rebounds_faster_than_its_target_only_past_three_times_its_mass(m2, faster):
    _, speed1, speed2 = oblique_shot(1, 1, m2, 1, 5, 0)
    assert (speed1 > speed2) is faster
