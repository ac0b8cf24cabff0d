"""Remember the answers that pytest has passed. Right work mostly gives the same ones, down to the last byte."""

import json

from ...answers import Answers
from ...rubric import Case
from ..worker.protocol import Request

MOST_KEPT = 2**24  # bytes


class Passes:
    """Every case is still put to every student. What is spared is reading and judging the very same replies again."""

    def __init__(self) -> None:
        # By a check and the replies to it so far: each batch of replies that has come next, in a run that passed.
        self.next: dict[tuple[object, ...], set[bytes]] = {}
        self.room = MOST_KEPT

    def has(self, answers: Answers) -> bool:
        """Ask for a check's replies, for as long as they are ones that have passed. Return whether all of them are."""
        code, batches = answers.code, batches_of(answers)
        for cases in batches:
            familiar = code.familiar = self.next.get(key_of(answers, answers.said), set())
            try:
                answers.fetch(cases)
            finally:
                code.familiar = ()
            if code.said not in familiar:  # then the check must see the familiar ones before it too
                for index, said in enumerate(answers.said[:-1]):
                    answers.fetched[index] = code.read(json.loads(said), Request())
                return False
        return bool(batches)

    def add(self, answers: Answers) -> None:
        """Keep the replies to a check that has just passed."""
        if len(answers.said) == len(batches_of(answers)) and all(answers.said) and self.room > 0:
            for index, said in enumerate(answers.said):
                self.next.setdefault(key_of(answers, answers.said[:index]), set()).add(said)
                self.room -= len(said)


def batches_of(answers: Answers) -> list[list[Case]]:
    """Return a check's written cases, and its generated ones if it has any."""
    return [cases for cases in (answers.check.cases, answers.generated()) if cases]


def key_of(answers: Answers, said: list[bytes]) -> tuple[object, ...]:
    """Return what stands for a check and some replies to it. Its last call tells one seed's cases from another's."""
    return answers.check, batches_of(answers)[-1][-1].call, *said
