"""Put a check's outcome into words. One formatter here serves every check."""

import shlex
from functools import lru_cache

from ...calls import Call
from ...cases import Changes, Effect, each_answer
from ..advice.answers import explain_answer
from ..advice.slips import explain_slip
from ..model import outcome as causes
from ..model.fault import Fault
from ..model.outcome import Outcome, Unmet, WrongAnswer
from ..model.report import CheckReport
from .answer_words import difference_lines, shown, wrong_form
from .fault_words import SENTENCES, fault_lines, frame_line
from .harmless import harmless_line, harmless_output
from .pasting import lines_to_paste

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
EVEN_WITH = "It {verb} even with a working {awaited} in place of yours, "
OWN_MISTAKE = {  # by whether that is known for sure
    True: EVEN_WITH + "so it has a mistake of its own.\nFix {awaited} first, and you will be shown that mistake.",
    False: EVEN_WITH + "which has only what the handout names.\nFix {awaited} first, and then check again.",
}
NOT_RUN = {
    "not_chosen": "Not run this time.",
    "after_timeout": "Not run, since an earlier check of this task never finished.",
    "after_import": "Not run.",
}


@lru_cache(maxsize=512)
def message_for(check: CheckReport) -> str:
    """Return a check's outcome in words."""
    if check.status == "passed":
        return LAST_POINT if check.score < check.max_score else ""
    return message_of(check.outcome)


def feedback_for(check: CheckReport) -> str:
    """Return a check's message, and then its hint and its clues."""
    hint = f"Hint: {check.hint}" if check.hint else ""
    return "\n".join(filter(None, [message_for(check), hint, clues_for(check)]))


def clues_for(check: CheckReport) -> str:
    """Return the line to look at, a smaller call, and what its run shows."""
    if not (clues := check.outcome.clues):
        return ""
    lines = []
    if pointer := clues.pointer:
        place = f"Look at {pointer.file}, line {pointer.line}: {pointer.code}"
        lines += [harmless_line(place, 300), pointer.question]
    lines += smaller_lines(clues.smaller) if clues.smaller else []
    return "\n".join([*lines, *map(harmless_line, clues.facts)])


def smaller_lines(smaller: Outcome) -> list[str]:
    """Return a heading, and a smaller call that fails. The first failure has all the advice."""
    if smaller.fault:
        return ["A smaller call fails on the same line:", *call_lines(smaller)]
    return ["A smaller call fails too:", *call_lines(smaller), *cause_lines(smaller)]


def message_of(outcome: Outcome) -> str:
    """Return the call, what went wrong, what it printed, and any failing task that it calls."""
    if outcome.status == "todo" and not outcome.fault:
        return SENTENCES["unwritten"]
    lines = [*call_lines(outcome), *cause_lines(outcome), remark_on(outcome)]
    if outcome.earlier:
        lines.append(REMEMBERS)
    if outcome.printed and not is_program(outcome.call):
        lines += ["printed", harmless_output(outcome.printed)]
    if outcome.suspect:
        lines.append(f"It calls {outcome.suspect}, which fails too. Fix that first.")
    return "\n".join(filter(None, lines))


def is_program(call: Call | None) -> bool:
    """Return whether a call runs a whole file."""
    return call is not None and call.target.kind == "program"


def call_lines(outcome: Outcome) -> list[str]:
    """Return what was done: as at Python's prompt, or for a program as in a terminal."""
    call, typed = outcome.call, outcome.typed
    lines = [harmless_line(line) for each in outcome.lines for line in f">>> {each}".split("\n")]
    if call:
        lines += [f"The file {shown(name)} holds {shown(text)}" for name, text in call.files.items()]
        typed += tuple(line for step in call.steps for line in step.typed or ())
    if call and is_program(call):
        command = shlex.join(["python", f"{call.target.module}.py", *call.argv])
        lines += filter(None, [harmless_line(f"$ {command}"), harmless_output(outcome.printed)])
    elif call:
        expected = outcome.cause.expected if isinstance(outcome.cause, WrongAnswer) else outcome.expected
        shows_first = any(isinstance(each, Changes) for each in each_answer(expected))
        pasted = [line for earlier in outcome.earlier for line in lines_to_paste(earlier)]
        lines += [f">>> {line}" for line in pasted + lines_to_paste(call, shows_first)]
    return [*lines, f"typed     {', '.join(map(shown, typed))}"] if typed else lines


def cause_lines(outcome: Outcome) -> list[str]:
    """Return what went wrong."""
    match outcome.cause:
        case WrongAnswer() as answer:
            return difference_lines(answer, outcome.call)
        case causes.Changed(gave, before, after, argument):
            values = [f"gave      {shown(gave)}", f"changed   {shown(before)}", f"to        {shown(after)}"]
            return [*values, LEAVE_ARGUMENTS if argument else LEAVE_ANSWERS]
        case Fault() as fault:
            wanted = [each.wanted for each in each_answer(outcome.expected) if isinstance(each, Effect)]
            lines = fault_lines(fault, advice_on(outcome))
            return lines + [f"expected  {words}" for words in wanted if words]
        case causes.Unread(read, expected):
            return [f"It read {read} of the typed lines, and should have read {expected}."]
        case Unmet() as unmet:
            return unmet_lines(unmet)
        case causes.Unusable(what):
            return [CURES[what]]
        case causes.Withheld():
            return ["This test is hidden."]
        case causes.Hidden():
            return ["The written cases pass, but a generated case of the same kind does not."]
        case causes.Unloadable(module, fault, by_trial):
            lines = [f"{module}.py cannot be imported.", *fault_lines(fault, advice_on(outcome))]
            return [*lines, AT_IMPORT] if by_trial else lines
        case causes.Waits(awaited, because):
            return [f"Waits for {awaited}.", message_of(because) if because else ""]
        case causes.Forbidden(name, frames):
            return [*map(frame_line, frames), f"This task must be done without {harmless_line(name)}."]
        case causes.Unused("recursion"):
            return ["This task must be done with recursion, but on none of its cases did a function call itself."]
        case causes.Unused(name):
            return [f"This task must be done with {name}, but the code that ran for it has none."]
        case causes.OwnMistake(awaited, known):
            verb = "does not finish" if outcome.status == "timeout" else "fails"
            return [OWN_MISTAKE[known].format(verb=verb, awaited=awaited)]
        case causes.NotRun(why):
            return [NOT_RUN[why]]
    return []


def unmet_lines(unmet: Unmet) -> list[str]:
    """Return what a plain test has compared, or else its line, and then its own words."""
    texts = {"gave": unmet.gave or "nothing", "expected": unmet.expected or "nothing"}
    lines = []
    for label, text in texts.items() if unmet.gave or unmet.expected else [("the test", unmet.line)]:
        for index, line in enumerate(text.splitlines()):
            lines.append(harmless_line(f"{'' if index else label:<10}{line}"))
    lines.append(harmless_output(unmet.message))
    return lines + (fault_lines(unmet.fault, explain_slip(unmet.fault)) if unmet.fault else [])


def remark_on(outcome: Outcome) -> str:
    """Return a wrong answer's last line: the check's own sentence, or else its form and advice."""
    if not isinstance(outcome.cause, WrongAnswer):
        return ""
    return outcome.cause.remark or f"{wrong_form(outcome.cause)} {advice_on(outcome)}".strip()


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
