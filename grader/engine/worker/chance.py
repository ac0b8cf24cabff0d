"""Make random numbers the same for each case, so that a failure and a regrade can be repeated."""

import random
import sys
from typing import Any

SOURCE = random.Random(0)  # of the seeds that the system would give


def take_over_seeds() -> None:
    """Have a generator that asks the system for its seed ask us. NumPy's ask through `secrets`, and so `random`."""
    seed = random.Random.seed

    def seed_from_source(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, SOURCE.getrandbits(64) if a is None else a, version)

    setattr(random.Random, "seed", seed_from_source)  # noqa: B010
    vars(random).update(seed=vars(random)["_inst"].seed, _urandom=SOURCE.randbytes)


def reseed() -> None:
    """Start every generator afresh."""
    SOURCE.seed(1)
    random.seed(0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(0)
