"""Part 1: TwoD."""

from ..answers import Answers
from ..calls import Shape
from ..rubric import Part

TwoD = Shape("TwoD", "twod", "x y")

PART = Part("twod", "Part 1: Vectors")
init = PART.task("TwoD.__init__")
to_string = PART.task("TwoD.to_string")
diff = PART.task("TwoD.diff", uses=["TwoD.mult"])
mult = PART.task("TwoD.mult")
dot_product = PART.task("TwoD.dot_product", uses=["TwoD.diff"])
magnitude_squared = PART.task("TwoD.magnitude_squared", uses=["TwoD.dot_product"])


@init.check(3, [(TwoD(3, 4), TwoD(3, 4)), (TwoD(-1.5, 23.2), TwoD(-1.5, 23.2)), (TwoD(0.125, -7), TwoD(0.125, -7))])
def test_stores(answers: Answers) -> None:
    """It stores x and y."""
    answers.must_match()


@init.check(1, [(TwoD(), TwoD(0, 0)), (TwoD(2.5), TwoD(2.5, 0))])
def test_defaults(answers: Answers) -> None:
    """A part that is left out is zero."""
    answers.must_match()


@to_string.check(
    3,
    [
        (TwoD(1, 23.2).to_string(), "(1.00, 23.20)"),
        (TwoD(0, -5).to_string(), "(0.00, -5.00)"),
        (TwoD(-1200.5, 0.7).to_string(), "(-1200.50, 0.70)"),
    ],
)
def test_pads(answers: Answers) -> None:
    """Short numbers are filled out to two decimals."""
    answers.must_match()


@to_string.check(
    3,
    [
        (TwoD(3.14159, 2.71828).to_string(), "(3.14, 2.72)"),
        (TwoD(-0.6666, 9.999).to_string(), "(-0.67, 10.00)"),
        (TwoD(1234.5678, -0.041).to_string(), "(1234.57, -0.04)"),
    ],
)
def test_rounds(answers: Answers) -> None:
    """Long numbers are rounded to two decimals."""
    answers.must_match()


@diff.check(3, [(TwoD(7, 9).diff(TwoD(4, 5)), TwoD(3, 4)), (TwoD(1.5, 8).diff(TwoD(6, 2.25)), TwoD(-4.5, 5.75))])
def test_difference(answers: Answers) -> None:
    """The step from the other point to this one."""
    answers.must_match()


@diff.check(2, [(TwoD(-2, 3).diff(TwoD(5, -1)), TwoD(-7, 4)), (TwoD(0, 0).diff(TwoD(-1.5, 2)), TwoD(1.5, -2))])
def test_difference_with_signs(answers: Answers) -> None:
    """Parts that are negative or zero."""
    answers.must_match()


@mult.check(3, [(TwoD(3, 4).mult(2), TwoD(6, 8)), (TwoD(-5, 1.5).mult(0.5), TwoD(-2.5, 0.75))])
def test_scales(answers: Answers) -> None:
    """A positive number stretches or shrinks both parts."""
    answers.must_match()


@mult.check(2, [(TwoD(2, -7).mult(-1.5), TwoD(-3, 10.5)), (TwoD(4, 9).mult(0), TwoD(0, 0))])
def test_reverses(answers: Answers) -> None:
    """A negative number turns it round, and zero leaves nothing."""
    answers.must_match()


@dot_product.check(3, [(TwoD(2, 3).dot_product(TwoD(4, 5)), 23), (TwoD(1.5, -2).dot_product(TwoD(3, -0.5)), 5.5)])
def test_same_way(answers: Answers) -> None:
    """Vectors that point the same way give a positive number."""
    answers.must_match()


@dot_product.check(2, [(TwoD(4, 3).dot_product(TwoD(-3, -4.5)), -25.5), (TwoD(3, 0).dot_product(TwoD(0, 7)), 0)])
def test_opposed(answers: Answers) -> None:
    """Opposed vectors give a negative number, and a right angle gives zero."""
    answers.must_match()


@magnitude_squared.check(3, [(TwoD(3.0, 4.0).magnitude_squared(), 25), (TwoD(0.5, 1.5).magnitude_squared(), 2.5)])
def test_length_squared(answers: Answers) -> None:
    """The square of the length."""
    answers.must_match()


@magnitude_squared.check(
    2,
    [
        (TwoD(-5.0, 12.0).magnitude_squared(), 169),
        (TwoD(0.0, -2.5).magnitude_squared(), 6.25),
        (TwoD(0.0, 0.0).magnitude_squared(), 0),
    ],
)
def test_any_direction(answers: Answers) -> None:
    """It is never negative, whichever way the vector points."""
    answers.must_match()
