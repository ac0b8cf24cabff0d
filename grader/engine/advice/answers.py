"""Explain a wrong answer, where the answer or the function's own text shows the cause."""

import ast

from ...calls import Call, Opaque
from ..model.outcome import WrongAnswer
from .clues import Clues
from .reading import Function, called_name, code_of, head_of, lines_in, statements_in
from .slips import NO_BRACKETS, NO_RETURN, none_among

FUNCTIONS = ("method object", "function object", "builtin_function_or_method object")


def explain_answer(answer: WrongAnswer, call: Call | None = None, clues: Clues | None = None) -> str:
    """Return a sentence on the likely cause of a wrong answer, or none."""
    gave, expected = answer.gave, answer.expected
    if isinstance(gave, Opaque) and gave in FUNCTIONS:
        return NO_BRACKETS
    if type(gave) is str and "{self." in gave:
        return "Python fills in braces only if the text has an f before its opening quote."
    function = Function.named(answer.source, answer.task.name)
    if gave is None and expected is not None:
        return explain_none(function, call, clues) if function else NO_RETURN
    for node in statements_in(function.node, ast.stmt) if function else ():
        if (said := slip_in(node)) and (not clues or clues.may_blame(node)):
            return said
    if type(gave) is list and type(expected) is list and gave != expected:
        if len(gave) > 2 and gave == expected[::-1]:
            return "These are the right items, in the opposite order. Which end should come first?"
        through_set = function and "set" in map(called_name, function.all(ast.Call))
        if through_set and sorted(map(repr, gave)) == sorted(map(repr, expected)):
            return "These are the right items, in another order. A set does not keep the order of its items."
    return ""


def explain_none(function: Function, call: Call | None, clues: Clues | None) -> str:
    """Say how a function came to give None. Only the lines that ran count, if those are known."""
    returns = function.all(ast.Return)
    reached = [node for node in returns if not clues or clues.reached(node)]
    if said := none_among([node.value for node in reached if node.value], function):
        return said
    bare = [node for node in returns if code_of(node) in ("return", "return None")]
    if bare == returns:
        if "print" in map(called_name, function.all(ast.Call)):
            return "It prints, but returns no value. Printing shows a value; only return hands it to the caller."
        return f"It has no return with a value. {NO_RETURN}"
    if not (clues and clues.ran):
        return ""
    for node in function.all(ast.Expr):
        if called_name(node.value) == function.name and clues.reached(node):
            return f"Line {node.lineno} works out a value, but does nothing with it. Is a return missing there?"
    if ends := [node.lineno for node in bare if node in reached]:
        return f"The return on line {ends[0]} gives None. What should the answer be in that case?"
    if reached:
        return ""
    empty = function.empty_parameter(call)
    for loop in function.all(ast.For):
        if empty in map(code_of, ast.walk(loop.iter)) and empty and returns[-1].lineno in lines_in(loop):
            return (
                f"Here {empty} is empty, so the loop on line {loop.lineno} never runs, and no return in it "
                "is reached. The function then ends and gives None. What should it return?"
            )
    return f"This call reached no return. {NO_RETURN} Which case has no return?"


def slip_in(node: ast.stmt) -> str:
    """Say so if a statement is legal Python, but hardly ever what was meant."""
    match node:
        case ast.For(body=body) | ast.While(body=body) if always_leaves(body):
            skips = any(isinstance(each, ast.Continue | ast.Break) for each in ast.walk(node))
            if not skips and not isinstance(body[0], ast.Return):
                said = f"The loop on line {node.lineno} always returns in its first round"
                return f"{said}, so it never sees the rest. Is that meant?"
    match head_of(node):
        case [*_, ast.BoolOp(ast.Or(), [ast.Compare(_, [ast.Eq()]), *_, ast.Constant(value)]) as test] if value:
            said = f"On line {node.lineno}, `{code_of(test)}` is always true."
            return f"{said} Each side of `or` needs its own test."
    return ""


def always_leaves(block: list[ast.stmt]) -> bool:
    """Return whether some statements surely end in a return or a raise."""
    branches = [node for node in block if isinstance(node, ast.If)]
    leaves = any(isinstance(node, ast.Return | ast.Raise) for node in block)
    return leaves or any(always_leaves(node.body) and always_leaves(node.orelse) for node in branches)
