"""Part 3 in lengths and angles. Each function leans on the ones before it, and the shot on the energy."""

from math import acos, cos, degrees, hypot, pi, radians, sin, sqrt

from ball import Ball
from twod import TwoD


def length(v):
    return hypot(v.x, v.y)


def collide_1d(m1, v1, m2, v2):
    new_v1 = v1 - 2 * m2 / (m1 + m2) * (v1 - v2)
    return new_v1, v2 + m1 * (v1 - new_v1) / m2


def disc_mass(radius):
    return pi * (2 * radius) ** 2 / 4


def heading(velocity):
    if length(velocity) == 0:
        return 0
    angle = degrees(acos(velocity.x / length(velocity)))
    return angle if velocity.y >= 0 else 360 - angle


def rotate(vector, turn):
    angle = radians(heading(vector) + turn)
    return TwoD(length(vector) * cos(angle), length(vector) * sin(angle))


def normal_tangent(a, b):
    angle = heading(b.coords.diff(a.coords))
    return rotate(TwoD(1, 0), angle), rotate(TwoD(0, 1), angle)


def collide_by_projection(a, b):
    n, _ = normal_tangent(a, b)
    before = a.velocity.dot_product(n), b.velocity.dot_product(n)
    after = collide_1d(a.mass, before[0], b.mass, before[1])
    return a.velocity.diff(n.mult(before[0] - after[0])), b.velocity.diff(n.mult(before[1] - after[1]))


def collide_by_rotation(a, b):
    line = a.coords.diff(b.coords)
    angle = heading(line)
    level_a = Ball(a.mass, TwoD(length(line), 0), rotate(a.velocity, -angle), a.radius)
    level_b = Ball(b.mass, TwoD(0, 0), rotate(b.velocity, -angle), b.radius)
    return [rotate(velocity, angle) for velocity in collide_by_projection(level_a, level_b)]


def oblique_shot(m1, r1, m2, r2, speed, aim):
    if aim < r1 + r2:
        q = acos(sqrt(1 - (aim / (r1 + r2)) ** 2))
        _, speed2 = collide_1d(m1, speed * cos(q), m2, 0)
        return degrees(q), sqrt(speed**2 - m2 / m1 * speed2**2), speed2
    return None
