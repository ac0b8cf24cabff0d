"""Part 2: Ball."""

import math
from typing import Any

from ..answers import Answers
from ..calls import Call, Shape, Thing
from ..compare import TOLERANCE, close
from ..rubric import Part
from .drawings import balls_to_scale
from .laws import laws_kept
from .test_twod import TwoD

Ball = Shape("Ball", "ball", "mass coords velocity radius")


def same_velocity(call: Call, got: Any, expected: Any) -> bool:
    """Compare to 1e-9 of the larger incoming speed."""
    speeds = [math.hypot(*ball.velocity) for ball in call.arguments]
    return close(got, expected, TOLERANCE * max(1, *speeds))


PART = Part("ball", "Part 2: Balls", needs=["twod"])
init = PART.task("Ball.__init__")
to_string = PART.task("Ball.to_string")
contact_ball = PART.task("Ball.contact_ball", drawing=balls_to_scale)
contact_wall = PART.task("Ball.contact_wall", drawing=balls_to_scale)
bounce = PART.task("Ball.update_velocity_wall", uses=["Ball.contact_wall"], drawing=balls_to_scale)
collide = PART.task("Ball.update_velocity_ball", uses=["Ball.contact_ball"], same=same_velocity, drawing=balls_to_scale)

LIGHT, HEAVY = Ball(2, TwoD(4, 4), TwoD(3, 1), 3), Ball(6, TwoD(7, 8), TwoD(-1, -2), 2.5)  # the handout's example


def at(x: float, y: float, radius: float, vx: float = 3, vy: float = -2) -> Thing:
    """Return a ball whose mass does not matter."""
    return Ball(1, TwoD(x, y), TwoD(vx, vy), radius)


def both_ways(a: Thing, b: Thing, a_after: Thing, b_after: Thing) -> list[tuple[Call, Thing]]:
    """Return a collision as two cases, one for each ball."""
    return [(a.update_velocity_ball(b), a_after), (b.update_velocity_ball(a), b_after)]


def judge_collisions(answers: Answers) -> None:
    """Each ball must get its own new velocity. If one does not, say which laws the pair still keeps."""
    for pair in answers.pairs():
        for answer in pair:
            if not answer.matches:
                balls = pair[0].call.arguments
                before = [complex(*ball.velocity) for ball in balls]
                after = [complex(*each.value) for each in pair]
                answer.fail(laws_kept([ball.mass for ball in balls], before, after))


@init.check(
    3,
    [
        (Ball(3, TwoD(9, 2), TwoD(1, -4), 1.5), Ball(3, TwoD(9, 2), TwoD(1, -4), 1.5)),
        (Ball(0.25, TwoD(4.5, 6), TwoD(-2, 0.5), 2), Ball(0.25, TwoD(4.5, 6), TwoD(-2, 0.5), 2)),
    ],
)
def test_stores(answers: Answers) -> None:
    """It stores mass, coords, velocity and radius."""
    answers.must_match()


@init.check(
    1,
    [
        (Ball(), Ball(0, TwoD(0, 0), TwoD(0, 0), 0)),
        (Ball(2, TwoD(5, 7)), Ball(2, TwoD(5, 7), TwoD(0, 0), 0)),
        (Ball(4, TwoD(1, 3), TwoD(-6, 8)), Ball(4, TwoD(1, 3), TwoD(-6, 8), 0)),
    ],
)
def test_defaults(answers: Answers) -> None:
    """What is left out is zero, or a zero vector."""
    answers.must_match()


@to_string.check(
    3,
    [
        (Ball(3, TwoD(9, 2), TwoD(1, 1), 1).to_string(), "3.00, (9.00, 2.00), (1.00, 1.00), 1.00"),
        (Ball(1500.5, TwoD(4, 7.5), TwoD(-2, 0), 6).to_string(), "1500.50, (4.00, 7.50), (-2.00, 0.00), 6.00"),
    ],
)
def test_order(answers: Answers) -> None:
    """The four fields in order, each filled out to two decimals."""
    answers.must_match()


@to_string.check(
    3,
    [
        (Ball(2.718, TwoD(1.234, 8), TwoD(-0.577, 3), 0.333).to_string(), "2.72, (1.23, 8.00), (-0.58, 3.00), 0.33"),
        (Ball(0.142, TwoD(5, 0.618), TwoD(4, -9.811), 1.999).to_string(), "0.14, (5.00, 0.62), (4.00, -9.81), 2.00"),
    ],
)
def test_rounds(answers: Answers) -> None:
    """Long numbers are rounded to two decimals."""
    answers.must_match()


