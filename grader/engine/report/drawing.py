"""The picture of a wrong answer, as a task's `drawing` gives it to the feedback page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...calls import Call


@dataclass
class Arrow:
    """An arrow, as two SVG paths."""

    kind: str  # before, expected or gave
    shaft: str
    head: str


@dataclass
class Drawing:
    """A case in pixels, with y running down."""

    width: int
    height: int
    box: tuple[float, float, float, float] | None  # left, top, width, height
    circles: list[tuple[float, float, float]]  # x, y, radius
    arrows: list[Arrow]
    legend: list[tuple[str, str]]  # each arrow's kind, and words on it
    caption: str


# It is given the call, the student's answer (None if that has the wrong form) and the right answer.
Draw = Callable[[Call, Any, Any], Drawing]
