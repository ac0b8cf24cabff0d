"""The animations: `setups` sets the balls out, `driver` moves them in the worker, and `remarks` judges the film."""

from .remarks import remarks_on
from .setups import SCENES

__all__ = ["SCENES", "remarks_on"]
