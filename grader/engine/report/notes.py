"""What a report says of a submission as a whole. A Note holds the facts, and its kind chooses the sentence."""

from typing import Any

# For the student alone.
NOTES = {
    "graded_as": "Graded '{file}' as {module}.py.",
    "preferred": "Graded '{file}' as {module}.py, not {others}.",
    "not_found": "Looked for {module}.py, and it is not there.{near}",
    "latest_attempt": "Graded the latest of {attempts} attempts{when}.",
    "refund": "A mistake costs points once: {tasks} earned more with a working {lent} in place of yours.",
}
# A person should act on these.
FLAGS = {
    "refused": "The submission was refused. {why}",
    "file_refused": "'{file}' was refused: {why}.",
    "zip_refused": "{why}",
    "nothing": "Nothing to grade. Looked for {wanted}, and found {found}.",
    "two_candidates": "Two or more different files could be {module}.py: {files}. Hand in only one.",
    "earlier_attempt": "The latest attempt has no {files}. An earlier attempt may have.",
}


class Note:
    """Something to say, such as Note("graded_as", file="Lists.py", module="lists")."""

    def __init__(self, kind: str, **facts: Any) -> None:
        self.kind, self.facts = kind, facts

    @property
    def flagged(self) -> bool:
        """Whether staff are told of it."""
        return self.kind in FLAGS

    def __str__(self) -> str:
        return (NOTES | FLAGS)[self.kind].format_map(self.facts | {"near": misspelt(self.facts.get("near", ""))})


def misspelt(near: str) -> str:
    """Return a sentence that offers a name as a misspelling, if there is such a name."""
    return f" There is '{near}': is it misspelt?" if near else ""


def listed(names: list[str]) -> str:
    """Return a few names in quotes."""
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(f"'{name}'" for name in sorted(names)[:5]) + more
