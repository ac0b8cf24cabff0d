"""Explain a name that has no value: NameError and UnboundLocalError."""

import ast
import builtins
import math
from difflib import get_close_matches

from ...calls import Call
from .reading import Function, bindings, code_of, holds

CAPITALS = {"true": "True", "false": "False", "none": "None", "null": "None"}
# Not every standard module: queue, string or numbers is more likely a variable that was never set.
MODULES = ("math", "cmath", "random", "heapq", "itertools", "functools", "collections", "dataclasses", "re", "sys")
MOST_LISTED = 8


def explain_unknown(name: str, function: Function, line: int) -> str:
    """Say where a name that Python does not know may be found."""
    if name.lower() in CAPITALS:
        return f"Python spells it {CAPITALS[name.lower()]}."
    if name in MODULES:
        return f"Put this line at the top of the file: import {name}"
    if not function.file.body:
        return f"The name {name} has no value here. Is it misspelt, or is a line missing that sets it?"
    if where := elsewhere(name, function, line):
        return where
    is_called = any(isinstance(node, ast.Call) and code_of(node.func) == name for node in function.on_line(line))
    if name == "pi" or (is_called and callable(getattr(math, name, None))):
        return f"If you mean math.{name}, write that, and put this line at the top of the file: import math"
    own = list(bindings(function.node))
    standard = [each for each in vars(builtins) if each.islower()] if is_called else []
    near = nearest(name, [*own, *bindings(function.file), *standard, "True", "False", "None"])
    unused = set(function.parameters) - {"self", *(node.id for node in function.all(ast.Name))}
    if near and (is_called or near in unused or not unused):  # a parameter that is never used is as likely meant
        return f"Nothing is named {name} here. Did you mean {near}?"
    if is_called:
        return f"This file defines and imports no function named {name}. Is it misspelt, or still to be written?"
    if function.name and 0 < len(own) <= MOST_LISTED:
        return (
            f"Nothing in {function.name} gives {name} a value. Its own names are {', '.join(own)}. "
            f"Did you mean one of those, or is a line missing that sets {name}?"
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


def explain_unset(name: str, function: Function, line: int, call: Call | None) -> str:
    """Say why a function's own variable had no value yet."""
    updates = {node.lineno for node in function.all(ast.AugAssign) if code_of(node.target) == name}
    lines = [each for each in bindings(function.node).get(name, []) if each not in updates]
    if not function.name or not (lines or updates):
        return f"{name} is used before any line has given it a value."
    if name in bindings(function.file) or name in vars(builtins):
        return (
            f"Since {function.name} assigns to {name}, that is a variable of its own, apart from the {name} outside, "
            "and it has no value yet. Give it a first value, or another name."
        )
    if not lines or min(lines) >= line:
        near = nearest(name, list(bindings(function.node)))
        step = f"Did you mean {near}?" if near else "Does it need a first value higher up, or is another name meant?"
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


def nearest(name: str, names: list[str]) -> str:
    """Return the one name that this is a likely misspelling of, if there is just one."""
    spellings = {each.lower(): each for each in names if each != name}
    near = get_close_matches(name.lower(), spellings, 2, 0.8)
    return spellings[near[0]] if len(near) == 1 and len(name) > 1 else ""
