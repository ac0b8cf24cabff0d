"""Part 4: motion frame by frame."""

import math

from ..answers import Answers
from ..calls import Thing
from ..rubric import Case, Part
from .drawings import balls_to_scale
from .test_ball import Ball, at
from .test_twod import TwoD

PART = Part("frames", "Part 4: Frames", needs=["twod", "ball"])
move = PART.task("frames.move")
rebound = PART.task("frames.rebound", drawing=balls_to_scale)
safe_substeps = PART.task("frames.safe_substeps", uses=[move.id])
step = PART.task("frames.step", uses=[move.id, rebound.id, safe_substeps.id])


def ball(mass: float, coords: tuple[float, float], velocity: tuple[float, float], radius: float) -> Thing:
    """Return a Ball, written more briefly."""
    return Ball(mass, TwoD(*coords), TwoD(*velocity), radius)


def energy(balls: list[Thing]) -> float:
    """Return the kinetic energy of some balls."""
    return sum(each.mass * math.hypot(*each.velocity) ** 2 / 2 for each in balls)


def judge_frames(answers: Answers) -> None:
    """The balls and the set must be right. If they are not, say where to look, and whether energy is kept."""
    for answer in answers:
        if not answer.matches:
            (balls, touching), (right_balls, right_touching) = answer.value, answer.expected
            wrong = [
                f"balls[{index}].{field}"
                for index, pair in enumerate(zip(balls, right_balls, strict=True))
                for field in Ball.fields
                if not step.same(answer.call, *(getattr(each, field) for each in pair))
            ]
            if touching != right_touching:
                wrong.append("the set")
            remark = f"What differs: {', '.join(wrong)}."
            before, after = energy(answer.call.arguments[0]), energy(balls)
            if not math.isclose(before, after, rel_tol=1e-7):
                remark += f"\nKinetic energy is not kept ({before:.6g} became {after:.6g})."
            answer.fail(remark)


@move.check(
    2,
    [
        (move(ball(2, (4, 5), (3, -1), 1.5), 1), ball(2, (7, 4), (3, -1), 1.5)),
        (move(ball(0.5, (9, 2), (-2.5, 4), 1), 1), ball(0.5, (6.5, 6), (-2.5, 4), 1)),
    ],
)
def test_one_unit_of_time(answers: Answers) -> None:
    """In one unit of time a ball moves by its velocity, and keeps all else."""
    answers.must_match()


@move.check(
    4,
    [
        (move(ball(2, (4, 5), (3, -1), 1.5), 0.5), ball(2, (5.5, 4.5), (3, -1), 1.5)),
        (move(ball(7, (3, 1), (-2, 0.125), 0.25), 3), ball(7, (-3, 1.375), (-2, 0.125), 0.25)),
    ],
)
def test_any_time(answers: Answers) -> None:
    """A short time and a long one, with no notice taken of walls."""
    answers.must_match()


@rebound.check(
    3,
    [
        (rebound(at(1.5, 6, 2, -3, 1), 20, 12), TwoD(3, 1)),
        (rebound(at(2.5, 6, 2, -3, 1), 20, 12), TwoD(-3, 1)),
        (rebound(at(7.5, 15, 1, 2, 4), 8, 30), TwoD(-2, 4)),
        (rebound(at(6.5, 15, 1, 2, -4), 8, 30), TwoD(2, -4)),
        (rebound(at(4, 0.4, 0.5, -1, -4), 8, 30), TwoD(-1, 4)),
        (rebound(at(4, 0.6, 0.5, 1, -4), 8, 30), TwoD(1, -4)),
        (rebound(at(15, 10.5, 2, 1, 2.5), 20, 12), TwoD(1, -2.5)),
        (rebound(at(15, 9.5, 2, -1, 2.5), 20, 12), TwoD(-1, 2.5)),
    ],
)
def test_each_wall(answers: Answers) -> None:
    """Each wall turns a ball that has reached it, and not one that is just short."""
    answers.must_match()


