"""Ask the solution for answers: to cases that are written with none, and to generated calls."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...calls import Call
from ...cases import (
    AsksAgain,
    Changes,
    Effect,
    Exits,
    Prints,
    Raises,
    Several,
    Shows,
    Writes,
    arguments_then_and_now,
    as_one,
    each_answer,
)
from ...compare import TOLERANCE, close
from ...engine.model.reply import Reply
from ...engine.report.fault_words import fault_sentence
from ...engine.running.student_code import StudentCode
from ...engine.running.watchdog import Clock
from ...engine.running.wire import from_wire, to_wire, why_it_cannot_cross
from ...engine.worker.protocol import Mode
from ...rubric import Case, Task

SECONDS = 60  # for all the calls of one check
RETURNED = None  # among kinds of answer, the value that a call returns
EVERYTHING = Several([Prints(""), Writes("", "")])  # has the worker watch all that it can
CHANGEABLE = (list, dict, set, tuple)
WORD = re.compile(r"-?\d+(?:[.,]\d+)*%?|\w+")
Tried = list[tuple[Case, Reply]]  # cases, each with what the solution did


class NoAnswer(Exception):
    """What the solution does with a call cannot be made into its answer. The text says why."""


@dataclass
class Reference(StudentCode):
    """The solution in a worker. The replies that gave a check its answers also serve for that check's proof."""

    known: dict[int, tuple[Sequence[Case], list[Reply], bytes]] = field(default_factory=dict)  # by the list's id

    def answer(self, task: Task, cases: Sequence[Case], clock: Clock, mode: Mode = "judge") -> list[Reply]:
        if id(cases) not in self.known:
            return super().answer(task, cases, clock, mode)
        _, replies, self.said = self.known.pop(id(cases))
        # Copies, since these values are also the expected ones, and a check may change what it is given.
        return [self.copy_of(reply) if isinstance(reply.value, CHANGEABLE) else reply for reply in replies]

    def copy_of(self, reply: Reply) -> Reply:
        """Return a reply with a value of its own."""
        return replace(reply, value=from_wire(to_wire(reply.value), self.course.shapes))

    def attempt(self, task: Task, cases: list[Case], peers: Tried, seconds: float = SECONDS) -> Tried:
        """Return each case with the solution's reply. If the worker ends, that is only the case which ended it."""
        kinds = [each for case, _ in peers for each in each_answer(case.expected)]
        watched = EVERYTHING if not peers or any(isinstance(each, Effect) for each in kinds) else RETURNED
        asked = [case if case.is_answered else Case(case.call, watched) for case in cases]
        replies = self.answer(task, asked, Clock(seconds), "all") if cases else []
        tried = [pair for pair in zip(cases, replies, strict=False) if not has_fault(pair[1], "lost")]
        for index, (case, reply) in enumerate(tried):
            may_wait = has_fault(reply, "more_input") or AsksAgain() in kinds
            if reply.asked_again and may_wait and not case.is_answered:  # see what it has done by then
                stopped = Case(case.call, Several([*EVERYTHING, AsksAgain()]))
                tried[index] = case, self.answer(task, [stopped], Clock(seconds))[0]
                self.said = b""
        return tried


def has_fault(reply: Reply, kind: str) -> bool:
    """Return whether a reply is a fault of some kind."""
    return reply.fault is not None and reply.fault.kind == kind


def answered(case: Case, reply: Reply, task: Task, written: Tried) -> Case:
    """Return a case with the solution's answers, unless it has its own. It asks all that the written cases ask."""
    case.call.lines_read = reply.lines_read
    if case.is_answered:
        return case
    peers = [pair for pair in written if pair[0].call.target == case.call.target]
    if any(peer.call.is_open for peer, _ in peers) or not written:
        kinds = all_that_it_does(case.call, reply, task)
    else:
        kinds = kinds_asked(case.call, reply, peers)
    if reply.fault and not any(isinstance(kind, Effect) and kind.excuses(reply.fault) for kind in kinds):
        raise NoAnswer(f"{case.call}, which the solution fails: {fault_sentence(reply.fault)}")
    expected = as_one([answer for kind in kinds for answer in answers_of(kind, case.call, reply, peers)])
    if problem := why_it_cannot_cross(expected):
        raise NoAnswer(f"{case.call}, to which the solution's answer is no use: {problem}.")
    return Case(case.call, expected)


def all_that_it_does(call: Call, reply: Reply, task: Task) -> list[Any]:
    """Return the kinds of answer of a case that is written with none."""
    kinds: list[Any] = [Prints(""), Writes("", "")]
    if reply.fault:
        endings = {"raised": Raises(reply.fault.type), "exit": Exits(0), "more_input": AsksAgain()}
        return [endings.get(reply.fault.kind), *kinds]
    if call.target.kind == "program":
        return kinds
    if reply.after and not task.may_change:
        then, now = arguments_then_and_now(call, reply)[0]
        if not close(now, then, TOLERANCE):
            return [RETURNED, Changes(None), *kinds]
    return [RETURNED, *kinds]


def kinds_asked(call: Call, reply: Reply, peers: Tried) -> list[Any]:
    """Return one of each kind of answer that is asked by the written cases which end as this call does."""
    kinds: dict[type, Any] = {}
    for case, theirs in peers:
        answers = each_answer(case.expected)
        if reply.fault:
            ends_alike = any(isinstance(each, Effect) and each.excuses(reply.fault) for each in answers)
        else:
            ends_alike = not theirs.fault
        for each in answers if ends_alike else ():
            kind = each if isinstance(each, Effect) else RETURNED
            kinds.setdefault(type(kind), kind)
    return list(kinds.values()) or [Exits(0) if call.target.kind == "program" else RETURNED]


def answers_of(kind: Any, call: Call, reply: Reply, peers: Tried) -> list[Any]:
    """Return the answers of one kind that a reply gives."""
    if kind is RETURNED:
        return [reply.value]
    if isinstance(kind, Raises):
        return [kind if kind.seen(call, reply) == kind else Raises(kind.value)]
    if isinstance(kind, Writes):
        asked = {each.file for case, _ in peers for each in each_answer(case.expected) if isinstance(each, Writes)}
        incidental = {name for _, theirs in peers for name in theirs.files or {}} - asked
        names = ({*(reply.files or {})} - incidental) | (asked & call.files.keys())
        return [Writes("", name).seen(call, reply) for name in sorted(names)]
    if isinstance(kind, Shows):
        trimmings = {word for case, theirs in peers for word in words_not_asked_for(case, theirs)}
        return [Shows(tuple(word for word in WORD.findall(reply.screen) if word not in trimmings))]
    return [kind.seen(call, reply)]


def words_not_asked_for(case: Case, reply: Reply) -> set[str]:
    """Return the words that the solution prints around those which a written case `shows`."""
    pieces = [piece for each in each_answer(case.expected) if isinstance(each, Shows) for piece in each.value]
    others = set(WORD.findall(reply.screen)) - set(WORD.findall(" ".join(pieces))) if pieces else set()
    given = set(WORD.findall(repr(case.call)))
    if varying := sorted(word for word in others if word in given - {case.call.target.module} or word[-1].isdigit()):
        raise NoAnswer(
            f"calls with no answers, and it cannot be told what they must show: "
            f"in {case.call} the solution also prints {varying[0]!r}. Have it return (call, shows(...)) pairs."
        )
    return others
