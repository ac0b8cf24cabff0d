"""Part 5: how its runs are set up, and how near an answer must be."""

import math
from itertools import combinations
from typing import Any

from ..answers import Answer, Answers
from ..calls import Call, Shape, Thing
from ..compare import TOLERANCE, close
from ..engine.model.target import Target
from ..engine.report.answer_words import shown

Particle = Shape("Particle", "events", "mass position velocity radius")
Vector = tuple[float, ...]
SIMULATE = Target("function", "events", "simulate")
RUN_TOLERANCE = 1e-6  # each collision magnifies the rounding errors of the last
COUNT_FACTOR = 2  # how far a gas's count may be from the usual one; the short runs check counting exactly


def at(position: Vector, velocity: Vector, radius: float = 1, mass: float = 1) -> Thing:
    """Return a Particle, written more briefly."""
    return Particle(mass, position, velocity, radius)


def run(box: Vector, duration: float, collisions: int, *paths: tuple[Thing, Vector, Vector]) -> tuple[Call, Any]:
    """Return a case of simulate. A path is a particle, and the position and velocity that it ends with."""
    after = [Particle(start.mass, position, velocity, start.radius) for start, position, velocity in paths]
    return Call(SIMULATE, ([path[0] for path in paths], box, duration)), (after, collisions)


def cascade(end: complex, velocity: complex, now: float, rounds: list[float]) -> list[tuple[complex, ...]]:
    """Work a cascade backwards from its winner. Return each particle's position and velocity, at time 0 and now.

    Points are complex numbers. Each round splits a velocity in two at a right angle: the giver's and the taker's.
    """
    if not rounds:
        return [(end - velocity * now, velocity, end, velocity)]
    when, *earlier = rounds
    place, given = end - velocity * (now - when), velocity * (1 + 1j) / 2
    stop = place - 2 * given / abs(given)
    taker, *first = cascade(place, velocity - given, when, earlier)
    sooner = [time - 2 ** len(earlier) / 16 for time in earlier]  # so that no two collisions share a moment
    giver, *second = cascade(stop, given, when, sooner)
    return [(*taker[:2], end, velocity), *first, (*giver[:2], stop, 0), *second]


def cascade_run(box: Vector, rounds: list[float]) -> tuple[Call, Any]:
    """Return a case in which particles of speed 1 meet in rounds, latest first. In a solid box their plane tilts."""
    paths = cascade(50 + 70j, 2 ** (len(rounds) / 2) * 1j, rounds[0] + 1, rounds)
    parts = [[(z.real, z.imag) if len(box) == 2 else (z.real, 0.6 * z.imag, 0.8 * z.imag) for z in p] for p in paths]
    return run(box, rounds[0] + 1, len(paths) - 1, *((at(x, v), end, last) for x, v, end, last in parts))


def galperin(mass: float, collisions: int, light: Vector, heavy: Vector) -> tuple[Call, Any]:
    """Return the handout's case for a heavy particle's mass, given each particle's last x and velocity."""
    starts = at((3, 5), (0, 0)), at((7, 5), (-1, 0), mass=mass)
    paths = [(start, (x, 5), (velocity, 0)) for start, (x, velocity) in zip(starts, (light, heavy), strict=True)]
    return run((1000, 10), 100, collisions, *paths)


def gas(turn: float) -> Call:
    """Return a long run of sixteen discs of several masses and sizes, on a grid that is crooked enough for no ties."""
    headings = [(round(math.cos(n + turn), 2), round(math.sin(n + turn), 2)) for n in range(16)]
    places = [(round(2.013 + n % 4 * 4 + n / 67, 3), round(2.151 + n // 4 * 4 + n / 41, 3)) for n in range(16)]
    discs = [at(places[n], headings[n], 1 + n % 2 / 2, 1 + n % 3) for n in range(16)]
    return Call(SIMULATE, (discs, (16, 17), 30))


def same_velocities(call: Call, got: Any, expected: Any) -> bool:
    """Compare to 1e-9 of the larger incoming speed."""
    return close(got, expected, TOLERANCE * top_speed(call.arguments))


def same_run(call: Call, got: Any, expected: Any) -> bool:
    """The number of collisions must be exact, and every particle must be the same."""
    return bool(got[1] == expected[1]) and not wrong_particles(call, got[0], expected[0])


def top_speed(particles: Any) -> float:
    """Return the scale of some particles' velocities, which is never below 1."""
    return max([1, *(math.hypot(*each.velocity) for each in particles)])


def wrong_particles(call: Call, got: list[Thing], expected: list[Thing]) -> list[int]:
    """Return the indices of those that are out by a millionth of the box, or of the top speed."""
    tolerances = [TOLERANCE, RUN_TOLERANCE * max(call.arguments[1]), RUN_TOLERANCE * top_speed(expected), TOLERANCE]
    pairs = enumerate(zip(got, expected, strict=True))
    return [index for index, (mine, right) in pairs if not all(map(close, mine, right, tolerances))]


def judge_runs(answers: Answers) -> None:
    """Each run must match the exact motion. If one does not, pick out what is wrong, since the lists are long."""
    for answer in answers:
        if not answer.matches:
            (after, count), (right, right_count) = answer.value, answer.expected
            lines = []
            if count != right_count:
                lines.append(f"The number of collisions should be {right_count}, not {shown(count)}.")
            wrong = wrong_particles(answer.call, after, right)
            if wrong and len(right) > 1:
                lines += [f"Wrong particles: {len(wrong)} of {len(right)}. The first is at index {wrong[0]}:"]
                lines += [f"yours     {shown(after[wrong[0]])}", f"right     {shown(right[wrong[0]])}"]
            answer.fail("\n".join(lines))


def judge_gas(answer: Answer) -> None:
    """Check what is true of every right run, however chaos has steered it."""
    (before, box, _), (after, count), usual = answer.call.arguments, answer.value, answer.expected[1]
    pairs, slack = list(zip(before, after, strict=True)), RUN_TOLERANCE * max(box)
    for index, (old, new) in enumerate(pairs):
        kept = close((new.mass, new.radius), (old.mass, old.radius), TOLERANCE)
        answer.must(kept, f"The particle at index {index} has another mass or radius: {shown(new)}.")
        inside = all(min(x, end - x) > old.radius - slack for x, end in zip(new.position, box, strict=True))
        answer.must(inside, f"The particle at index {index} is not wholly inside the box: {shown(new)}.")
    for (i, a), (j, b) in combinations(enumerate(after), 2):
        apart = math.dist(a.position, b.position) > a.radius + b.radius - slack
        answer.must(apart, f"The particles at indices {i} and {j} overlap.")
    start, end = (sum(each.mass * math.hypot(*each.velocity) ** 2 / 2 for each in gas) for gas in (before, after))
    answer.must(close(end, start, RUN_TOLERANCE * start), f"Kinetic energy is not kept: {start:.9g} became {end:.9g}.")
    stirred = [min(math.dist(a.position, b.position), math.dist(a.velocity, b.velocity)) > slack for a, b in pairs]
    answer.must(sum(stirred) > len(pairs) / 2, "Most particles have the position or velocity that they began with.")
    plausible = usual / COUNT_FACTOR <= count <= usual * COUNT_FACTOR
    answer.must(plausible, f"This gas has about {usual} collisions, walls included, not {shown(count)}.")
