"""Put a check's outcome into words. One formatter here serves every check."""

import shlex
from dataclasses import replace
from functools import lru_cache
from os.path import commonprefix
from typing import Any

from ...answers import has_form
from ...calls import Call, Opaque, Thing, is_missing, show
from ...cases import Changes, Effect, each_answer
from ...compare import alike, other_type
from ..advice.answers import explain_answer
from ..advice.slips import explain_slip
from ..model.fault import Fault
from ..model.outcome import (
    Changed,
    Forbidden,
    Hidden,
    NotRun,
    Outcome,
    OwnMistake,
    Unloadable,
    Unmet,
    Unread,
    Unusable,
    Unused,
    Waits,
    Withheld,
    WrongAnswer,
)
from ..model.report import CheckReport
from ..worker.values import EMPTY
from .fault_words import SENTENCES, fault_lines, frame_line
from .harmless import harmless_line, harmless_output
from .pasting import lines_to_paste

LONGEST_VALUE = 600  # characters
LEAVE_ARGUMENTS = "A call must leave its object and its arguments as they were."
LEAVE_ANSWERS = (
    "That was the answer of the call before. Make a new object each time, and store its values on self, not the class."
)
AT_IMPORT = 'Code outside a function runs on import. Put your own trials under: if __name__ == "__main__":'
REMEMBERS = "By itself the last call is right. What does your code keep from one call to the next?"
LAST_POINT = "The task's last point needs all of its checks to pass."
CURES = {
    "subprocess": "The test starts a program, which would not be confined. Check the file with PART.program().",
    "source": "The test reads or runs the student's file itself. To run it, import it, or use PART.program(). "
    "To check how it is written, use forbid= and require=.",
    "exec": "The test runs text as code, with eval, exec or pickle. Compare the text itself.",
    "files": "The test uses a file outside its own folder. Put the file beside the test, or among the given files.",
    "network": "The test uses the network. Patch what fetches, or put the data beside the test.",
}
NOT_RUN = {
    "not_chosen": "Not run this time.",
    "after_timeout": "Not run, since an earlier check of this task never finished.",
    "after_import": "Not run.",
}


@lru_cache(maxsize=512)
def message_for(check: CheckReport) -> str:
    """Return a check's outcome in words."""
    return LAST_POINT if check.status == "passed" and check.score < check.max_score else message_of(check.outcome)


def feedback_for(check: CheckReport) -> str:
    """Return a check's message, and then its hint and its clues."""
    hint = f"Hint: {check.hint}" if check.hint else ""
    return "\n".join(filter(None, [message_for(check), hint, clues_for(check)]))


def clues_for(check: CheckReport) -> str:
    """Return what running a check again has shown: the line to look at, a smaller call, and what its run shows."""
    clues = check.outcome.clues
    if not clues:
        return ""
    lines = []
    if pointer := clues.pointer:
        lines += [harmless_line(f"Look at {pointer.file}, line {pointer.line}: {pointer.code}", 300), pointer.question]
    return "\n".join([*lines, *smaller_lines(check), *map(harmless_line, clues.facts)])


def smaller_lines(check: CheckReport) -> list[str]:
    """Return the smaller call that fails as a check's first failure does, if there is one."""
    smaller = check.outcome.clues.smaller
    if not smaller:
        return []
    if smaller.fault:  # its lines and its advice are those of the first
        return ["A smaller call fails on the same line:", message_of(replace(smaller, cause=None, printed=""))]
    return ["A smaller call fails too:", message_of(smaller, advises=False)]


def compared(outcome: Outcome) -> tuple[Any, Any] | None:
    """Return what a wrong answer gave, or None if that has the wrong form, and what was expected."""
    answer = outcome.cause
    if not isinstance(answer, WrongAnswer) or answer.by_laws:
        return None
    gave = answer.gave if has_form(answer.gave, answer.expected) else None
    return harmless_line(gave) if isinstance(gave, str) else gave, answer.expected


