# Name:
# Section:
# Date:
"""Try your code: press Run, or type `python main.py`. Change this file as you like: it is not graded."""

from collisions.ball import Ball
from collisions.events import Particle, time_to_particle
from collisions.formulas import collide_1d
from collisions.frames import move
from collisions.snooker import SnookerBall, slip
from collisions.twod import TwoD

try:
    print(TwoD(1, 23.2).to_string())
    print(Ball(3, TwoD(9, 2), TwoD(1, 1), 1).to_string())
    print(collide_1d(3, 5, 3, -1))
    print(move(Ball(2, TwoD(4, 5), TwoD(3, -1), 1.5), 1))
    print(time_to_particle(Particle(1, (2, 5), (4, 0), 1), Particle(1, (14, 5), (0, 0), 1)))
    print(slip(SnookerBall(0.0, 0.0, 2, 0.0, 0.0, -20, 0.0)))
except NotImplementedError as task:
    print("Not written yet:", task)
