"""Compare two spellings of a name. Platforms reorder names, join them and drop accents."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

ALIKE = 0.7  # as a share of their letters: "bjorksoren" and "Søren Bjørk" reach 0.8


def is_same_name(one: str, other: str) -> bool:
    """Return whether two names differ only in accents, signs, order or a middle name."""
    shorter, longer = sorted([_words(one), _words(other)], key=len)
    if len(shorter) > 1:
        return set(shorter) <= set(longer)
    return "".join(shorter) in _run_together(longer)


def likeness(one: str, other: str) -> float:
    """Return the share of two names' letters that agree, or 0 for names that are unrelated."""
    if is_same_name(one, other):
        return 1 if _words(one) == _words(other) else 0.99
    shorter, longer = sorted([_words(one), _words(other)], key=len)
    shares = [SequenceMatcher(None, "".join(shorter), each).ratio() for each in _run_together(longer)]
    return max((share for share in shares if share >= ALIKE or set(shorter) & set(longer)), default=0)


def contradicts(name: str, own: list[str], everyone: Iterable[str]) -> bool:
    """Return whether a name is unrelated to a person's own, or fits someone else better."""
    words = set(_words(name))
    fit = max((likeness(name, each) for each in own if _words(each)), default=1)
    if not words or fit == 1:
        return False
    rivals = (each for each in everyone if not words.isdisjoint(_words(each)))
    return not fit or any(likeness(name, each) > fit for each in rivals)


def _run_together(words: tuple[str, ...]) -> list[str]:
    """Return a name as one word, beginning at each of its words in turn: adaquill and quillada."""
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]


@lru_cache(maxsize=20_000)
def _words(name: str) -> tuple[str, ...]:
    """Return a name's words in small letters, with no accents: "Quill, Adá" is (ada, quill)."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name[:200].casefold()))
    surname, _, rest = plain.partition(",")
    return tuple(re.findall(r"[^\W_]+", f"{rest} {surname}"))
