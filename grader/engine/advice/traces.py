"""Get the steps of one run from a worker, and read facts out of them."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from ..model.fault import Frame
from ..worker.tracing import LONGEST_TEXT, MOST_VARIABLES, Plan
from .clues import Step
from .reading import holds, inside, parsed, statements_in
from .reruns import Reruns, Seen

FIRST, LAST = 40, 30  # steps that are kept of a longer run
MAY_VARY = re.compile(r"time|uuid|\b(os|id|hash|tempfile|threading)\b")  # then the run is made twice, and compared
EDGE = re.compile(r"not \w+$|len\(\w+\) (==|<=?) [012]$|(==|<=?|is) (0|\[\]|\(\)|\{\}|''|None)(?![\w.])")
MOST_NAMED = 4  # variables in one sentence


@dataclass
class Tracing:
    """Follows one run of a student's code, which can be made again and again."""

    code: Reruns
    run: Callable[[], object]
    plan: Plan
    texts: dict[str, str]  # of the student's files, by name

    def seen(self, *kept: tuple[int, int]) -> Seen:
        """Make the run, and have some ranges of its steps written down."""
        self.code.observe(self.plan | Plan(kept=list(kept)))
        self.run()
        return self.code.observe(Plan())

    def trace(self, start: int, end: int) -> list[Step]:
        """Return some steps, with the middle folded if they are many. A value that the clock decides is left out."""
        kept = (start, min(end, start + FIRST)), (max(start, end - LAST), end)
        steps = list(self.steps(self.seen(*kept)).values())
        may_vary = any(map(MAY_VARY.search, self.texts.values()))
        again = self.steps(self.seen(*kept)).values() if may_vary else []
        for step, other in zip(steps, again, strict=False):
            step.changed |= {name: "(varies)" for name, text in step.changed.items() if other.changed.get(name) != text}
            step.returned = step.returned if step.returned == other.returned else "(varies)"
        return steps[: FIRST + LAST + 1]

    def steps(self, seen: Seen) -> dict[int, Step]:
        """Return the steps that a worker sent, by their numbers. The lines of one statement make one step."""
        steps: dict[int, Step] = {}
        last, expected = None, seen.steps[0]["number"] if seen.steps else 0
        for sent in seen.steps:
            number, file = int(sent["number"]), sent["file"]
            statement = statements_of(self.texts[file]).get(sent["line"])
            line = statement.lineno if statement else int(sent["line"])
            said: Any = {name: str(sent.get(name, ""))[: 3 * LONGEST_TEXT] for name in ("called", "returned", "raised")}
            step = Step(file, line, int(sent["depth"]), texts_in(sent["earlier"]), **said)
            if number > expected:
                steps[expected] = last = Step(file, line, step.depth, step.changed, folded=number - expected)
                step.changed = {}
            step.changed |= texts_in(sent["changed"])
            if last and not (last.folded or last.returned or last.called or step.called) and place(last) == place(step):
                last.changed |= step.changed
                last.returned, last.raised = step.returned, step.raised or last.raised
            else:
                steps[number] = last = step
            expected = number + 1
        for step, following in zip_longest(steps.values(), list(steps.values())[1:]):
            step.way = self.way_of(step, following)
        return steps

    def way_of(self, step: Step, following: Step | None) -> str:
        """Return which way an `if`, a `while` or a `for` went, as the next step shows."""
        head = statements_of(self.texts[step.file]).get(step.line)
        if not isinstance(head, ast.If | ast.While | ast.For) or head.body[0].lineno == head.lineno:
            return ""
        goes_on = following and following.depth == step.depth and not following.folded
        if step.folded or step.raised or not (goes_on or step.returned):
            return ""
        enters = following and not step.returned and any(holds(each, following.line) for each in head.body)
        if isinstance(head, ast.For):
            return "" if enters else "ended"
        return "true" if enters else "false"

    def values_at(self, frame: Frame, trace: list[Step]) -> dict[str, str]:
        """Return the variables that a line names, as they were when it last raised."""
        statement = statements_of(self.texts.get(frame.file, "")).get(frame.line)
        values: dict[str, str] = {}
        for step, variables in with_variables(trace):
            if statement and step.raised and (step.file, step.line) == (frame.file, statement.lineno):
                values = named_in(statement, variables)
        is_news = any(trace[0].changed.get(name) != text for name, text in values.items())  # beyond the call itself
        return values if is_news else {}

    def stuck_loop(self, start: int, end: int) -> tuple[int, Step, dict[str, str]] | None:
        """Find a `while` that goes round with the same values in its condition, for the second half of a run.

        Return the number of the step at which it has been seen three times so, the step, and those values.
        """
        steps = self.steps(self.seen((start, end)))
        rounds: dict[tuple[str, int, int], list[tuple[int, Step, dict[str, str]]]] = {}
        for number, (step, variables) in zip(steps, with_variables(list(steps.values())), strict=True):
            head = statements_of(self.texts[step.file]).get(step.line)
            if isinstance(head, ast.While) and step.way:
                values = named_in(head, variables) or dict(list(variables.items())[:MOST_NAMED])
                alike = rounds.setdefault(place(step), [])
                if step.way == "false" or (alike and alike[-1][2] != values):
                    alike.clear()
                alike.append((number, step, values))
        for alike in rounds.values():
            if len(alike) > 3 and alike[0][0] < (start + end) / 2 < alike[-1][0] and alike[0][2]:
                return alike[2]
        return None