def message_of(outcome: Outcome, advises: bool = True) -> str:
    """Return the call, what went wrong with it, what it printed, and any failing task that it calls."""
    if outcome.status == "todo" and not outcome.fault:
        return SENTENCES["unwritten"]
    call, printed = outcome.call, harmless_output(outcome.printed)
    if call and call.target.kind == "program":
        lines = [*files_lines(call), harmless_line(f"$ {command_of(call)}"), *filter(None, [printed])]
        return "\n".join([*lines, *typed_lines(call), *cause_lines(outcome, advises), *suspect_lines(outcome)])
    lines = [harmless_line(line) for each in outcome.lines for line in f">>> {each}".split("\n")]
    if outcome.typed:
        lines.append(f"typed     {', '.join(map(shown, outcome.typed))}")
    if call:
        shows_first = any(isinstance(each, Changes) for each in each_answer(outcome.expected))
        if isinstance(outcome.cause, WrongAnswer):
            shows_first = isinstance(outcome.cause.expected, Changes)
        pasted = [line for earlier in outcome.earlier for line in lines_to_paste(earlier)]
        pasted += lines_to_paste(call, shows_first)
        lines += [*files_lines(call), *(f">>> {line}" for line in pasted), *typed_lines(call)]
    lines += cause_lines(outcome, advises)
    if outcome.earlier:
        lines.append(REMEMBERS)
    if printed:
        lines += ["printed", printed]
    return "\n".join(lines + suspect_lines(outcome))


def command_of(call: Call) -> str:
    """Return what starts a program in a terminal."""
    return shlex.join(["python", f"{call.target.module}.py", *call.argv])


def files_lines(call: Call) -> list[str]:
    """Return the files that a call is made among."""
    return [f"The file {shown(name)} holds {shown(text)}" for name, text in call.files.items()]


def typed_lines(call: Call) -> list[str]:
    """Return the line that lists what is typed, if anything is."""
    typed = [line for step in call.steps for line in step.typed or []]
    return [f"typed     {', '.join(map(shown, typed))}"] if typed else []


def suspect_lines(outcome: Outcome) -> list[str]:
    """Return the line that names a failing task which this one calls, if there is one."""
    return [f"It calls {outcome.suspect}, which fails too. Fix that first."] if outcome.suspect else []


def advice_on(outcome: Outcome) -> str:
    """Return the sentence of an outcome's message that explains a slip in Python, if it has one."""
    answer, call = outcome.cause, outcome.call
    if outcome.fault:
        return harmless_line(explain_slip(outcome.fault, call, outcome.clues))
    if not isinstance(answer, WrongAnswer) or answer.remark or isinstance(answer.expected, Effect):
        return ""
    if outcome.status == "todo" or (call and call.task != answer.task.id):
        return ""
    return harmless_line(explain_answer(answer, call, outcome.clues))


def cause_lines(outcome: Outcome, advises: bool) -> list[str]:
    """Return what went wrong."""
    match outcome.cause:
        case WrongAnswer() as answer:
            return wrong_answer_lines(answer, outcome.call, advice_on(outcome) if advises else None)
        case Changed(gave, before, after, argument):
            rule = LEAVE_ARGUMENTS if argument else LEAVE_ANSWERS
            return [f"gave      {shown(gave)}", f"changed   {shown(before)}", f"to        {shown(after)}", rule]
        case Fault() as fault:
            wanted = [each.wanted for each in each_answer(outcome.expected) if isinstance(each, Effect)]
            lines = fault_lines(fault, outcome.call, outcome.clues)
            return lines + [f"expected  {words}" for words in wanted if words]
        case Unread(read, expected):
            return [f"It read {read} of the typed lines, and should have read {expected}."]
        case Unmet() as unmet:
            return unmet_lines(unmet)
        case Unusable(what):
            return [CURES[what]]
        case Withheld():
            return ["This test is hidden."]
        case Hidden():
            return ["The written cases pass, but a generated case of the same kind does not."]
        case Unloadable(module, fault, by_trial):
            lines = [f"{module}.py cannot be imported.", *fault_lines(fault)]
            return [*lines, AT_IMPORT] if by_trial else lines
        case Waits(awaited, because):
            return [f"Waits for {awaited}.", message_of(because)] if because else [f"Waits for {awaited}."]
        case Forbidden(name, frames):
            return [
                *(harmless_line(frame_line(frame)) for frame in frames),
                f"This task must be done without {harmless_line(name)}.",
            ]
        case Unused("recursion"):
            return ["This task must be done with recursion, but on none of its cases did a function call itself."]
        case Unused(name):
            return [f"This task must be done with {name}, but the code that ran for it has none."]
        case OwnMistake(awaited, known):
            verb = "does not finish" if outcome.status == "timeout" else "fails"
            also = f"It {verb} even with a working {awaited} in place of yours"
            if known:
                return [
                    f"{also}, so it has a mistake of its own.",
                    f"Fix {awaited} first, and you will be shown that mistake.",
                ]
            return [f"{also}, which has only what the handout names.", f"Fix {awaited} first, and then check again."]
        case NotRun(why):
            return [NOT_RUN[why]]
    return []


