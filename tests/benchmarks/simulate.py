"""Measure the reference `simulate` beside python-billiards, on the same gas, in CPU time.

    python tests/benchmarks/simulate.py

python-billiards is under the GPL and is no part of the kit: pip puts it in a temporary folder for this run.
It takes a few minutes. The exit status is 1 if the reference is less than five times as fast at any size.
"""

import argparse
import importlib
import math
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "solution"))
from collisions.events import Particle, simulate  # noqa: E402

RIVAL = "billiards==0.5.0"
TARGET = 5
AREA_FRACTION = 0.2
COLLISIONS = 2000  # in one run, roughly


def gas(count, seed):
    """Return discs of radius 1 and speed 1, placed at random and apart, and the side of their square box."""
    rng = random.Random(seed)
    side = math.sqrt(count * math.pi / AREA_FRACTION)
    discs = []
    while len(discs) < count:
        position = rng.uniform(1.1, side - 1.1), rng.uniform(1.1, side - 1.1)
        if all(math.dist(position, disc.position) > 2.1 for disc in discs):
            angle = rng.uniform(0, math.tau)
            discs.append(Particle(1.0, position, (math.cos(angle), math.sin(angle)), 1.0))
    return discs, side


def run_reference(discs, side, duration):
    """Return the number of collisions and the CPU seconds, which include the reference's set-up."""
    start = time.process_time()
    _, collisions = simulate(discs, (side, side), duration)
    return collisions, time.process_time() - start


def run_rival(discs, side, duration):
    """Return the number of collisions and the CPU seconds, which leave out python-billiards' set-up."""
    billiards = importlib.import_module("billiards")
    corners = [(0, 0), (side, 0), (side, side), (0, side)]
    table = billiards.Billiard([billiards.InfiniteWall(corners[n - 1], corners[n]) for n in range(4)])
    for disc in discs:
        table.add_ball(disc.position, disc.velocity, radius=disc.radius, mass=disc.mass)
    start = time.process_time()
    collisions = table.evolve(duration)
    return len(collisions), time.process_time() - start


def compare(count, repeats):
    """Print one row of the table, and return how many times as fast the reference is."""
    duration = 4 * COLLISIONS / count  # a disc flies for about 2 between collisions, and each takes two discs
    ours, theirs = [], []
    for seed in range(repeats):
        discs, side = gas(count, seed)
        ours.append(run_reference(discs, side, duration))
        theirs.append(run_rival(discs, side, duration))
    counts = [sum(collisions for collisions, _ in runs) for runs in (ours, theirs)]
    if not math.isclose(*counts, rel_tol=0.1):  # chaos parts the two runs, but not their statistics
        sys.exit(f"The engines disagree on {count} particles: {counts[0]} collisions against {counts[1]}.")
    our_rate, their_rate = (statistics.median(n / seconds for n, seconds in runs) for runs in (ours, theirs))
    print(f"{count:>9,} {our_rate:>10,.0f} {their_rate:>17,.0f} {our_rate / their_rate:>6.1f}", flush=True)
    return our_rate / their_rate


def main():
    """Install the rival, print the table, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--particles", type=int, nargs="+", default=[100, 1000], help="default: 100 1000")
    parser.add_argument("--repeats", type=int, default=3, help="gases of each size; default: 3")
    options = parser.parse_args()
    if min(*options.particles, options.repeats) < 1:
        parser.error("--particles and --repeats must be at least 1")
    # Windows cannot delete NumPy's libraries while they are loaded.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", folder, RIVAL]).returncode:
            sys.exit(f"pip could not install {RIVAL}.")
        sys.path.insert(0, folder)
        print(f"Collisions a CPU second, walls included: median of {options.repeats}")
        print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {RIVAL}")
        print("particles  reference  python-billiards  ratio")
        ratios = [compare(count, options.repeats) for count in options.particles]
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
