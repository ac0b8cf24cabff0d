"""Lay out a failed case to scale: the box, the balls, and the student's velocity beside the expected one.

Points and velocities are complex numbers here, x + yj.
"""

from typing import Any

from ..calls import Call, Thing

NAMES = {"before": "before", "expected": "expected", "gave": "yours"}
SIZE, MARGIN, HEAD = 320, 14, 9  # pixels
MOST_DIGITS = 12
LONGEST = 2.5  # times the longest right arrow: past this the student's is cut, so that the balls stay in sight
FIGURE = (
    '<figure><svg viewBox="0 0 {width} {height}" width="{width}" role="img" aria-label="The case, drawn to scale">'
    '{shapes}</svg><figcaption>{legend}<p class="faint">{caption}</p></figcaption></figure>'
)
ARROW = '<g class="{}"><path class="shaft" d="{}"/><path d="{}"/></g>'
LEGEND_LINE = """<div>
<svg width="44" height="12" class="{kind}" aria-hidden="true"><path class="shaft" d="M2 6H42"/></svg>
{text}</div>"""


def balls_to_scale(call: Call, gave: Any, expected: Any) -> str:
    """Return the markup that draws a case of two balls, or of a ball and a box."""
    arguments = call.arguments
    balls = [each for each in arguments if isinstance(each, Thing)]
    corner = complex(*arguments[1:]) if len(balls) == 1 else None
    centres = [complex(*ball.coords) for ball in balls]
    discs = [(centre, ball.radius) for centre, ball in zip(centres, balls, strict=True)]
    points = [centre + radius * turn for centre, radius in discs for turn in (1 + 1j, -1 - 1j)]
    points += [0, corner] if corner else []

    velocities = velocities_in(balls, expected, gave)
    fastest = max((abs(velocity) for kind, _, velocity in velocities if kind != "gave"), default=0) or 1
    time = float(f"{abs(extent(points)[1]) * 0.3 / fastest:.1g}")
    cut = any(abs(velocity) > LONGEST * fastest for _, _, velocity in velocities)
    lines = [
        (kind, centres[index], centres[index] + velocity * time / max(1, abs(velocity) / (LONGEST * fastest)))
        for kind, index, velocity in velocities
    ]
    low, size = extent(points + [end for _, _, end in lines])
    scale = SIZE / max(size.real, size.imag)

    def pixel(point: complex) -> complex:
        x, y = (point - low).real, size.imag - (point - low).imag
        return complex(round(MARGIN + x * scale, 1), round(MARGIN + y * scale, 1))

    shapes = []
    caption = "To scale. The shaded ball is the first in the call."
    if corner:
        top_left = pixel(corner.imag * 1j)
        sides = f'width="{corner.real * scale:.1f}" height="{corner.imag * scale:.1f}"'
        shapes.append(f'<rect class="box" x="{top_left.real}" y="{top_left.imag}" {sides}/>')
        caption = f"To scale: the box is {corner.real:g} wide and {corner.imag:g} high."
    if lines:
        caption += f" An arrow is the distance travelled in a time of {time:g}."
    if cut:
        caption += " Yours is too long to fit, and is cut short."
    for kind, (centre, radius) in zip(("first", "second"), discs, strict=False):
        place = f'cx="{pixel(centre).real}" cy="{pixel(centre).imag}"'
        shapes.append(f'<circle class="{kind}" {place} r="{radius * scale:.1f}"/>')
    shapes += [arrow(kind, pixel(start), pixel(end)) for kind, start, end in lines]
    width, height = (round(side * scale) + 2 * MARGIN for side in (size.real, size.imag))
    key = "".join(LEGEND_LINE.format(kind=kind, text=text) for kind, text in legend(velocities))
    return FIGURE.format(width=width, height=height, shapes="".join(shapes), legend=key, caption=caption)


def velocities_in(balls: list[Thing], expected: Any, gave: Any) -> list[tuple[str, int, complex]]:
    """Return each velocity's kind, its ball's index and its value. A yes-or-no case has none."""
    if isinstance(expected, bool):
        return []
    kinds = {"before": [ball.velocity for ball in balls], "expected": expected, "gave": gave or []}
    return [
        (kind, index, complex(*vector))
        for kind, vectors in kinds.items()
        for index, vector in enumerate([vectors] if isinstance(vectors, Thing) else vectors)
    ]


def extent(points: list[complex]) -> tuple[complex, complex]:
    """Return the lower left corner and the size of the rectangle that holds some points."""
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs) - min(xs), max(ys) - min(ys))


def arrow(kind: str, start: complex, end: complex) -> str:
    """Return an arrow between two pixels. A ball at rest gets a ring."""

    def path(*points: complex) -> str:
        return "M" + "L".join(f"{point.real:.1f} {point.imag:.1f}" for point in points)

    if start == end:
        return ARROW.format(kind, "", f"{path(start - 4)}a4 4 0 1 0 8 0a4 4 0 1 0 -8 0")
    back = (start - end) / abs(start - end) * HEAD * (1.4 if kind == "expected" else 1)
    return ARROW.format(kind, path(start, end), path(end + back * (0.9 + 0.45j), end, end + back * (0.9 - 0.45j)))


def legend(velocities: list[tuple[str, int, complex]]) -> list[tuple[str, str]]:
    """Return each velocity's kind and its line, with as many digits as tell the student's from the expected."""
    values = {(kind, index): velocity for kind, index, velocity in velocities}
    pairs = [(values["expected", index], values[kind, index]) for kind, index in values if kind == "gave"]
    wrong = [(right, yours) for right, yours in pairs if written(right, MOST_DIGITS) != written(yours, MOST_DIGITS)]
    digits = 4
    while any(written(right, digits) == written(yours, digits) for right, yours in wrong):
        digits += 1
    return [
        (kind, f"{NAMES[kind]}{', other ball' if index else ''}: {written(velocity, digits)}")
        for kind, index, velocity in velocities
    ]


def written(velocity: complex, digits: int) -> str:
    """Return a velocity as a pair of numbers."""
    return f"({velocity.real + 0.0:.{digits}g}, {velocity.imag + 0.0:.{digits}g})"
