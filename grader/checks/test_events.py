"""Part 5: exact motion, from one collision to the next."""

from math import inf

from ..answers import Answers
from ..compare import alike
from ..rubric import Part
from .events_runs import at, cascade_run, galperin, gas, judge_gas, judge_runs, run, same_run, same_velocities
from .laws import in_form

PART = Part("events", "Part 5: Events", simulates=True)
to_particle = PART.task("events.time_to_particle")
to_wall = PART.task("events.time_to_wall", uses=[to_particle.id])
bounce = PART.task("events.bounce", uses=[to_particle.id], same=same_velocities)
simulate = PART.task("events.simulate", uses=[to_particle.id, to_wall.id, bounce.id], same=in_form(same_run))

A, B, BOX = at((4, 5), (3, 0), 2), at((16, 8), (-1, 0), 3, mass=3), (24, 14)  # from the handout
LONG = (120, 20)  # room for long flights


@to_particle.check(
    3,
    [
        (to_particle(at((2, 5), (4, 0)), at((14, 5), (0, 0))), 2.5),
        (to_particle(at((3, 12), (0, -0.5), 0.5), at((3, 4), (0, -0.25), 3)), 18),
        (to_particle(at((2, 5), (4, 0)), at((14, 5), (5, 0))), inf),
        (to_particle(at((2, 5), (4, 0)), at((14, 5), (4, 0))), inf),
    ],
)
def test_head_on(answers: Answers) -> None:
    """Two discs on one line, that close, part or keep their distance."""
    answers.must_match()


@to_particle.check(
    4,
    [
        (to_particle(A, B), 2),
        (to_particle(A, at((16, 11), (-1, 0), 3)), inf),
        (to_particle(at((4, 5), (0.1, 0)), at((9, 8), (0, 0))), inf),
        (to_particle(at((8.1, 8.3), (1, -2), 0.1), at((8, 7), (0.5, 0.25), 0.4)), 0.4),
        (to_particle(at((16, 8), (1, 0.5), 3), at((4, 5), (-3, 0), 2)), inf),
    ],
)
def test_hit_or_miss(answers: Answers) -> None:
    """A glancing hit, a near miss, and a pair that is already moving apart."""
    answers.must_match()


@to_particle.check(
    2,
    [
        (to_particle(A, at((8, 5), (-1, 0), 3)), 0),
        (to_particle(A, at((6, 7), (5, 1), 3)), inf),
        (to_particle(at((4, 5), (3, 0), 0.5), at((5, 7), (0, 0), 3)), 0),
        (to_particle(at((4, 5), (0.1, 0)), at((5.5, 5), (0, 0))), 0),
        (to_particle(at((4, 5), (-0.1, 0)), at((5.5, 5), (0, 0))), inf),
    ],
)
def test_overlapping(answers: Answers) -> None:
    """Discs that overlap: 0 if they are closing, and never if they are parting."""
    answers.must_match()


@to_particle.check(
    3,
    [
        (to_particle(at((5, 5, 2), (0, 0, 2)), at((5, 5, 9), (0, 0, 0))), 2.5),
        (to_particle(at((6, 3, 3), (1, 2, 4)), at((10, 5, 8), (-1, 2, 2), 2)), 1.5),
        (to_particle(at((2, 5, 3), (4, 0, 0)), at((14, 5, 6), (0, 0, 0))), inf),
        (to_particle(at((5, 5, 2), (0, 0, -2)), at((5, 6, 9), (0, 0, 0))), inf),
    ],
)
def test_spheres(answers: Answers) -> None:
    """Spheres, that hit or miss in three dimensions."""
    answers.must_match()


@to_wall.check(
    3,
    [
        (to_wall(at((10, 5), (3, -2), 2), BOX, 0), 4),
        (to_wall(at((10, 5), (3, -2), 2), BOX, 1), 1.5),
        (to_wall(at((7, 12), (-0.5, 0.25), 0.5), (8, 30), 0), 13),
        (to_wall(at((7, 12), (-0.5, 0.25), 0.5), (8, 30), 1), 70),
    ],
)
def test_wall_ahead(answers: Answers) -> None:
    """Each of the four walls, in a wide box and a tall one."""
    answers.must_match()


