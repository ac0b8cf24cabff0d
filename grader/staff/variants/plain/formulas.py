"""Part 3 as a first-year student might write it: one number at a time, and a case for each quadrant."""

import math

from collisions.twod import TwoD


def collide_1d(m1, v1, m2, v2):
    new1 = ((m1 - m2) * v1 + 2 * m2 * v2) / (m1 + m2)
    new2 = ((m2 - m1) * v2 + 2 * m1 * v1) / (m1 + m2)
    return new1, new2


def disc_mass(radius):
    return math.pi * radius * radius


def heading(velocity):
    if velocity.x == 0:
        if velocity.y > 0:
            return 90
        if velocity.y < 0:
            return 270
        return 0
    angle = math.atan(velocity.y / velocity.x) * 180 / math.pi
    if velocity.x < 0:
        angle = angle + 180
    elif velocity.y < 0:
        angle = angle + 360
    return angle


def rotate(vector, degrees):
    angle = degrees * math.pi / 180
    x = vector.x * math.cos(angle) - vector.y * math.sin(angle)
    y = vector.x * math.sin(angle) + vector.y * math.cos(angle)
    return TwoD(x, y)


def normal_tangent(a, b):
    dx = b.coords.x - a.coords.x
    dy = b.coords.y - a.coords.y
    distance = (dx * dx + dy * dy) ** 0.5
    return TwoD(dx / distance, dy / distance), TwoD(-dy / distance, dx / distance)


def collide_by_projection(a, b):
    n, t = normal_tangent(a, b)
    an, bn = collide_1d(a.mass, a.velocity.dot_product(n), b.mass, b.velocity.dot_product(n))
    at = a.velocity.dot_product(t)
    bt = b.velocity.dot_product(t)
    new_a = TwoD(an * n.x + at * t.x, an * n.y + at * t.y)
    new_b = TwoD(bn * n.x + bt * t.x, bn * n.y + bt * t.y)
    return new_a, new_b


def collide_by_rotation(a, b):
    theta = heading(TwoD(b.coords.x - a.coords.x, b.coords.y - a.coords.y))
    va = rotate(a.velocity, -theta)
    vb = rotate(b.velocity, -theta)
    ax, bx = collide_1d(a.mass, va.x, b.mass, vb.x)
    new_a = rotate(TwoD(ax, va.y), theta)
    new_b = rotate(TwoD(bx, vb.y), theta)
    return new_a, new_b


def oblique_shot(m1, r1, m2, r2, speed, aim):
    if aim >= r1 + r2:
        return None
    q = math.asin(aim / (r1 + r2))
    speed1 = speed * math.sqrt(m1**2 + m2**2 - 2 * m1 * m2 * math.cos(2 * q)) / (m1 + m2)
    speed2 = 2 * m1 * speed * math.cos(q) / (m1 + m2)
    return math.degrees(q), speed1, speed2
