"""A plain sentence for the slips in Python that beginners make most. A wrong one is worse than none.

`reading` finds things in the student's text, `names` and `crashes` explain an exception, and `answers` explains a wrong
answer. They are imported only once something has failed.
"""

from typing import Any

from ...calls import Call
from ..model.fault import Fault
from ..model.outcome import WrongAnswer


def explain_slip(fault: Fault, call: Call | None = None, clues: Any = None) -> str:
    """Return a sentence on the likely cause of an exception, or none. `call` is the one that raised it."""
    if fault.kind == "syntax":
        from .syntax import slip_of

        return slip_of(fault).sentence
    from .crashes import explain

    return explain(fault, call, clues.meant if clues else "")


def explain_answer(answer: WrongAnswer, call: Call | None = None, clues: Any = None) -> str:
    """Return a sentence on the likely cause of a call's wrong answer, or none."""
    from .answers import explain

    return explain(answer, call, clues)