@contact_ball.check(
    4,
    [
        (at(5, 5, 2).contact_ball(at(8.5, 5, 2)), True),
        (at(5, 5, 2).contact_ball(at(9.5, 5, 2)), False),
        (at(3, 4, 0.25).contact_ball(at(3, 3.6, 0.25)), True),
        (at(3, 4, 0.25).contact_ball(at(3, 3.4, 0.25)), False),
    ],
)
def test_side_by_side(answers: Answers) -> None:
    """Equal balls side by side, or one above the other."""
    answers.must_match()


@contact_ball.check(
    4,
    [
        (at(4, 4, 2.75).contact_ball(at(7, 8, 2.75)), True),
        (at(4, 4, 2.25).contact_ball(at(7, 8, 2.25)), False),
        (at(9, 2, 1.5).contact_ball(at(7, 3.9, 1.5)), True),
        (at(9, 2, 1.5).contact_ball(at(6.6, 4.4, 1.5)), False),
    ],
)
def test_on_a_slant(answers: Answers) -> None:
    """Equal balls on a slant."""
    answers.must_match()


@contact_ball.check(
    4,
    [
        (at(10, 10, 1).contact_ball(at(13, 14, 4.5)), True),
        (at(10, 10, 1).contact_ball(at(13, 14, 3.5)), False),
        (at(10, 10, 4.5).contact_ball(at(6, 13, 1)), True),
        (at(10, 10, 3.5).contact_ball(at(6, 13, 1)), False),
        (at(10, 10, 5).contact_ball(at(11, 9, 0.5)), True),
    ],
)
def test_large_and_small(answers: Answers) -> None:
    """A large ball and a small one."""
    answers.must_match()


@contact_wall.check(
    3,
    [
        (at(18.5, 6, 2).contact_wall(20, 12), True),
        (at(17.5, 6, 2).contact_wall(20, 12), False),
        (at(7.5, 15, 1).contact_wall(8, 30), True),
        (at(6.5, 15, 1).contact_wall(8, 30), False),
    ],
)
def test_right_wall(answers: Answers) -> None:
    """The right wall, in a wide box and a tall one."""
    answers.must_match()


@contact_wall.check(
    3,
    [
        (at(10, 10.5, 2, 1, 4).contact_wall(20, 12), True),
        (at(10, 9.5, 2, 1, 4).contact_wall(20, 12), False),
        (at(4, 29.5, 1, 1, 4).contact_wall(8, 30), True),
        (at(4, 28.5, 1, 1, 4).contact_wall(8, 30), False),
    ],
)
def test_top_wall(answers: Answers) -> None:
    """The top wall, in a wide box and a tall one."""
    answers.must_match()


@contact_wall.check(
    3,
    [
        (at(1.5, 6, 2, -3, 1).contact_wall(20, 12), True),
        (at(2.5, 6, 2, -3, 1).contact_wall(20, 12), False),
        (at(10, 0.4, 0.5).contact_wall(20, 12), True),
        (at(15, 0.6, 0.5).contact_wall(20, 12), False),
        (at(0.75, 15, 1, -3, 1).contact_wall(8, 30), True),
        (at(1.25, 15, 1, -3, 1).contact_wall(8, 30), False),
    ],
)
def test_left_and_bottom_walls(answers: Answers) -> None:
    """The left wall and the bottom wall."""
    answers.must_match()


@contact_wall.check(
    3,
    [
        (at(19, 1, 2).contact_wall(20, 12), True),
        (at(17, 3, 2).contact_wall(20, 12), False),
        (at(0.5, 0.75, 1, -1, -4).contact_wall(8, 30), True),
        (at(1.5, 28.5, 1, -1, 4).contact_wall(8, 30), False),
        (at(20.5, 6, 2).contact_wall(20, 12), True),
        (at(10, -0.5, 2).contact_wall(20, 12), True),
    ],
)
def test_corners_and_deep_contact(answers: Answers) -> None:
    """Two walls at once, and a centre that has passed a wall."""
    answers.must_match()


@bounce.check(
    4,
    [
        (at(18.5, 6, 2, 3, -2).update_velocity_wall(20, 12), TwoD(-3, -2)),
        (at(0.5, 15, 1, -1.5, 4).update_velocity_wall(8, 30), TwoD(1.5, 4)),
        (at(7.5, 15, 1, 2, 0.5).update_velocity_wall(8, 30), TwoD(-2, 0.5)),
    ],
)
def test_side_bounce(answers: Answers) -> None:
    """The left or right wall turns x, and leaves y."""
    answers.must_match()


