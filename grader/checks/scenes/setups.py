"""The scenes: where the balls start, and what is drawn around them. How they move is up to the driver."""

import math

from .scene import BallScene, Disc

BLUE, ORANGE, GREEN, PURPLE, STEEL = "#3b82d6", "#e8862a", "#2f9e6b", "#9567c9", "#9aa5b1"
GOLD, WHITE, RED = "#d9ae1c", "#f8f5ea", "#f0503f"
ROOT_2 = math.sqrt(2)
SNOOKER_RADIUS = 0.02625
CORE = ("TwoD.__init__", "Ball.__init__")

BOX = BallScene(
    name="box",
    part="ball",
    title="Balls in a box",
    caption="Your `Ball` methods decide every contact and every bounce. Bigger balls are heavier. "
    "If the methods are right, no ball leaves the box or passes through another, and the energy stays level.",
    tasks=(
        *CORE,
        "Ball.contact_ball",
        "Ball.contact_wall",
        "Ball.update_velocity_wall",
        "Ball.update_velocity_ball",
    ),
    balls=[
        Disc(x, y, vx, vy, radius, radius**2, colour)
        for x, y, vx, vy, radius, colour in [
            (8.1, 6.2, 6.3, 2.9, 2.6, BLUE),
            (22.3, 13.4, -4.1, -2.3, 2.0, ORANGE),
            (30.2, 5.3, -5.7, 6.1, 1.6, GREEN),
            (5.2, 15.6, 3.7, -7.3, 1.2, PURPLE),
            (14.4, 16.1, -8.3, 3.1, 1.0, RED),
            (18.7, 3.4, 7.9, -4.3, 1.3, STEEL),
            (31.03, 15.03, 5.3, 5.3, 0.9, GOLD),  # straight into a corner
        ]
    ],
    view=(-1.5, -1.5, 39, 23),
    frames=900,
    dt=1 / 60,
    fps=60,
    box=(36, 20),
    trail=45,
)

CRADLE = BallScene(
    name="cradle",
    part="formulas",
    title="Newton's cradle",
    caption="Your `collide_1d` passes each blow along the row. Equal balls should hand all of it on. On the right the "
    "first ball is three times as heavy, and should keep some. The energy, of motion and of height together, "
    "should stay level.",
    tasks=("formulas.collide_1d",),
    balls=[Disc(0, 0, -9, colour=STEEL)]
    + [Disc(2 * place, 0, colour=STEEL) for place in range(1, 5)]
    + [Disc(24, 0, -6, mass=3, colour=ORANGE)]
    + [Disc(24 + 2 * place, 0, colour=STEEL) for place in range(1, 5)],
    view=(-7, -4, 47, 16),
    frames=720,
    dt=1 / 60,
    fps=60,
    labels=((1.5, -3, "Equal masses"), (25, -3, "One heavy ball")),
    string=10,
)

TUNNEL = BallScene(
    name="tunnel",
    part="frames",
    title="Tunnelling, and its cure",
    caption="The same shot twice, one frame at a time. Above, your `step` looks for contact once a frame, so the "
    "fast ball should jump its target. Below, your `safe_substeps` says how often to look, and it should hit.",
    tasks=(*CORE, "frames.safe_substeps", "frames.step"),
    balls=[ball for y in (18, 5) for ball in (Disc(12, y, 11, 0, 2, 1, ORANGE), Disc(39.5, y, 0, 0, 2, 1, BLUE))],
    view=(-2, -2, 72, 30),
    frames=30,
    dt=1,
    fps=2.5,
    box=(68, 26),
    labels=((2, 22.5, "No substeps"), (2, 9.5, "Safe substeps")),
    trail=3,
    stepped=True,
)

