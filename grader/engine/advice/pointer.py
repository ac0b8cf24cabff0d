"""Look for a line where one small edit makes a failing task pass."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ...answers import Failure
from ...rubric import Check, Task
from ..model.fault import Fault
from ..model.submission import Source
from ..worker.tracing import Plan
from .clues import Pointer
from .edits import Edit, Editor
from .names import likely_name, unknown_name
from .reading import Function, holds, parsed, statements_in
from .reruns import Reruns

EFFORT = 250_000  # steps of the student's code, for all of one task's edits
A_RUN = 1000  # steps that cost as much as the running of a check does
MOST_STEPS = 20_000  # for one call of an edited function


@dataclass
class Trials:
    """Tries edits of one file on one task."""

    task: Task
    source: Source
    code: Reruns
    run: Callable[[Check], Failure | None]
    quick: Callable[[], Failure | None]  # runs a check that fails, on the failing case alone if it can
    steps: int  # that an edit may take on that
    neighbours: list[Check]  # of the other tasks that pass, which an edited helper must not break
    effort: int = EFFORT

    def __post_init__(self) -> None:
        self.text = "\n".join(self.source.lines())
        self.data, self.file = self.text.encode(), parsed(self.text)
        self.functions = [node for node in statements_in(self.file) if isinstance(node, ast.FunctionDef)]
        self.submission = self.code.submission

    def pointer(self, ran: set[int], fault: Fault | None) -> Pointer | None:
        """Return the first of the lines that ran where an edit passes every check, as far as the effort goes."""
        scopes = [node for node in self.functions if any(holds(node, line) for line in ran)]
        editors = [Editor(scope, self.file, self.data) for scope in [*scopes, *[self.file] * self.is_program]]
        edits = sorted((edit for editor in editors for edit in editor.edits(ran)), key=lambda edit: edit.rank)
        for edit in dict.fromkeys([*self.renamings(fault), *edits]):
            if self.effort < 0:
                break
            self.make(edit, self.steps)
            if not self.quick() and self.passes(edit):
                return Pointer(self.source.name, edit.line, self.source.lines()[edit.line - 1].strip(), edit.kind)
        return None

    def meant(self, fault: Fault | None) -> str:
        """Return the name that an unknown one looks like, if with that in its place the call gets past the line."""
        edit = next(self.renamings(fault), None)
        if not (fault and edit and (name := likely_name(fault))):
            return ""
        self.make(edit, MOST_STEPS)
        failure = self.quick()
        after = failure.fault if failure else None
        is_past = not after or (after.frames[-1:] != fault.frames[-1:] and unknown_name(after) != name)
        return name if is_past else ""

    def renamings(self, fault: Fault | None) -> Iterator[Edit]:
        """Yield the edits that put another name wherever the function has the unknown one; the likeliest first."""
        if fault and (unknown := unknown_name(fault)) and fault.frames[-1].file == self.source.name:
            line = fault.frames[-1].line
            editor = Editor(Function.at(self.text, line).node, self.file, self.data)
            for name in dict.fromkeys(filter(None, [likely_name(fault), *editor.names])):
                yield from editor.renamed(unknown, name, line)

    @property
    def is_program(self) -> bool:
        """Whether each call runs the whole file."""
        return self.task.target.kind == "program"

    def passes(self, edit: Edit) -> bool:
        """Return whether all of the task's checks pass with an edit, and if it is of a helper, its neighbours' too."""
        is_own = any(node.name == self.task.name and holds(node, edit.line) for node in self.functions)
        self.make(edit, MOST_STEPS)
        for check in self.task.checks + ([] if is_own else self.neighbours):
            self.effort -= A_RUN * (1 + len(check.cases) // 4)
            if self.run(check):
                return False
        return True

    def make(self, edit: Edit, steps: int) -> None:
        """Have the calls that follow made with an edit, and stopped after some steps."""
        plan = Plan(most=steps)
        if self.is_program:
            edited = Source(self.source.name, edit.applied(self.data))
            modules = {name: edited if each is self.source else each for name, each in self.submission.modules.items()}
            self.code.swap(replace(self.submission, modules=modules))
        elif function := next((node for node in self.functions if holds(node, edit.line)), None):
            first_line = min(node.lineno for node in [function, *function.decorator_list])
            plan["edit"] = self.source.name, function.name, first_line, self.definition(function, edit)
        self.effort -= A_RUN + self.code.observe(plan).used

    def definition(self, function: ast.FunctionDef, edit: Edit) -> str:
        """Return a function with an edit made, on its own lines, and within its class if it has one."""
        lines = edit.applied(self.data).decode(errors="replace").split("\n")
        added = len(lines) - self.text.count("\n") - 1
        owners = [node.name for node in self.file.body if isinstance(node, ast.ClassDef) and holds(node, edit.line)]
        head = f"class {owners[0] if owners else 'Outer'}:" if function.col_offset else ""
        own = lines[function.lineno - 1 : (function.end_lineno or 0) + added]
        return head + "\n" * (function.lineno - 1) + "\n".join(own)

    def undo(self) -> None:
        """Give the worker the student's own code again."""
        if self.code.submission is not self.submission:
            self.code.swap(self.submission)
