"""Move each scene's balls by asking the student's code. This file runs in the worker, beside that code.

Students can read it, so it works out no contact and no collision itself. Points in the plane are complex
numbers here. A frame is a flat list: the energy, then each ball's x, y and speed, and its spin if it has any.
"""

import cmath
import itertools
from collections.abc import Callable, Iterator
from importlib import import_module
from types import SimpleNamespace
from typing import Any, TypeVar

Frames = Iterator[list[float]]
Plain = TypeVar("Plain")
SNOOKER_FIELDS = ("x", "y", "vx", "vy", "wx", "wy", "wz")
LARGEST = 1e12  # no right answer in any scene comes near it
running = SimpleNamespace(frames=None, task="")


class BadAnswer(Exception):
    """A task returned something that the scene cannot go on from."""


def next_frame(*setup: Any) -> Any:
    """Return the next frame. The first call of each batch has the arguments of `begin`, in case the worker is new."""
    if running.frames is None:
        begin(*setup)
    return next(running.frames)


def begin(name: str, dt: float, box: list[float], string: float, rows: list[list[float]], first: int) -> None:
    """Set a scene up, to go on from frame `first`. A row is a ball's x, y, vx, vy, radius, mass and spin."""
    balls = [
        SimpleNamespace(at=complex(x, y), v=complex(vx, vy), radius=radius, mass=mass, spin=spin)
        for x, y, vx, vy, radius, mass, *spin in rows
    ]
    scene = SimpleNamespace(balls=balls, dt=dt, box=tuple(box), string=string)
    running.frames = itertools.islice(DRIVERS[name](scene), first, None)


def last_task() -> Any:
    """Return the id of the task that was called last."""
    return running.task


def box(scene: Any) -> Frames:
    """Look one tick ahead for a wall, so that no ball enters one, and bounce two balls only as they close in."""
    tick = scene.dt / 2
    while True:
        yield snapshot(scene.balls)
        for _ in range(2):
            for a, b in itertools.combinations(scene.balls, 2):
                closing = abs(a.at - b.at + (a.v - b.v) * 1e-6) < abs(a.at - b.at)
                if closing and ask("Ball.contact_ball", yes_or_no, as_ball(a), as_ball(b)):
                    views = [(as_ball(one), as_ball(other)) for one, other in [(a, b), (b, a)]]
                    a.v, b.v = (ask("Ball.update_velocity_ball", point, *view) for view in views)
            for ball in scene.balls:
                if ask("Ball.contact_wall", yes_or_no, as_ball(ball, tick), *scene.box):
                    ball.v = ask("Ball.update_velocity_wall", point, as_ball(ball, tick), *scene.box)
                ball.at += ball.v * tick


def cradle(scene: Any) -> Frames:
    """Swing each ball as an ideal pendulum, and collide neighbours whose swings have crossed."""
    balls, rate, ticks = scene.balls, 2.0, 50
    # The real part is how far a ball has swung, the other its velocity / rate. Swinging turns this number.
    swings = [1j * ball.v.real / rate for ball in balls]
    neighbours = [i for i in range(len(balls) - 1) if abs(balls[i + 1].at - balls[i].at) < 3]
    while True:
        frame = [sum(ball.mass * square(rate * swing) / 2 for ball, swing in zip(balls, swings, strict=True))]
        for ball, swing in zip(balls, swings, strict=True):
            at = ball.at + 1j * scene.string * (1 - cmath.exp(1j * swing.real / scene.string))
            frame += [at.real, at.imag, abs(rate * swing.imag)]
        yield frame
        for _ in range(ticks):
            swings = [swing * cmath.exp(-1j * rate * scene.dt / ticks) for swing in swings]
            for i in neighbours:
                a, b = swings[i : i + 2]
                if a.real > b.real and a.imag > b.imag:
                    arguments = balls[i].mass, a.imag * rate, balls[i + 1].mass, b.imag * rate
                    new = ask("formulas.collide_1d", pair, *arguments) / rate
                    swings[i : i + 2] = complex(a.real, new.real), complex(b.real, new.imag)


def tunnel(scene: Any) -> Frames:
    """Run the first two balls without substeps, and the other two with them."""
    lanes = [scene.balls[:2], scene.balls[2:]]
    touching: list[Any] = [set(), set()]

    def read(answer: Any) -> tuple[list[tuple[complex, complex]], Any]:
        (a, b), pairs = answer
        return [(point(ball.coords), point(ball.velocity)) for ball in (a, b)], set(map(tuple, pairs))

    while True:
        yield snapshot(scene.balls)
        for safe, lane in enumerate(lanes):
            balls = [as_ball(ball) for ball in lane]
            substeps = int(ask("frames.safe_substeps", number, balls, scene.dt)) if safe else 1
            moved, touching[safe] = ask("frames.step", read, balls, *scene.box, scene.dt, touching[safe], substeps)
            for ball, state in zip(lane, moved, strict=True):
                ball.at, ball.v = state


