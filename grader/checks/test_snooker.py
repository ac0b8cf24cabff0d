"""Part 6: snooker."""

import math

from ..answers import Answers
from ..calls import Shape
from ..rubric import Part
from . import snooker_tolerances as within
from .laws import in_form

Ball = Shape("SnookerBall", "snooker", "x y vx vy wx wy wz", default=0.0)
TOUCH = 2 * within.RADIUS
T = 2e-4
STIFFNESS = 0.5 * 0.142 * (math.pi / T) ** 2
MOST_REMARKS = 4

PART = Part("snooker", "Part 6: Snooker", simulates=True)
slip = PART.task("snooker.slip")
coast = PART.task("snooker.coast", uses=[slip.id], same=in_form(within.same_coast))
radial_force = PART.task("snooker.radial_force")
contact_slip = PART.task("snooker.contact_slip")
collide = PART.task("snooker.collide", uses=[task.id for task in PART.tasks], same=in_form(within.same_contact))


def judge(answers: Answers, *comparisons: within.Comparison) -> None:
    """Fail at the first answer that is too far out, and say which quantities are."""
    for answer in answers:
        faults = [fault for compare in comparisons for fault in compare(answer.call, answer.value, answer.expected)]
        aside = ["The positions are not graded."] if answer.call.task == collide.id else []
        answer.must(not faults, "\n".join(faults[:MOST_REMARKS] + aside))


@slip.check(2, [(slip(Ball(vx=2, wy=-20)), (2.525, 0)), (slip(Ball(vy=1.5, wx=-40)), (0, 0.45))])
def test_in_line(answers: Answers) -> None:
    """A ball that spins along its path, or against it."""
    answers.must_match()


@slip.check(
    2,
    [
        (slip(Ball(0.3, -0.2, 1, -0.5, -40, 60, 20)), (-0.575, -1.55)),
        (slip(Ball(1, 2, -2, 0.25, 8, -12, -50)), (-1.685, 0.46)),
    ],
)
def test_any_spin(answers: Answers) -> None:
    """Any velocity, with spin about all three axes."""
    answers.must_match()


@coast.check(
    3,
    [
        (coast(Ball(vx=2), 0.2), Ball(x=0.3608, vx=1.6076, wy=37.37)),
        (coast(Ball(x=1, y=2, vx=-2.4, vy=-3.2), 0.5), Ball(-0.0528, 0.5962, -1.8114, -2.4152, 74.74, -56.06, 0)),
    ],
)
def test_sliding(answers: Answers) -> None:
    """A ball struck with no spin slows down, and starts to turn."""
    judge(answers, within.coast_faults)


@coast.check(
    3,
    [
        (coast(Ball(vx=0.5, wy=120), 0.3), Ball(x=0.2383, vx=1.0886, wy=63.94)),
        (coast(Ball(x=1, y=1, vy=0.6, wx=140), 0.55), Ball(x=1, y=1.0332, vy=-0.4791, wx=37.23)),
        (coast(Ball(wx=60, wy=-80), 0.25), Ball(-0.0491, -0.0368, -0.3924, -0.2943, 31.97, -42.63, 0)),
    ],
)
def test_topspin_and_backspin(answers: Answers) -> None:
    """Friction opposes the slip: topspin speeds a ball up, and backspin can bring it back."""
    judge(answers, within.coast_faults)


@coast.check(
    2,
    [
        (coast(Ball(vx=1.05, wy=40), 2), Ball(x=1.9038, vx=0.8538, wy=32.53)),
        (coast(Ball(1, 2, -0.315, 0.42, -16, -12), 2.5), Ball(0.3964, 2.8047, -0.1678, 0.2238, -8.53, -6.39, 0)),
    ],
)
def test_rolling(answers: Answers) -> None:
    """A rolling ball slows gently, and its spin keeps pace."""
    judge(answers, within.coast_faults)


@coast.check(
    3,
    [
        (coast(Ball(vx=4), 0.7), Ball(x=2.3322, vx=2.8456, wy=108.4)),
        (coast(Ball(x=1, y=2, vx=-0.3, vy=0.4), 2), Ball(0.6776, 2.4298, -0.1009, 0.1345, -5.12, -3.84, 0)),
    ],
)
def test_slides_then_rolls(answers: Answers) -> None:
    """A ball slides until its slip runs out, and rolls for the rest of the time."""
    judge(answers, within.coast_faults)


@coast.check(
    3,
    [
        (coast(Ball(vx=2, wx=80), 0.3), Ball(0.5391, -0.0639, 1.5941, -0.4262, 39.41, 38.66, 0)),
        (coast(Ball(1, 2, -0.5, 1, 20, -70), 1.5), Ball(-0.2068, 2.8724, -0.7826, 0.5006, -19.07, -29.81, 0)),
    ],
)
def test_swerve(answers: Answers) -> None:
    """A ball whose slip points sideways swerves, and then rolls straight."""
    judge(answers, within.coast_faults)


