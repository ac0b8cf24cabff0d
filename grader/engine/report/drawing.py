"""The picture of a wrong answer, as a task's `drawing` gives it to the feedback page."""

from dataclasses import dataclass
from html import escape

LEGEND_LINE = """<div>
<svg width="44" height="12" class="{kind}" aria-hidden="true"><path class="shaft" d="M2 6H42"/></svg>
{text}</div>"""


@dataclass
class Arrow:
    """An arrow, as two SVG paths."""

    kind: str  # before, expected or gave
    shaft: str
    head: str


@dataclass
class Drawing:
    """A case in pixels, with y running down.

    A task's `drawing` makes it of the call, the student's answer (None if that has the wrong form) and the right one.
    """

    width: int
    height: int
    box: tuple[float, float, float, float] | None  # left, top, width, height
    circles: list[tuple[float, float, float]]  # x, y, radius
    arrows: list[Arrow]
    legend: list[tuple[str, str]]  # each arrow's kind, and words on it
    caption: str


def figure_of(drawing: Drawing) -> str:
    """Return a drawing as SVG, with its legend."""
    shapes = []
    if drawing.box:
        left, top, width, height = drawing.box
        shapes.append(f'<rect class="box" x="{left}" y="{top}" width="{width}" height="{height}"/>')
    for index, (x, y, radius) in enumerate(drawing.circles):
        shapes.append(f'<circle class="{"second" if index else "first"}" cx="{x}" cy="{y}" r="{radius}"/>')
    for arrow in drawing.arrows:
        paths = f'<path class="shaft" d="{escape(arrow.shaft)}"/><path d="{escape(arrow.head)}"/>'
        shapes.append(f'<g class="{escape(arrow.kind)}">{paths}</g>')
    legend = "".join(LEGEND_LINE.format(kind=escape(kind), text=escape(text)) for kind, text in drawing.legend)
    size = f'viewBox="0 0 {drawing.width} {drawing.height}" width="{drawing.width}"'
    picture = f'<svg {size} role="img" aria-label="The case, drawn to scale">{"".join(shapes)}</svg>'
    return f'<figure>{picture}<figcaption>{legend}<p class="faint">{escape(drawing.caption)}</p></figcaption></figure>'
