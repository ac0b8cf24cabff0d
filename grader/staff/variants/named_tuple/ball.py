"""A named tuple, imported as if there were no package. It only bounces what is approaching."""

import math
from collections import namedtuple

from twod import TwoD


class Ball(namedtuple("Fields", "mass coords velocity radius", defaults=[0, TwoD(), TwoD(), 0])):
    def to_string(self):
        return ", ".join(part.to_string() if isinstance(part, TwoD) else f"{part:.2f}" for part in self)

    def contact_ball(self, other):
        return math.dist(self.coords, other.coords) <= self.radius + other.radius

    def contact_wall(self, *box):
        return not all(self.radius < at < extent - self.radius for at, extent in zip(self.coords, box, strict=True))

    def update_velocity_wall(self, *box):
        parts = []
        for at, speed, extent in zip(self.coords, self.velocity, box, strict=True):
            hits = at >= extent - self.radius if speed > 0 else at <= self.radius
            parts.append(-speed if hits else speed)
        return TwoD._make(parts)

    def update_velocity_ball(self, other):
        normal = other.coords.diff(self.coords).mult(1 / math.dist(self.coords, other.coords))
        closing = max(0, self.velocity.diff(other.velocity).dot_product(normal))
        impulse = 2 * closing / (1 / self.mass + 1 / other.mass)
        return self.velocity.diff(normal.mult(impulse / self.mass))
