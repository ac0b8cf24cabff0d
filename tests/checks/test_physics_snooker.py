"""The snooker solution against closed forms, conservation laws and symmetries."""

import math
from dataclasses import astuple, replace

import pytest
from collisions import snooker
from collisions.snooker import SnookerBall, coast, collide, contact_slip, radial_force, slip
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

# Stated again, so that a wrong constant in the solution cannot hide.
R, M, G, T = 0.02625, 0.142, 9.81, 2e-4
MU_SLIDE, MU_ROLL, MU_BALL = 0.2, 0.01, 0.05

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)
places, speeds, spins = st.floats(-2, 2), st.floats(-3, 3), st.floats(-100, 100)
balls = st.builds(SnookerBall, places, places, speeds, speeds, spins, spins, spins)
times = st.floats(0, 0.5) | st.floats(0, 60)
angles = st.floats(0, math.tau)
each_speed = pytest.mark.parametrize("v", [0.5, 1, 4])


def turn(ball, angle):
    c, s = math.cos(angle), math.sin(angle)
    pairs = (ball.x, ball.y), (ball.vx, ball.vy), (ball.wx, ball.wy)
    return SnookerBall(*(part for x, y in pairs for part in (c * x - s * y, s * x + c * y)), ball.wz)


@st.composite
def impacts(draw):
    a, b, angle = draw(balls), draw(balls), draw(angles)
    a = replace(a, x=0, y=0, vx=b.vx + draw(st.floats(0.5, 4)))
    return turn(a, angle), turn(replace(b, x=2 * R, y=0), angle)


def shot(v, cut=0, topspin=0):
    return collide(SnookerBall(vx=v, wy=topspin * v / R), turn(SnookerBall(x=2 * R), math.radians(cut)))


def motion(ball):
    return ball.vx, ball.vy, R * ball.wx, R * ball.wy, R * ball.wz


def size(*pair):
    return max(max(math.hypot(*motion(ball)[:2]), math.hypot(*motion(ball)[2:])) for ball in pair)


def energy(*pair):
    return sum(M / 2 * (b.vx**2 + b.vy**2 + 0.4 * R**2 * (b.wx**2 + b.wy**2 + b.wz**2)) for b in pair)


def angular_momentum(*pair):
    return sum(M * (b.x * b.vy - b.y * b.vx + 0.4 * R**2 * b.wz) for b in pair)


def rolling_velocity(ball):
    return (5 * ball.vx + 2 * R * ball.wy) / 7, (5 * ball.vy - 2 * R * ball.wx) / 7


def degrees(vx, vy):
    return math.degrees(math.atan2(vy, vx))


@each_speed
def test_a_spinless_ball_slides_to_five_sevenths_of_its_speed(v):
    time = 2 * v / (7 * MU_SLIDE * G)
    ball = coast(SnookerBall(vx=v), time)
    assert (ball.vx, R * ball.wy, ball.x) == approx((5 * v / 7, 5 * v / 7, 12 * v**2 / (49 * MU_SLIDE * G)))
    assert slip(coast(SnookerBall(vx=v), 0.99 * time)) == approx((0.01 * v, 0))


@each_speed
def test_the_stopping_distance(v):
    distance = 12 * v**2 / (49 * MU_SLIDE * G) + 25 * v**2 / (98 * MU_ROLL * G)
    assert coast(SnookerBall(vx=v), 60) == SnookerBall(x=approx(distance))


def test_the_figures_at_one_metre_a_second():
    ball = coast(SnookerBall(vx=1), 0.145624)
    assert (ball.x, ball.vx) == approx((0.124821, 5 / 7), abs=2e-6)
    assert coast(ball, 60).x == approx(2.725249, abs=1e-6)


def test_a_swerving_ball_stops_where_pooltool_stops_it():
    ball = coast(SnookerBall(vx=1, wx=40, wy=-40, wz=10), 60)
    assert astuple(ball) == approx((1.317240, -0.832422, 0, 0, 0, 0, 0), abs=1e-6)


