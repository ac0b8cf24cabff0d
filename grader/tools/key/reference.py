"""Ask the solution for answers: to cases that are written with none, and to generated calls.

A generated call is asked all that its peers, the written cases of its check, are asked.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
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
from ...engine.model.fault import Fault
from ...engine.model.reply import Reply
from ...engine.report.fault_words import fault_sentence
from ...engine.running.student_code import StudentCode
from ...engine.running.watchdog import Clock
from ...engine.running.wire import from_wire, to_wire, why_it_cannot_cross
from ...engine.worker.protocol import Mode
from ...rubric import Case, Task

SECONDS = 60  # for all the calls of one check
RETURNED = None  # among kinds of answer, the value that a call returns
OUTPUT = [Prints(""), Writes("", "")]  # the kinds of answer that have the worker watch all it can
WORD = re.compile(r"-?\d+(?:[.,]\d+)*%?|\w+")
UNCLEAR = (
    "calls with no answers, and it cannot be told what they must show: in {call} "
    "the solution also prints {word!r}. Have it return (call, shows(...)) pairs."
)
Tried = list[tuple[Case, Reply]]  # cases, each with what the solution did


class NoAnswer(Exception):
    """What the solution does with a call cannot be made into its answer. The text says why."""


@dataclass
class Reference(StudentCode):
    """The solution in a worker. The replies that answer a check's cases also serve for its proof."""

    # By the ids of some cases, since two checks may ask different things of the very same calls.
    kept: dict[tuple[int, ...], tuple[Tried, bytes]] = field(default_factory=dict)

    def solve(self, task: Task, cases: list[Case], peers: Tried) -> Tried:
        """Return some cases with answers of the kinds that their peers have, or raise NoAnswer."""
        tried = self.attempt(task, cases, peers, SECONDS)
        solved = [(answered(case, reply, task, peers), reply) for case, reply in tried]
        self.kept[tuple(id(case) for case, _ in solved)] = solved, self.said
        return solved

    def solve_some(self, task: Task, calls: list[Call], peers: Tried, seconds: float = SECONDS) -> Tried:
        """Return those of some calls that the solution has an answer to, as cases."""
        solved = []
        for case, reply in self.attempt(task, [Case(call) for call in calls], peers, seconds):
            with suppress(NoAnswer):
                solved.append((answered(case, reply, task, peers), reply))
        return solved

    def attempt(self, task: Task, cases: list[Case], peers: Tried, seconds: float) -> Tried:
        """Return each case with its reply. If the worker ends, that is only the case that ended it."""
        effects = asked_by(peers, Effect)
        watched = Several(OUTPUT) if effects or not peers else RETURNED
        asked = [case if case.is_answered else Case(case.call, watched) for case in cases]
        replies = super().answer(task, asked, Clock(seconds), "all") if cases else []
        tried = []
        for case, reply in zip(cases, replies, strict=False):
            fault = reply.fault.kind if reply.fault else ""
            may_wait = reply.asked_again and (fault == "more_input" or AsksAgain() in effects)
            if may_wait and not case.is_answered:  # see what it has done by then
                stopped = Case(case.call, Several([*OUTPUT, AsksAgain()]))
                reply, self.said = super().answer(task, [stopped], Clock(seconds))[0], b""
            if fault != "lost":
                tried.append((case, reply))
        return tried

    def answer(self, task: Task, cases: Sequence[Case], clock: Clock, mode: Mode = "judge") -> list[Reply]:
        ids = tuple(map(id, cases))
        if ids not in self.kept:
            return super().answer(task, cases, clock, mode)
        solved, self.said = self.kept.pop(ids)
        replies = [reply for _, reply in solved]
        # Copies, since these values are also the expected ones, and a check may change them.
        for index, reply in enumerate(replies):
            if isinstance(reply.value, list | dict | set | tuple):
                copy = from_wire(to_wire(reply.value), self.course.shapes)
                replies[index] = replace(reply, value=copy)
        return replies


def answered(case: Case, reply: Reply, task: Task, written: Tried) -> Case:
    """Return a case with the solution's answers, unless it has its own."""
    case.call.lines_read = reply.lines_read
    if case.is_answered:
        return case
    peers = [pair for pair in written if pair[0].call.target == case.call.target]
    if any(peer.call.is_open for peer, _ in peers) or not written:
        kinds = all_that_it_does(case.call, reply, task)
    else:
        kinds = kinds_asked(case.call, reply, peers)
    if reply.fault and not is_excused(reply.fault, kinds):
        raise NoAnswer(f"{case.call}, which the solution fails: {fault_sentence(reply.fault)}")
    expected = as_one([answer for kind in kinds for answer in answers_of(kind, case.call, reply, peers)])
    if problem := why_it_cannot_cross(expected):
        raise NoAnswer(f"{case.call}, to which the solution's answer is no use: {problem}.")
    return Case(case.call, expected)


def asked_by(peers: Tried, kind: type) -> list[Any]:
    """Return the answers of one kind that some cases have."""
    answers = [each for case, _ in peers for each in each_answer(case.expected)]
    return [each for each in answers if isinstance(each, kind)]


def is_excused(fault: Fault, answers: Sequence[Any]) -> bool:
    """Return whether one of some answers expects a fault."""
    return any(isinstance(each, Effect) and each.excuses(fault) for each in answers)


def all_that_it_does(call: Call, reply: Reply, task: Task) -> list[Any]:
    """Return the kinds of answer of a case that is written with none."""
    if reply.fault:
        endings = {"raised": Raises(reply.fault.type), "exit": Exits(0), "more_input": AsksAgain()}
        return [endings.get(reply.fault.kind), *OUTPUT]
    if call.target.kind == "program":
        return OUTPUT
    if reply.after and not task.may_change:
        then, now = arguments_then_and_now(call, reply)[0]
        if not close(now, then, TOLERANCE):
            return [RETURNED, Changes(None), *OUTPUT]
    return [RETURNED, *OUTPUT]


def kinds_asked(call: Call, reply: Reply, peers: Tried) -> list[Any]:
    """Return each kind of answer that is asked by the written cases which end as this call does."""
    kinds: dict[type, Any] = {}
    for case, theirs in peers:
        answers = each_answer(case.expected)
        ends_alike = is_excused(reply.fault, answers) if reply.fault else not theirs.fault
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
        asked = {each.file for each in asked_by(peers, Writes)}
        incidental = {name for _, theirs in peers for name in theirs.files or {}} - asked
        names = ({*(reply.files or {})} - incidental) | (asked & call.files.keys())
        return [Writes("", name).seen(call, reply) for name in sorted(names)]
    if isinstance(kind, Shows):
        trimmings = {word for case, theirs in peers for word in words_not_asked_for(case, theirs)}
        return [Shows(tuple(word for word in WORD.findall(reply.screen) if word not in trimmings))]
    return [kind.seen(call, reply)]


def words_not_asked_for(case: Case, reply: Reply) -> set[str]:
    """Return the words that the solution prints around those which a written case `shows`."""
    asked = " ".join(piece for each in asked_by([(case, reply)], Shows) for piece in each.value)
    others = set(WORD.findall(reply.screen)) - set(WORD.findall(asked)) if asked else set()
    given = set(WORD.findall(repr(case.call))) - {case.call.target.module}
    for word in sorted(others):
        if word in given or word[-1].isdigit():  # so it would differ from run to run
            raise NoAnswer(UNCLEAR.format(call=case.call, word=word))
    return others
