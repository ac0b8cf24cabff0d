"""Keep student code from passing a test by a trick: by saying that it is the answer, or by raising for no good reason.

Whatever the solution does in a test is a liberty that student code may take there too.
"""

import re
from copy import copy
from typing import TYPE_CHECKING, Any

from ..model.fault import Fault
from ..worker.handles.stand_ins import is_stand_in

if TYPE_CHECKING:
    from .link import Link

CATCHABLE = {"raised", "recursion", "exit", "more_input", "import", "package"}
CATCHABLE |= {"syntax", "missing", "unindented", "nested"}
UNFIT = re.compile(r"\(\) (takes|missing|got) ")  # how Python says that a function has other parameters
DECOYS: dict[type, Any] = {type(each): each for each in (b"\0?", ["\0?"], ("\0?",), {"\0?"}, {"\0?": 0})}


def may(link: "Link", liberty: str) -> bool:
    """Return whether a test allows a liberty. The solution's run adds each one that it takes."""
    if link.is_survey:
        link.test.liberties = sorted({*link.test.liberties, liberty})
    return liberty in link.test.liberties


def may_catch(link: "Link", fault: Fault, attribute: str) -> bool:
    """Return whether a test gets to see an exception, of a call or else of looking up an attribute."""
    _, _, name, cls = link.task.target
    if fault.kind == "stub":
        return may(link, "stub")
    if not fault.frames:
        if fault.type == "TypeError" and UNFIT.search(fault.message) and not may(link, "unfit"):
            return False
        if cls and attribute == name and not may(link, "absent"):
            return False
    is_unwritten = fault.status == "todo" and fault.name in (cls, name)
    return fault.kind in CATCHABLE and not (fault.rescued or is_unwritten)


def operate(link: "Link", instance: Any, name: str, arguments: tuple[Any, ...], *more: Any) -> Any:
    """Apply an operator to a stand-in and another value. Against a plain one, only its plain content counts."""
    other = arguments[0]
    if not is_stand_in(other) and not may(link, name):
        held = link.ask("plain", instance)
        held = None if is_stand_in(held) else held
        if name == "__contains__":
            return other in (iter(instance) if held is None else held)
        has_operator = held is not None and hasattr(held, name)
        return getattr(held, name)(*arguments) if has_operator else NotImplemented
    answer = link.step("operate", instance, name, arguments, *more)
    if name not in ("__eq__", "__ne__") or answer is NotImplemented or instance is other:
        return answer
    says_equal = bool(answer) == (name == "__eq__")
    return NotImplemented if says_equal and equals_anything(link, instance, other) else answer


def equals_anything(link: "Link", instance: Any, other: Any) -> bool:
    """Return whether an object that equals some value also claims to equal a plain one that is unlike it."""
    decoy = 2 * abs(other) + 12345 if type(other) in (int, float) else DECOYS.get(type(other), "\0?")
    decoy = copy(decoy)  # since student code may change it
    verb, claim = link.converse(("operate", instance, "__eq__", (decoy,), ()), is_target=False)
    return verb == "return" and claim is not NotImplemented and bool(claim)