@quick
@given(balls, st.floats(0, 1))
def test_sliding_shrinks_the_slip_steadily_and_keeps_the_rolling_velocity(ball, share):
    later = coast(ball, share * 2 * math.hypot(*slip(ball)) / (7 * MU_SLIDE * G))
    assert slip(later) == approx([(1 - share) * part for part in slip(ball)], abs=1e-9)
    assert rolling_velocity(later) == approx(rolling_velocity(ball), abs=1e-9)


@quick
@given(balls, times, times)
def test_two_coasts_are_one_long_coast(ball, first, second):
    assert astuple(coast(coast(ball, first), second)) == approx(astuple(coast(ball, first + second)), abs=1e-8)


@quick
@given(balls, times, angles)
def test_the_cloth_has_no_favourite_direction(ball, time, angle):
    assert astuple(coast(turn(ball, angle), time)) == approx(astuple(turn(coast(ball, time), angle)), abs=1e-8)


@quick
@given(balls, times)
def test_the_cloth_only_takes_energy_and_in_the_end_takes_all(ball, time):
    assert energy(coast(ball, time)) <= energy(ball) + 1e-12
    assert energy(coast(ball, 100)) == 0


@quick
@given(balls, times)
def test_z_spin_dies_steadily_and_leaves_the_path_alone(ball, time):
    later = coast(ball, time)
    assert later.wz == approx(math.copysign(max(0, abs(ball.wz) - 10.9 * time), ball.wz), abs=1e-9)
    assert replace(later, wz=0) == coast(replace(ball, wz=0), time)


def test_the_spring_pushes_and_never_pulls():
    assert radial_force(2 * R - 1e-3) == approx(1.75185e4, rel=1e-5)
    assert radial_force(2 * R) == radial_force(3 * R) == 0


@quick
@given(impacts())
def test_contact_slip_is_the_difference_of_surface_velocities_across_the_normal(pair):
    a, b = pair
    x, y = (a.x + b.x) / 2, (a.y + b.y) / 2
    (ax, ay, az), (bx, by, bz) = (
        (p.vx - p.wz * (y - p.y), p.vy + p.wz * (x - p.x), p.wx * (y - p.y) - p.wy * (x - p.x)) for p in pair
    )
    nx, ny = (b.x - a.x) / (2 * R), (b.y - a.y) / (2 * R)
    normal = (bx - ax) * nx + (by - ay) * ny
    assert contact_slip(a, b) == approx((bx - ax - normal * nx, by - ay - normal * ny, bz - az), abs=1e-9)


@each_speed
def test_a_head_on_contact_has_its_duration_and_depth(v, monkeypatch):
    separations = []
    monkeypatch.setattr(snooker, "radial_force", lambda d: separations.append(d) or radial_force(d))
    assert shot(v)[2] == approx(T)
    assert 2 * R - min(separations) == approx(v * T / math.pi, rel=1e-3)


@quick
@given(st.floats(0.5, 4), angles)
def test_a_dead_straight_hit_hands_over_the_velocity_in_any_direction(v, angle):
    cue = turn(SnookerBall(vx=v), angle)
    a, b, _ = collide(cue, turn(SnookerBall(x=2 * R), angle))
    assert motion(a) + motion(b) == approx((0,) * 5 + motion(cue), abs=5e-4 * v)


@pytest.mark.parametrize(("cut", "figure"), [(10, 1.443), (19, 2.816), (30, 2.862), (60, 2.862)])
def test_throw(cut, figure):
    throw = math.degrees(math.atan(min(MU_BALL, math.tan(math.radians(cut)) / 7)))
    assert throw == approx(figure, abs=1e-3)
    for v in 0.5, 1:
        _, b, _ = shot(v, cut)
        soft = math.degrees(v * T * math.sin(math.radians(cut)) / (4 * R))  # the line of centres turns
        assert cut - degrees(b.vx, b.vy) == approx(throw - soft, abs=0.02)