@to_wall.check(
    2,
    [
        (to_wall(A, BOX, 1), inf),
        (to_wall(A, BOX, 0), 6),
        (to_wall(at((9, 7), (0, -4)), BOX, 0), inf),
        (to_wall(at((9, 7), (0, -4)), BOX, 1), 1.5),
        (to_wall(at((9, 7), (3, 2)), BOX, 1), 3),
    ],
)
def test_at_rest_on_the_axis(answers: Answers) -> None:
    """A particle meets no wall on an axis along which it is not moving."""
    answers.must_match()


@to_wall.check(
    2,
    [
        (to_wall(at((23, 5), (3, 0), 2), BOX, 0), 0),
        (to_wall(at((23, 5), (-3, 0), 2), BOX, 0), 7),
        (to_wall(at((9, 0.5), (1, -2)), BOX, 1), 0),
        (to_wall(at((9, 0.5), (1, 2)), BOX, 1), 6.25),
    ],
)
def test_overlapping_a_wall(answers: Answers) -> None:
    """An overlap with the wall ahead gives 0, and one with the wall behind does not count."""
    answers.must_match()


@to_wall.check(
    1,
    [
        (to_wall(at((5, 5, 2), (0, 0, 2)), (10, 12, 20), 2), 8.5),
        (to_wall(at((4, 6, 9), (1, 2, -5), 1.5), (10, 12, 20), 2), 1.5),
    ],
)
def test_solid_box(answers: Answers) -> None:
    """The walls of a solid box."""
    answers.must_match()


@bounce.check(
    2,
    [
        (bounce(at((4, 5), (2, 0), 2, mass=9), at((7, 5), (0, 0))), ((1.6, 0), (3.6, 0))),
        (bounce(at((3, 2), (0, 5)), at((3, 6), (0, -1), 3, mass=4)), ((0, -4.6), (0, 1.4))),
    ],
)
def test_in_line(answers: Answers) -> None:
    """A heavy disc and a light one, head on."""
    answers.must_match()


@bounce.check(
    2,
    [
        (bounce(at((2, 2), (5, 0), 2.5, mass=3), at((5, 6), (0, 0), 2.5, mass=3)), ((3.2, -2.4), (1.8, 2.4))),
        (bounce(at((6, 3), (-2, 3)), at((4, 3), (1, 1))), ((1, 3), (-2, 1))),
    ],
)
def test_glancing(answers: Answers) -> None:
    """Equal masses swap only their motion along the line of centres."""
    answers.must_match()


@bounce.check(
    3,
    [
        (bounce(at((10, 5), (3, 0), 2), at((14, 8), (-1, 0), 3, mass=3)), ((-0.84, -2.88), (0.28, 0.96))),
        (bounce(at((4, 4), (3, 1), 1, mass=2), at((5.5, 6), (-1, -2), 1.5, mass=6)), ((-1.32, -4.76), (0.44, -0.08))),
    ],
)
def test_any_discs(answers: Answers) -> None:
    """Discs of unequal mass, both moving, at any angle."""
    answers.must_match()


@bounce.check(
    3,
    [
        (bounce(at((6, 6, 9), (0, 3, 6)), at((7, 8, 11), (0, 0, 0), 2)), ((-2, -1, 2), (2, 4, 4))),
        (bounce(at((5, 7, 4), (4, 1, 2), 2, mass=3), at((7, 6, 6), (1, 2, 1))), ((3, 1.5, 1), (4, 0.5, 4))),
    ],
)
def test_any_spheres(answers: Answers) -> None:
    """Spheres, at any angle."""
    answers.must_match()


@simulate.check(
    2,
    [
        run(BOX, 1, 0, (at((10, 5), (3, -2), 2), (13, 3), (3, -2))),
        run(BOX, 2, 1, (at((10, 5), (3, -2), 2), (16, 3), (3, 2))),
        run((8, 30), 5, 4, (at((3, 26), (-4, 1), 0.5, mass=2), (4, 28), (4, -1))),
        run(BOX, 3, 0, (at((10, 5), (0, 0)), (10, 5), (0, 0))),
        run(BOX, 3, 0),
    ],
)
def test_alone(answers: Answers) -> None:
    """One particle among the walls, or none at all."""
    judge_runs(answers)


@simulate.check(
    2,
    [
        run((10, 12), 3, 2, (at((5, 3), (2, -1)), (7, 2), (-2, 1))),
        run((10, 12, 14), 3, 3, (at((5, 3, 7), (-2, 4, 3)), (3, 7, 10), (2, -4, -3))),
    ],
)
def test_corner(answers: Answers) -> None:
    """Exactly into a corner, where each wall counts."""
    judge_runs(answers)