@bounce.check(
    4,
    [
        (at(15, 10.5, 2, 1, 4).update_velocity_wall(20, 12), TwoD(1, -4)),
        (at(4, 0.5, 1, -2.5, -3).update_velocity_wall(8, 30), TwoD(-2.5, 3)),
        (at(4, 29.5, 1, -1, 2).update_velocity_wall(8, 30), TwoD(-1, -2)),
    ],
)
def test_top_or_bottom_bounce(answers: Answers) -> None:
    """The top or bottom wall turns y, and leaves x."""
    answers.must_match()


@bounce.check(
    4,
    [
        (at(19, 11, 2, 3, 2).update_velocity_wall(20, 12), TwoD(-3, -2)),
        (at(1, 1.5, 2, -1, -4).update_velocity_wall(20, 12), TwoD(1, 4)),
        (at(0.5, 29.5, 1, -2.5, 1).update_velocity_wall(8, 30), TwoD(2.5, -1)),
        (at(7.5, 0.25, 1, 5, -0.5).update_velocity_wall(8, 30), TwoD(-5, 0.5)),
    ],
)
def test_corner(answers: Answers) -> None:
    """A corner turns both."""
    answers.must_match()


@bounce.check(
    4,
    [
        (at(17.5, 6, 2, 3, -2).update_velocity_wall(20, 12), TwoD(3, -2)),
        (at(18.25, 6, 2, 3, -2).update_velocity_wall(20, 12), TwoD(-3, -2)),
        (at(4, 1.5, 1, 1, -4).update_velocity_wall(8, 30), TwoD(1, -4)),
        (at(4, 0.75, 1, 1, -4).update_velocity_wall(8, 30), TwoD(1, 4)),
    ],
)
def test_only_on_contact(answers: Answers) -> None:
    """A ball keeps its velocity until it reaches the wall."""
    answers.must_match()


@collide.check(
    4,
    both_ways(Ball(2, TwoD(4, 5), TwoD(3, 0), 1.5), Ball(2, TwoD(6.5, 5), TwoD(-1, 0), 1.5), TwoD(-1, 0), TwoD(3, 0))
    + both_ways(Ball(5, TwoD(3, 8), TwoD(0, -4), 2), Ball(5, TwoD(3, 5), TwoD(0, 0), 2), TwoD(0, 0), TwoD(0, -4))
    + both_ways(Ball(1, TwoD(6, 3), TwoD(-2, 3), 1.5), Ball(1, TwoD(4, 3), TwoD(1, -4), 1), TwoD(1, 3), TwoD(-2, -4)),
)
def test_equal_masses(answers: Answers) -> None:
    """Equal masses, level or upright, swap their motion along the line of centres."""
    judge_collisions(answers)


@collide.check(
    4,
    both_ways(Ball(9, TwoD(4, 5), TwoD(2, 0), 2), Ball(1, TwoD(6.5, 5), TwoD(0, 0), 1), TwoD(1.6, 0), TwoD(3.6, 0))
    + both_ways(Ball(1, TwoD(3, 2), TwoD(0, 5), 1), Ball(4, TwoD(3, 5.5), TwoD(0, -1), 3), TwoD(0, -4.6), TwoD(0, 1.4)),
)
def test_heavy_and_light(answers: Answers) -> None:
    """A heavy ball and a light one, head on."""
    judge_collisions(answers)


@collide.check(
    5,
    both_ways(Ball(3, TwoD(2, 2), TwoD(5, 0), 3), Ball(3, TwoD(5, 6), TwoD(0, 0), 3), TwoD(3.2, -2.4), TwoD(1.8, 2.4))
    + both_ways(Ball(1, TwoD(8, 7), TwoD(-3, 1), 1), Ball(1, TwoD(7, 6), TwoD(1, 3), 1), TwoD(0, 4), TwoD(-2, 0)),
)
def test_glancing(answers: Answers) -> None:
    """A glancing blow between equal masses, on a slant."""
    judge_collisions(answers)


@collide.check(
    7,
    both_ways(LIGHT, HEAVY, TwoD(-1.32, -4.76), TwoD(0.44, -0.08))
    + both_ways(
        Ball(4, TwoD(8, 3), TwoD(-4, 3), 1), Ball(1, TwoD(6, 4), TwoD(-1, -1), 1.5), TwoD(-2.4, 2.2), TwoD(-7.4, 2.2)
    ),
)
def test_any_collision(answers: Answers) -> None:
    """Unequal masses, both moving, at any angle."""
    judge_collisions(answers)
