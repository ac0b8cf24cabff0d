# Name:
# Section:
# Date:
"""Part 1: a pair of numbers that stands for a position or a velocity."""


class TwoD:
    """A vector in the plane: x runs to the right, y runs up."""

    x: float
    y: float

    def __init__(self, x: float = 0.0, y: float = 0.0) -> None:
        """Store the two parts as the attributes x and y."""
        raise NotImplementedError("Task TwoD.__init__ (4 points)")

    def __repr__(self) -> str:
        """Show the numbers at the Python prompt. Given: leave it as it is."""
        return f"TwoD({self.x!r}, {self.y!r})"

    def to_string(self) -> str:
        """Return the parts as text with two decimals each, such as '(1.00, 23.20)'."""
        raise NotImplementedError("Task TwoD.to_string (6 points)")

    def diff(self, other: "TwoD") -> "TwoD":
        """Return a new TwoD: this vector minus the other."""
        raise NotImplementedError("Task TwoD.diff (5 points)")

    def mult(self, scalar: float) -> "TwoD":
        """Return a new TwoD: this vector with both parts multiplied by a number."""
        raise NotImplementedError("Task TwoD.mult (5 points)")

    def dot_product(self, other: "TwoD") -> float:
        """Return the dot product of this vector and the other, which is one number."""
        raise NotImplementedError("Task TwoD.dot_product (5 points)")

    def magnitude_squared(self) -> float:
        """Return the square of this vector's length."""
        raise NotImplementedError("Task TwoD.magnitude_squared (5 points)")
