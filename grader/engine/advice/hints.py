"""Tell which known mistake, if any, explains all of a student's answers to a task."""

import re
from dataclasses import dataclass
from typing import Any

from ...answers import agrees, answering
from ...rubric import Case, Task
from ..model.reply import Reply
from ..running.student_code import StudentCode
from .general_hints import CHANGES, Diagnosis, fits, general_mistake


@dataclass
class Symptoms:
    """What one known mistake answers to a task's probes, and the question that it earns."""

    name: str
    hint: str
    answers: list[Any]  # each in a list of one; an empty list where it raises
    raises: str  # a pattern for the text of what it raises


@dataclass
class HintTable:
    """The calls that tell a task's known mistakes apart. It holds numbers and questions, and no code."""

    probes: list[list[Case]]  # check by check
    mistakes: list[Symptoms]

    def examine(self, code: StudentCode, task: Task) -> list[Reply]:
        """Return a submission's answers to the probes, or as many as it gave in time."""
        replies: list[Reply] = []
        for cases in self.probes:
            answers = code.answer(task, cases, code.clock(task.part), "all")
            answers = [answering(reply, case, task) for reply, case in zip(answers, cases, strict=False)]
            if len(answers) < len(cases) or any(answer.fault and answer.fault.costly for answer in answers):
                break
            replies += answers
        return replies

    def diagnose(self, task: Task, replies: list[Reply]) -> Diagnosis:
        """Return the mistake that explains these answers. A wrong hint is worse than none, so any doubt gives none."""
        cases = [case for cases in self.probes for case in cases]
        if not cases or len(replies) != len(cases):
            return Diagnosis()
        pairs = list(zip(cases, replies, strict=True))
        if any(reply.changed for reply in replies):
            return Diagnosis("changes what it is given", CHANGES)
        if all(not reply.fault and fits(task, case, reply.value, case.expected) for case, reply in pairs):
            return Diagnosis()  # these calls do not show what is wrong
        known = [mistake for mistake in self.mistakes if explains(task, mistake, pairs)]
        if known:
            return Diagnosis(known[0].name, known[0].hint) if len({each.hint for each in known}) == 1 else Diagnosis()
        return general_mistake(task, pairs)


def explains(task: Task, mistake: Symptoms, pairs: list[tuple[Case, Reply]]) -> bool:
    """Return whether a mistake gives what the student gave, on every probe."""
    for answer, (case, reply) in zip(mistake.answers, pairs, strict=True):
        if reply.fault:
            if answer or not mistake.raises or not re.search(mistake.raises, reply.fault.exception):
                return False
        elif not answer or not fits(task, case, reply.value, answer[0]):
            return False
    return True


def is_right(task: Task, case: Case, reply: Reply) -> bool:
    """Return whether a reply answers a case. A task's own comparison may raise on an odd one."""
    try:
        reply = answering(reply, case, task)
        return not (reply.fault or reply.changed) and agrees(task, case.call, reply.value, case.expected)
    except Exception:
        return False
