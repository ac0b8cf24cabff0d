"""What the checks' own comparisons share. Velocities are complex numbers here, x + yj."""

from ..compare import alike
from ..rubric import Same


def in_form(same: Same) -> Same:
    """Return a comparison that first wants the expected form, such as a pair of as many particles and a count."""
    return lambda call, got, expected: alike(got, expected) and same(call, got, expected)


def laws_kept(masses: list[float], before: list[complex], after: list[complex]) -> str:
    """Return a sentence on whether the new velocities keep momentum and kinetic energy."""
    bodies = list(zip(masses, before, after, strict=True))
    energy = sum(mass * abs(old) ** 2 / 2 for mass, old, _ in bodies)
    new_energy = sum(mass * abs(new) ** 2 / 2 for mass, _, new in bodies)
    push = abs(sum(mass * (new - old) for mass, old, new in bodies))
    tolerance = 1e-7 * max(1, energy)
    of_momentum = "kept" if push <= tolerance else "not kept"
    of_energy = "kept" if abs(new_energy - energy) <= tolerance else f"not kept ({energy:.6g} became {new_energy:.6g})"
    return f"With your two new velocities, momentum is {of_momentum} and kinetic energy is {of_energy}."
