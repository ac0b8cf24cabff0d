"""Part 2's generated cases."""

from ...checks.test_orders import Order, init, takings
from .items import any_item


def any_order(random):
    return Order(any_item(random), random.randint(2, 20) / 4)


def budgets(random, spare, short):
    """Return a budget with some to spare, and one that falls short, for one order."""
    order = any_order(random)
    total = order.item.price * order.item.count + order.postage
    return [order.is_within(total + spare), order.is_within(total - short)]


GENERATORS = {
    "Order.__init__": lambda random: [init(*any_order(random))],
    "Order.total": lambda random: [any_order(random).total()],
    "Order.is_within/either_side": lambda random: budgets(random, random.randint(1, 9), random.randint(1, 4)),
    "Order.is_within/exactly": lambda random: budgets(random, 0, 0.25),
    "Order.repeated": lambda random: [any_order(random).repeated(random.randint(2, 9))],
    "orders.takings": lambda random: [takings([any_order(random) for _ in range(random.randint(1, 4))])],
}
