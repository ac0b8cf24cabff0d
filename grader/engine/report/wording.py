"""The words of one kind of note."""

from typing import NamedTuple


class Wording(NamedTuple):
    """A sentence for the student. A note that staff should act on also has a heading and a next step for them."""

    sentence: str  # with {names} for the note's facts
    cause: str = ""
    step: str = ""
