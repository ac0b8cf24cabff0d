"""The animations: `setups` sets the balls out, `driver` moves them in the worker, and `scene` judges the film."""

from .setups import SCENES

__all__ = ["SCENES"]
