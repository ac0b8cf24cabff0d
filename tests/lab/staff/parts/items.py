"""Part 1's generated cases. Prices are whole quarters, so that every sum is exact."""

from ...checks.test_items import Item, discounted, init


def any_item(random, count=None):
    return Item(random.choice(["tea", "jam", "egg", "rice"]), random.randint(9, 80) / 4, count or random.randint(2, 9))


GENERATORS = {
    "Item.__init__": lambda random: [init(*any_item(random))],
    "Item.label": lambda random: [any_item(random).label()],
    "Item.cost/one_piece": lambda random: [any_item(random, count=1).cost()],
    "Item.cost/many_pieces": lambda random: [any_item(random).cost()],
    "Item.times": lambda random: [any_item(random).times(random.randint(2, 9))],
    "items.discounted": lambda random: [discounted(random.randint(5, 500), random.randint(1, 49))],
}