@rebound.check(
    3,
    [
        (rebound(at(19, 11, 2, 3, 2), 20, 12), TwoD(-3, -2)),
        (rebound(at(1, 1.5, 2, -1, -4), 20, 12), TwoD(1, 4)),
        (rebound(at(0.5, 29.5, 1, -2.5, 1), 8, 30), TwoD(2.5, -1)),
        (rebound(at(7.5, 0.25, 1, 5, -0.5), 8, 30), TwoD(-5, 0.5)),
    ],
)
def test_corner(answers: Answers) -> None:
    """A corner turns both parts."""
    answers.must_match()


@rebound.check(
    3,
    [
        (rebound(at(1.5, 6, 2, 3, -1), 20, 12), TwoD(3, -1)),
        (rebound(at(7.5, 15, 1, -2, 4), 8, 30), TwoD(-2, 4)),
        (rebound(at(4, 0.5, 1, -1, 4), 8, 30), TwoD(-1, 4)),
        (rebound(at(15, 10.5, 2, 1, -2.5), 20, 12), TwoD(1, -2.5)),
        (rebound(at(1.5, 6, 2, 0, -1), 20, 12), TwoD(0, -1)),
        (rebound(at(1.5, 10.5, 2, 3, 1), 20, 12), TwoD(3, -1)),
        (rebound(at(7.5, 0.5, 1, 2, 4), 8, 30), TwoD(-2, 4)),
        (rebound(at(0.5, 0.5, 1, 2, -4), 8, 30), TwoD(2, 4)),
    ],
)
def test_already_leaving(answers: Answers) -> None:
    """A ball that is leaving a wall goes on leaving it, even while it enters another."""
    answers.must_match()


@rebound.check(
    3,
    [
        (rebound(at(-4, 6, 1, -3, 2), 20, 12), TwoD(3, 2)),
        (rebound(at(-4, 6, 1, 3, -2), 20, 12), TwoD(3, -2)),
        (rebound(at(11, 15, 1, 2, 4), 8, 30), TwoD(-2, 4)),
        (rebound(at(11, 15, 1, -2, -4), 8, 30), TwoD(-2, -4)),
        (rebound(at(4, -2, 0.5, -1, -4), 8, 30), TwoD(-1, 4)),
        (rebound(at(4, -2, 0.5, 1, 4), 8, 30), TwoD(1, 4)),
        (rebound(at(15, 17, 2, 1, 2.5), 20, 12), TwoD(1, -2.5)),
        (rebound(at(15, 17, 2, -1, -2.5), 20, 12), TwoD(-1, -2.5)),
    ],
)
def test_outside(answers: Answers) -> None:
    """A ball that is wholly outside the box is sent back to it."""
    answers.must_match()


@safe_substeps.check(
    3,
    [
        (safe_substeps([at(5, 5, 1, 9.6, 0)], 1), 10),
        (safe_substeps([at(5, 5, 0.6, -3, 4)], 0.5), 5),
        (safe_substeps([at(9, 9, 4, 5, -12)], 2), 7),
    ],
)
def test_one_ball(answers: Answers) -> None:
    """One fast ball, in any direction."""
    answers.must_match()


@safe_substeps.check(
    3,
    [
        (safe_substeps([at(20, 20, 4, 6, -8), at(40, 20, 0.6, -3, 4)], 0.5), 5),
        (safe_substeps([at(9, 9, 1.5, -12, 5), at(20, 9, 0.4, 0, 0.5)], 2), 18),
        (safe_substeps([at(9, 9, 8, 20, 0), at(30, 9, 1.5, 8, 6), at(40, 9, 0.4, 0, -1)], 1), 7),
    ],
)
def test_several_balls(answers: Answers) -> None:
    """The ball that travels the most radii decides, wherever it is in the list."""
    answers.must_match()


