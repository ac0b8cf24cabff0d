"""Make a trace of a failing run, and say what its steps show."""

import ast
import re
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from ..model.fault import Frame
from ..model.outcome import Hidden
from ..worker.tracing import LONGEST_TEXT, MOST_VARIABLES
from .clues import Clues, Step
from .reading import head_of, lines_in, parsed, statements_in
from .reruns import IF_ENDLESS, MOST_STEPS, FailingRun, Reruns

FIRST, LAST = 40, 30  # steps that are kept of a longer run
MOST_CONDITIONS = 2  # that are said to be never true
# A trace of code that holds one of these is made twice, and the two are compared.
MAY_VARY = re.compile(r"import.*time|from \w*time|uuid|\b(os|id|hash|tempfile|threading)\b")
# A test for something empty or nought.
EDGE = re.compile(r"not \w+$|len\(\w+\) (==|<=?) [012]$|(==|<=?|is) (0|\[\]|\(\)|\{\}|''|None)(?![\w.])")
MOST_NAMED = 4  # variables in one sentence
VARIES = "(varies)"
Texts = dict[str, str]  # of the student's files, by name


def add_trace(run: FailingRun, clues: Clues) -> None:
    """Add the steps of a run, and what they show. Of many calls, only the last may be kept."""
    seen, texts = run.seen, run.code.texts
    if isinstance(run.outcome.cause, Hidden) or not seen.followed:
        return
    start = seen.last_call if seen.followed > FIRST + LAST else 0
    kept = [(start, start + FIRST), (max(start, seen.followed - LAST), seen.followed)]
    if run.is_endless:
        kept = [(start, start + IF_ENDLESS)]
    run.code.forget_secrets()
    sent = again = run.watch(*kept).steps[:IF_ENDLESS]
    if any(map(MAY_VARY.search, texts.values())):
        again = run.watch(*kept).steps
    trace = trace_of(sent, again, texts)
    if run.is_endless and (stuck := stuck_loop(trace, texts)):
        trace = trace[: stuck[0] + 2]
        clues.facts.append(stuck[1])
    elif run.outcome.place and not (run.is_endless or run.is_unknown_name):
        clues.facts += at_crash(run.outcome.place, trace, texts)
    clues.trace, clues.stopped = trace[: FIRST + LAST], bool(seen.stopped)


def trace_of(sent: list[Any], again: list[Any], texts: Texts) -> list[Step]:
    """Return a worker's steps. A value that differs when the run is made `again` is left out."""
    steps: list[Step] = []
    scopes: dict[int, dict[str, str]] = {}  # the variables so far, by depth
    for before, record, other in zip([sent[0], *sent], sent, again, strict=False):
        step = step_of(record, other, texts)
        if (gap := int(record["number"] - before["number"])) > 1:
            step, scopes = Step(step.file, step.line, step.depth, step.variables, folded=gap), {}
        known = {} if step.called else scopes.get(step.depth, {})
        step.changed = {name: text for name, text in step.variables.items() if known.get(name) != text}
        step.variables = scopes[step.depth] = known | step.variables
        if steps and is_rest_of(steps[-1], step):
            first = steps.pop()
            step.changed, step.raised = first.changed | step.changed, step.raised or first.raised
        steps.append(step)
    for step, following in zip_longest(steps, steps[1:]):
        step.way = way_of(step, following, texts)
    return steps


def step_of(record: Any, other: Any, texts: Texts) -> Step:
    """Return one step within bounds, at the first line of its statement."""

    def agreed(one: Any, two: Any, key: str) -> str:
        return str(one.get(key, ""))[: 3 * LONGEST_TEXT] if one.get(key) == two.get(key) else VARIES

    statement = statements_of(texts[record["file"]]).get(record["line"])
    names = list(record["variables"])[:MOST_VARIABLES]
    variables = {name[:60]: agreed(record["variables"], other["variables"], name) for name in names}
    said: Any = {key: agreed(record, other, key) for key in ("called", "returned", "raised")}
    line = statement.lineno if statement else int(record["line"])
    return Step(record["file"], line, int(record["depth"]), variables, **said)


def is_rest_of(first: Step, step: Step) -> bool:
    """Return whether a step only goes on with a statement that has several lines."""
    is_apart = first.folded or first.returned or first.called or step.called or step.folded
    return not is_apart and (first.file, first.line, first.depth) == (step.file, step.line, step.depth)


def way_of(step: Step, following: Step | None, texts: Texts) -> str:
    """Return which way an `if`, a `while` or a `for` went, as the next step shows."""
    head = statements_of(texts[step.file]).get(step.line)
    if not isinstance(head, ast.If | ast.While | ast.For) or head.body[0].lineno == head.lineno:
        return ""
    goes_on = following and following.depth == step.depth and not following.folded
    if step.folded or step.raised or not (goes_on or step.returned):
        return ""
    enters = following and not step.returned and following.line in body_lines(head)
    if isinstance(head, ast.For):
        return "" if enters else "ended"
    return "true" if enters else "false"


