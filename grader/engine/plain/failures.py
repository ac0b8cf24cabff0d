"""Turn what a plain test has raised into an outcome, while its stand-ins can still be asked to show themselves."""

import linecache
import re
from contextlib import suppress
from dataclasses import replace
from traceback import walk_tb
from typing import Any

from ...answers import Failure
from ..model.fault import Fault
from ..model.outcome import Cause, Forbidden, Outcome, Unmet, Unusable, Withheld
from ..running.deadline import TooLong
from .examples import WrongOutput
from .fence import Stopped
from .link import ENDS_THE_RUN, Link
from .transcript import steady

LONGEST = 2000  # characters of a message or a value


def failure_of(error: BaseException | None, link: Link, is_hidden: bool) -> Failure:
    """Return the failure of a test that has raised, or has been stopped."""
    link.transcript.is_open = False
    lines = link.transcript.lines()
    cause: Any = link.fence.cause or error
    if isinstance(error, WrongOutput):
        lines = tuple(source.removeprefix(">>> ").rstrip() for source in error.sources)
        cause = error.error or Unmet(gave=text_of(error.gave.rstrip()), expected=error.expected.rstrip())
    if isinstance(cause, ENDS_THE_RUN) and cause is link.fence.cause and id(cause) not in link.faults:
        raise cause
    if isinstance(cause, str):
        cause = Unusable(cause)
    elif isinstance(cause, TooLong | MemoryError) and id(cause) not in link.faults:
        link.drop()
        cause = Fault("timeout", number=link.clock.seconds)
    elif isinstance(cause, BaseException) and id(cause) in link.faults:
        cause = link.faults[id(cause)][1]
    elif isinstance(cause, BaseException):
        cause, gave = unmet(cause, link)
        lines = lines if isinstance(error, WrongOutput) else link.transcript.lines(gave)
    return failure_for(cause, lines, link, is_hidden)


def failure_for(cause: Cause, lines: tuple[str, ...], link: Link, is_hidden: bool) -> Failure:
    """Return a failure, with as much as the student may be told."""
    fault = cause if isinstance(cause, Fault) else cause.fault if isinstance(cause, Unmet) else None
    outcome = Outcome(cause.status if isinstance(cause, Fault) else "failed", cause)
    if outcome.status != "todo" and not isinstance(cause, Forbidden):
        outcome = replace(outcome, lines=lines, typed=tuple(link.transcript.typed[:20]), printed=link.printed)
    if is_hidden and not isinstance(cause, Forbidden):
        outcome = Outcome(outcome.status, Withheld(outcome))
    return Failure(outcome, None, fault)


def unmet(error: BaseException, link: Link) -> tuple[Unmet, tuple[Any, ...]]:
    """Return what a test has found wrong. If it compared an answer of the student's, return that answer too."""
    frames = list(walk_tb(error.__traceback__))
    own = [(frame.f_code.co_filename, line) for frame, line in frames if frame.f_code.co_filename in link.fence.files]
    line = linecache.getline(*own[-1]).strip() if own else ""
    message = (
        text_of(error, str) if isinstance(error, AssertionError) else f"{type(error).__name__}: {text_of(error, str)}"
    )
    context = error.__context__
    fault = link.faults[id(context)][1] if id(context) in link.faults else None
    pair, remark = (
        link.transcript.compared[-2:] if isinstance(error, AssertionError) else [],
        ("\n" + message).partition("\nassert ")[0],
    )
    for frame, _ in frames:
        if (
            frame.f_code.co_name in ("assertEqual", "assertAlmostEqual", "assertCountEqual")
            and "first" in frame.f_locals
        ):
            pair, remark = (
                [frame.f_locals["first"], frame.f_locals["second"]],
                text_of(frame.f_locals["msg"] or "", str),
            )
    answers = [each for each in pair if any(step.value is each for step in link.transcript.steps)]
    if len(answers) == 1 or (answers and pair[0] is link.transcript.steps[-1].value):
        gave, expected = pair if answers[0] is pair[0] else pair[::-1]
        return Unmet(remark.strip(), "", text_of(gave, repr), text_of(expected, repr), fault), (gave,)
    return Unmet(re.sub(r"\n *\+ +(where|and) .*", "", message), line, fault=fault), ()


def text_of(value: Any, words: Any = str) -> str:
    """Return the start of a value's text, which the student's own code may compute."""
    with suppress(Exception, Stopped):
        return steady(words(value)[:LONGEST])
    return "<it cannot be shown>"