@coast.check(
    2,
    [
        (coast(Ball(vx=0.5), 4.5), Ball(x=0.6813)),
        (coast(Ball(1, 2, -0.4, 0.6, 10, -8), 5.5), Ball(x=0.0807, y=2.9525)),
        (coast(Ball(vx=0.9, wy=-42), 4.2), Ball(x=0.7269)),
    ],
)
def test_stops(answers: Answers) -> None:
    """A ball that has stopped stays where it is."""
    judge(answers, within.coast_faults)


@coast.check(
    2,
    [
        (coast(Ball(vx=1.2, vy=1.6, wz=30), 0.2), Ball(0.2165, 0.2886, 0.9646, 1.2861, -29.9, 22.42, 27.82)),
        (coast(Ball(vy=1, wz=-60), 4), Ball(y=2.1492, vy=0.3362, wx=-12.81, wz=-16.4)),
        (coast(Ball(vx=-1, wz=-8), 1), Ball(x=-0.6993, vx=-0.6305, wy=-24.02)),
        (coast(Ball(x=1, y=2, wz=20), 2.2), Ball(x=1, y=2)),
    ],
)
def test_z_spin(answers: Answers) -> None:
    """Spin about z dies away in either direction, and leaves the path alone."""
    judge(answers, within.coast_faults)


@radial_force.check(2, [(radial_force(0.0485), STIFFNESS * 0.004), (radial_force(0.02), STIFFNESS * 0.0325)])
def test_overlap(answers: Answers) -> None:
    """The push grows with the overlap."""
    answers.must_match()


@radial_force.check(2, [(radial_force(0.056), 0), (radial_force(0.0495), STIFFNESS * 0.003), (radial_force(1.5), 0)])
def test_apart(answers: Answers) -> None:
    """Balls push only while they overlap, and never pull."""
    answers.must_match()


@contact_slip.check(
    2,
    [
        (contact_slip(Ball(vx=2, vy=0.5), Ball(x=TOUCH)), (0, -0.5, 0)),
        (contact_slip(Ball(x=1, y=2, vx=1, vy=-1), Ball(x=0.97, y=2.03, vx=0.5, vy=2)), (1.25, 1.25, 0)),
    ],
)
def test_no_spin(answers: Answers) -> None:
    """Without spin, only the motion across the line of centres rubs."""
    answers.must_match()


@contact_slip.check(
    2,
    [
        (contact_slip(Ball(wz=40), Ball(x=TOUCH, wz=20)), (0, -1.575, 0)),
        (contact_slip(Ball(wz=-12), Ball(y=-TOUCH, wz=60)), (-1.26, 0, 0)),
    ],
)
def test_spin_about_z(answers: Answers) -> None:
    """Spin about z rubs sideways, and the two spins add."""
    answers.must_match()


@contact_slip.check(
    2,
    [
        (contact_slip(Ball(wx=10, wy=40), Ball(x=-TOUCH, wy=-8)), (0, 0, -0.84)),
        (contact_slip(Ball(wx=-20), Ball(y=TOUCH, wx=60, wy=30)), (0, 0, -1.05)),
    ],
)
def test_spin_about_x_and_y(answers: Answers) -> None:
    """Spin about x and y rubs up or down."""
    answers.must_match()


@contact_slip.check(
    2,
    [
        (contact_slip(Ball(1, 2, 1, -0.5, 10, 40, -20), Ball(1.024, 2.032, -1, 2, 30, -10, 50)), (-2, 1.5, -0.28)),
        (contact_slip(Ball(0, 0, -2, 1, -50, 5, 30), Ball(-0.036, 0.027, 0.5, 0, 20, 15, 10)), (0.96, 1.28, 0.045)),
    ],
)
def test_any_contact(answers: Answers) -> None:
    """Both balls move and spin, and overlap on a slant."""
    answers.must_match()


@collide.check(
    2,
    [
        (collide(Ball(vx=1), Ball(x=TOUCH)), (Ball(), Ball(vx=1), T)),
        (collide(Ball(vy=-3, wz=9), Ball(y=-TOUCH, vy=0.5, wz=-9)), (Ball(vy=0.5, wz=9), Ball(vy=-3, wz=-9), T)),
    ],
)
def test_straight(answers: Answers) -> None:
    """In a straight hit with no rubbing, the balls swap velocities and keep their spins."""
    judge(answers, within.contact_faults)


