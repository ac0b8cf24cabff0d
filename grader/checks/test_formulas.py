"""Part 3: one collision, derived three ways."""

import math
from typing import Any

from ..answers import Answers
from ..calls import Call, Thing
from ..compare import TOLERANCE, close
from ..rubric import Part, Task
from .drawings import balls_to_scale
from .laws import in_form, laws_kept
from .test_ball import Ball, at, same_velocity
from .test_twod import TwoD


def same_heading(call: Call, got: Any, expected: Any) -> bool:
    """Compare to 1e-9 of a turn. A hair under 360, or 360 by rounding, counts as 0."""
    hair = TOLERANCE * 360
    got, expected = (0 if close(angle, 360, hair) else angle for angle in (got, expected))
    return close(got, expected, hair)


def same_shot(call: Call, got: Any, expected: Any) -> bool:
    """Compare speeds to 1e-9 of the shot's. The angle has more room: near 0, acos loses half its digits."""
    if got is None or expected is None:
        return got is expected
    speed = call.arguments[4]
    return close(got[0], expected[0], 1e-5) and close(got[1:], expected[1:], TOLERANCE * max(1, speed))


PART = Part("formulas", "Part 3: Formulas", needs=["twod", "ball"])
collide_1d = PART.task("formulas.collide_1d")
disc_mass = PART.task("formulas.disc_mass")
heading = PART.task("formulas.heading", same=in_form(same_heading))
rotate = PART.task("formulas.rotate", uses=[heading.id])
normal_tangent = PART.task("formulas.normal_tangent", uses=[rotate.id])
blocks = [collide_1d.id, disc_mass.id, normal_tangent.id]  # and, through them, every earlier task
by_projection = PART.task("formulas.collide_by_projection", uses=blocks, same=same_velocity, drawing=balls_to_scale)
by_rotation = PART.task(
    "formulas.collide_by_rotation", uses=[by_projection.id], same=same_velocity, drawing=balls_to_scale
)
oblique_shot = PART.task("formulas.oblique_shot", uses=[by_rotation.id], same=in_form(same_shot))

# Both routes are tried on the same collisions: two balls, then the new velocity of each.
Collision = tuple[Thing, Thing, Thing, Thing]
LEVEL_OR_UPRIGHT = [
    (Ball(9, TwoD(4, 5), TwoD(2, 1), 2), Ball(1, TwoD(6.5, 5), TwoD(0, -3), 1), TwoD(1.6, 1), TwoD(3.6, -3)),
    (Ball(1, TwoD(6, 3), TwoD(-2, 3), 2), Ball(2, TwoD(4, 3), TwoD(2, -4), 1), TwoD(10 / 3, 3), TwoD(-2 / 3, -4)),
    (Ball(2, TwoD(4, 4), TwoD(3, 1), 3), Ball(6, TwoD(4, 9), TwoD(-1, -2), 3), TwoD(3, -3.5), TwoD(-1, -0.5)),
    (Ball(4, TwoD(3, 8), TwoD(1, -4), 2), Ball(1, TwoD(3, 5), TwoD(2, 1), 2), TwoD(1, -2), TwoD(2, -7)),
]
GLANCING = [
    (Ball(3, TwoD(2, 2), TwoD(5, 0), 3), Ball(3, TwoD(5, 6), TwoD(0, 0), 4), TwoD(3.2, -2.4), TwoD(1.8, 2.4)),
    (Ball(1, TwoD(8, 7), TwoD(-3, 1), 1), Ball(1, TwoD(7, 6), TwoD(1, 3), 1), TwoD(0, 4), TwoD(-2, 0)),
]
UNEQUAL = [
    (Ball(4, TwoD(8, 3), TwoD(-4, 3), 1), Ball(1, TwoD(6, 4), TwoD(-1, -1), 2), TwoD(-2.4, 2.2), TwoD(-7.4, 2.2)),
    (Ball(1, TwoD(4, 9), TwoD(2, -3), 3), Ball(3, TwoD(8, 6), TwoD(-1, 3), 3), TwoD(-5.2, 2.4), TwoD(1.4, 1.2)),
]


def through(route: Task, collisions: list[Collision]) -> list[tuple[Call, tuple[Thing, Thing]]]:
    """Return some collisions as the cases of one route."""
    return [(route(a, b), (new_a, new_b)) for a, b, new_a, new_b in collisions]


