"""A dataclass. It collides in the frame of the centre of mass, and a wall always sends it inwards."""

from dataclasses import dataclass, field

from .twod import TwoD


@dataclass
class Ball:
    mass: float = 0.0
    coords: TwoD = field(default_factory=TwoD)
    velocity: TwoD = field(default_factory=TwoD)
    radius: float = 0.0

    def to_string(self) -> str:
        return f"{self.mass:.2f}, {self.coords}, {self.velocity}, {self.radius:.2f}"

    def contact_ball(self, other: "Ball") -> bool:
        return other.coords.diff(self.coords).magnitude_squared() <= (self.radius + other.radius) ** 2

    def contact_wall(self, xdim: float, ydim: float) -> bool:
        return min(self.coords.x, self.coords.y, xdim - self.coords.x, ydim - self.coords.y) <= self.radius

    def update_velocity_wall(self, xdim: float, ydim: float) -> TwoD:
        def inwards(centre: float, speed: float, extent: float) -> float:
            if centre <= self.radius:
                return abs(speed)
            return -abs(speed) if centre >= extent - self.radius else speed

        return TwoD(inwards(self.coords.x, self.velocity.x, xdim), inwards(self.coords.y, self.velocity.y, ydim))

    def update_velocity_ball(self, other: "Ball") -> TwoD:
        shared = (self.velocity.mult(self.mass) + other.velocity.mult(other.mass)).mult(1 / (self.mass + other.mass))
        line = other.coords.diff(self.coords)
        along = self.velocity.diff(shared).dot_product(line) / line.magnitude_squared()
        return self.velocity + line.mult(-2 * along)
