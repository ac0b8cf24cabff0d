"""What a report says of a submission as a whole. A Note holds the facts, and its kind chooses the sentence."""

from ..model.note import Note
from ..model.report import Report
from .file_notes import FILE_NOTES
from .harmless import harmless_line
from .wording import Wording

RESCUED = "Part of a file was left out", "The rest was graded. Adjust the mark if the slip should cost more, or less."
NOTES = FILE_NOTES | {
    "rescued_statement": Wording(
        "{place} was skipped: `{code}`. {why} Mend or delete it. Trials of your own belong under: "
        'if __name__ == "__main__":',
        *RESCUED,
    ),
    "rescued_unreadable": Wording("{place} was skipped, since Python cannot read it. {why} It is: {code}", *RESCUED),
    "rescued_told": Wording(
        "{place} was left out{with_function}, since Python cannot read it. The rest of the file was graded.", *RESCUED
    ),
    "rescued_trial": Wording(
        "{place} gives the name {name} a value, which hides the {name} that your code needs. "
        "That was undone for grading. Use another name there."
    ),
    "rescued_import": Wording(
        "{place} was skipped: `{code}`. {why} Mend or delete it. Only code that needs it fails.", *RESCUED
    ),
    "rescued_function": Wording(
        "{place}, in {name}: {why} Mend that first. The rest of the file was graded. The line is: {code}",
        *RESCUED,
    ),
    "rescued_annotation": Wording(
        "{place}: a type annotation was skipped. {why} Put it in quotes, or delete it.", *RESCUED
    ),
    "more_rescued": Wording("{count} more parts of your files were skipped.", *RESCUED),
    "newer_python": Wording(
        "This was graded by Python {running}, and {place} may need Python {needed} or later.",
        "The work may need a newer Python",
        "Grade again with that Python, or hold to the one that your course states.",
    ),
    "other_python": Wording("This run used Python {running}. The course's official run is to use Python {stated}."),
    "refund": Wording("A mistake costs points once: {tasks} earned more with a working {lent} in place of yours."),
    "hidden_tests": Wording("The official run also has hidden tests, which are worth {points} more points."),
    "given_changed": Wording("'{file}' is a given file, so your changes to it were not used. Put your code elsewhere."),
    "answer_table": Wording(
        "{task} has the answers of the written cases in its text, and is wrong on a call near them: {call}. "
        "A person will look at it.",
        "The work may be a table of the written answers",
        "Read the task's code. Accept the grade, or override it.",
    ),
    "untouched": Wording(
        "These files are the starter, with no task written yet. Is your work saved, and in this folder?",
        "The work is the untouched starter",
        "Ask whether the wrong folder was handed in.",
    ),
}


def sentence_of(note: Note) -> str:
    """Return a note in words."""
    facts = {name: sentence_of(fact) if isinstance(fact, Note) else fact for name, fact in note.facts.items()}
    return harmless_line(NOTES[note.kind].sentence.format_map(facts | {"near": misspelt(facts.get("near", ""))}))


def is_flagged(note: Note) -> bool:
    """Return whether staff are told of a note."""
    return bool(NOTES[note.kind].cause)


def notes_of(report: Report) -> list[str]:
    """Return all of a report's notes in words."""
    return [sentence_of(note) for note in report.remarks]


def attention_of(report: Report) -> list[str]:
    """Return those that a person should act on."""
    return [sentence_of(note) for note in report.remarks if is_flagged(note)]


def misspelt(near: str) -> str:
    """Return a sentence that offers a name as a misspelling, if there is such a name."""
    return f" There is '{near}': is it misspelt?" if near else ""
