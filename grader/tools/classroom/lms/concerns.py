"""A reason for a person to look. It keeps its kind and its facts, and is put into words only to be shown."""

from dataclasses import dataclass, field
from typing import Any

from ....engine.report.notes import NOTES
from ....engine.report.wording import Wording
from . import concern_words

HELD = {*concern_words.HELD, *concern_words.HELD_NOTES}
OURS = concern_words.HELD | concern_words.OTHERS
# A report's note keeps its kind, and has one fact: the sentence that the student is shown.
WORDINGS = {kind: wording._replace(sentence="{note}") for kind, wording in NOTES.items()} | OURS
# The word that accepts each kind, in a file of marks. Those files are kept, so a word must not change.
ACCEPTED_AS = {kind: kind if kind in OURS or kind in HELD else "notes" for kind in WORDINGS}


@dataclass(frozen=True)
class Concern:
    """One case of one kind of trouble."""

    kind: str
    facts: dict[str, str] = field(hash=False)
    cure: str = ""  # what settles it: "accept", "confirm" (name the present work), "mark", "link", or "" for its step

    @property
    def word(self) -> str:
        """What a person writes under accept, to let it stand."""
        return ACCEPTED_AS[self.kind]

    @property
    def wording(self) -> Wording:
        """The words for its kind."""
        return WORDINGS[self.kind]

    @property
    def cause(self) -> str:
        """A heading, the same for everyone with this kind of trouble."""
        return self.wording.cause

    @property
    def step(self) -> str:
        """What to do about it."""
        return self.wording.step + (concern_words.TO_ACCEPT.format(word=self.word) if self.cure == "accept" else "")

    @property
    def detail(self) -> str:
        """One or two sentences on this case."""
        return self.wording.sentence.format_map(self.facts)

    @property
    def blocking(self) -> bool:
        """Whether it holds a grade back until it is settled."""
        return self.kind in HELD


def concern(kind: str, cure: str = "", **facts: Any) -> Concern:
    """Return a concern, such as concern("not_on_roster", id="4821")."""
    return Concern(kind, {name: str(fact) for name, fact in facts.items()}, cure)