@safe_substeps.check(
    2,
    [
        (safe_substeps([], 0.5), 1),
        (safe_substeps([at(5, 5, 1, 0, 0)], 2), 1),
        (safe_substeps([at(5, 5, 1.5, 1.5, -2)], 0.5), 1),
        (safe_substeps([at(5, 5, 2, 3, -4), at(15, 5, 1, 0, 0)], 0.5), 2),
    ],
)
def test_at_least_one(answers: Answers) -> None:
    """No balls, resting balls and slow balls need one substep; a slightly faster ball needs two."""
    answers.must_match()


# Each frame is a call, and the balls and the set that it leaves.
INTO_WALLS = Case(
    step([ball(1, (17, 6), (3, 2), 2), ball(3, (5, 1.5), (-1, -2.5), 1)], 20, 12, 0.5, set()),
    ([ball(1, (18.5, 7), (-3, 2), 2), ball(3, (4.5, 0.25), (-1, 2.5), 1)], set()),
)
LEAVING_A_WALL = Case(
    step([ball(2, (0.25, 15), (1, 4), 1)], 8, 30, 0.5, set()), ([ball(2, (0.75, 17), (1, 4), 1)], set())
)
NO_BALLS = Case(step([], 20, 12, 0.5, set()), ([], set()))
GLANCING = Case(
    step([ball(2, (6.5, 4.5), (3, 1), 3), ball(6, (11.5, 10), (-1, -2), 2.5)], 20, 15, 0.5, set()),
    ([ball(2, (8, 5), (-1.32, -4.76), 3), ball(6, (11, 9), (0.44, -0.08), 2.5)], {(0, 1)}),
)
FIRST_HITS_THIRD = Case(
    step([ball(9, (4.5, 5), (2, 0), 2), ball(5, (9, 8), (0, 2), 1), ball(1, (8, 5), (0, 0), 1)], 20, 12, 0.75, set()),
    ([ball(9, (6, 5), (1.6, 0), 2), ball(5, (9, 9.5), (0, 2), 1), ball(1, (8, 5), (3.6, 0), 1)], {(0, 2)}),
)
STILL_TOUCHING = Case(
    step([ball(1, (8, 5), (-1, 1), 2), ball(3, (10, 5), (1, 0), 2)], 20, 12, 0.5, {(0, 1)}),
    ([ball(1, (7.5, 5.5), (-1, 1), 2), ball(3, (10.5, 5), (1, 0), 2)], {(0, 1)}),
)
CLOSING_WHILE_TOUCHING = Case(
    step([ball(2, (3, 5), (3, 0), 2), ball(1, (7, 5), (2, 0), 3), ball(3, (12, 5), (-2, 0), 1)], 20, 12, 1, {(0, 1)}),
    ([ball(2, (6, 5), (3, 0), 2), ball(1, (9, 5), (-4, 0), 3), ball(3, (10, 5), (0, 0), 1)], {(0, 1), (1, 2)}),
)
PARTED = Case(
    step([ball(1, (8, 5), (-2, 1), 2), ball(3, (11, 5), (2, 0), 2)], 20, 12, 0.5, {(0, 1)}),
    ([ball(1, (7, 5.5), (-2, 1), 2), ball(3, (12, 5), (2, 0), 2)], set()),
)
CHAIN = [ball(2, (5, 5), (-1, 0), 2), ball(1, (7, 5), (0, 0), 2), ball(3, (9, 5), (3, 0), 1)]
ONE_OF_TWO_PARTED = Case(
    step(CHAIN, 20, 12, 1, {(0, 1), (1, 2)}),
    ([ball(2, (4, 5), (-1, 0), 2), ball(1, (7, 5), (0, 0), 2), ball(3, (12, 5), (3, 0), 1)], {(0, 1)}),
)
SECOND_HIT_TWICE = Case(
    step([ball(3, (3, 5), (4, 0), 2), ball(1, (9, 5), (0, 0), 1), ball(4, (13, 5), (-2, 0), 1.5)], 20, 12, 1, set()),
    ([ball(3, (7, 5), (2, 0), 2), ball(1, (9, 5), (-6.8, 0), 1), ball(4, (11, 5), (1.2, 0), 1.5)], {(0, 1), (1, 2)}),
)
FIRST_HIT_TWICE = Case(
    step([ball(1, (5, 9), (0, 0), 1), ball(3, (5, 3), (0, 4), 2), ball(4, (5, 13), (0, -2), 1.5)], 12, 20, 1, set()),
    ([ball(1, (5, 9), (0, -6.8), 1), ball(3, (5, 7), (0, 2), 2), ball(4, (5, 11), (0, 1.2), 1.5)], {(0, 1), (0, 2)}),
)
KNOCKED_INTO_A_WALL = Case(
    step([ball(2, (4, 3.5), (3, -1), 3), ball(6, (11, 10.5), (-1, -4), 2.5)], 20, 15, 1, set()),
    ([ball(2, (7, 2.5), (-1.32, 6.76), 3), ball(6, (10, 6.5), (0.44, -2.08), 2.5)], {(0, 1)}),
)
BULLET = Case(
    step([ball(3, (3, 5), (12, 0), 1), ball(1, (10.5, 5), (0, 0), 1)], 30, 12, 1, set(), 4),
    ([ball(3, (12, 5), (6, 0), 1), ball(1, (19.5, 5), (18, 0), 1)], set()),
)
OFF_THE_FLOOR = Case(
    step([ball(1, (4, 3.5), (1, -6), 1)], 20, 12, 1, set(), 4), ([ball(1, (5, 3.5), (1, 6), 1)], set())
)
PILE_UP = Case(
    step([ball(1, (8, 5), (5, 0), 2), ball(1, (4, 5), (5, 0), 1), ball(4, (3, 5), (6, 0), 1)], 11, 9, 0.5, {(1, 2)}, 2),
    (
        [ball(1, (8, 5), (6.6, 0), 2), ball(1, (6.5, 5), (-5, 0), 1), ball(4, (6, 5), (5.6, 0), 1)],
        {(0, 1), (0, 2), (1, 2)},
    ),
)
ROW = [ball(1, (3, 5), (5, 0), 2), ball(2, (1, 5), (-3, 0), 2), ball(1, (9, 5), (-3, 0), 1)]
PART_AND_MEET_AGAIN = Case(
    step(ROW, 13, 9, 1.5, {(0, 1)}, 3),
    ([ball(1, (6.5, 5), (5, 0), 2), ball(2, (1.5, 5), (1, 0), 2), ball(1, (12.5, 5), (-5, 0), 1)], set()),
)