@each_speed
@pytest.mark.parametrize(("topspin", "cue", "target"), [(1, 0.25, 0.6786), (-1, -0.25, 0.75)])
def test_follow_and_draw(v, topspin, cue, target):
    closed = topspin * 2 / 7 * (1 - 2.5 * MU_BALL), 5 / 7 * (1 - topspin * MU_BALL)
    assert closed == approx((cue, target), abs=1e-4)
    a, b, _ = shot(v, topspin=topspin)
    assert (rolling_velocity(a)[0] / v, rolling_velocity(b)[0] / v) == approx(closed, abs=5e-4)


@pytest.mark.parametrize("cut", [10, 30, 60])
def test_a_smooth_rolling_ball_is_deflected_by_the_closed_form(cut, monkeypatch):
    monkeypatch.setattr(snooker, "MU_BALL", 0)
    s, c = math.sin(math.radians(cut)), math.cos(math.radians(cut))
    a, _, _ = shot(0.5, cut, topspin=1)
    assert -degrees(*rolling_velocity(a)) == approx(degrees(s**2 + 0.4, s * c), abs=0.05)


@pytest.mark.parametrize(("friction", "deflection"), [(0, 33.67), (MU_BALL, 35.56)])
def test_the_thirty_degree_rule(friction, deflection, monkeypatch):
    monkeypatch.setattr(snooker, "MU_BALL", friction)
    assert -degrees(*rolling_velocity(shot(1, 30, topspin=1)[0])) == approx(deflection, abs=0.05)


@pytest.mark.parametrize(("topspin", "pooltool"), [(0, (0.77165, 0.39551)), (1, (0.76083, 0.41426))])
def test_a_cut_agrees_with_pooltool(topspin, pooltool):
    _, b, _ = shot(1, 30, topspin)
    assert (b.vx, b.vy) == approx(pooltool, abs=1.5e-3)


@quick
@given(impacts())
def test_a_contact_keeps_momentum_and_angular_momentum_and_makes_no_energy(pair):
    (a, b), (p, q, _) = pair, collide(*pair)
    assert (p.vx + q.vx, p.vy + q.vy) == approx((a.vx + b.vx, a.vy + b.vy), abs=1e-9 * size(a, b))
    assert angular_momentum(p, q) == approx(angular_momentum(a, b), abs=1e-9 * M * size(a, b) * R)
    assert energy(p, q) <= energy(a, b) * (1 + 1e-4)


@quick
@given(impacts())
def test_a_contact_ends_with_the_balls_apart_and_parting(pair):
    a, b, duration = collide(*pair)
    assert math.hypot(b.x - a.x, b.y - a.y) >= 2 * R
    assert (b.x - a.x) * (b.vx - a.vx) + (b.y - a.y) * (b.vy - a.vy) > 0
    assert duration == approx(T, rel=0.05)


@quick
@given(impacts())
def test_it_does_not_matter_which_ball_is_named_first(pair):
    (a, b, _), (q, p, _) = collide(*pair), collide(*reversed(pair))
    assert motion(p) + motion(q) == approx(motion(a) + motion(b), abs=1e-9)


@settings(quick, max_examples=30)
@given(impacts())
def test_a_far_finer_step_changes_little(pair):
    a, b, duration = collide(*pair)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(snooker, "_STEP", T / 1000)
        p, q, fine = collide(*pair)
    assert motion(a) + motion(b) == approx(motion(p) + motion(q), abs=1e-3 * size(*pair))
    assert duration == approx(fine, rel=0.021)


def test_balls_that_are_far_apart_are_refused():
    with pytest.raises(ValueError, match="touching"):
        collide(SnookerBall(vx=1), SnookerBall(x=1))
