"""Part 1: what a shop sells."""


class Item:
    """Some pieces of one product."""

    name: str
    price: float
    count: int

    def __init__(self, name: str, price: float, count: int) -> None:
        """Store the three values as attributes."""
        self.name = name
        self.price = price
        self.count = count

    def __repr__(self) -> str:
        """Show the values at the Python prompt. Given: leave it as it is."""
        return f"Item({self.name!r}, {self.price!r}, {self.count!r})"

    def label(self) -> str:
        """Return text such as '3 tea at 2.50'."""
        return f"{self.count} {self.name} at {self.price:.2f}"

    def cost(self) -> float:
        """Return what all the pieces cost."""
        return self.price * self.count

    def times(self, factor: int) -> "Item":
        """Return a new Item with so many times the pieces."""
        return Item(self.name, self.price, self.count * factor)


def discounted(amount: float, percent: float) -> float:
    """Return an amount with so many per cent taken off."""
    return amount * (1 - percent / 100)
