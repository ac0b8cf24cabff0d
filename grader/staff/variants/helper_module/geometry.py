"""A module of the student's own, which works in exact fractions."""

from fractions import Fraction


def exact(vector):
    return Fraction(vector.x), Fraction(vector.y)


def outside(centre, radius, extent):
    return not radius < centre < extent - radius


def deflected(ball, other):
    (x1, y1), (x2, y2), (u1, w1), (u2, w2) = map(exact, [ball.coords, other.coords, ball.velocity, other.velocity])
    share = 2 * Fraction(other.mass) / (Fraction(ball.mass) + Fraction(other.mass))
    along = ((u1 - u2) * (x1 - x2) + (w1 - w2) * (y1 - y2)) / ((x1 - x2) ** 2 + (y1 - y2) ** 2)
    return float(u1 - share * along * (x1 - x2)), float(w1 - share * along * (y1 - y2))
