"""Part 2: Order."""

from grader import Answers, Part, Shape

from .test_items import Item

Order = Shape("Order", "orders", "item postage")
TEA, JAM = Order(Item("tea", 2.5, 3), 1.5), Order(Item("jam", 4, 2), 3)

PART = Part("orders", "Part 2: Orders", needs=["items"])
init = PART.task("Order.__init__")
total = PART.task("Order.total")
is_within = PART.task("Order.is_within", uses=["Order.total"])
repeated = PART.task("Order.repeated")
takings = PART.task("orders.takings", uses=["Order.total"])


@init.check(10, [(TEA, TEA), (JAM, JAM)], generated=4)
def test_stores(answers: Answers) -> None:
    """It stores the item and the postage."""
    answers.must_match()


@total.check(10, [(TEA.total(), 9.0), (JAM.total(), 11.0)], generated=4)
def test_adds_postage(answers: Answers) -> None:
    """The postage is paid once."""
    answers.must_match()


@is_within.check(6, [(TEA.is_within(20), True), (JAM.is_within(10), False)], generated=4)
def test_either_side(answers: Answers) -> None:
    """A budget that is enough, and one that is not."""
    answers.must_match()


@is_within.check(4, [(TEA.is_within(9), True), (TEA.is_within(8.75), False)], generated=4)
def test_exactly(answers: Answers) -> None:
    """A budget that is just enough will do."""
    answers.must_match()


@repeated.check(
    10,
    [(TEA.repeated(2), Order(Item("tea", 2.5, 6), 1.5)), (JAM.repeated(3), Order(Item("jam", 4, 6), 3))],
    generated=4,
)
def test_same_postage(answers: Answers) -> None:
    """More pieces go for the same postage."""
    answers.must_match()


@takings.check(10, [(takings([TEA, JAM]), 20.0), (takings([]), 0)], generated=4)
def test_sums(answers: Answers) -> None:
    """Two orders, and none."""
    answers.must_match()
