"""A named tuple, whose methods loop over its parts."""

from typing import NamedTuple


class TwoD(NamedTuple):
    x: float = 0.0
    y: float = 0.0

    def to_string(self):
        return "({:.2f}, {:.2f})".format(*self)

    def diff(self, other):
        return TwoD(*(mine - theirs for mine, theirs in zip(self, other, strict=True)))

    def mult(self, scalar):
        return TwoD(*(part * scalar for part in self))

    def dot_product(self, other):
        return sum(mine * theirs for mine, theirs in zip(self, other, strict=True))

    def magnitude_squared(self):
        return sum(part**2 for part in self)
