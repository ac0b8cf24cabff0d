"""A plain sentence for the slips in Python that beginners make most."""

import math
import re

from ...calls import Opaque
from ..worker.faults import Fault
from .outcome import WrongAnswer

LEFT_OVER = "The starter's raise line is still there. If your code above it is finished, delete it."
NO_BRACKETS = "A method is used in place of its answer. Are the round brackets of a call missing?"
NO_F = "Python fills in braces only if the text has an f before its opening quote."
NO_RETURN = "A function gives None if it ends without reaching a return."
OWN_CLASS = r"'(?!NoneType)[A-Z]\w*'"
SLIPS = {
    r"'(method|function|builtin_function_or_method)'|\bmethod\.__format__": NO_BRACKETS,
    r"NoneType": f"A value here is None. {NO_RETURN}",
    rf"(operand type|not supported between|multiply sequence by).*{OWN_CLASS}": (
        "Signs such as - and * work on numbers, and not on this object. Use its methods, or its attributes."
    ),
    rf"{OWN_CLASS} object is not (subscriptable|iterable)|unpack non-iterable [A-Z]": (
        "This object is not a list. Reach its parts by their names, after a dot."
    ),
    r"'(float|int)' object is not callable": "A bracket follows a number. Is a * missing, or an attribute called?",
    r"^FrozenInstanceError": "This object cannot be changed. Make a new one that holds the new values.",
}


def explain_slip(fault: Fault) -> str:
    """Return a sentence on the likely cause of an exception, or none."""
    if fault.kind == "stub" and fault.message.startswith("Task"):
        return LEFT_OVER
    if fault.frames and fault.type == "NameError" and fault.name.isidentifier():
        return explain_name(fault.name, fault.source)
    if fault.frames and fault.type in ("TypeError", "AttributeError", "FrozenInstanceError"):
        return next((words for pattern, words in SLIPS.items() if re.search(pattern, fault.exception)), "")
    return ""


def explain_answer(answer: WrongAnswer) -> str:
    """Return a sentence on the likely cause of a wrong answer, or none."""
    gave = answer.gave
    if gave is None:
        return NO_RETURN
    if isinstance(gave, Opaque) and gave in ("method object", "function object"):
        return NO_BRACKETS
    return NO_F if type(gave) is str and "{self." in gave else ""


def explain_name(name: str, code: str) -> str:
    """Say where a name that Python does not know may be found."""
    if re.search(rf"\bself\.{name}\b|\bdef {name}\(self\b", code):
        return f"An attribute or method needs its object in front, as in self.{name}."
    if name in ("math", "heapq", "itertools", "dataclasses", "cmath"):
        return f"Put this line at the top of the file: import {name}"
    if name == "pi" or callable(getattr(math, name, None)):
        return f"If you mean math.{name}, write that, and put this line at the top of the file: import math"
    return ""
