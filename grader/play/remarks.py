"""Say what a film shows going wrong: a lost number, a ball out of its box, energy that is not kept."""

import math
from collections.abc import Callable

from .film import Film
from .scenes import Scene

DRIFT = 0.01  # of the energy; a sound integrator for snooker gains less than half of this


def remarks_on(scene: Scene, film: Film) -> list[str]:
    """Return a sentence for each law that the film breaks, in the order in which it breaks them."""
    if not film.frames:
        return []
    start = film.frames[0][0]
    width = (len(film.frames[0]) - 1) // len(scene.balls)

    def escaped(frame: list[float]) -> bool:
        return any(
            centre < 0 or centre > extent
            for axis, extent in enumerate(scene.box)
            for centre in frame[1 + axis :: width]
        )

    symptoms: dict[str, Callable[[list[float]], bool]] = {
        "a position or a velocity is NaN or infinite": lambda frame: not all(map(math.isfinite, frame)),
        "a ball leaves the box": escaped,
        "the energy has risen above what it started at": lambda frame: frame[0] > start * (1 + DRIFT),
    }
    if not scene.cloth:
        symptoms["the energy has fallen below what it started at"] = lambda frame: frame[0] < start * (1 - DRIFT)
    seen = []
    for text, shows in symptoms.items():
        first = next((index for index, frame in enumerate(film.frames) if shows(frame)), None)
        if first is not None:
            seen.append((first, text))
    return [f"At {index * scene.dt:.2f} s, {text}." for index, text in sorted(seen)]
