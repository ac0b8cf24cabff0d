"""A frozen dataclass with operators, which the graded methods call."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TwoD:
    x: float = 0.0
    y: float = 0.0

    def __add__(self, other: TwoD) -> TwoD:
        return TwoD(self.x + other.x, self.y + other.y)

    def __str__(self) -> str:
        return f"({self.x:.2f}, {self.y:.2f})"

    def to_string(self) -> str:
        return str(self)

    def diff(self, other: TwoD) -> TwoD:
        return self + other.mult(-1)

    def mult(self, scalar: float) -> TwoD:
        return TwoD(scalar * self.x, scalar * self.y)

    def dot_product(self, other: TwoD) -> float:
        return self.x * other.x + self.y * other.y

    def magnitude_squared(self) -> float:
        return self.dot_product(self)