GAS = BallScene(
    name="gas",
    part="events",
    title="A gas",
    caption="Every particle starts at the same speed. The collisions in your `simulate` should share the energy out, "
    "until the speeds follow the Maxwell–Boltzmann curve. Slow particles are blue, and fast ones red.",
    tasks=("events.simulate",),
    # Few enough for a search of all pairs at every event.
    # Turning by the golden angle, 2.39996 radians, spreads the directions evenly.
    balls=[
        Disc(3 + 6 * (n % 8), 3 + 5 * (n // 8), 8 * math.cos(2.39996 * n), 8 * math.sin(2.39996 * n)) for n in range(40)
    ],
    view=(-1.5, -1.5, 51, 29),
    frames=300,
    dt=1 / 24,
    fps=24,
    box=(48, 26),
    chart="histogram",
    hottest=16,
)

# Each row is x and y, as whole numbers and multiples of the root of 2, and then the velocity.
CASCADE_ROWS = [
    (-28, 0, -17, 0, 1, 0),
    (-25, 0, -22, 0, 0, 1),
    (-26, -1, 4, 1, 0, -1),
    (-30, -1, 2, 1, 1, 0),
    (-18, 0, -31, 0, 0, 1),
    (-21, 0, -30, 0, 1, 0),
    (3, 1, -23, -1, -1, 0),
    (-5, 1, -33, -1, 0, 1),
    (27, 1, -14, -1, -1, 0),
    (22, 1, -21, -1, 0, 1),
    (21, 2, 7, 0, 0, -1),
    (29, 2, 1, 0, -1, 0),
    (-4, 1, -28, -1, 1, 0),
    (0, 1, -34, -1, 0, 1),
    (9, 2, -32, -2, 0, 1),
    (18, 2, -25, -2, -1, 0),
]
CASCADE = BallScene(
    name="cascade",
    part="events",
    title="A cascade of speed",
    caption="Sixteen equal particles start at speed 1. In each collision of your `simulate`, one should stop dead "
    "and the other take its energy. The last one moving then has all of it, and four times the speed.",
    tasks=("events.simulate",),
    balls=[Disc(100 + x + i * ROOT_2, 100 + y + j * ROOT_2, vx, vy) for x, i, y, j, vx, vy in CASCADE_ROWS],
    view=(58, 62, 84, 50),
    frames=360,
    dt=0.0613,  # the collisions come at whole times, and no frame ends on one
    fps=24,
    box=(200, 200),
    trail=360,
    chart="speeds",
    hottest=4,
)

# Each shot is the white's y, its velocity and its spin (as the speed of its surface), and then the red's place.
SHOTS = [
    (0.68, (0.62, 0), (0, 0.62, 0), (0.45, 0.68)),
    (0.54, (0.95, 0), (0, -0.85, 0), (0.45, 0.54)),
    (0.40, (0.96, 0), (0, -1.85, 0), (0.45, 0.40)),
    (0.22, (0.6, -0.68), (-1.85, 0.6, 0.5), (0.62, 0.104)),
]
SNOOKER = BallScene(
    name="snooker",
    part="snooker",
    title="Follow, stun, draw and swerve",
    caption="Four shots in slow motion, by your `coast` and `collide`. Topspin should carry the white on after the "
    "red, a white that arrives without spin should stop, and backspin should bring it back. Spin about its line of "
    "travel bends its path. The spots show the spin, and friction drains the energy.",
    tasks=("snooker.coast", "snooker.collide"),
    balls=[
        ball
        for y, velocity, spin, red in SHOTS
        for ball in (
            Disc(0.25, y, *velocity, SNOOKER_RADIUS, 0.142, WHITE, tuple(w / SNOOKER_RADIUS for w in spin)),
            Disc(*red, 0, 0, SNOOKER_RADIUS, 0.142, RED, (0, 0, 0)),
        )
    ],
    view=(0, 0, 1.6, 0.8),
    frames=500,
    dt=0.01,
    fps=25,
    labels=(
        (0.03, 0.725, "Follow"),
        (0.03, 0.585, "Stun"),
        (0.03, 0.445, "Draw"),
        (0.03, 0.265, "Swerve"),
    ),
    trail=500,
    cloth=True,
)

SCENES = [BOX, CRADLE, TUNNEL, GAS, CASCADE, SNOOKER]
