"""A plain sentence for the slips in Python that beginners make most. A wrong one is worse than none.

It comes of reading the student's text, never of running it. `reading` finds things in that text, `names` and
`crashes` explain an exception, and `answers` explains a wrong answer.
"""

from ...calls import Call
from ..model.fault import Fault
from ..model.outcome import WrongAnswer


def explain_slip(fault: Fault, call: Call | None = None) -> str:
    """Return a sentence on the likely cause of an exception, or none. `call` is the one that raised it."""
    from .crashes import explain

    return explain(fault, call)


def explain_answer(answer: WrongAnswer, call: Call | None = None) -> str:
    """Return a sentence on the likely cause of a call's wrong answer, or none."""
    from .answers import explain

    return explain(answer, call)