def at_crash(frame: Frame, trace: list[Step], texts: Texts) -> list[str]:
    """Say what the variables of a line were when it raised, unless the call itself shows that."""
    statement = statements_of(texts.get(frame.file, "")).get(frame.line)
    for step in reversed(trace):
        if statement and step.raised and (step.file, step.line) == (frame.file, statement.lineno):
            values = read_by(statement, step)
            is_news = not values.items() <= trace[0].variables.items()
            return [f"When it failed, {listed(values, 'was')}."] if is_news else []
    return []


def stuck_loop(trace: list[Step], texts: Texts) -> tuple[int, str] | None:
    """Find a `while` whose condition has the same values throughout the second half of a trace.

    Return the index of the step at which it has been seen three times so, and a sentence.
    """
    rounds: dict[tuple[str, int, int], list[tuple[int, dict[str, str]]]] = {}
    for index, step in enumerate(trace):
        head = statements_of(texts[step.file]).get(step.line)
        if isinstance(head, ast.While) and step.way:
            values = read_by(head, step) or dict(list(step.variables.items())[:MOST_NAMED])
            alike = rounds.setdefault((step.file, step.line, step.depth), [])
            if step.way == "false" or (alike and alike[-1][1] != values):
                alike.clear()
            alike.append((index, values))
    for (_, line, _), alike in rounds.items():
        if len(alike) > 3 and alike[0][0] < len(trace) / 2 < alike[-1][0] and alike[0][1]:
            staying = listed(alike[0][1], "stays")
            return alike[2][0], f"The loop on line {line} goes round and round, while {staying}. What should end it?"
    return None


def never_true(code: Reruns, clues: Clues) -> list[str]:
    """Name the conditions that are false on the failing call, and on all that students may see."""
    text = code.texts[code.file]
    if not (suspected := never_entered(text, clues.ran)):
        return []
    code.observe(most=MOST_STEPS // 4, over=code.over)
    for check in code.task.checks:
        generated = code.key.generated(check) if code.course.show_generated else []
        code.replies_to([*check.cases, *generated])
        if check.test and not check.test.hidden:
            code.run(check, [])
    seen = code.observe()
    if seen.stopped and not clues.facts:  # a later step may have entered it, unless it is stuck
        return []
    never = never_entered(text, clues.ran.union(seen.lines.get(code.file, ())))
    lines = [line for line in never if line in suspected][:MOST_CONDITIONS]
    return [f"The condition on line {n} was never true, in any case that was tried." for n in lines]


def never_entered(text: str, ran: set[int]) -> list[int]:
    """Return the line of each `if` and `while` that has run without its body, but for guards."""
    lines = []
    for head in statements_in(parsed(text), ast.stmt):
        if isinstance(head, ast.If | ast.While) and ran & {*lines_in(head.test)}:
            returns_early = isinstance(head.body[0], ast.Return) and EDGE.search(ast.unparse(head.test))
            is_guard = returns_early or isinstance(head.body[-1], ast.Raise)
            if not is_guard and ran.isdisjoint(body_lines(head)):
                lines.append(head.lineno)
    return lines


@lru_cache(maxsize=8)
def statements_of(text: str) -> dict[int, ast.stmt]:
    """Return the statement that each line of a file belongs to. Of a loop or an `if`, its head."""
    found: dict[int, ast.stmt] = {}
    for node in statements_in(parsed(text), ast.stmt):
        end = max([node.lineno, *(lines_in(part)[-1] for part in head_of(node))])
        for line in range(node.lineno, end + 1):
            found.setdefault(line, node)
    return found


def body_lines(head: ast.If | ast.While | ast.For) -> range:
    """Return the lines of the block below a head, less any `else`."""
    return range(head.body[0].lineno, lines_in(head.body[-1]).stop)


def read_by(statement: ast.stmt, step: Step) -> dict[str, str]:
    """Return a few of the variables that a statement reads, as a step left them."""
    nodes = [node for part in head_of(statement) for node in ast.walk(part) if isinstance(node, ast.Name)]
    nodes.sort(key=lambda node: (node.lineno, node.col_offset))
    own = {node.id for node in nodes if isinstance(node.ctx, ast.Store) and node not in head_of(statement)}
    is_update = isinstance(statement, ast.AugAssign)
    read = [node.id for node in nodes if is_update or isinstance(node.ctx, ast.Load)]
    names = [name for name in dict.fromkeys(read) if name in step.variables and name not in own]
    return {name: step.variables[name] for name in names[:MOST_NAMED]}


def listed(values: dict[str, str], verb: str) -> str:
    """Return some variables as in "a was 1, b was 2 and c was 3"."""
    *others, last = (f"{name} {verb} {text}" for name, text in values.items())
    return f"{', '.join(others)} and {last}" if others else last
