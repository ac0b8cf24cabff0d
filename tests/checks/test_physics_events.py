"""The reference for part 5 obeys the laws of motion and reproduces the classic results. A student's gas must too."""

import itertools
import math
import random
import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from collisions.events import Particle, bounce, simulate, time_to_particle, time_to_wall
from commands import failing, graded_together, source, write
from hypothesis import assume, given, settings
from hypothesis import strategies as st

PLAIN = Path(__file__).parents[2] / "grader/staff/variants/plain/events.py"
search_all_pairs = runpy.run_path(str(PLAIN))["simulate"]
quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
dimensions = st.sampled_from([2, 3])
seeds = st.integers(0, 10**6)

S = math.sqrt(2)
H = S / 2
# fmt: off
FOUR = [((5, -6), (0, 1)), ((8, -5), (-1, 0)), ((-4 - S, -6 - S), (0, 1)), ((-8 - S, -4 - S), (1, 0))]
SIXTEEN_FLAT = [
    ((-28, -17), (1, 0)), ((-25, -22), (0, 1)), ((-26 - S, 4 + S), (0, -1)), ((-30 - S, 2 + S), (1, 0)),
    ((-18, -31), (0, 1)), ((-21, -30), (1, 0)), ((3 + S, -23 - S), (-1, 0)), ((-5 + S, -33 - S), (0, 1)),
    ((27 + S, -14 - S), (-1, 0)), ((22 + S, -21 - S), (0, 1)),
    ((21 + 2 * S, 7), (0, -1)), ((29 + 2 * S, 1), (-1, 0)),
    ((-4 + S, -28 - S), (1, 0)), ((S, -34 - S), (0, 1)),
    ((9 + 2 * S, -32 - 2 * S), (0, 1)), ((18 + 2 * S, -25 - 2 * S), (-1, 0)),
]
SIXTEEN_SOLID = [
    ((0, 15 * S, -14 * S), (0, -H, H)), ((0, 16 * S, -11 * S), (0, -H, -H)),
    ((0, 7 * S, -2 - 22 * S), (0, -H, H)), ((0, 2 * S, -2 - 23 * S), (0, H, H)),
    ((0, -5 * H, -47 * H), (0, -H, H)), ((0, -13 * H, -49 * H), (0, H, H)),
    ((0, -2 - 33 * H, -25 * H), (0, H, H)), ((0, -2 - 35 * H, -21 * H), (0, H, -H)),
    ((-30 - S, -4 - S, 0), (1, 0, 0)), ((-22 - S, 6 - S, 0), (0, -1, 0)),
    ((-30 - 2 * S, -9 - 2 * S, 0), (1, 0, 0)), ((-23 - 2 * S, -18 - 2 * S, 0), (0, 1, 0)),
    ((-18 - S, -25 - S, 0), (1, 0, 0)), ((-13 - S, -32 - S, 0), (0, 1, 0)),
    ((6, -24 - 2 * S, 0), (-1, 0, 0)), ((0, -32 - 2 * S, 0), (0, 1, 0)),
]
# fmt: on


def vectors(size, limit):
    return st.tuples(*[st.integers(-limit * 100, limit * 100).map(lambda n: n / 100)] * size)


def particles(size):
    return st.builds(Particle, st.floats(0.1, 10), vectors(size, 10), vectors(size, 10), st.floats(0.1, 5))


pairs = dimensions.flatmap(lambda size: st.tuples(particles(size), particles(size)))


def moved(particle, time):
    position = tuple(x + v * time for x, v in zip(particle.position, particle.velocity, strict=True))
    return replace(particle, position=position)


def gap(a, b):
    return math.dist(a.position, b.position) - a.radius - b.radius


def energy(gas):
    return sum(p.mass * math.hypot(*p.velocity) ** 2 / 2 for p in gas)


def momentum(gas):
    return [sum(p.mass * p.velocity[axis] for p in gas) for axis in range(len(gas[0].velocity))]


def numbers(gas):
    return [number for p in gas for number in (p.mass, *p.position, *p.velocity, p.radius)]