HANDED_ON = (  # from the third to the first, and then to the second
    (at((10, 5), (0, 0)), (13, 5), (0, 0)),
    (at((15, 5), (0, 0)), (17, 5), (-2, 0)),
    (at((3, 5), (2, 0)), (8, 5), (0, 0)),
)
FORESTALLED = (  # the first is heading for the second, but the third gets there sooner
    (at((3, 11), (2, 0)), (17, 11), (2, 0)),
    (at((15, 10), (0, 0)), (15, 20), (0, 2)),
    (at((15, 4), (0, 2)), (15, 8), (0, 0)),
)


@simulate.check(
    4,
    [
        run(BOX, 4, 2, (A, (8.32, 4.76), (-0.84, 2.88)), (B, (14.56, 9.92), (0.28, 0.96))),
        run((20, 10), 7, 3, *HANDED_ON),
        run((30, 24), 7, 1, *FORESTALLED),
        run(LONG, 1, 1, (at((50, 9), (7, 0)), (49.5, 9), (-1, 0)), (at((52.5, 9), (-1, 0)), (59, 9), (7, 0))),
        run(LONG, 11, 1, (at((5, 9), (10, 0)), (108, 9), (0, 0)), (at((110, 9), (0, 0)), (117, 9), (10, 0))),
        run(LONG, 7, 1, (at((7, 9), (9, 0), 6), (43, 9), (-9, 0)), (at((115.5, 9), (-9, 0), 3.5), (79.5, 9), (9, 0))),
    ],
)
def test_discs(answers: Answers) -> None:
    """Two or three discs, that meet each other and the walls."""
    judge_runs(answers)


SPHERES = (
    (at((6, 3, 3), (0, 3, 6)), (3, 4.5, 12), (-2, -1, 2)),
    (at((15, 3, 3), (1, 1, 0)), (17.5, 5.5, 3), (1, 1, 0)),
    (at((7, 8, 11), (0, 0, 0), 2), (10, 14, 11), (2, 4, -4)),
)
HEAD_ON = (at((1, 5), (1000, 0), 0.05), (5.9, 5), (0, 0)), (at((6, 5), (0, 0), 0.05), (11.1, 5), (1000, 0))
OFF_CENTRE = (
    (at((1, 5), (2500, 0), 0.05), (15, 7.1), (900, 1200)),
    (at((6.08, 5.06), (0, 0), 0.05), (22.08, 10.84), (1600, -1200)),
)
CASCADES = [
    cascade_run((80, 90), [6, 2]),
    cascade_run((80, 90), [12, 8, 4, 2]),
    cascade_run((80, 60, 70), [12, 8, 4, 2]),
]


@simulate.check(
    3, [run((12, 10, 9), 3, 2, (at((5, 5, 5), (1, -2, 3)), (8, 3, 2), (1, 2, -3))), run((20, 24, 16), 2.5, 2, *SPHERES)]
)
def test_solid(answers: Answers) -> None:
    """Spheres in a solid box."""
    judge_runs(answers)


@simulate.check(2, [run(BOX, 0.01, 1, *HEAD_ON), run(BOX, 0.012, 3, *OFF_CENTRE)])
def test_bullet(answers: Answers) -> None:
    """A tiny, fast particle does not pass through its target."""
    judge_runs(answers)


@simulate.check(3, CASCADES, generated=4)
def test_cascades(answers: Answers) -> None:
    """One of four particles ends with twice the speed, and one of sixteen with four times."""
    judge_runs(answers)


@simulate.check(
    2,
    [
        galperin(1, 3, (3, 0), (99, 1)),
        galperin(100, 31, (48.8722952, 0.477860208), (98.880772, 0.998857596)),
        galperin(10_000, 314, (15.2942092, 0.169731316), (98.9998957, 0.99999856)),
    ],
    generated=4,
)
def test_digits_of_pi(answers: Answers) -> None:
    """A light particle rattles between a heavy one and the wall: 3, 31 and 314 collisions."""
    judge_runs(answers)


@simulate.check(2, [(gas(0), (gas(0).arguments[0], 260))], generated=1, by_laws=True)
def test_gas(answers: Answers) -> None:
    """A gas keeps its energy, stays inside and apart, and collides as often as it should."""
    for answer in answers:
        if not alike(answer.value, answer.expected):
            answer.fail()
        judge_gas(answer)
