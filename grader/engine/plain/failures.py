"""Turn what a plain test has raised into an outcome, while its stand-ins can still be asked to show themselves."""

import linecache
import re
from contextlib import suppress
from dataclasses import replace
from traceback import walk_tb
from typing import Any

from ...answers import Failure
from ..model.fault import Fault
from ..model.outcome import Forbidden, Outcome, Unmet, Unusable, Withheld
from ..running.deadline import TooLong
from .fence import Stopped
from .link import ENDS_THE_RUN, Link
from .transcript import Step, lines_to_paste, steady

LONGEST = 2000  # characters of a message or a value
COMPARISONS = ("assertEqual", "assertAlmostEqual", "assertCountEqual")


def failure_of(error: BaseException | None, link: Link) -> Failure:
    """Return the failure of a test that has raised, or has been stopped, with all that the student may be told."""
    steps = list(link.transcript.steps)  # before more are made to word it
    cause: Any = link.fence.cause or error
    if id(cause) in link.faults:
        cause = link.faults[id(cause)]
    elif isinstance(link.fence.cause, ENDS_THE_RUN):
        raise cause
    elif isinstance(cause, str):
        cause = Unusable(cause)
    elif isinstance(cause, TooLong | MemoryError):
        link.drop()
        cause = Fault("timeout", number=link.tape.clock.seconds)
    elif isinstance(cause, BaseException):
        cause, steps = unmet(cause, link, steps)
    outcome = Outcome(cause.status if isinstance(cause, Fault) else "failed", cause)
    if isinstance(cause, Forbidden):
        return Failure(outcome, None, None)
    if outcome.status != "todo":
        lines, typed = link.transcript.examples or lines_to_paste(steps), link.transcript.typed[:20]
        outcome = replace(outcome, lines=tuple(lines), typed=tuple(typed), printed=link.printed)
    fault = cause.fault if isinstance(cause, Unmet) else outcome.fault
    if link.test.hidden and not link.is_survey:
        outcome = Outcome(outcome.status, Withheld(outcome))
    return Failure(outcome, None, fault)


def unmet(error: BaseException, link: Link, steps: list[Step]) -> tuple[Unmet, list[Step]]:
    """Return what a test has found wrong, and the steps as far as any answer that it has compared."""
    fault, message = link.faults.get(id(error.__context__)), text_of(error)
    pair, remark = link.transcript.compared, f"\n{message}".partition("\nassert ")[0]
    if not isinstance(error, AssertionError):
        pair, message = [], f"{type(error).__name__}: {message}"
    line = ""
    for frame, number in walk_tb(error.__traceback__):
        code, names = frame.f_code, frame.f_locals
        if code.co_filename in link.fence.files:
            line = linecache.getline(code.co_filename, number).strip()
        elif code.co_name in COMPARISONS and "first" in names:
            pair, remark = [names["first"], names["second"]], text_of(names["msg"] or "")
    # The side that a step gave is the student's answer. If both are, it takes the last step to tell.
    ends = [max((at for at, step in enumerate(steps, 1) if step.value is side), default=0) for side in pair]
    if ends.count(0) == 1 or (any(ends) and ends[0] == len(steps)):
        gave, expected = (text_of(side, repr) for side in (pair if ends[0] else pair[::-1]))
        return Unmet(remark.strip(), gave=gave, expected=expected, fault=fault), steps[: max(ends)]
    return Unmet(re.sub(r"\n *\+ +(where|and) .*", "", message), line, fault=fault), steps


def text_of(value: Any, words: Any = str) -> str:
    """Return the start of a value's text, which the student's own code may compute."""
    with suppress(Exception, Stopped):
        return steady(words(value)[:LONGEST])
    return "<it cannot be shown>"