def place(step: Step) -> tuple[str, int, int]:
    """Return where a step is."""
    return step.file, step.line, step.depth


def texts_in(sent: dict[str, Any]) -> dict[str, str]:
    """Return some variables that a worker sent, within bounds."""
    return {name[:60]: str(text)[: 3 * LONGEST_TEXT] for name, text in list(sent.items())[:MOST_VARIABLES]}


@lru_cache(maxsize=8)
def statements_of(text: str) -> dict[int, ast.stmt]:
    """Return the statement that each line of a file belongs to. That of an `if` or a loop is only its head."""
    found: dict[int, ast.stmt] = {}
    for node in statements_in(parsed(text)):
        if isinstance(node, ast.stmt):
            head = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
            end = max([node.lineno, *(part.end_lineno or 0 for part in head)])
            for line in range(node.lineno, end + 1):
                found.setdefault(line, node)
    return found


def with_variables(steps: list[Step]) -> Iterator[tuple[Step, dict[str, str]]]:
    """Yield each step with all the variables of its function, as that step left them."""
    scopes: dict[int, dict[str, str]] = {}
    for step in steps:
        before = {} if step.called or step.folded else scopes.get(step.depth, {})
        scopes[step.depth] = before | step.changed
        yield step, scopes[step.depth]


def named_in(statement: ast.stmt, variables: dict[str, str]) -> dict[str, str]:
    """Return those variables that a statement reads, less any block of its own."""
    head = [ast.Expr(part) for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]
    is_update = isinstance(statement, ast.AugAssign)
    nodes = [node for part in head for node in inside(part, ast.Name)]
    own = {node.id for node in nodes if isinstance(node.ctx, ast.Store) and node not in ast.iter_child_nodes(statement)}
    names = [node.id for node in nodes if (is_update or isinstance(node.ctx, ast.Load)) and node.id not in own]
    return dict(list({name: variables[name] for name in names if name in variables}.items())[:MOST_NAMED])


def never_entered(text: str, ran: set[int]) -> list[int]:
    """Return the line of each `if` and `while` that has run without its body. A guard may rightly be idle."""
    heads = [node for node in statements_in(parsed(text)) if isinstance(node, ast.If | ast.While)]
    tried = [head for head in heads if any(holds(head.test, line) for line in ran)]
    tried = [head for head in tried if not is_guard(head)]
    return [head.lineno for head in tried if not any(holds(each, line) for each in head.body for line in ran)]


def is_guard(head: ast.If | ast.While) -> bool:
    """Return whether a condition leads only to a raise, or to an early return for something empty or nought."""
    test = ast.unparse(head.test)
    return isinstance(head.body[-1], ast.Raise) or (isinstance(head.body[0], ast.Return) and bool(EDGE.search(test)))
