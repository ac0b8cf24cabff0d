"""Compare printed text, as a reader would."""

import re
from decimal import Decimal
from itertools import zip_longest

from ...compare import TOLERANCE, unsigned_zeros

NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d{1,3}(?!\d))?)", re.ASCII)
MOST_DIGITS = 12  # a float's further digits are noise


def first_difference(printed: str, expected: str, tolerance: float | None = None) -> int | None:
    """Return the index of the first line in which two texts differ, but for spaces at the ends of lines."""
    for index, (theirs, ours) in enumerate(zip_longest(lines_of(printed), lines_of(expected))):
        if theirs != ours and (theirs is None or ours is None or not same_but_for_numbers(theirs, ours, tolerance)):
            return index
    return None


def lines_of(text: str) -> list[str]:
    """Return a text's lines, less the spaces at their ends and the signs of zeros."""
    return [line.rstrip() for line in unsigned_zeros(text).split("\n")]


def same_but_for_numbers(printed: str, expected: str, tolerance: float | None) -> bool:
    """Return whether two lines have the same words, and numbers that agree."""
    theirs, ours = NUMBER.split(printed), NUMBER.split(expected)
    numbers = zip(theirs[1::2], ours[1::2], strict=False)
    return theirs[::2] == ours[::2] and all(numbers_agree(one, other, tolerance) for one, other in numbers)


def numbers_agree(printed: str, expected: str, tolerance: float | None) -> bool:
    """Compare two numbers by their values if there is a tolerance, or if either is a long float. Otherwise as text."""
    is_noisy = any("." in text and sum(map(str.isdigit, text)) > MOST_DIGITS for text in (printed, expected))
    if tolerance is None and not is_noisy:
        return printed == expected
    gap = float(abs(Decimal(printed) - Decimal(expected)))
    noise = TOLERANCE * max(1, abs(float(expected))) if is_noisy else 0
    return gap <= max(tolerance or 0, noise) and (gap < 1 or gap <= (tolerance or 0) or "." in expected)


def first_not_shown(printed: str, pieces: tuple[str, ...]) -> int | None:
    """Return the index of the first piece that a text lacks after the others. "5" is not in "15", "-5" or "5.5"."""
    text, start = "\n".join(lines_of(printed)), 0
    for index, piece in enumerate("\n".join(lines_of(piece)).strip() for piece in pieces):
        before = r"(?<!\w)" if re.match(r"\w", piece) else ""
        if piece[:1].isdigit():
            before += r"(?<!\d[.,])(?<!(?<!\w)-)"
        after = r"(?!\w|(?<=\d)[.,]\d)" if re.search(r"\w$", piece) else ""
        found = re.compile(before + re.escape(piece) + after).search(text, start)
        if not found:
            return index
        start = found.end()
    return None
