"""Move each scene's balls by asking the student's code. This file runs in the worker, beside that code.

Students can read it, so it works out no collision itself: it only watches that the answers keep the laws. Points in
the plane are complex numbers here. A frame is a flat list: the energy, then each ball's x, y and speed, and its spin
if it has any. `student` is the Student of engine/player/camera.py.
"""

import cmath
import itertools
from collections.abc import Iterator
from typing import Any

Frames = Iterator[list[float]]
SNOOKER_FIELDS = ("x", "y", "vx", "vy", "wx", "wy", "wz")
CLEAR = 0.02  # of the distance at which things touch. Any nearer to touching, and either answer will do.


def frames(scene: Any, student: Any) -> Frames:
    """Return a scene's frames, without end. The player calls this."""
    for index, ball in enumerate(scene.balls):
        ball.index = index
        ball.at, ball.v = complex(ball.x, ball.y), complex(ball.vx, ball.vy)
    return DRIVERS[scene.name](scene, student)


def box(scene: Any, student: Any) -> Frames:
    """Move the balls in two ticks to a frame."""
    tick = scene.dt / 2
    while True:
        yield snapshot(scene.balls)
        for _ in range(2):
            for a, b in itertools.combinations(scene.balls, 2):
                meet_ball(student, a, b)
            for ball in scene.balls:
                meet_walls(student, ball, scene.box, tick)
                ball.at += ball.v * tick


def meet_ball(student: Any, a: Any, b: Any) -> None:
    """Bounce two balls if they are closing in, and the student's code says that they touch."""
    line = a.at - b.at
    if abs(line + (a.v - b.v) * 1e-6) >= abs(line):
        return
    touch = student.ask("Ball.contact_ball", yes_or_no, as_ball(student, a), as_ball(student, b))
    gap = abs(line) / (a.radius + b.radius) - 1
    if touch and gap > CLEAR:
        student.breaks("ball_too_soon", a.index, b.index)
    if not touch and gap < -CLEAR:
        student.breaks("ball_too_late", a.index, b.index)
    if touch:
        new_a = student.ask("Ball.update_velocity_ball", point, as_ball(student, a), as_ball(student, b))
        new_b = student.ask("Ball.update_velocity_ball", point, as_ball(student, b), as_ball(student, a))
        if differ(a.mass * new_a + b.mass * new_b, a.mass * a.v + b.mass * b.v):
            student.breaks("momentum", a.index, b.index)
        # Dividing by the line of centres turns it onto the real axis. What is then imaginary runs across it.
        if line and differ((new_a / line).imag, (a.v / line).imag):
            student.breaks("push_across", a.index, b.index)
        a.v, b.v = new_a, new_b


def meet_walls(student: Any, ball: Any, box: list[float], tick: float) -> None:
    """Bounce a ball if the student's code says that it would touch a wall one tick ahead, so that none enters one."""
    ahead = ball.at + ball.v * tick
    touch = student.ask("Ball.contact_wall", yes_or_no, as_ball(student, ball, tick), *box)
    gaps = [min(at, extent - at) / ball.radius - 1 for at, extent in zip(parts(ahead), box, strict=True)]
    if touch and min(gaps) > CLEAR:
        student.breaks("wall_too_soon", ball.index)
    if not touch and -1 < min(gaps) < -CLEAR:
        student.breaks("wall_too_late", ball.index)
    if touch:
        new = student.ask("Ball.update_velocity_wall", point, as_ball(student, ball, tick), *box)
        for gap, at, extent, before, after in zip(gaps, parts(ahead), box, parts(ball.v), parts(new), strict=True):
            outwards = at - extent / 2
            if gap > CLEAR > min(gaps) and differ(after, before):
                student.breaks("push_along", ball.index)
            if -1 < gap < -CLEAR and before * outwards > 0 and after * outwards > 0:
                student.breaks("not_turned", ball.index)
        ball.v = new


def cradle(scene: Any, student: Any) -> Frames:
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
                    new = student.ask("formulas.collide_1d", pair, *arguments) / rate
                    before = balls[i].mass * a.imag + balls[i + 1].mass * b.imag
                    if differ(balls[i].mass * new.real + balls[i + 1].mass * new.imag, before):
                        student.breaks("momentum", i, i + 1)
                    swings[i : i + 2] = complex(a.real, new.real), complex(b.real, new.imag)


def tunnel(scene: Any, student: Any) -> Frames:
    """Run the first two balls without substeps, and the other two with them."""
    lanes = [scene.balls[:2], scene.balls[2:]]
    touching: list[Any] = [set(), set()]

    def read(answer: Any) -> tuple[list[tuple[complex, complex]], Any]:
        (a, b), pairs = answer
        return [(point(ball.coords), point(ball.velocity)) for ball in (a, b)], set(map(tuple, pairs))

    while True:
        yield snapshot(scene.balls)
        for safe, lane in enumerate(lanes):
            balls = [as_ball(student, ball) for ball in lane]
            substeps = int(student.ask("frames.safe_substeps", number, balls, scene.dt)) if safe else 1
            moved, touching[safe] = student.ask(
                "frames.step", read, balls, *scene.box, scene.dt, touching[safe], substeps
            )
            for ball, state in zip(lane, moved, strict=True):
                ball.at, ball.v = state
        bullet, target = lanes[1]
        if bullet.at.real > target.at.real and target.at == complex(target.x, target.y):  # it has never moved
            student.breaks("tunnel", bullet.index)


def particles(scene: Any, student: Any) -> Frames:
    """Simulate from each frame to the next."""
    particle = student.find("events", "Particle")

    def read(answer: Any) -> list[tuple[complex, complex]]:
        return [(pair(moved.position), pair(moved.velocity)) for _, moved in zip(scene.balls, answer[0], strict=True)]

    while True:
        yield snapshot(scene.balls)
        given = [particle(b.mass, (b.at.real, b.at.imag), (b.v.real, b.v.imag), b.radius) for b in scene.balls]
        moved = student.ask("events.simulate", read, given, tuple(scene.box), scene.dt)
        for ball, state in zip(scene.balls, moved, strict=True):
            ball.at, ball.v = state


def snooker(scene: Any, student: Any) -> Frames:
    """Let each white and its red coast. In the frame where they meet, go back to the touch and collide them."""
    snooker_ball = student.find("snooker", "SnookerBall")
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
        before, states = states, [student.ask("snooker.coast", read, snooker_ball(*s), scene.dt) for s in states]
        for i in sorted(waiting):
            if distance(*states[i : i + 2]) < 2 * radius:
                waiting.remove(i)
                touch = moment_at(2 * radius, before[i : i + 2], states[i : i + 2])
                met = [snooker_ball(*state) for state in touch]
                parted = student.ask("snooker.collide", lambda answer: [read(answer[0]), read(answer[1])], *met)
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


def differ(a: complex, b: complex) -> bool:
    """Return whether two numbers differ by more than rounding can explain."""
    return not cmath.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6)


def parts(vector: complex) -> tuple[float, float]:
    """Return a point's x and y."""
    return vector.real, vector.imag


def as_ball(student: Any, ball: Any, ahead: float = 0.0) -> Any:
    """Return a new Ball of the student's, for one of ours as it will be a time ahead."""
    vectors = [student.make("twod", "TwoD", *parts(z)) for z in (ball.at + ball.v * ahead, ball.v)]
    return student.make("ball", "Ball", ball.mass, *vectors, ball.radius)


def number(value: Any) -> float:
    """Read a number. Text that spells one will not do."""
    return float(value + 0)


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
