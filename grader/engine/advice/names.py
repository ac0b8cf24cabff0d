"""Explain a name that has no value: NameError and UnboundLocalError."""

import ast
import builtins
import math
import re

from ..model.fault import Fault
from .reading import Function, bindings, called_name, code_of, lines_in, statements_in

CAPITALS = {"true": "True", "false": "False", "none": "None", "null": "None"}
# Not every standard module: queue, string or numbers is more likely a variable that was never set.
MODULES = ("math", "cmath", "random", "heapq", "itertools", "functools", "collections", "dataclasses", "re", "sys")
MOST_LISTED = 8


def unknown_name(fault: Fault) -> str:
    """Return the name that had no value, if that is the fault."""
    quoted = re.search(r"(?:name|variable) '(\w{1,60})'", fault.message)
    return quoted[1] if fault.type in ("NameError", "UnboundLocalError") and fault.frames and quoted else ""


def explain_unknown(name: str, function: Function, line: int, meant: str) -> str:
    """Say where a name that Python does not know may be found."""
    if name.lower() in CAPITALS:
        return f"Python spells it {CAPITALS[name.lower()]}."
    if name in MODULES:
        return f"Put this line at the top of the file: import {name}"
    for cls in statements_in(function.file, ast.ClassDef):
        if line in lines_in(cls) and name == "self":
            return "A method needs self as its first parameter, and self exists only inside a method."
        members = {*bindings(cls), *(node.attr for node in ast.walk(cls) if isinstance(node, ast.Attribute))}
        if line in lines_in(cls) and name in members and "self" in bindings(function.node):
            return f"An attribute or method needs its object in front, as in self.{name}."
    if lines := bindings(function.file).get(name):
        return f"{name} gets its value on line {lines[0]}, which had not run, or had not finished."
    if meant:
        return f"Nothing is named {name} here. Did you mean {meant}?"
    is_called = name in map(called_name, function.on_line(line))
    if name == "pi" or (is_called and callable(getattr(math, name, None))):
        return f"If you mean math.{name}, write that, and put this line at the top of the file: import math"
    if is_called:
        return f"This file defines and imports no function named {name}. Is it misspelt, or still to be written?"
    own = list(bindings(function.node))
    listed = f" The names here are {', '.join(own)}." if 0 < len(own) <= MOST_LISTED else ""
    return f"The name {name} has no value.{listed} Is it misspelt, or is a line missing that sets it?"


def explain_unset(name: str, function: Function, line: int, empty: str, meant: str) -> str:
    """Say why a function's own variable had no value yet. `empty` is a parameter that had no items."""
    if name in bindings(function.file) or name in vars(builtins):
        return (
            f"Since this function assigns to {name}, that is a variable of its own, "
            f"apart from the {name} outside, and it has no value yet. Which of the two is meant?"
        )
    updates = {node.lineno for node in function.all(ast.AugAssign) if code_of(node.target) == name}
    lines = sorted(set(bindings(function.node).get(name, [])) - updates)
    if not lines or lines[0] >= line:
        step = f"Did you mean {meant}?" if meant else "Does it need a first value, or is another name meant?"
        return f"Line {line} uses {name} before any line has given it a value. {step}"
    for loop in function.all(ast.For) + function.all(ast.While):
        if empty and line not in lines_in(loop) and set(lines) <= set(lines_in(loop)):
            return (
                f"{name} gets a value only in the loop on line {loop.lineno}. Here {empty} is empty, "
                "and a loop over nothing never runs. What should happen then?"
            )
    where = f"line {lines[0]}" if len(lines) == 1 else f"lines such as {lines[0]} and {lines[1]}"
    return f"{name} gets a value only on {where}, which this call had not reached. What should it be then?"
