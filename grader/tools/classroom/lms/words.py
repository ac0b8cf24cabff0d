"""Names and numbers, as every message and table of a class shows them."""

from decimal import Decimal

from ....engine.report.harmless import harmless_line

MOST_NAMED = 20  # in one line of the terminal; the page names them all


def who(name: str, id: str) -> str:
    """Return a name with its id, which tells namesakes apart."""
    return harmless_line(f"{name} ({id})" if name and name != id else id, 200)


def named(names: list[str]) -> str:
    """Return the first few of some names, and how many more there are."""
    first = "; ".join(names[:MOST_NAMED])
    return f"{first} and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else first


def shown(points: Decimal) -> str:
    """Return points with no needless zeros, such as 96 or 87.5."""
    return f"{points.normalize() + 0:f}"