def judge_on_a_line(answers: Answers) -> None:
    """Both velocities must be right. If they are not, say which laws they still keep."""
    for answer in answers:
        m1, v1, m2, v2 = answer.call.arguments
        answer.must(answer.matches, laws_kept([m1, m2], [v1, v2], answer.value))


def judge_in_the_plane(answers: Answers) -> None:
    """Both velocities must be right. If they are not, say which laws they still keep."""
    for answer in answers:
        masses = [ball.mass for ball in answer.call.arguments]
        before = [complex(*ball.velocity) for ball in answer.call.arguments]
        after = [complex(*velocity) for velocity in answer.value]
        answer.must(answer.matches, laws_kept(masses, before, after))


@collide_1d.check(1, [(collide_1d(3, 5, 3, -1), (-1, 5)), (collide_1d(8, 4, 7, -1), (-2 / 3, 13 / 3))])
def test_similar_masses(answers: Answers) -> None:
    """Equal masses exchange their velocities, and nearly equal ones nearly do."""
    judge_on_a_line(answers)


@collide_1d.check(2, [(collide_1d(9, 2, 1, 0), (1.6, 3.6)), (collide_1d(1, -5, 2, 0), (5 / 3, -10 / 3))])
def test_resting_target(answers: Answers) -> None:
    """A heavy body drives on through a light one at rest; a light one bounces off a heavy one."""
    judge_on_a_line(answers)


@collide_1d.check(
    3,
    [
        (collide_1d(2, 5, 6, -1), (-4, 2)),
        (collide_1d(3, 6, 2, 1.5), (2.4, 6.9)),
        (collide_1d(5, -1, 1, 3), (1 / 3, -11 / 3)),
    ],
)
def test_both_moving(answers: Answers) -> None:
    """Unequal masses that meet, or one that catches the other up."""
    judge_on_a_line(answers)


@disc_mass.check(2, [(disc_mass(3), 9 * math.pi), (disc_mass(0.5), math.pi / 4), (disc_mass(1), math.pi)])
def test_area(answers: Answers) -> None:
    """The mass of a disc is its area."""
    answers.must_match()


@heading.check(1, [(heading(TwoD(2, 2)), 45), (heading(TwoD(3, 4)), 53.1301023542)])
def test_up_and_right(answers: Answers) -> None:
    """Up and to the right, in degrees."""
    answers.must_match()


@heading.check(
    3,
    [
        (heading(TwoD(-3, 4)), 126.869897646),
        (heading(TwoD(-12, -5)), 202.619864948),
        (heading(TwoD(3, -4)), 306.869897646),
    ],
)
def test_other_quadrants(answers: Answers) -> None:
    """The other three quarters of the circle."""
    answers.must_match()


@heading.check(
    2,
    [
        (heading(TwoD(5, 0)), 0),
        (heading(TwoD(0, 1)), 90),
        (heading(TwoD(-1, 0)), 180),
        (heading(TwoD(0, -1)), 270),
        (heading(TwoD(0, 0)), 0),
    ],
)
def test_axes(answers: Answers) -> None:
    """Along each axis, and the zero vector."""
    answers.must_match()


@rotate.check(
    2,
    [
        (rotate(TwoD(4, 1), 90), TwoD(-1, 4)),
        (rotate(TwoD(-2, 3), 180), TwoD(2, -3)),
        (rotate(TwoD(-5, -2), 270), TwoD(-2, 5)),
        (rotate(TwoD(0, 3), 90), TwoD(-3, 0)),
    ],
)
def test_quarter_turns(answers: Answers) -> None:
    """Quarter turns, counter-clockwise."""
    answers.must_match()


@rotate.check(
    4,
    [
        (rotate(TwoD(4, 1), 60), TwoD(1.13397459622, 3.96410161514)),
        (rotate(TwoD(-3, 2), -45), TwoD(-0.707106781187, 3.53553390593)),
        (rotate(TwoD(0, -2), 390), TwoD(1, -1.73205080757)),
        (rotate(TwoD(0, 0), 22.5), TwoD(0, 0)),
    ],
)
def test_any_angle(answers: Answers) -> None:
    """Any angle: clockwise too, and more than a full turn."""
    answers.must_match()


