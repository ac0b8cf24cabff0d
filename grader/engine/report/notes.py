"""What a report says of a submission as a whole. A Note holds the facts, and its kind chooses the sentence."""

from typing import Any

from .file_notes import FILE_NOTES
from .wording import Wording

RESCUED = "Part of a file was left out", "The rest was graded. Adjust the mark if the slip should cost more, or less."
NOTES = FILE_NOTES | {
    "rescued_statement": Wording(
        "{file}, line {line} was skipped: `{code}`. {why} Mend or delete it. Trials of your own belong under: "
        'if __name__ == "__main__":',
        *RESCUED,
    ),
    "rescued_unreadable_statement": Wording(
        "{file}, line {line} was skipped: `{code}`. {why} Mend or delete it: Python cannot run the file until then.",
        *RESCUED,
    ),
    "rescued_import": Wording(
        "{file}, line {line} was skipped: `{code}`. {why} Mend or delete it. Only code that needs it fails.", *RESCUED
    ),
    "rescued_function": Wording(
        "{file}, line {line}, in {name}: `{code}`. {why} Mend that first. The rest of the file was graded.",
        *RESCUED,
    ),
    "rescued_annotation": Wording(
        "{file}, line {line}: a type annotation was skipped. {why} Put it in quotes, or delete it.", *RESCUED
    ),
    "more_rescued": Wording("{count} more parts of your files were skipped.", *RESCUED),
    "newer_python": Wording(
        "This was graded by Python {running}, and {file}, line {line} may need Python {needed} or later.",
        "The work may need a newer Python",
        "Grade again with that Python, or hold to the one that your course states.",
    ),
    "other_python": Wording("This run used Python {running}. The course's official run is to use Python {stated}."),
    "refund": Wording("A mistake costs points once: {tasks} earned more with a working {lent} in place of yours."),
    "given_changed": Wording("'{file}' is a given file, so your changes to it were not used. Put your code elsewhere."),
    "untouched": Wording(
        "These files are the starter, with no task written yet. Is your work saved, and in this folder?",
        "The work is the untouched starter",
        "Ask whether the wrong folder was handed in.",
    ),
}


class Note:
    """Something to say, such as Note("graded_as", file="Lists.py", module="lists")."""

    def __init__(self, kind: str, **facts: Any) -> None:
        self.kind, self.facts, self.wording = kind, facts, NOTES[kind]

    @property
    def flagged(self) -> bool:
        """Whether staff are told of it."""
        return bool(self.wording.cause)

    def __str__(self) -> str:
        return self.wording.sentence.format_map(self.facts | {"near": misspelt(self.facts.get("near", ""))})


def misspelt(near: str) -> str:
    """Return a sentence that offers a name as a misspelling, if there is such a name."""
    return f" There is '{near}': is it misspelt?" if near else ""


def listed(names: list[str]) -> str:
    """Return a few names in quotes."""
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(f"'{name}'" for name in sorted(names)[:5]) + more
