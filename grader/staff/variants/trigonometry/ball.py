"""The collision by speeds and angles. The module is imported by its full name."""

from math import atan2, cos, hypot, pi, sin

import collisions.twod


class Ball:
    def __init__(self, mass=0, coords=None, velocity=None, radius=0):
        self.mass, self.radius = mass, radius
        self.coords = coords or collisions.twod.TwoD()
        self.velocity = velocity or collisions.twod.TwoD()

    def to_string(self):
        x, v = self.coords, self.velocity
        return f"{self.mass:.2f}, ({x.x:.2f}, {x.y:.2f}), ({v.x:.2f}, {v.y:.2f}), {self.radius:.2f}"

    def contact_ball(self, other):
        return hypot(self.coords.x - other.coords.x, self.coords.y - other.coords.y) <= self.radius + other.radius

    def contact_wall(self, xdim, ydim):
        return not (
            self.radius < self.coords.x < xdim - self.radius and self.radius < self.coords.y < ydim - self.radius
        )

    def polar(self):
        return hypot(self.velocity.x, self.velocity.y), atan2(self.velocity.y, self.velocity.x)

    def update_velocity_wall(self, xdim, ydim):
        speed, angle = self.polar()
        if not self.radius < self.coords.x < xdim - self.radius:
            angle = pi - angle
        if not self.radius < self.coords.y < ydim - self.radius:
            angle = -angle
        return collisions.twod.TwoD(speed * cos(angle), speed * sin(angle))

    def update_velocity_ball(self, other):
        (v1, a1), (v2, a2) = self.polar(), other.polar()
        m1, m2 = self.mass, other.mass
        line = atan2(other.coords.y - self.coords.y, other.coords.x - self.coords.x)
        along = (v1 * cos(a1 - line) * (m1 - m2) + 2 * m2 * v2 * cos(a2 - line)) / (m1 + m2)
        across = v1 * sin(a1 - line)
        return collisions.twod.TwoD(along * cos(line) - across * sin(line), along * sin(line) + across * cos(line))
