"""Part 5 as a first-year student writes it: loops over indices, and a search of all pairs for each event."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Particle:
    mass: float
    position: tuple
    velocity: tuple
    radius: float


def subtract(u, v):
    result = []
    for i in range(len(u)):
        result.append(u[i] - v[i])
    return result


def dot(u, v):
    total = 0
    for i in range(len(u)):
        total = total + u[i] * v[i]
    return total


def time_to_particle(a, b):
    dx = subtract(a.position, b.position)
    dv = subtract(a.velocity, b.velocity)
    A = dot(dv, dv)
    B = dot(dx, dv)
    C = dot(dx, dx) - (a.radius + b.radius) ** 2
    D = B**2 - A * C
    if B < 0 and D > 0:
        t = (-B - math.sqrt(D)) / A
        if t < 0:
            t = 0
        return t
    return math.inf


def time_to_wall(particle, box, axis):
    x = particle.position[axis]
    v = particle.velocity[axis]
    if v > 0:
        t = (box[axis] - particle.radius - x) / v
    elif v < 0:
        t = (x - particle.radius) / -v
    else:
        t = math.inf
    if t < 0:
        t = 0
    return t


def bounce(a, b):
    dx = subtract(a.position, b.position)
    dv = subtract(a.velocity, b.velocity)
    k = 2 / (a.mass + b.mass) * dot(dv, dx) / dot(dx, dx)
    new_a = []
    new_b = []
    for i in range(len(dx)):
        new_a.append(a.velocity[i] - k * b.mass * dx[i])
        new_b.append(b.velocity[i] + k * a.mass * dx[i])
    return tuple(new_a), tuple(new_b)


def move_all(particles, t):
    moved = []
    for p in particles:
        position = []
        for i in range(len(p.position)):
            position.append(p.position[i] + p.velocity[i] * t)
        moved.append(Particle(p.mass, tuple(position), p.velocity, p.radius))
    return moved


def simulate(particles, box, duration):
    time_left = duration
    count = 0
    while True:
        soonest = math.inf
        for i in range(len(particles)):
            for j in range(i + 1, len(particles)):
                t = time_to_particle(particles[i], particles[j])
                if t < soonest:
                    soonest = t
                    event = ("pair", i, j)
            for axis in range(len(box)):
                t = time_to_wall(particles[i], box, axis)
                if t < soonest:
                    soonest = t
                    event = ("wall", i, axis)
        if soonest > time_left:
            return move_all(particles, time_left), count
        particles = move_all(particles, soonest)
        time_left = time_left - soonest
        count = count + 1
        a = particles[event[1]]
        if event[0] == "pair":
            b = particles[event[2]]
            new_a, new_b = bounce(a, b)
            particles[event[1]] = Particle(a.mass, a.position, new_a, a.radius)
            particles[event[2]] = Particle(b.mass, b.position, new_b, b.radius)
        else:
            velocity = list(a.velocity)
            velocity[event[2]] = -velocity[event[2]]
            particles[event[1]] = Particle(a.mass, a.position, tuple(velocity), a.radius)
