"""Private fields behind properties, which hand out copies. The module is imported, not the class."""

from copy import copy

from . import twod


class Ball:
    def __init__(self, m=0.0, x=None, v=None, r=0.0):
        self.__m, self.__x, self.__v, self.__r = float(m), x or twod.TwoD(), v or twod.TwoD(), float(r)

    mass = property(lambda self: self.__m)
    coords = property(lambda self: copy(self.__x))
    velocity = property(lambda self: copy(self.__v))
    radius = property(lambda self: self.__r)

    def to_string(self):
        return ", ".join([f"{self.__m:.2f}", self.__x.to_string(), self.__v.to_string(), f"{self.__r:.2f}"])

    def contact_ball(self, that):
        return self.__x.diff(that.coords).magnitude_squared() ** 0.5 - self.__r - that.radius <= 0

    def signs(self, width, height):
        pairs = (self.__x.x, width), (self.__x.y, height)
        return [-1 if abs(at - size / 2) >= size / 2 - self.__r else 1 for at, size in pairs]

    def contact_wall(self, width, height):
        return -1 in self.signs(width, height)

    def update_velocity_wall(self, width, height):
        across, up = self.signs(width, height)
        return twod.TwoD(across * self.__v.x, up * self.__v.y)

    def update_velocity_ball(self, that):
        line, relative = self.__x.diff(that.coords), self.__v.diff(that.velocity)
        projection = line.mult(relative.dot_product(line) / line.dot_product(line))
        return self.__v.diff(projection.mult(2 / (1 + self.__m / that.mass)))
