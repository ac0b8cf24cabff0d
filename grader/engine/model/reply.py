"""What one call gave, and what that amounts to as the answer to a case."""

from dataclasses import dataclass, replace
from typing import Any

from ...calls import Effect, Keywords, is_effect
from ...compare import TOLERANCE, close
from ...rubric import Case, Task
from ..running.faults import Fault, Frame


@dataclass
class Reply:
    """What one call gave: a value, or a fault."""

    value: Any = None
    before: Any = None  # its arguments as the student's code had made them, if the case does not tell
    after: Any = None  # its arguments, if they came back different
    earlier: Any = None  # the value of the call before, as it was and as it is now, if those differ
    printed: str = ""  # for a task whose cases ask
    forbidden: tuple[str, Frame] | None = None  # a name that it must not use, and where it did
    fault: Fault | None = None
    changed: tuple[Any, Any] | None = None  # set by `answering`: an argument that it should have left, and what it is

    def answering(self, case: Case, task: Task) -> "Reply":
        """Return it with the value that a case asks about: what was returned, raised, printed or changed."""
        expected = case.expected
        if self.fault:
            return replace(self, value=expected, fault=None) if has_raised(self.fault, expected) else self
        if self.after is None and type(expected) is not Effect:
            return self
        pairs = self.arguments(case)
        value = self.value
        if is_effect(expected, "prints"):
            value = Effect("prints", self.printed)
        elif is_effect(expected, "changes"):
            value = Effect("changes", pairs.pop(0)[1])
        changed = (pair for pair in pairs if not task.may_change and not close(pair[1], pair[0], TOLERANCE))
        return replace(self, value=value, changed=next(changed, None))

    def arguments(self, case: Case) -> list[tuple[Any, Any]]:
        """Return each argument as it was before the call, and as it is after."""
        given = case.call.arguments
        before = self.before if type(self.before) is list and len(self.before) == len(given) else list(given)
        after = before if self.after is None else self.after
        if type(after) is not list or len(after) != len(before):
            after = [after] * len(before)
        pairs = list(zip(before, after, strict=True))
        if pairs and all(type(each) is Keywords for each in pairs[-1]):
            named, now = pairs.pop()
            pairs += [(value, now.get(name)) for name, value in named.items()]
        return pairs


def has_raised(fault: Fault, expected: Any) -> bool:
    """Return whether a fault is the exception that a case expects. A stub or a recursion is no RuntimeError."""
    if not is_effect(expected, "raises") or expected.value not in fault.bases:
        return False
    return fault.kind == "raised" or fault.type == expected.value
