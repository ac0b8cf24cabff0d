"""Explain a wrong answer, where the answer or the function's own text shows the cause."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from ...calls import Call, Opaque
from ..model.outcome import WrongAnswer
from .clues import Clues
from .crashes import NO_BRACKETS, NO_RETURN
from .reading import IN_PLACE, Function, always_leaves, called_name, code_of, holds, inside

NO_F = "Python fills in braces only if the text has an f before its opening quote."
GIVE_NEW = ("sorted", "reversed", "upper", "lower", "strip")  # these leave what they are given as it was


def explain(answer: WrongAnswer, call: Call | None, clues: Clues | None) -> str:
    """Return a sentence on the likely cause of a wrong answer, or none."""
    gave, expected = answer.gave, answer.expected
    if isinstance(gave, Opaque) and gave in ("method object", "function object", "builtin_function_or_method object"):
        return NO_BRACKETS
    if type(gave) is str and "{self." in gave:
        return NO_F
    function = Function.named(answer.source, answer.task.name)
    if gave is None and expected is not None:
        return explain_none(function, call, clues) if function else NO_RETURN
    for node, said in slips_in(function) if function else ():
        if not clues or clues.may_blame(node):
            return said
    if type(gave) is list and type(expected) is list and gave != expected:
        if len(gave) > 2 and gave == expected[::-1]:
            return "These are the right items, in the opposite order. Which end should come first?"
        through_set = function and "set" in map(called_name, function.all(ast.Call))
        if through_set and sorted(map(repr, gave)) == sorted(map(repr, expected)):
            return "These are the right items, in another order. A set does not keep the order of its items."
    return ""


def explain_none(function: Function, call: Call | None, clues: Clues | None) -> str:
    """Say how a function came to give None. Only the lines that the call went through count, if those are known."""
    returns = function.all(ast.Return)
    reached = [node for node in returns if not clues or clues.has_run(node)]
    for node in reached:
        said = function.set_to_none(node.value.id) if isinstance(node.value, ast.Name) else ""
        if said := said or function.gives_none(node.value):
            return said
    last = function.node.body[-1]
    for statement in function.all(ast.Expr):
        is_sum = statement is last and isinstance(statement.value, ast.BinOp | ast.BoolOp | ast.Compare)
        is_recursion = isinstance(statement.value, ast.Call) and code_of(statement.value.func) == function.name
        is_lost = is_sum or (is_recursion and any(node.value for node in returns))
        if is_lost and (not clues or clues.has_run(statement)):
            return f"Line {statement.lineno} works out a value, but does nothing with it. Is a return missing there?"
    bare = [node for node in returns if node.value is None or code_of(node.value) == "None"]
    if len(bare) == len(returns):
        if "print" in map(called_name, function.all(ast.Call)):
            return "It prints, but returns no value. Printing shows a value; only return hands it to the caller."
        return f"It has no return with a value. {NO_RETURN}"
    if clues and (ends := [node for node in bare if node in reached]):
        return f"The return on line {ends[0].lineno} gives None. What should the answer be in that case?"
    if not (clues and clues.ran) or reached:
        return ""
    if empty := function.empty_parameter(call):
        if said := function.other_kind_of_empty(*empty, clues.ran):
            return said
        for loop in function.all(ast.For):
            over_it = empty[0] in (name.id for name in inside(ast.Expr(loop.iter), ast.Name))
            if over_it and holds(loop, returns[-1].lineno):
                return (
                    f"Here {empty[0]} is empty, so the loop on line {loop.lineno} never runs, and no return in it "
                    "is reached. The function then ends and gives None. What should it return?"
                )
    return f"This call reached no return. {NO_RETURN} Which case has no return?"


def slips_in(function: Function) -> Iterator[tuple[ast.stmt | ast.expr, str]]:
    """Yield each thing in a function that is legal Python but hardly ever what was meant, with a sentence."""
    for loop in function.loops:
        skips = any(inside(loop, ast.Continue)) or any(inside(loop, ast.Break))
        if always_leaves(loop.body) and not skips and not isinstance(loop.body[0], ast.Return):
            said = f"The loop on line {loop.lineno} always returns in its first round, so it never sees the rest."
            yield loop, f"{said} Is that meant?"
    for statement in function.all(ast.Expr):
        line, code = statement.lineno, code_of(statement)
        match statement.value:
            case ast.Compare(ops=[ast.Eq()]):
                yield statement, f"Line {line} only compares: {code}. Is it meant to give a value, as one = sign does?"
            case ast.Attribute(attr=name) if name in IN_PLACE:
                yield statement, f"Line {line} names a method, but does not call it: {code} has no round brackets."
            case ast.Call() as inner if called_name(inner) in GIVE_NEW:
                yield statement, f"On line {line}, {code} makes a new value, which is then lost. Where should it go?"
    for node in function.all(ast.BoolOp):
        match node:
            case ast.BoolOp(op=ast.Or(), values=[ast.Compare(ops=[ast.Eq()]), *_, ast.Constant(value=value)]) if value:
                said = f"On line {node.lineno}, `{code_of(node)}` is always true."
                yield node, f"{said} Each side of `or` needs its own test."
    for first, second in pairwise(function.all(ast.stmt)):
        follows = (second.lineno, second.col_offset) == (first.lineno + 1, first.col_offset)
        if follows and isinstance(first, ast.Assign) and isinstance(second, ast.Assign):
            left, right = code_of(first.targets[0]), code_of(first.value)
            if left != right and (code_of(second.targets[0]), code_of(second.value)) == (right, left):
                yield first, f"Line {first.lineno} overwrites {left} before the next line reads it. Is this a swap?"
