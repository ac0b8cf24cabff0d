"""Part 2: what a customer orders."""

from .items import Item


class Order:
    """An item, and the postage for it."""

    item: Item
    postage: float

    def __init__(self, item: Item, postage: float) -> None:
        """Store the two values as attributes."""
        self.item = item
        self.postage = postage

    def __repr__(self) -> str:
        """Show the values at the Python prompt. Given: leave it as it is."""
        return f"Order({self.item!r}, {self.postage!r})"

    def total(self) -> float:
        """Return the item's cost plus the postage."""
        return self.item.cost() + self.postage

    def is_within(self, budget: float) -> bool:
        """Return whether the total is at most the budget."""
        return self.total() <= budget

    def repeated(self, factor: int) -> "Order":
        """Return a new Order of so many times the pieces, for the same postage."""
        return Order(self.item.times(factor), self.postage)


def takings(orders: list[Order]) -> float:
    """Return the sum of the orders' totals."""
    return sum(order.total() for order in orders)
