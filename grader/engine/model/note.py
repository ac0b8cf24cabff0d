"""Something to say of a submission as a whole. report/notes.py has the sentence for each kind."""

from typing import Any


class Note:
    """A kind and its facts, such as Note("graded_as", file="Lists.py", module="lists")."""

    def __init__(self, kind: str, **facts: Any) -> None:
        self.kind, self.facts = kind, facts
