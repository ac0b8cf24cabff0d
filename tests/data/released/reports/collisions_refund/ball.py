"""As a first-year student would write it: a test for each wall, and the formula part by part."""

import math

from collisions.twod import TwoD


class Ball:
    def __init__(self, mass=0, coords=None, velocity=None, radius=0):
        if coords is None:
            coords = TwoD(0, 0)
        if velocity is None:
            velocity = TwoD(0, 0)
        self.mass = mass
        self.coords = coords
        self.velocity = velocity
        self.radius = radius

    def to_string(self):
        text = format(self.mass, ".2f") + ", "
        text += self.coords.to_string() + ", "
        text += self.velocity.to_string() + ", "
        return text + format(self.radius, ".2f")

    def contact_ball(self, other):
        distance = math.sqrt(self.coords.diff(other.coords).magnitude_squared())
        return distance < self.radius + other.radius

    def contact_wall(self, xdim, ydim):
        if self.coords.x - self.radius < 0 or self.coords.x + self.radius > xdim:
            return True
        return self.coords.y - self.radius < 0 or self.coords.y + self.radius > ydim

    def update_velocity_wall(self, xdim, ydim):
        if not self.contact_wall(xdim, ydim):
            return self.velocity
        result = TwoD(self.velocity.x, self.velocity.y)
        if self.coords.x - self.radius < 0 or self.coords.x + self.radius > xdim:
            result.x = -result.x
        if self.coords.y - self.radius < 0 or self.coords.y + self.radius > ydim:
            result.y = -result.y
        return result

    def update_velocity_ball(self, other):
        if not self.contact_ball(other):
            return self.velocity
        dx = self.coords.x - other.coords.x
        dy = self.coords.y - other.coords.y
        top = (self.velocity.x - other.velocity.x) * dx + (self.velocity.y - other.velocity.y) * dy
        factor = 2 * other.mass / (self.mass + other.mass) * top / (dx * dx + dy * dy)
        return TwoD(self.velocity.x - factor * dx, self.velocity.y - factor * dy)
