"""Part 5: exact motion from one collision to the next, in two or three dimensions."""

import heapq
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from operator import mul, sub

Vector = tuple[float, ...]


@dataclass(frozen=True)
class Particle:
    """A disc or a sphere, whose vectors are tuples of two or three numbers. Given: leave it as it is."""

    mass: float
    position: Vector
    velocity: Vector
    radius: float


def time_to_particle(a: Particle, b: Particle) -> float:
    """Return the time until two particles touch, never negative, or math.inf if they part or miss."""
    apart = _diff(a.position, b.position)
    relative = _diff(a.velocity, b.velocity)
    parting = _dot(apart, relative)
    if parting >= 0:
        return math.inf
    clearance = _dot(apart, apart) - (a.radius + b.radius) ** 2
    discriminant = parting**2 - _dot(relative, relative) * clearance
    if discriminant <= 0:
        return math.inf
    return max(0.0, clearance / (math.sqrt(discriminant) - parting))


def time_to_wall(particle: Particle, box: Vector, axis: int) -> float:
    """Return the time until it touches the wall ahead on that axis, never negative, or math.inf if never."""
    velocity = particle.velocity[axis]
    if velocity == 0:
        return math.inf
    target = box[axis] - particle.radius if velocity > 0 else particle.radius
    return max(0.0, (target - particle.position[axis]) / velocity)


def bounce(a: Particle, b: Particle) -> tuple[Vector, Vector]:
    """Return a's velocity and b's, as tuples, after an elastic collision between two particles that touch."""
    apart = _diff(a.position, b.position)
    relative = _diff(a.velocity, b.velocity)
    kick = 2 * _dot(relative, apart) / (_dot(apart, apart) * (a.mass + b.mass))
    return _add_scaled(a.velocity, apart, -kick * b.mass), _add_scaled(b.velocity, apart, kick * a.mass)


def simulate(particles: list[Particle], box: Vector, duration: float) -> tuple[list[Particle], int]:
    """Return the particles after that time, in the same order, and the number of collisions, walls included.

    The box runs from 0 to each of its extents. The particles start inside it and apart.
    """
    timetable = _Timetable(particles, box, duration)
    collisions = 0
    for now, flights, wall in timetable.events():
        met = [flight.at(now) for flight in flights]
        if len(met) == 2:
            velocities = list(bounce(*met))
            collisions += 1
        elif wall is not None:
            velocities = [tuple(-v if axis == wall else v for axis, v in enumerate(met[0].velocity))]
            collisions += 1
        else:  # the end of a stride: it only looks around again
            velocities = [met[0].velocity]
        for flight, old, velocity in zip(flights, met, velocities, strict=True):
            flight.over = True
            timetable.launch(flight.index, Particle(old.mass, old.position, velocity, old.radius), now)
    return [flight.at(duration) for flight in timetable.flights.values()], collisions


@dataclass
class _Flight:
    """One straight stretch of a particle's path. Nothing has to move it: we work out where it has got to."""

    index: int
    particle: Particle  # as it was at the start
    start: float
    middle: Vector  # halfway along the stride
    over: bool = False

    def at(self, time: float) -> Particle:
        """Return the particle as it is at that time."""
        old = self.particle
        position = _add_scaled(old.position, old.velocity, time - self.start)
        return Particle(old.mass, position, old.velocity, old.radius)


class _Timetable:
    """The current flight of every particle, and a priority queue of the events that may end them.

    No flight is longer than one stride, so two flights that lie far apart cannot meet and need no
    prediction. Any stride gives the same motion; one near the spacing of the particles is quick.
    """

    def __init__(self, particles: list[Particle], box: Vector, end: float) -> None:
        """Launch every particle at time 0."""
        self.box = box
        self.end = end
        self.stride = max(box) / (len(particles) ** (1 / len(box)) + 1)
        self.reach = self.stride + 2 * max((particle.radius for particle in particles), default=0)
        self.flights: dict[int, _Flight] = {}
        self.queue: list[tuple[float, int, list[_Flight], int | None]] = []
        self.tickets = itertools.count()  # settles ties in the queue
        for index, particle in enumerate(particles):
            self.launch(index, particle, 0.0)

    def launch(self, index: int, particle: Particle, now: float) -> None:
        """Start a new flight, and predict everything that could end it."""
        speed = math.hypot(*particle.velocity)
        lasts = self.stride / speed if speed else self.end
        middle = _add_scaled(particle.position, particle.velocity, lasts / 2)
        flight = _Flight(index, particle, now, middle)
        self.expect(now + lasts, [flight])
        for axis in range(len(self.box)):
            self.expect(now + time_to_wall(particle, self.box, axis), [flight], axis)
        for other in self.flights.values():
            if math.dist(middle, other.middle) < self.reach and not other.over:
                self.expect(now + time_to_particle(particle, other.at(now)), [flight, other])
        self.flights[index] = flight

    def expect(self, time: float, flights: list[_Flight], wall: int | None = None) -> None:
        """Queue an event, unless it comes too late to matter."""
        if time < self.end:
            heapq.heappush(self.queue, (time, next(self.tickets), flights, wall))

    def events(self) -> Iterator[tuple[float, list[_Flight], int | None]]:
        """Yield events in order of time, skipping those that an earlier event has made untrue."""
        latest, stalled = 0.0, 0
        while self.queue:
            time, _, flights, wall = heapq.heappop(self.queue)
            if not any(flight.over for flight in flights):
                latest, stalled = (time, 0) if time > latest else (latest, stalled + 1)
                if stalled > 100 * len(self.flights):
                    raise ValueError("The particles are jammed: they keep colliding, and no time passes.")
                yield time, flights, wall


def _diff(u: Vector, v: Vector) -> Vector:
    """Return u minus v."""
    return tuple(map(sub, u, v))


def _dot(u: Vector, v: Vector) -> float:
    """Return the dot product of u and v."""
    return math.fsum(map(mul, u, v))


def _add_scaled(u: Vector, v: Vector, scale: float) -> Vector:
    """Return u plus scale times v."""
    return tuple([x + scale * v[axis] for axis, x in enumerate(u)])
