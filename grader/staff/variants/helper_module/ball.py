"""A base class and a helper module. It prints as it goes, and has a main block that asks for input."""

import geometry
from collisions import twod


class Body:
    def __init__(self, mass=0.0, coords=None, velocity=None, radius=0.0):
        self.mass, self.coords, self.velocity, self.radius = (
            mass,
            coords or twod.TwoD(),
            velocity or twod.TwoD(),
            radius,
        )
        self.bounces = 0

    def to_string(self):
        return f"{self.mass:.2f}, {self.coords.to_string()}, {self.velocity.to_string()}, {self.radius:.2f}"


class Ball(Body):
    def contact_ball(self, other):
        print("contact?", self.to_string(), other.to_string())
        return self.coords.diff(other.coords).magnitude_squared() <= pow(self.radius + other.radius, 2)

    def walls(self, xdim, ydim):
        return geometry.outside(self.coords.x, self.radius, xdim), geometry.outside(self.coords.y, self.radius, ydim)

    def contact_wall(self, xdim, ydim):
        return any(self.walls(xdim, ydim))

    def update_velocity_wall(self, xdim, ydim):
        side, end = self.walls(xdim, ydim)
        print("walls:", side, end)
        return twod.TwoD(self.velocity.x * (-1) ** side, self.velocity.y * (-1) ** end)

    def update_velocity_ball(self, other):
        return twod.TwoD(*geometry.deflected(self, other))


if __name__ == "__main__":
    print(Ball(float(input("Mass? "))).to_string())