def particles(scene: Any) -> Frames:
    """Simulate from each frame to the next."""
    particle = find("events.Particle")

    def read(answer: Any) -> None:
        for ball, moved in zip(scene.balls, answer[0], strict=True):
            ball.at, ball.v = pair(moved.position), pair(moved.velocity)

    while True:
        yield snapshot(scene.balls)
        given = [particle(b.mass, (b.at.real, b.at.imag), (b.v.real, b.v.imag), b.radius) for b in scene.balls]
        ask("events.simulate", read, given, scene.box, scene.dt)


def snooker(scene: Any) -> Frames:
    """Let each white and its red coast. In the frame where they meet, go back to the touch and collide them."""
    snooker_ball = find("snooker.SnookerBall")
    radius, mass = scene.balls[0].radius, scene.balls[0].mass
    states = [[b.at.real, b.at.imag, b.v.real, b.v.imag, *b.spin] for b in scene.balls]
    waiting = set(range(0, len(states), 2))

    def read(ball: Any) -> list[float]:
        return [number(getattr(ball, field)) for field in SNOOKER_FIELDS]

    while True:
        frame = [0.0]
        for x, y, vx, vy, *spin in states:
            frame[0] += mass * (square(complex(vx, vy)) / 2 + sum(square(radius * w) for w in spin) / 5)
            frame += [x, y, abs(complex(vx, vy)), *spin]
        yield frame
        before, states = states, [ask("snooker.coast", read, snooker_ball(*s), scene.dt) for s in states]
        for i in sorted(waiting):
            if distance(*states[i : i + 2]) < 2 * radius:
                waiting.remove(i)
                touch = moment_at(2 * radius, before[i : i + 2], states[i : i + 2])
                met = [snooker_ball(*state) for state in touch]
                parted = ask("snooker.collide", lambda answer: [read(answer[0]), read(answer[1])], *met)
                states[i : i + 2] = [old[:2] + new[2:] for old, new in zip(touch, parted, strict=True)]


def moment_at(gap: float, early: list[list[float]], late: list[list[float]]) -> list[list[float]]:
    """Return two balls as they were when that far apart, by halving the time between two frames."""
    for _ in range(50):
        both = zip(early, late, strict=True)
        middle = [[(p + q) / 2 for p, q in zip(old, new, strict=True)] for old, new in both]
        early, late = (early, middle) if distance(*middle) < gap else (middle, late)
    return late


def distance(a: list[float], b: list[float]) -> float:
    """Return how far apart two snooker balls are."""
    return abs(complex(*a[:2]) - complex(*b[:2]))


def square(value: complex) -> float:
    """Return a number's size squared."""
    return abs(value) ** 2


def snapshot(balls: list[Any]) -> list[float]:
    """Return the frame that shows these balls."""
    energy = sum(ball.mass * square(ball.v) / 2 for ball in balls)
    return [energy, *(each for ball in balls for each in (ball.at.real, ball.at.imag, abs(ball.v)))]


def find(name: str) -> Any:
    """Return a class or function of the student's, named as in "events.simulate"."""
    part, member = name.split(".")
    return getattr(import_module(f"collisions.{part}"), member)


def ask(task: str, read: Callable[[Any], Plain], *arguments: Any) -> Plain:
    """Call a task, and read its answer as plain numbers."""
    running.task = task
    if task.startswith("Ball."):
        answer = getattr(arguments[0], task.removeprefix("Ball."))(*arguments[1:])
    else:
        answer = find(task)(*arguments)
    try:
        return read(answer)
    except (AttributeError, LookupError, TypeError, ValueError):
        gave = "None" if answer is None else f"a value of type {type(answer).__name__}"
        raise BadAnswer(f"It returned {gave}, which is not the answer that the handout describes.") from None


def as_ball(ball: Any, ahead: float = 0.0) -> Any:
    """Return a new Ball of the student's, for one of ours as it will be a time ahead."""
    running.task = "TwoD.__init__"
    vectors = [find("twod.TwoD")(z.real, z.imag) for z in (ball.at + ball.v * ahead, ball.v)]
    running.task = "Ball.__init__"
    return find("ball.Ball")(ball.mass, *vectors, ball.radius)


def number(value: Any) -> float:
    """Read a number that can be drawn."""
    if not abs(value) < LARGEST:
        shown = "NaN, which means 'not a number'" if value != value else "a number that is infinite, or far too large"
        raise BadAnswer(f"Its answer holds {shown}.")
    return float(value)


def pair(values: Any) -> complex:
    """Read two numbers."""
    x, y = values
    return complex(number(x), number(y))


def point(vector: Any) -> complex:
    """Read a TwoD."""
    return pair((vector.x, vector.y))


def yes_or_no(answer: Any) -> bool:
    """Read a bool."""
    if not isinstance(answer, bool):
        raise TypeError
    return answer


DRIVERS = {"box": box, "cradle": cradle, "tunnel": tunnel, "gas": particles, "cascade": particles, "snooker": snooker}
