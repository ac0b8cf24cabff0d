"""Tell whether two spellings could be one person's name. Platforms reorder names, join them and drop accents."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

ALIKE = 0.7  # as a share of their letters: "bjorksoren" and "Søren Bjørk" reach 0.8


def is_same_name(one: str, other: str) -> bool:
    """Return whether two names differ only in accents, signs, order or a middle name."""
    shorter, longer = sorted([_words(one), _words(other)], key=len)
    if len(shorter) > 1:
        return set(shorter) <= set(longer)
    return "".join(shorter) in _run_together(longer)


def are_alike(one: str, other: str) -> bool:
    """Return whether two names are spelt much alike, in either order."""
    shorter, longer = sorted([_words(one), _words(other)], key=len)
    return any(SequenceMatcher(None, "".join(shorter), each).ratio() >= ALIKE for each in _run_together(longer))


def names_differ(one: str, other: str) -> bool:
    """Return whether two names, both known, have no word in common and are not spelt alike."""
    words, others = set(_words(one)), set(_words(other))
    return bool(words and others) and not words & others and not are_alike(one, other)


@lru_cache(maxsize=20_000)
def _words(name: str) -> tuple[str, ...]:
    """Return a name's words, in small letters with no accents."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name[:200].casefold()))
    return tuple(re.findall(r"[^\W_]+", plain))


def _run_together(words: tuple[str, ...]) -> list[str]:
    """Return a name as one word, beginning at each of its words in turn: adaquill and quillada."""
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]
