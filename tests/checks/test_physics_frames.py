"""The physics of part 4: the laws of a frame, and the cures of its three faults."""

import math
from itertools import combinations

import pytest
from collisions.ball import Ball
from collisions.frames import move, rebound, safe_substeps, step
from collisions.twod import TwoD
from hypothesis import given, settings
from hypothesis import strategies as st

XDIM, YDIM = 30, 20

seeded = settings(derandomize=True, deadline=None, database=None)
masses = st.floats(0.1, 10)
radii = st.floats(0.5, 3)
times = st.floats(0.01, 1)
velocities = st.builds(TwoD, st.floats(-10, 10), st.floats(-10, 10))
anywhere = st.builds(TwoD, st.floats(-10, XDIM + 10), st.floats(-10, YDIM + 10))
balls = st.builds(Ball, masses, anywhere, velocities, radii)


@st.composite
def crowds(draw):
    """Six close balls. Random floats keep any two from ever having the same centre."""
    between = draw(st.randoms(use_true_random=True)).uniform
    return [Ball(draw(masses), TwoD(between(3, 12), between(3, 12)), draw(velocities), draw(radii)) for _ in range(6)]


def xy(vector):
    return vector.x, vector.y


def near(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-9)


def energy(crowd):
    return sum(ball.mass * ball.velocity.magnitude_squared() / 2 for ball in crowd)


def momentum(crowd):
    return sum(b.mass * b.velocity.x for b in crowd), sum(b.mass * b.velocity.y for b in crowd)


@seeded
@given(balls, times, times)
def test_two_moves_make_one_long_one(ball, first, second):
    assert xy(move(move(ball, first), second).coords) == near(xy(move(ball, first + second).coords))


@seeded
@given(balls)
def test_a_rebound_keeps_the_speed_and_a_second_one_does_nothing(ball):
    once = rebound(ball, XDIM, YDIM)
    assert (abs(once.x), abs(once.y)) == (abs(ball.velocity.x), abs(ball.velocity.y))
    assert xy(rebound(Ball(ball.mass, ball.coords, once, ball.radius), XDIM, YDIM)) == xy(once)


@seeded
@given(st.lists(balls, max_size=5), times)
def test_safe_substeps_are_enough_and_one_fewer_is_not(crowd, dt):
    count = safe_substeps(crowd, dt)
    radii_travelled = max((math.hypot(*xy(b.velocity)) * dt / b.radius for b in crowd), default=0)
    assert count >= 1
    assert radii_travelled <= count + 1e-9
    assert count == 1 or radii_travelled > count - 1 - 1e-9


@seeded
@given(crowds(), times, st.integers(1, 8))
def test_a_frame_keeps_energy_reports_its_contacts_and_changes_no_argument(crowd, dt, substeps):
    before, touching = repr(crowd), {(0, 1)}
    after, contacts = step(crowd, XDIM, YDIM, dt, touching, substeps)
    assert energy(after) == near(energy(crowd))
    assert contacts == {(i, j) for i, j in combinations(range(6), 2) if after[i].contact_ball(after[j])}
    assert (repr(crowd), touching) == (before, {(0, 1)})


@seeded
@given(crowds(), times)
def test_a_frame_far_from_the_walls_keeps_momentum(crowd, dt):
    crowd = [Ball(b.mass, b.coords.diff(TwoD(-500, -500)), b.velocity, b.radius) for b in crowd]
    after, _ = step(crowd, 1000, 1000, dt, set(), 4)
    assert momentum(after) == near(momentum(crowd))


@seeded
@given(crowds(), times, st.integers(2, 5))
def test_substeps_are_short_frames(crowd, dt, substeps):
    short, touching = crowd, set()
    for _ in range(substeps):
        short, touching = step(short, XDIM, YDIM, dt / substeps, touching)
    assert repr(step(crowd, XDIM, YDIM, dt, set(), substeps)[0]) == repr(short)


@seeded
@given(velocities, radii, st.lists(times, min_size=20, max_size=20))
def test_no_escape_however_uneven_the_frames(velocity, radius, lengths):
    crowd = [Ball(1, TwoD(4, 4), velocity, radius)]
    for dt in lengths:
        crowd, _ = step(crowd, 8, 8, dt, set(), safe_substeps(crowd, dt))
        assert all(-1e-9 <= part <= 8 + 1e-9 for part in xy(crowd[0].coords))


@seeded
@given(st.floats(20, 200), st.floats(0, 200), radii, radii)
def test_no_tunnelling_head_on_with_safe_substeps(speed1, speed2, r1, r2):
    pair = [Ball(1, TwoD(500, 50), TwoD(speed1, 0), r1), Ball(1, TwoD(510, 50), TwoD(-speed2, 0), r2)]
    (a, b), _ = step(pair, 1000, 100, 1, set(), safe_substeps(pair, 1))
    assert (a.velocity.x, b.velocity.x) == near((-speed2, speed1))


@pytest.mark.parametrize(("remember", "gap"), [(True, 1 + 10 * 0.4), (False, 1)])
def test_balls_stick_unless_the_set_is_handed_on(remember, gap):
    pair, touching = [Ball(1, TwoD(8.5, 5), TwoD(1, 0), 1), Ball(1, TwoD(11.5, 5), TwoD(-1, 0), 1)], set()
    for dt in [1] + [0.2] * 10:
        pair, touching = step(pair, 20, 10, dt, touching if remember else set())
    assert pair[1].coords.x - pair[0].coords.x == near(gap)


@pytest.mark.parametrize(("stride", "share"), [(2, 0.044), (3.9, 0.2)])
def test_steps_shorter_than_a_diameter_still_miss_some_grazes(stride, share):
    """Fire a unit ball past another, at evenly spread aims and starts, and count the shots never seen."""
    shots, missed = 2000, 0
    for shot in range(shots):
        aim, start = 2 * (shot + 0.5) / shots, stride * (shot * math.sqrt(2) % 1)
        pair = [Ball(1, TwoD(47 - start, 50 + aim), TwoD(stride, 0), 1), Ball(1, TwoD(50, 50), TwoD(), 1)]
        (_, target), _ = step(pair, 100, 100, 4, set(), 4)
        missed += xy(target.velocity) == (0, 0)
    assert missed / shots == pytest.approx(share, abs=0.005)
