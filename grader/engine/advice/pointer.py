"""Look for a line where one small edit makes a failing task pass."""

import ast
from collections.abc import Iterator
from functools import cached_property

from ...answers import answering
from ...rubric import Case, Check
from ..running.wire import case_to_wire
from ..worker.protocol import Request
from .clues import Pointer
from .edits import COMMON, QUESTIONS, Edit, edits_of, renamings
from .hints import is_right
from .names import unknown_name
from .reading import lines_in, parsed, size_of, statements_in
from .reruns import MOST_STEPS, FailingRun

# Effort is counted in steps of the student's code, so the same work gets the same line.
EFFORT = 200_000  # for all of one task's edits
AN_EDIT = 500  # steps that cost as much as the making of an edit does
A_RUN = 2000  # and as the running of a check
A_CASE = 100
AT_ONCE = 20  # edits in one request


class Trials:
    """Tries edits for one failing run. A task that has a known mistake's hint gets fewer."""

    def __init__(self, run: FailingRun) -> None:
        self.run, self.code, self.task = run, run.code, run.check.task
        self.is_program = self.task.target.kind == "program"
        self.is_whole = run.check.by_laws or run.breaks_law  # a law may need the other cases
        self.cases = [] if self.is_whole else run.cases
        self.steps = MOST_STEPS // 4  # that an edit may take on the failing call
        if self.cases and not (run.outcome.fault and unknown_name(run.outcome.fault)):
            self.steps = 200 + (1 if run.seen.stopped else 3) * run.seen.used
        self.limit = self.code.steps_taken + (EFFORT // 4 if run.outcome.hint else EFFORT)

    @property
    def effort_left(self) -> int:
        """What the edits and their runs have not used yet."""
        return self.limit - self.code.steps_taken

    def edits(self) -> list[Edit]:
        """Return the edits to try, the likeliest first."""
        run = self.run
        if not (run.fails or self.is_whole) or (run.seen.stopped and not run.is_endless):
            return []  # it does not fail again, or it is too long to be made many times
        edits = renamings(run.outcome.fault, self.is_program)
        if not run.is_unknown_name:
            kinds = COMMON if run.outcome.hint else QUESTIONS
            edits += edits_of(self.code.texts, run.seen.lines, kinds, self.is_program)
        return edits

    def best(self, smaller: list[Case]) -> tuple[Edit | None, bool]:
        """Return the first edit that passes the task, with the smaller call if any does, and True.

        Failing that, a wrong answer and a crash on other cases may be two mistakes. Then return
        a moved boundary that mends the first, and False.
        """
        checks = [check for check in self.task.checks if self.cases or check is not self.run.check]
        cures, boundaries = [], []
        for edit in self.mending(self.edits()):
            if not self.passes(edit, checks):
                boundaries += [edit] if edit.kind == "comparison" else []
            elif self.is_right_on(edit, self.nearby):
                if self.is_right_on(edit, smaller):
                    return edit, True
                cures.append(edit)
        if cures:
            return cures[0], True
        for edit in boundaries if self.cases and not self.run.outcome.fault else ():
            if self.is_right_on(edit, self.uncrashed) and self.passes(edit, []):
                return edit, False
        return None, False

    def pointer_to(self, edit: Edit, is_cure: bool) -> Pointer:
        """Return what the student may be told of an edit."""
        mended = "all of this task's checks" if is_cure else "every case that does not crash"
        question = f"One small change there passes {mended}. {QUESTIONS[edit.kind]}"
        code = self.code.texts[edit.file].split("\n")[edit.line - 1].strip()
        return Pointer(edit.file, edit.line, code, question, edit.meant)

    def mending(self, edits: list[Edit]) -> Iterator[Edit]:
        """Yield the edits that mend the failing call, as far as the effort goes."""
        size = AT_ONCE if len(self.cases) == 1 else 1
        while edits and self.effort_left > 0:
            batch, edits = edits[:size], edits[size:]
            if len(self.cases) == 1:
                yield from (edit for edit in self.right_with(batch) if self.effort_left > 0)
            else:
                self.make(batch[0], self.steps)
                yield from batch if self.decide(self.run.check, self.cases) else ()

    def right_with(self, edits: list[Edit]) -> list[Edit]:
        """Put the failing case once with each of some edits, and return those that mend it."""
        code, case = self.code, self.cases[0]
        sent = [(edit.file, edit.code, self.is_program) for edit in edits]
        code.observe(most=self.steps, in_all=self.effort_left, edits=sent)
        code.steps_taken += AN_EDIT * len(edits)
        if not self.is_program:
            code.load(self.task.part)
        request = Request(action="edited_calls", mode="all", forgets=True)
        request |= Request(calls=[case_to_wire(case)], target=self.task.target[:])
        pairs = zip(edits, code.ask(request, len(edits), code.time_left), strict=False)
        return [edit for edit, reply in pairs if is_right(self.task, case, reply)]

    def make(self, edit: Edit, steps: int = MOST_STEPS) -> None:
        """Have the calls that follow made with an edit, and stopped after some steps."""
        sent = edit.file, edit.code, self.is_program
        self.code.observe(most=steps, in_all=max(self.effort_left, steps), edit=sent)
        self.code.steps_taken += AN_EDIT

    def decide(self, check: Check, cases: list[Case]) -> bool:
        """Return whether a check passes, on some cases or else on its own."""
        self.code.steps_taken += A_RUN + A_CASE * len(cases or check.cases)
        return not self.code.run(check, cases)

    def passes(self, edit: Edit, checks: list[Check]) -> bool:
        """Return whether some checks pass with an edit. A helper's must break no other task."""
        functions = statements_in(parsed(self.code.texts[edit.file]), ast.FunctionDef)
        if self.task.name not in [node.name for node in functions if edit.line in lines_in(node)]:
            neighbours = [task for task in self.code.passed if task.part is self.task.part]
            checks = checks + [check for task in neighbours for check in task.checks]
        self.make(edit)
        return all(self.decide(check, []) for check in checks)

    def is_right_on(self, edit: Edit, cases: list[Case]) -> bool:
        """Return whether an edit gives the right answer to each of some cases."""
        if cases:
            self.make(edit)
        self.code.steps_taken += A_CASE * len(cases)
        return len(self.code.right_among(cases)) == len(cases)

    @cached_property
    def nearby(self) -> list[Case]:
        """Calls near a check's few cases that the code gets right. An edit must not break those."""
        check, key = self.run.check, self.code.key
        if check.by_laws or key.generated(check):
            return []
        largest = sorted(check.cases, key=lambda case: size_of(case.call))[-2:]
        self.code.observe()
        return self.code.right_among([near for case in largest for near in key.smaller(check, case)])

    @cached_property
    def uncrashed(self) -> list[Case]:
        """The task's cases on which the code, as it is, raises nothing."""
        self.code.observe(in_all=4 * MOST_STEPS)
        replies = []
        for check in self.task.checks:
            replies += self.code.replies_to([*check.cases, *self.code.key.generated(check)])
        return [case for case, reply in replies if not answering(reply, case, self.task).fault]
