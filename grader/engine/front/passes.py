"""Remember the answers that pytest has passed. Right work mostly gives the same ones, down to the last byte."""

from hashlib import sha256

from ...answers import Answers
from ...calls import Call
from ...rubric import Case, Check


class Passes:
    """Every case is still put to every student. What is spared is judging the very same replies again."""

    def __init__(self) -> None:
        self.known: set[tuple[Check, Call, bytes]] = set()

    def has(self, answers: Answers) -> bool:
        """Ask for a check's replies, for as long as they are ones that have passed. Return whether all of them are."""
        batches = batches_of(answers)
        for cases in batches:
            answers.fetch(cases)
            if not all(answers.said) or key_of(answers.check, batches, answers.said) not in self.known:
                return False
        return bool(batches)

    def add(self, answers: Answers) -> None:
        """Keep the replies to a check that has just passed."""
        batches = batches_of(answers)
        if len(answers.said) == len(batches) and all(answers.said):
            self.known |= {key_of(answers.check, batches, answers.said[: index + 1]) for index in range(len(batches))}


def batches_of(answers: Answers) -> list[list[Case]]:
    """Return a check's written cases, and its generated ones if it has any."""
    return [cases for cases in (answers.check.cases, answers.generated()) if cases]


def key_of(check: Check, batches: list[list[Case]], said: list[bytes]) -> tuple[Check, Call, bytes]:
    """Return what stands for some replies to a check. Its last call tells the cases of one seed from another's."""
    return check, batches[-1][-1].call, sha256(b"".join(said)).digest()
