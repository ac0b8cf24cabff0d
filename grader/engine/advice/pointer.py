"""Look for a line where one small edit makes a failing task pass."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...answers import agrees, answering
from ...rubric import Case, Check, Task
from ..model.fault import Fault
from ..model.outcome import Outcome
from ..model.reply import Reply
from ..model.submission import Source
from ..worker.tracing import Plan
from .clues import Pointer
from .edits import Edit, Editor
from .names import likely_name, unknown_name
from .reading import Function, holds, parsed, statements_in
from .reruns import Reruns

# The effort is counted in steps of the student's code, and not in seconds, so that the same work gets the same pointer.
EFFORT = 200_000  # for all of one task's edits
AN_EDIT = 500  # steps that cost as much as the making of an edit does
A_RUN = 2000  # and as the running of a check
MOST_STEPS = 10_000  # for one call of an edited function
AT_ONCE = 20  # edits in one request


@dataclass
class Trials:
    """Tries edits of one file, for one failing check."""

    check: Check
    cases: list[Case]  # the failing one after any that it needs, or none if the check can only be run whole
    source: Source
    code: Reruns
    neighbours: list[Check]  # of the other tasks that pass, which an edited helper must not break
    nearby: Callable[[], list[Case]]  # more cases, which an edit must not break either
    smaller: list[Case]  # the smaller call that fails too, if there is one
    steps: int  # that an edit may take on the failing call
    effort: int
    mends_smaller: bool = True  # whether the edit that was pointed at does

    def __post_init__(self) -> None:
        self.task, self.text = self.check.task, "\n".join(self.source.lines())
        self.data, self.file = self.text.encode(), parsed(self.text)
        self.functions = [node for node in statements_in(self.file) if isinstance(node, ast.FunctionDef)]
        self.is_program = self.task.target.kind == "program"

    def pointer(self, ran: set[int], outcome: Outcome) -> Pointer | None:
        """Return the first line that ran where an edit passes every check, and if any can, the smaller call too.

        Failing that, a wrong answer and a crash may be two mistakes: take a moved boundary that mends the first.
        """
        editors = [Editor(node, self.data) for node in self.functions if any(holds(node, line) for line in ran)]
        editors += [Editor(self.file, self.data)] if self.is_program else []
        edits = sorted((edit for editor in editors for edit in editor.edits(ran)), key=lambda edit: edit.rank)
        edits = [edit for edit in edits if edit.rank <= 0] if outcome.hint else edits
        passing, boundaries, fault = [], [], outcome.fault
        for edit in self.promising([*self.renamings(fault), *edits]):
            if self.passes(edit, dict.fromkeys(self.task.checks)) and not self.breaks_nearby(edit):
                if self.is_right_on_smaller(edit):
                    return self.pointing(edit, crashes_remain=False)
                passing.append(edit)
            boundaries += [edit] if edit.kind == "comparison" and self.cases and not fault else []
        uncrashed = self.cases_with_no_crash() if boundaries and not passing else {}
        edit_found = next(iter(passing or (edit for edit in boundaries if self.passes(edit, uncrashed))), None)
        if not edit_found:
            return None
        self.mends_smaller = self.is_right_on_smaller(edit_found)
        return self.pointing(edit_found, crashes_remain=not passing)

    def is_right_on_smaller(self, edit: Edit) -> bool:
        """Return whether an edit mends the smaller call too."""
        if not self.smaller:
            return True
        self.make(edit)
        return bool(self.right_among(self.smaller))

    def pointing(self, edit: Edit, crashes_remain: bool) -> Pointer | None:
        """Return what the student may be told of an edit, unless the failure does not come again without it."""
        self.code.observe(Plan(most=MOST_STEPS))
        if not self.code.run(self.check, self.cases):
            return None
        line = self.source.lines()[edit.line - 1].strip()
        return Pointer(self.source.name, edit.line, line, edit.kind, crashes_remain)

    def promising(self, edits: list[Edit]) -> Iterator[Edit]:
        """Yield the edits that mend the failing call, as far as the effort goes."""
        size = AT_ONCE if len(self.cases) == 1 else 1
        for start in range(0, len(edits), size):
            for edit in self.mending(edits[start : start + size]) if self.effort > 0 else ():
                yield from [edit] if self.effort > 0 else []

    def mending(self, edits: list[Edit]) -> list[Edit]:
        """Return those of some edits that mend the failing call. One case is judged here, since pytest takes longer."""
        if len(self.cases) != 1:
            self.make(edits[0], self.steps)
            self.effort -= A_RUN
            return [] if self.code.run(self.check, self.cases) else edits
        case, sent = self.cases[0], [self.definition(edit) for edit in edits]
        self.effort -= (
            AN_EDIT * len(edits) + self.code.observe(Plan(most=self.steps, in_all=self.effort, edits=sent)).used
        )
        replies = self.code.edited_answers(self.task, case, len(sent))
        return [edit for edit, reply in zip(edits, replies, strict=False) if is_right(self.task, case, reply)]

    def passes(self, edit: Edit, checks: dict[Check, list[Case] | None]) -> bool:
        """Return whether some checks pass with an edit: on some cases or whole, and for a helper, its neighbours."""
        is_own = any(node.name == self.task.name and holds(node, edit.line) for node in self.functions)
        self.make(edit)
        for check, cases in (checks if is_own else checks | dict.fromkeys(self.neighbours)).items():
            self.effort -= A_RUN + 100 * len(check.cases)
            if self.code.run(check, cases):
                return False
        return True

    def breaks_nearby(self, edit: Edit) -> bool:
        """Return whether an edit only fits the task's few cases: it spoils a nearby call that was right without it."""
        if not (cases := self.nearby()):
            return False
        self.code.observe(Plan(most=MOST_STEPS, in_all=2 * MOST_STEPS))
        right = self.right_among(cases)
        self.make(edit)
        self.effort -= 100 * (len(cases) + len(right))
        return len(self.right_among(right)) < len(right) if right else False

    def right_among(self, cases: list[Case]) -> list[Case]:
        """Return those of some cases that the code gets right."""
        pairs = zip(cases, self.code.make_calls(self.check, cases), strict=False)
        return [case for case, reply in pairs if is_right(self.task, case, reply)]

    def cases_with_no_crash(self) -> dict[Check, list[Case] | None]:
        """Return the cases of each check on which the code, as it is, raises nothing."""
        self.code.observe(Plan(most=MOST_STEPS, in_all=4 * MOST_STEPS))
        checks: dict[Check, list[Case] | None] = {}
        for check in self.task.checks:
            cases = [*check.cases, *self.code.generated(check)]
            pairs = zip(cases, self.code.make_calls(check, cases), strict=False)
            checks[check] = [case for case, reply in pairs if not answering(reply, case, self.task).fault]
        return {check: cases for check, cases in checks.items() if cases or not check.cases}

    def meant(self, fault: Fault | None) -> str:
        """Return the name that an unknown one looks like, if with that in its place the call gets past the line."""
        edit = next(self.renamings(fault), None)
        if not (fault and edit and (name := likely_name(fault))):
            return ""
        self.make(edit)
        failure = self.code.run(self.check, self.cases)
        after = failure.fault if failure else None
        is_past = not after or (after.frames[-1:] != fault.frames[-1:] and unknown_name(after) != name)
        return name if is_past else ""

    def renamings(self, fault: Fault | None) -> Iterator[Edit]:
        """Yield the edits that put another name wherever the function has the unknown one; the likeliest first."""
        if fault and (unknown := unknown_name(fault)) and fault.frames[-1].file == self.source.name:
            line = fault.frames[-1].line
            editor = Editor(Function.at(self.text, line).node, self.data)
            for name in dict.fromkeys(filter(None, [likely_name(fault), *editor.names])):
                yield from editor.renamed(unknown, name, line)

    def make(self, edit: Edit, steps: int = MOST_STEPS) -> None:
        """Have the calls that follow made with an edit, and stopped after some steps."""
        self.effort -= (
            AN_EDIT
            + self.code.observe(Plan(most=steps, in_all=max(self.effort, steps), edit=self.definition(edit))).used
        )

    def definition(self, edit: Edit) -> tuple[str, str, int, str]:
        """Return an edit as the worker takes it: a function on its own lines and in its class, or a whole program."""
        edited = edit.applied(self.data).decode(errors="replace")
        function = next((node for node in self.functions if holds(node, edit.line)), None)
        if self.is_program or not function:
            return self.source.name, "", 0, edited
        added = edited.count("\n") - self.text.count("\n")
        own = edited.split("\n")[function.lineno - 1 : (function.end_lineno or 0) + added]
        owners = [node.name for node in self.file.body if isinstance(node, ast.ClassDef) and holds(node, edit.line)]
        head = f"class {owners[0] if owners else 'Outer'}:" if function.col_offset else ""
        first_line = min([function.lineno, *(node.lineno for node in function.decorator_list)])
        return self.source.name, function.name, first_line, head + "\n" * (function.lineno - 1) + "\n".join(own)


def is_right(task: Task, case: Case, reply: Reply) -> bool:
    """Return whether a reply answers a case. A task's own comparison may raise on what no student has given."""
    try:
        reply = answering(reply, case, task)
        return not (reply.fault or reply.changed) and agrees(task, case.call, reply.value, case.expected)
    except Exception:
        return False