@normal_tangent.check(
    2,
    [
        (normal_tangent(at(4, 5, 2), at(7, 5, 2)), (TwoD(1, 0), TwoD(0, 1))),
        (normal_tangent(at(4, 5, 2), at(4, 7.5, 1)), (TwoD(0, 1), TwoD(-1, 0))),
        (normal_tangent(at(4, 5, 1), at(3.5, 5, 1)), (TwoD(-1, 0), TwoD(0, -1))),
        (normal_tangent(at(4, 9, 1), at(4, 2, 3)), (TwoD(0, -1), TwoD(1, 0))),
    ],
)
def test_beside_or_above(answers: Answers) -> None:
    """One ball beside the other, or straight above it."""
    answers.must_match()


@normal_tangent.check(
    4,
    [
        (normal_tangent(at(4, 4, 3), at(7, 8, 2.5)), (TwoD(0.6, 0.8), TwoD(-0.8, 0.6))),
        (normal_tangent(at(9, 2, 2), at(6.6, 2.7, 1)), (TwoD(-0.96, 0.28), TwoD(-0.28, -0.96))),
        (normal_tangent(at(14, 9, 1), at(2, 4, 2)), (TwoD(-12 / 13, -5 / 13), TwoD(5 / 13, -12 / 13))),
    ],
)
def test_slanting_line(answers: Answers) -> None:
    """A slanting line of centres, for balls that overlap or stand apart."""
    answers.must_match()


@by_projection.check(3, through(by_projection, LEVEL_OR_UPRIGHT))
def test_projected_on_an_axis(answers: Answers) -> None:
    """A level or a vertical line of centres changes only one part of each velocity."""
    judge_in_the_plane(answers)


@by_projection.check(2, through(by_projection, GLANCING))
def test_projected_glancing(answers: Answers) -> None:
    """A glancing blow between equal masses."""
    judge_in_the_plane(answers)


@by_projection.check(3, through(by_projection, UNEQUAL))
def test_projected_unequal(answers: Answers) -> None:
    """Unequal masses, both moving, on a slant."""
    judge_in_the_plane(answers)


@by_rotation.check(3, through(by_rotation, LEVEL_OR_UPRIGHT))
def test_rotated_on_an_axis(answers: Answers) -> None:
    """A level or a vertical line of centres changes only one part of each velocity."""
    judge_in_the_plane(answers)


@by_rotation.check(2, through(by_rotation, GLANCING))
def test_rotated_glancing(answers: Answers) -> None:
    """A glancing blow between equal masses."""
    judge_in_the_plane(answers)


@by_rotation.check(3, through(by_rotation, UNEQUAL))
def test_rotated_unequal(answers: Answers) -> None:
    """Unequal masses, both moving, on a slant."""
    judge_in_the_plane(answers)


def judge_shots(answers: Answers) -> None:
    """The shot must be right. If a hit is not, say whether its two speeds keep the energy."""
    for answer in answers:
        if answer.expected and not answer.matches:
            (m1, _, m2, _, speed, _), (_, speed1, speed2) = answer.call.arguments, answer.value
            before, after = m1 * speed**2 / 2, (m1 * speed1**2 + m2 * speed2**2) / 2
            lost = f"With your speeds, kinetic energy is not kept ({before:.6g} became {after:.6g})."
            answer.must(math.isclose(before, after, rel_tol=1e-7), lost)
        answer.must_match()


@oblique_shot.check(2, [(oblique_shot(9, 2, 1, 1, 5, 0), (0, 4, 9)), (oblique_shot(1, 1, 4, 3, 10, 0), (0, 6, 4))])
def test_head_on(answers: Answers) -> None:
    """A head-on shot: a heavy ball follows through, and a light one bounces back."""
    judge_shots(answers)


@oblique_shot.check(
    3,
    [
        (oblique_shot(1, 2, 4, 3, 10, 3), (36.8698976458, 7.68374908492, 3.2)),
        (oblique_shot(3, 1.5, 1, 1, 5, 2), (53.1301023542, 4.27200187266, 4.5)),
    ],
)
def test_off_centre(answers: Answers) -> None:
    """An off-centre shot between unequal masses."""
    judge_shots(answers)


@oblique_shot.check(
    3,
    [
        (oblique_shot(2, 1, 2, 4, 5, 4), (53.1301023542, 4, 3)),
        (oblique_shot(2, 1, 2, 4, 5, 5.5), None),
        (oblique_shot(1, 10, 1, 3, 13, 12), (67.380135052, 12, 5)),
        (oblique_shot(1, 10, 1, 3, 13, 14), None),
    ],
)
def test_graze_or_miss(answers: Answers) -> None:
    """Equal masses of unequal size: a thin hit, and a narrow miss."""
    judge_shots(answers)
