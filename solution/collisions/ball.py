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
        self.mass = mass
        # A default of TwoD() in the signature would be one object, shared by every ball.
        self.coords = TwoD() if coords is None else coords
        self.velocity = TwoD() if velocity is None else velocity
        self.radius = radius

    def __repr__(self) -> str:
        """Show the numbers at the Python prompt. Given: leave it as it is."""
        return f"Ball({self.mass!r}, {self.coords!r}, {self.velocity!r}, {self.radius!r})"

    def to_string(self) -> str:
        """Return mass, coords, velocity and radius, such as '3.00, (9.00, 2.00), (1.00, 1.00), 1.00'."""
        return f"{self.mass:.2f}, {self.coords.to_string()}, {self.velocity.to_string()}, {self.radius:.2f}"

    def contact_ball(self, other: "Ball") -> bool:
        """Return whether the two centres are no further apart than the sum of the radii."""
        apart = self.coords.diff(other.coords)
        reach = self.radius + other.radius
        return apart.magnitude_squared() <= reach**2

    def contact_wall(self, xdim: float, ydim: float) -> bool:
        """Return whether this ball reaches or passes any of the four walls."""
        at_side = _reaches_wall(self.coords.x, self.radius, xdim)
        at_top_or_bottom = _reaches_wall(self.coords.y, self.radius, ydim)
        return at_side or at_top_or_bottom

    def update_velocity_wall(self, xdim: float, ydim: float) -> TwoD:
        """Return the new velocity: each axis with wall contact changes sign. The ball does not change."""
        vx, vy = self.velocity.x, self.velocity.y
        if _reaches_wall(self.coords.x, self.radius, xdim):
            vx = -vx
        if _reaches_wall(self.coords.y, self.radius, ydim):  # not elif: a corner turns both
            vy = -vy
        return TwoD(vx, vy)

    def update_velocity_ball(self, other: "Ball") -> TwoD:
        """Return this ball's velocity after an elastic collision with the other. Neither ball changes."""
        apart = self.coords.diff(other.coords)
        relative = self.velocity.diff(other.velocity)
        share = 2 * other.mass / (self.mass + other.mass)
        along = relative.dot_product(apart) / apart.magnitude_squared()
        return self.velocity.diff(apart.mult(share * along))


def _reaches_wall(centre: float, radius: float, extent: float) -> bool:
    """Return whether, on one axis, a ball reaches the wall at 0 or the wall at extent."""
    return centre - radius <= 0 or centre + radius >= extent
