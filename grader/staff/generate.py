"""What the generators in parts/ are written with."""

from ..tools.generate import Generator, between

__all__ = ["Generator", "between"]
