"""Part 3 with complex numbers, the centre of mass and lists. Its heading can be 360 by rounding."""

import cmath
from math import degrees, radians, sqrt, tau

from .ball import Ball
from .twod import TwoD


def as_complex(vector):
    return complex(vector.x, vector.y)


def as_twod(z):
    return TwoD(z.real, z.imag)


def direction(a, b):
    z = as_complex(b.coords) - as_complex(a.coords)
    return z / abs(z)


def collide_1d(mass_a, u_a, mass_b, u_b):
    centre = (mass_a * u_a + mass_b * u_b) / (mass_a + mass_b)
    return [2 * centre - u for u in (u_a, u_b)]


def disc_mass(r):
    return tau * r**2 / 2


def heading(v):
    z = as_complex(v)
    return 180 + degrees(cmath.phase(z * cmath.rect(1, tau / 2))) if z else 0


def rotate(v, angle):
    return as_twod(as_complex(v) * cmath.rect(1, radians(angle)))


def normal_tangent(a, b):
    return [as_twod(direction(a, b) * turn) for turn in (1, 1j)]


def collide_by_rotation(a, b):
    n = direction(a, b)
    u, w = as_complex(a.velocity) / n, as_complex(b.velocity) / n
    along = collide_1d(a.mass, u.real, b.mass, w.real)
    return [as_twod(complex(x, old.imag) * n) for x, old in zip(along, (u, w), strict=True)]


def collide_by_projection(a, b):
    """Collide only balls that overlap and approach: the handout leaves the others open."""
    n, _ = normal_tangent(a, b)
    if not a.contact_ball(b) or a.velocity.diff(b.velocity).dot_product(n) <= 0:
        return [a.velocity, b.velocity]
    return [a.update_velocity_ball(b), b.update_velocity_ball(a)]


def oblique_shot(m1, r1, m2, r2, v, offset):
    """Set the shot up and play it, with no closed form."""
    if offset > r1 + r2:
        return None
    target = TwoD(sqrt((r1 + r2) ** 2 - offset**2), offset)
    after = collide_by_rotation(Ball(m1, TwoD(0, 0), TwoD(v, 0), r1), Ball(m2, target, TwoD(0, 0), r2))
    return [degrees(cmath.phase(as_complex(target))), *(abs(as_complex(velocity)) for velocity in after)]
