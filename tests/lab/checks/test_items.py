"""Part 1: Item."""

from grader import Answers, Part, Shape

Item = Shape("Item", "items", "name price count")

PART = Part("items", "Part 1: Items")
init = PART.task("Item.__init__")
label = PART.task("Item.label")
cost = PART.task("Item.cost")
times = PART.task("Item.times")
discounted = PART.task("items.discounted")


@init.check(10, [(Item("tea", 2.5, 3), Item("tea", 2.5, 3)), (Item("jam", 4, 1), Item("jam", 4, 1))], generated=4)
def test_stores(answers: Answers) -> None:
    """It stores the name, the price and the count."""
    answers.must_match()


@label.check(
    10, [(Item("tea", 2.5, 3).label(), "3 tea at 2.50"), (Item("jam", 4, 1).label(), "1 jam at 4.00")], generated=4
)
def test_text(answers: Answers) -> None:
    """The price has two decimals."""
    answers.must_match()


@cost.check(4, [(Item("jam", 4.25, 1).cost(), 4.25), (Item("egg", 0.5, 1).cost(), 0.5)], generated=4)
def test_one_piece(answers: Answers) -> None:
    """One piece costs its price."""
    answers.must_match()


@cost.check(6, [(Item("tea", 2.5, 3).cost(), 7.5), (Item("egg", 0.25, 12).cost(), 3.0)], generated=4)
def test_many_pieces(answers: Answers) -> None:
    """Every piece is paid for."""
    answers.must_match()


@times.check(
    10,
    [(Item("tea", 2.5, 3).times(2), Item("tea", 2.5, 6)), (Item("jam", 4, 1).times(5), Item("jam", 4, 5))],
    generated=4,
)
def test_more_pieces(answers: Answers) -> None:
    """The count grows, and the price stays."""
    answers.must_match()


@discounted.check(10, [(discounted(80, 25), 60.0), (discounted(12.5, 0), 12.5)], generated=4)
def test_takes_off(answers: Answers) -> None:
    """A quarter off, and nothing off."""
    answers.must_match()