@step.check(3, [INTO_WALLS, LEAVING_A_WALL, NO_BALLS])
def test_no_escape(answers: Answers) -> None:
    """Balls that meet no other move, and then rebound."""
    judge_frames(answers)


@step.check(5, [GLANCING, FIRST_HITS_THIRD])
def test_new_contact(answers: Answers) -> None:
    """A pair that comes into contact collides, and joins the set."""
    judge_frames(answers)


@step.check(4, [STILL_TOUCHING, CLOSING_WHILE_TOUCHING])
def test_no_sticking(answers: Answers) -> None:
    """A pair in the set does not collide again, though its balls may still hit others."""
    judge_frames(answers)


@step.check(3, [PARTED, ONE_OF_TWO_PARTED])
def test_parting(answers: Answers) -> None:
    """A pair that has parted leaves the set, and the others stay."""
    judge_frames(answers)


@step.check(3, [SECOND_HIT_TWICE, FIRST_HIT_TWICE, KNOCKED_INTO_A_WALL])
def test_order(answers: Answers) -> None:
    """Two things at once: pairs collide in index order, and walls come last."""
    judge_frames(answers)


@step.check(3, [BULLET, OFF_THE_FLOOR])
def test_no_tunnelling(answers: Answers) -> None:
    """Substeps catch a fast ball in the middle of a frame, at another ball or at a wall."""
    judge_frames(answers)


@step.check(3, [PART_AND_MEET_AGAIN, PILE_UP])
def test_busy_frame(answers: Answers) -> None:
    """A busy frame of several substeps, with three balls or more and all the rules at once."""
    judge_frames(answers)
