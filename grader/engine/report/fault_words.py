"""Put into words why student code gave no answer."""

from ..model.fault import Fault, Frame
from .harmless import harmless_line
from .notes import misspelt, sentence_of

RECURSION = "endless recursion. Does it call itself every time, directly or through another function?"
LOOKED_FOR = "Looked for '{fault.name}' in {fault.owner}, and it is not there."
SENTENCES = {
    "raised": "{fault.exception}",
    "syntax": "{fault.exception}",
    "import": "{fault.exception}",
    "stub": "{fault.exception}",
    "package": "{fault.exception}. Only the standard library{allowed} and your own files are allowed.",
    "unreadable": "Python cannot read the characters in '{fault.name}'. Save it as UTF-8.",
    "absent": "{note}",
    "refused": "{note}",
    "unwritten": "Not written yet.",
    "missing": LOOKED_FOR + "{misspelt}",
    "unindented": LOOKED_FOR + " There is a function of that name outside the class: is it indented?",
    "nested": LOOKED_FOR + " There is a def of that name inside another function: is it indented too far?",
    "rebound": "In {fault.owner}, '{fault.name}' is no function. Does a later line assign to that name?",
    "avoided": "It reached code that never finishes.",
    "recursion": f"RecursionError: {RECURSION}",
    "exit": "SystemExit: it called sys.exit() or exit(), which ends the program with no answer.",
    "input": "EOFError: it called input(), but nobody types while it is graded.",
    "more_input": "EOFError: it called input() again, after the last line that is typed.",
    "skipped": "It needs this statement, which was skipped since it does not come to an end.",
    "file": "OSError: it wrote a file larger than the limit of {fault.number:g} MB.",
    "scratch": "It wrote more files than its folder can hold; the limit is {fault.number:g} MB.",
    "processes": "{fault.type}: it started too many threads or processes.",
    "memory": "It kept taking more memory; the limit is {fault.number} MB. Does a list grow without end?",
    "timeout": "It did not finish within {fault.number:g} s. Is there a loop that never ends, or a long wait?",
    "alarm": "It did not finish. {fault.message}",
    "killed": "It was killed, or sent the grader something that is not an answer.",
    "overflow": f"It crashed Python by {RECURSION}",
    "crash": "It crashed Python{signal}.",
    "ended": "It ended Python with exit status {fault.number}, as os._exit() does, and gave no answer.",
    "calls": "The test was stopped after {fault.number:,} calls. Does a generator, or a loop, never end?",
    "handles": "It gave the test more than {fault.number:,} objects, which is the limit.",
    "too_large": "It gave a value that is too large, or too deeply nested, to be checked.",
    "lost": "Its answer was lost.",
}


def fault_sentence(fault: Fault) -> str:
    """Return what happened, in one line."""
    allowed = "".join(f", {name}" for name in fault.allowed)
    signal = f" ({fault.name})" if fault.name else ""
    note = sentence_of(fault.note) if fault.note else ""
    facts = {"misspelt": misspelt(fault.near), "signal": signal, "allowed": allowed, "note": note}
    return SENTENCES[fault.kind].format(fault=fault, **facts)


def fault_lines(fault: Fault, advice: str) -> list[str]:
    """Return the student's lines that led to a fault, then what happened, then any likely cause."""
    return [*map(frame_line, fault.frames), harmless_line(fault_sentence(fault)), harmless_line(advice)]


def frame_line(frame: Frame) -> str:
    """Return where a line of the student's is, and its code."""
    place = place_of(frame)
    if frame.function != "<module>":
        place += f", in {frame.function}"
    return harmless_line(f"{place}: {frame.code}" if frame.code else place)


def place_of(frame: Frame) -> str:
    """Return a line's file and number, and in a notebook its cell."""
    cell = " (code cell {}, line {})".format(*frame.cell) if frame.cell else ""
    return f"{frame.file}, line {frame.line}{cell}"