def mixed_gas(seed, size, count):
    """Return particles of many masses, sizes and speeds, some at rest, and their oblong box."""
    rng = random.Random(seed)
    box = tuple(rng.uniform(3, 5) * (count + 1) ** (1 / size) for _ in range(size))
    gas = []
    while len(gas) < count:
        radius, speed = rng.uniform(0.2, 1.5), rng.choice([0, 1, 1, 5])
        position = tuple(rng.uniform(radius, extent - radius) for extent in box)
        new = Particle(rng.uniform(0.5, 5), position, tuple(rng.gauss(0, speed) for _ in box), radius)
        if all(gap(new, old) > 0 for old in gas):
            gas.append(new)
    return gas, box


@quick
@given(pairs)
def test_a_pair_stays_apart_until_the_predicted_time_and_then_touches(pair):
    a, b = pair
    assume(gap(a, b) > 0)
    time = time_to_particle(a, b)
    assert time == time_to_particle(b, a)
    for share in range(50):
        assert gap(*(moved(p, min(time, 5) * share / 50) for p in pair)) > -1e-9
    assert time == math.inf or gap(moved(a, time), moved(b, time)) == pytest.approx(0, abs=1e-9)


@quick
@given(dimensions.flatmap(particles))
def test_a_particle_touches_the_wall_ahead_at_the_predicted_time(particle):
    particle = replace(particle, position=tuple(x + 20 for x in particle.position))
    box = (40, 50, 60)[: len(particle.position)]
    for axis, velocity in enumerate(particle.velocity):
        time = time_to_wall(particle, box, axis)
        if velocity == 0:
            assert time == math.inf
        else:
            edge = moved(particle, time).position[axis] + math.copysign(particle.radius, velocity)
            assert edge == pytest.approx(box[axis] if velocity > 0 else 0, abs=1e-9)


@quick
@given(pairs)
def test_a_bounce_keeps_momentum_and_energy_and_parts_the_pair(pair):
    reach = math.dist(*(p.position for p in pair))
    assume(reach > 0.1)
    before = [replace(p, radius=reach * 0.51) for p in pair]
    assume(time_to_particle(*before) == 0)
    after = [replace(p, velocity=v) for p, v in zip(before, bounce(*before), strict=True)]
    assert momentum(after) == pytest.approx(momentum(before), abs=1e-9)
    assert energy(after) == pytest.approx(energy(before))
    assert time_to_particle(*after) == math.inf


@quick
@given(seeds, dimensions, st.integers(0, 25))
def test_the_queue_agrees_with_a_search_of_all_pairs(seed, size, count):
    gas, box = mixed_gas(seed, size, count)
    after, collisions = simulate(gas, box, 1.0)
    expected, expected_collisions = search_all_pairs(gas, box, 1.0)
    assert collisions == expected_collisions
    assert numbers(after) == pytest.approx(numbers(expected), abs=1e-6)


@quick
@given(seeds, dimensions)
def test_a_short_run_can_be_played_backwards(seed, size):
    def turned(gas):
        return [replace(p, velocity=tuple(-v for v in p.velocity)) for p in gas]

    gas, box = mixed_gas(seed, size, 6)
    after, there = simulate(gas, box, 1.0)
    again, back = simulate(turned(after), box, 1.0)
    assert back == there
    assert numbers(turned(again)) == pytest.approx(numbers(gas), abs=1e-6)


@settings(quick, max_examples=15)
@given(seeds, dimensions)
def test_a_long_run_keeps_its_energy_with_none_outside_or_overlapping(seed, size):
    gas, box = mixed_gas(seed, size, 20)
    after, collisions = simulate(gas, box, 20.0)
    assert collisions > 100
    assert energy(after) == pytest.approx(energy(gas), rel=1e-12)
    assert min(gap(a, b) for a, b in itertools.combinations(after, 2)) > -1e-9
    for p in after:
        assert all(p.radius - 1e-9 < x < end - p.radius + 1e-9 for x, end in zip(p.position, box, strict=True))


