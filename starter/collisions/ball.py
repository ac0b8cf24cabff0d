# Name:
# Section:
# Date:
"""Part 2: a ball that bounces off the walls of a box and off other balls."""

from collisions.twod import TwoD


class Ball:
    """A ball in a box that runs from (0, 0), at its lower left, to (xdim, ydim)."""

    mass: float
    coords: TwoD
    velocity: TwoD
    radius: float

    def __init__(
        self, mass: float = 0.0, coords: TwoD | None = None, velocity: TwoD | None = None, radius: float = 0.0
    ) -> None:
        """Store the four under the same names. A vector that is left out is a zero vector."""
        raise NotImplementedError("Task Ball.__init__ (4 points)")

    def __repr__(self) -> str:
        """Show the numbers at the Python prompt. Given: leave it as it is."""
        return f"Ball({self.mass!r}, {self.coords!r}, {self.velocity!r}, {self.radius!r})"

    def to_string(self) -> str:
        """Return mass, coords, velocity and radius, such as '3.00, (9.00, 2.00), (1.00, 1.00), 1.00'."""
        raise NotImplementedError("Task Ball.to_string (6 points)")

    def contact_ball(self, other: "Ball") -> bool:
        """Return whether the two centres are no further apart than the sum of the radii."""
        raise NotImplementedError("Task Ball.contact_ball (12 points)")

    def contact_wall(self, xdim: float, ydim: float) -> bool:
        """Return whether this ball reaches or passes any of the four walls."""
        raise NotImplementedError("Task Ball.contact_wall (12 points)")

    def update_velocity_wall(self, xdim: float, ydim: float) -> TwoD:
        """Return the new velocity: each axis with wall contact changes sign. The ball does not change."""
        raise NotImplementedError("Task Ball.update_velocity_wall (16 points)")

    def update_velocity_ball(self, other: "Ball") -> TwoD:
        """Return this ball's velocity after an elastic collision with the other. Neither ball changes."""
        raise NotImplementedError("Task Ball.update_velocity_ball (20 points)")