@collide.check(
    2,
    [
        (collide(Ball(vy=0.5), Ball(y=TOUCH)), (Ball(), Ball(vy=0.5), T)),
        (collide(Ball(wy=20), Ball(x=TOUCH, vx=-4, wy=-20)), (Ball(vx=-4, wy=20), Ball(wy=-20), T)),
    ],
)
def test_duration(answers: Answers) -> None:
    """A contact lasts as long at any speed."""
    judge(answers, within.duration_faults, within.contact_faults)


@collide.check(
    2,
    [
        (
            collide(Ball(vx=1), Ball(x=0.0517024, y=0.0091165)),
            (Ball(vx=0.0259, vy=-0.1468, wz=2.36), Ball(vx=0.9741, vy=0.1468, wz=2.36), T),
        ),
        (
            collide(Ball(vx=0.8), Ball(x=0.0454663, y=-0.02625)),
            (Ball(vx=0.1832, vy=0.3167, wz=-3.3), Ball(vx=0.6168, vy=-0.3167, wz=-3.3), T),
        ),
        (
            collide(Ball(vy=-0.6), Ball(x=-0.042, y=-0.0314999)),
            (Ball(vx=0.2771, vy=-0.3701, wz=-1.71), Ball(vx=-0.2771, vy=-0.2299, wz=-1.71), T),
        ),
    ],
)
def test_throw(answers: Answers) -> None:
    """In a slow cut, friction throws the object ball off the line of centres."""
    judge(answers, within.throw_faults, within.contact_faults)


@collide.check(
    3,
    [
        (collide(Ball(vx=1.05, wy=40), Ball(x=TOUCH)), (Ball(wy=35.01), Ball(vx=1.05, wy=-4.99), T)),
        (collide(Ball(vy=2.1, wx=80), Ball(y=TOUCH)), (Ball(wx=70.02), Ball(vy=2.1, wx=-9.98), T)),
        (
            collide(Ball(vx=-3, vy=0.6, wx=-20, wy=-100), Ball(x=-0.0514804, y=0.0102961)),
            (Ball(wx=-17.15, wy=-85.76), Ball(vx=-3, vy=0.6, wx=2.85, wy=14.24), T),
        ),
    ],
)
def test_follow_and_draw(answers: Answers) -> None:
    """After a straight hit, topspin makes the cue ball follow and backspin draws it back."""
    judge(answers, within.roll_off_faults, within.contact_faults)


@collide.check(
    2,
    [
        (collide(Ball(vx=1, wz=35), Ball(x=TOUCH)), (Ball(vy=-0.05, wz=30.24), Ball(vx=1, vy=0.05, wz=-4.76), T)),
        (collide(Ball(vy=3, wz=-20), Ball(y=TOUCH)), (Ball(vx=-0.0756, wz=-12.86), Ball(vx=0.0756, vy=3, wz=7.14), T)),
    ],
)
def test_sidespin(answers: Answers) -> None:
    """Sidespin throws the object ball, and sets it spinning the other way."""
    judge(answers, within.contact_faults)


@collide.check(
    3,
    [
        (
            collide(Ball(1, 2, 2, 1, -30, 50, 20), Ball(1.0315, 2.0419999, -0.5, 0, 10, 25, -60)),
            (Ball(0, 0, 0.5507, -0.784, -25.09, 46.33, 29.03), Ball(0, 0, 0.9493, 1.784, 14.91, 21.33, -50.97), T),
        ),
        (
            collide(Ball(2, 0, 2.5, -2, 40, 20, 7), Ball(2.042, -0.0314999, -1.3, 0, -60, -6, -42)),
            (Ball(0, 0, -0.8671, 0.5754, 40.26, 20.35, 10.25), Ball(0, 0, 2.0671, -2.5754, -59.74, -5.65, -38.75), T),
        ),
    ],
)
def test_any_collision(answers: Answers) -> None:
    """Both balls move and spin, and meet at any angle."""
    judge(answers, within.duration_faults, within.contact_faults)


@collide.check(
    2,
    [
        (collide(Ball(vx=2), Ball(x=TOUCH)), (Ball(), Ball(vx=2), T)),
        (
            collide(Ball(0, 0, 0.8, -0.4, 10, 20, 15), Ball(0.0315, -0.0419999, 0, 0.2, -15, 5, -10)),
            (Ball(0, 0, 0.1944, 0.3457, 7.73, 18.3, 11.43), Ball(0, 0, 0.6056, -0.5457, -17.27, 3.3, -13.57), T),
        ),
    ],
)
def test_laws(answers: Answers) -> None:
    """Momentum is kept, both spins change alike, and no energy is made."""
    judge(answers, within.law_faults, within.contact_faults)