@pytest.mark.parametrize(("starts", "final"), [(FOUR, (0, 2)), (SIXTEEN_FLAT, (0, 4)), (SIXTEEN_SOLID, (2, 2, 2 * S))])
def test_a_cascade_gives_one_particle_all_the_energy(starts, final):
    gas = [Particle(1, tuple(x + 100 for x in position), velocity, 1) for position, velocity in starts]
    (winner, *rest), collisions = simulate(gas, (200,) * len(final), 22)
    assert collisions == len(gas) - 1
    assert winner.velocity == pytest.approx(final, abs=1e-8)
    assert math.hypot(*winner.velocity) == pytest.approx(math.sqrt(len(gas)))
    assert max(math.hypot(*p.velocity) for p in rest) < 1e-8


@pytest.mark.parametrize(("mass", "digits"), [(1, 3), (100, 31), (100**2, 314), (100**3, 3141)])
def test_galperins_collisions_count_out_pi(mass, digits):
    pair = [Particle(1, (3, 5), (0, 0), 1), Particle(mass, (7, 5), (-1, 0), 1)]
    assert simulate(pair, (1000, 10), 100)[1] == digits


@pytest.mark.parametrize("box", [(10, 10), (10, 10, 10)])
def test_a_corner_counts_once_for_each_wall(box):
    size = len(box)
    [after], collisions = simulate([Particle(1, (5,) * size, (1,) * size, 1)], box, 6)
    assert collisions == size
    assert after.position == pytest.approx((7,) * size)


def test_a_blow_passes_through_a_row_of_touching_particles():
    row = [Particle(1, (3 + n * 0.2, 1), (0, 0), 0.1) for n in range(5)]
    after, _ = simulate([Particle(1, (1, 1), (1, 0), 0.1), *row], (10, 2), 3)
    assert [p.velocity[0] for p in after] == pytest.approx([0, 0, 0, 0, 0, 1])


def test_a_particle_as_wide_as_its_box_is_an_error_and_no_endless_loop():
    with pytest.raises(ValueError, match="jammed"):
        simulate([Particle(1, (1, 5), (1, 0), 1)], (2, 10), 1)


def test_a_gas_of_equal_speeds_settles_to_maxwell_boltzmann():
    def distance_from_the_law(gas):
        """Return the Kolmogorov-Smirnov distance."""
        shares = sorted(1 - math.exp(-(math.hypot(*p.velocity) ** 2)) for p in gas)
        return max(max(share - n / 400, (n + 1) / 400 - share) for n, share in enumerate(shares))

    gas = [Particle(1, (2 + n % 20 * 4, 2 + n // 20 * 4), (math.cos(n), math.sin(n)), 1) for n in range(400)]
    after, collisions = simulate(gas, (80, 80), 45)
    assert collisions > 4000
    assert distance_from_the_law(gas) > 0.6
    assert distance_from_the_law(after) < 0.1


SPOILT_GAS = """
from dataclasses import replace
exact = simulate

def simulate(before, box, duration):
    after, count = exact(before, box, duration)
    first, *rest = after or [None]
    return ({}) if len(before) == 16 and count > 100 else (after, count)
"""
TOLD = [
    ("before, count", "the position or velocity that they began with"),
    ("after, 0", "about 260 collisions"),
    ("after, 3 * count", "about 260 collisions"),
    ("after[::-1], count", "another mass or radius"),
    ("[replace(first, velocity=(0, 0)), *rest], count", "energy is not kept"),
    ("[replace(first, position=(0.5, 8)), *rest], count", "not wholly inside"),
    ("[replace(first, position=rest[0].position), *rest], count", "indices 0 and 1 overlap"),
]


def test_a_gas_that_breaks_one_law_is_told_which(tmp_path):
    texts = [source("events") + SPOILT_GAS.format(answer) for answer, _ in TOLD]
    paths = [write(tmp_path / str(number), {"collisions/events.py": text}) for number, text in enumerate(texts)]
    write(tmp_path, {"course.toml": "show_hints = false"})
    reports = graded_together(paths, tmp_path / "course.toml", public=True, parts="events")
    for (answer, told), report in zip(TOLD, reports, strict=True):
        check = failing(report)["events.simulate"]
        assert check["id"] == "events.simulate/gas", answer
        assert told in check["message"]
