from dataclasses import dataclass

from .items import Item


@dataclass
class Order:
    item: Item
    postage: float

    def total(self):
        return self.item.price * self.item.count + self.postage

    def is_within(self, budget):
        return self.item.price * self.item.count + self.postage <= budget

    def repeated(self, factor):
        return Order(Item(self.item.name, self.item.price, factor * self.item.count), self.postage)


def takings(orders):
    return sum(order.item.price * order.item.count + order.postage for order in orders)
