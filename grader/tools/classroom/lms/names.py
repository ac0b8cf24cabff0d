"""Tell whether two spellings could be one person's name. Platforms reorder names, join them and drop accents."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

EQUAL = 3  # but for accents and signs
SAME = 2  # but for their order, their spaces or a middle name too
ALIKE = 0.7  # as a share of their letters: "bjorksoren" and "Søren Bjørk" reach 0.8


def likeness(one: str, other: str) -> float:
    """Return how well two names fit: EQUAL, SAME, a share of their letters, or 0 if they have nothing in common."""
    shorter, longer = sorted([_words(one), _words(other)], key=len)
    joined = "".join(shorter)
    rotations = ["".join(longer[start:] + longer[:start]) for start in range(len(longer))]  # adaquill and quillada
    if not joined or shorter == longer:
        return EQUAL if joined else 0
    if joined in rotations or (len(shorter) > 1 and set(shorter) <= set(longer)):
        return SAME
    share = max(SequenceMatcher(None, joined, each).ratio() for each in rotations)
    return share if share >= ALIKE or set(shorter) & set(longer) else 0


def contradicts(name: str, own: list[str], everyone: Iterable[str] = ()) -> bool:
    """Return whether a name has nothing in common with any of a person's own, or fits someone else better."""
    words, fits = set(_words(name)), [likeness(name, each) for each in own if _words(each)]
    if not words or not fits or EQUAL in fits:
        return False
    return not any(fits) or any(
        likeness(name, each) > max(fits) for each in everyone if not words.isdisjoint(_words(each))
    )


@lru_cache(maxsize=20_000)
def _words(name: str) -> tuple[str, ...]:
    """Return a name's words, in small letters with no accents, and with a surname before a comma put last."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name[:200].casefold()))
    surname, _, rest = plain.partition(",")
    return tuple(re.findall(r"[^\W_]+", f"{rest} {surname}"))
