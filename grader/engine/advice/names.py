"""Explain a name that has no value: NameError and UnboundLocalError."""

import ast
import builtins
import math
import re
from difflib import get_close_matches

from ...calls import Call
from ..model.fault import Fault
from .reading import Function, bindings, code_of, holds

CAPITALS = {"true": "True", "false": "False", "none": "None", "null": "None"}
# Not every standard module: queue, string or numbers is more likely a variable that was never set.
MODULES = ("math", "cmath", "random", "heapq", "itertools", "functools", "collections", "dataclasses", "re", "sys")
MOST_LISTED = 8


def unknown_name(fault: Fault) -> str:
    """Return the name that had no value, if that is the fault."""
    is_pythons = re.search(r"is not defined$|local variable", fault.message) and fault.frames
    quoted = re.search(r"'(\w{1,60})'", fault.message)
    return quoted[1] if fault.type in ("NameError", "UnboundLocalError") and is_pythons and quoted else ""


def likely_name(fault: Fault) -> str:
    """Return the one name that an unknown one may be a misspelling of. It is offered only once it has been tried."""
    name, line = unknown_name(fault), fault.frames[-1].line
    function = Function.at(fault.source, line)
    standard = [each for each in vars(builtins) if each.islower()] if is_called(name, function, line) else []
    names = [*bindings(function.node), *bindings(function.file), *standard, "True", "False", "None"]
    spellings = {each.lower(): each for each in names if each != name}
    near = [spellings[each] for each in get_close_matches(name.lower(), spellings, 2, 0.8)]
    unused = set(function.parameters) - {"self", *(node.id for node in function.all(ast.Name))}
    if len(near) == 1 and len(name) > 1 and (standard or near[0] in unused or not unused):
        return near[0]  # or else a parameter that is never used is as likely meant
    return ""


def is_called(name: str, function: Function, line: int) -> bool:
    """Return whether a line calls a name."""
    return any(isinstance(node, ast.Call) and code_of(node.func) == name for node in function.on_line(line))


def explain_unknown(name: str, function: Function, line: int, meant: str) -> str:
    """Say where a name that Python does not know may be found."""
    if name.lower() in CAPITALS:
        return f"Python spells it {CAPITALS[name.lower()]}."
    if name in MODULES:
        return f"Put this line at the top of the file: import {name}"
    if not function.file.body:
        return f"The name {name} has no value here. Is it misspelt, or is a line missing that sets it?"
    if where := elsewhere(name, function, line):
        return where
    if meant:
        return f"Nothing is named {name} here. Did you mean {meant}?"
    if name == "pi" or (is_called(name, function, line) and callable(getattr(math, name, None))):
        return f"If you mean math.{name}, write that, and put this line at the top of the file: import math"
    if is_called(name, function, line):
        return f"This file defines and imports no function named {name}. Is it misspelt, or still to be written?"
    own = list(bindings(function.node))
    if function.name and 0 < len(own) <= MOST_LISTED:
        return (
            f"Nothing in {function.name} gives {name} a value. Its own names are {', '.join(own)}. "
            f"Is it misspelt, or is a line missing that sets {name}?"
        )
    return f"Nothing here gives {name} a value. Is it misspelt, or is a line missing that sets it?"


def elsewhere(name: str, function: Function, line: int) -> str:
    """Say so if the file does have a name, but not where this line can reach it."""
    for cls in ast.walk(function.file):
        if isinstance(cls, ast.ClassDef) and holds(cls, line):
            if name == "self":
                return "A method needs self as its first parameter, and self exists only inside a method."
            if name == cls.name:
                return (
                    f'The class does not exist until its last line has run. In a type hint, write "{name}" in quotes.'
                )
            attributes = {code_of(node) for node in ast.walk(cls) if isinstance(node, ast.Attribute)}
            if "self" in function.parameters and (f"self.{name}" in attributes or name in bindings(cls)):
                return f"An attribute or method needs its object in front, as in self.{name}."
    if lines := bindings(function.file).get(name):
        return f"{name} gets its value on line {lines[0]}, which had not run, or had not finished."
    return ""


def explain_unset(name: str, function: Function, line: int, call: Call | None, meant: str) -> str:
    """Say why a function's own variable had no value yet."""
    updates = {node.lineno for node in function.all(ast.AugAssign) if code_of(node.target) == name}
    lines = [each for each in bindings(function.node).get(name, []) if each not in updates]
    if not function.name or not (lines or updates):
        return f"{name} is used before any line has given it a value."
    if name in bindings(function.file) or name in vars(builtins):
        return (
            f"Since {function.name} assigns to {name}, that is a variable of its own, apart from the {name} outside, "
            "and it has no value yet. Which of the two is meant?"
        )
    if not lines or min(lines) >= line:
        step = f"Did you mean {meant}?" if meant else "Does it need a first value higher up, or is another name meant?"
        return f"Line {line} uses {name} before any line has given it a value. {step}"
    empty = function.empty_parameter(call)
    for loop in function.loops:
        if empty and not holds(loop, line) and all(holds(loop, each) for each in lines):
            return (
                f"{name} gets a value only in the loop on line {loop.lineno}. Here {empty[0]} is empty, "
                "and a loop over nothing never runs. What should happen then?"
            )
    where = f"line {lines[0]}" if len(set(lines)) == 1 else f"lines {', '.join(map(str, sorted(set(lines))))}"
    return f"{name} gets a value only on {where}, which this call had not reached. What should it be in that case?"
