"""Part 5 as the handout's "Going faster" suggests: a heap, and a count of hits to spot stale predictions.

Every vector is padded to three parts and worked on as x, y and z.
"""

import heapq
import math
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Particle:
    mass: float
    position: tuple
    velocity: tuple
    radius: float


def between(u, v):
    (ux, uy, uz), (vx, vy, vz) = (*u, 0)[:3], (*v, 0)[:3]
    return ux - vx, uy - vy, uz - vz


def time_to_particle(a, b):
    x, y, z = between(b.position, a.position)
    u, v, w = between(b.velocity, a.velocity)
    half_b = x * u + y * v + z * w
    c = x * x + y * y + z * z - (a.radius + b.radius) ** 2
    d = half_b * half_b - (u * u + v * v + w * w) * c
    return max(0, c / (d**0.5 - half_b)) if half_b < 0 < d else math.inf


def time_to_wall(particle, box, axis):
    x, v = particle.position[axis], particle.velocity[axis]
    room = box[axis] - x if v > 0 else x
    return max(room - particle.radius, 0) / abs(v) if v else math.inf


def bounce(a, b):
    x, y, z = line = between(b.position, a.position)
    u, v, w = between(b.velocity, a.velocity)
    impulse = 2 / (1 / a.mass + 1 / b.mass) * (x * u + y * v + z * w) / (x * x + y * y + z * z)
    return tuple(
        tuple(part + push / p.mass * line[k] for k, part in enumerate(p.velocity))
        for p, push in ((a, impulse), (b, -impulse))
    )


class World:
    def __init__(self, particles, box):
        self.particles, self.box = list(particles), box
        self.now, self.heap, self.hits = 0, [], [0] * len(particles)
        for i in range(len(particles)):
            self.predict(i)

    def predict(self, i):
        p, mine = self.particles[i], (i, self.hits[i])
        for axis in range(len(self.box)):
            heapq.heappush(self.heap, (self.now + time_to_wall(p, self.box, axis), axis, [mine]))
        for j, q in enumerate(self.particles):
            if (wait := time_to_particle(p, q)) != math.inf:
                heapq.heappush(self.heap, (self.now + wait, -1, [mine, (j, self.hits[j])]))

    def advance(self, time):
        for i, p in enumerate(self.particles):
            position = tuple(x + p.velocity[k] * (time - self.now) for k, x in enumerate(p.position))
            self.particles[i] = replace(p, position=position)
        self.now = time

    def collide(self, who, axis):
        if axis < 0:
            velocities = bounce(*(self.particles[i] for i in who))
        else:
            old = self.particles[who[0]].velocity
            velocities = [(*old[:axis], -old[axis], *old[axis + 1 :])]
        for n, i in enumerate(who):
            self.particles[i] = replace(self.particles[i], velocity=velocities[n])
            self.hits[i] += 1
        for i in who:
            self.predict(i)


def simulate(particles, box, duration):
    world, count = World(particles, box), 0
    while world.heap and world.heap[0][0] <= duration:
        time, axis, stamps = heapq.heappop(world.heap)
        if all(world.hits[i] == hits for i, hits in stamps):
            world.advance(time)
            world.collide([i for i, _ in stamps], axis)
            count += 1
    world.advance(duration)
    return world.particles, count