def unmet_lines(unmet: Unmet) -> list[str]:
    """Return what a plain test has compared, or else its line, and then its own words."""
    shown = {"gave": unmet.gave or "nothing", "expected": unmet.expected or "nothing"}
    lines = []
    for label, text in shown.items() if unmet.gave or unmet.expected else [("the test", unmet.line)]:
        lines += [harmless_line(f"{'' if index else label:<10}{line}") for index, line in enumerate(text.splitlines())]
    lines += filter(None, [harmless_output(unmet.message)])
    return lines + (fault_lines(unmet.fault) if unmet.fault else [])


def wrong_answer_lines(answer: WrongAnswer, call: Call | None, advice: str | None) -> list[str]:
    """Return what a call gave, what was expected, and unless the advice is None, any remark."""
    gave, expected = answer.gave, answer.expected
    if isinstance(expected, Effect) and call:
        if lines := expected.lines(gave, call, shown):
            return [*lines, answer.remark] if answer.remark else lines
        gave, expected = gave.value, expected.value
    lines = [f"gave      {shown(gave)}"]
    if not answer.by_laws:
        lines.append(f"expected  {shown(expected)}")
        if alike(gave, expected) or isinstance(gave, list | tuple):
            lines += where_they_part(show(gave), show(expected))
    if advice is None:
        return lines
    form = wrong_form(gave, expected, answer.task.exact_types)
    if answer.task.exact_types and not form and (pair := other_type(gave, expected)):
        form = f"{shown(pair[0])} has the type {type(pair[0]).__name__}, where {type(pair[1]).__name__} is expected."
    if remark := answer.remark or f"{form} {advice}".strip():
        lines.append(remark)
    return lines


def where_they_part(gave: str, expected: str) -> list[str]:
    """Return the place where two long values first differ, if that is past where they are cut."""
    start = len(commonprefix([gave, expected]))
    if start < LONGEST_VALUE or gave == expected:
        return []
    near = [harmless_line(f"...{text[start - 20 : start + 40]}") for text in (gave, expected)]
    return [f"They first differ after {start:,} characters:", f"gave      {near[0]}", f"expected  {near[1]}"]


def wrong_form(value: Any, expected: Any, exact_types: bool) -> str:
    """Say what kind of value was wanted, if it is the kind that is wrong."""
    if alike(value, expected):
        return ""
    if isinstance(value, Thing):
        missing = [name for name, part in zip(value._shape.fields, value, strict=False) if is_missing(part)]
        if missing:
            return f"The {value._shape.name} has no attribute named {' or '.join(missing)}."
    if isinstance(value, tuple | list) and isinstance(expected, tuple | list) and not exact_types:
        expected = type(value)(expected)  # either serves as the other
    if isinstance(value, dict) and isinstance(expected, dict):
        lacking, extra = (
            [key for key in one if key not in other] for one, other in [(expected, value), (value, expected)]
        )
        if lacking or extra:
            return (
                f"The key {shown(lacking[0])} is missing."
                if lacking
                else f"The key {shown(extra[0])} should not be there."
            )
    got, wanted = kind_of(value), kind_of(expected)
    if isinstance(value, Opaque) and value == EMPTY:
        return "It keeps nothing of what it is given. Is each value stored on self, as in self.name = name?"
    if isinstance(value, Opaque):
        return f"The answer must be {wanted}." if value.endswith(" object") else ""
    return f"That is {got}, where {wanted} is expected." if got != wanted else ""


def kind_of(value: Any) -> str:
    """Name a value's kind as a student would."""
    if isinstance(value, Thing):
        return f"a {value._shape.name}"
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)}"
    if value != value:
        return "NaN (not a number)"
    return {bool: "a bool (True or False)", str: "text", set: "a set", dict: "a dict", type(None): "None"}.get(
        type(value), "a number"
    )


def shown(value: Any) -> str:
    """Return a value for a message: harmless, and not too long."""
    return harmless_line(show(value), LONGEST_VALUE)
