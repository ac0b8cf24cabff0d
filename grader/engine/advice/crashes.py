"""Explain an exception, from Python's own message and the line that raised it."""

import ast
import re

from ...calls import Call
from ..model.fault import Fault
from .names import explain_unknown, explain_unset, unknown_name
from .reading import Function, called_name, code_of, holds, inside

NO_BRACKETS = "A function or method is used in place of its answer. Are the round brackets of a call missing?"
NO_RETURN = "A function gives None if it ends without reaching a return."
OWN_CLASS = r"'(?!NoneType)[A-Z]\w*'"
FUNCTION = r"'(method|function|builtin_function_or_method)'"
NUMBER = r"'(int|float)'"
SEQUENCE = r"'(list|tuple)'"
# A pattern for the last line of Python's traceback, and the sentence. The first that fits is taken.
BY_MESSAGE = {
    rf"{FUNCTION} object is not subscriptable": "A function or method is called with round brackets, not square ones.",
    rf"{FUNCTION}|\bmethod\.__format__": NO_BRACKETS,
    rf"(operand type|not supported between|multiply sequence by).*{OWN_CLASS}": (
        "Signs such as - and * work on numbers, and not on this object. Which of its methods or attributes is meant?"
    ),
    rf"{OWN_CLASS} object is not (subscriptable|iterable)|unpack non-iterable [A-Z]": (
        "This object is not a list. Its parts are reached by their names, after a dot."
    ),
    r"^FrozenInstanceError": "This object cannot be changed. Is this line meant to change it?",
    rf"{NUMBER} object is not callable": "A bracket follows a number. Is a * missing, or an attribute called?",
    r"'(list|tuple|dict|str)' object is not callable": (
        "Round brackets call a function, and this value is not one. Square brackets take an item."
    ),
    r"'type' object is not|of type 'type'|type '\w+' is not subscriptable|[Gg]eneric( class|Alias)|no type variables": (
        "A name such as list or str is Python's own name for a kind of value, and is none of your variables."
    ),
    rf"{NUMBER} object is not subscriptable": (
        "Square brackets follow a value that is one number, which has no items. Where did it get that value?"
    ),
    rf"argument of type {NUMBER} is not": "What follows `in` must hold items, as a list does. Here it is one number.",
    rf"{NUMBER} object is not iterable|object of type {NUMBER} has no len|unpack non-iterable (int|float)": (
        "One number stands where a list of items is needed. Where did that value come from?"
    ),
    r"concatenate str \(not|operand type.* for \+=?: '(int|float)' and 'str'": (
        "+ joins text only to other text. Should both sides be text, or both numbers?"
    ),
    r'concatenate (list|tuple) \(not "(list|tuple)"': "+ joins two lists or two tuples, but not one of each.",
    r"concatenate list \(not": "+ joins a list only to another list, and the other side here is not a list.",
    r"concatenate tuple \(not": (
        "+ joins a tuple only to another tuple, and the other side is not one. (x) is no tuple; (x,) is."
    ),
    rf"(operand type|not supported between).*({SEQUENCE} and {NUMBER}|{NUMBER} and {SEQUENCE})": (
        "One side is a number, and the other is a whole list or tuple. Which is which, and what should it be?"
    ),
    rf"(operand type|not supported between).*('str' and {NUMBER}|{NUMBER} and 'str')": (
        "One side is text, and the other is a number. Where does each come from?"
    ),
    r"'(tuple|str)' object (does not|doesn't) support item|'(tuple|str)' object has no attribute "
    r"'(append|extend|insert|remove|pop|sort|reverse)'": (
        "Tuples and text cannot be changed once they are made. Is this line meant to change one?"
    ),
    r"indices must be integers.*not '?float|slice indices must be|'float' object cannot be interpreted": (
        "A position or a count must be an int. Note that / always gives a float, and // does not."
    ),
    r"indices must be integers": (
        "What stands in the square brackets must be a position: a whole number. What is it here?"
    ),
    rf"{SEQUENCE} object cannot be interpreted as an integer": (
        "A whole number is needed here, and this is a whole list or tuple. Where does that come from?"
    ),
    r"unhashable type: '(list|dict|set)'": (
        "A dict's key or a set's item cannot be a list, a dict or a set. A tuple can be one."
    ),
    r"sort\(\) takes no positional|sorted expected 1 argument": "sort takes its key only by name, as in key=len.",
    r"missing \d+ required positional|takes (from \d+ to )?\d+ positional arguments? but": (
        "The call and the def do not agree on the number of arguments. Compare them. A method's self counts as one."
    ),
    r"list\.remove\(x\): x not in list": (
        "remove() takes a whole item that is in the list, not a position or a part of one. "
        "What is it given here, and was that removed already?"
    ),
    r"(max|min)\(\) (arg is an empty|iterable argument is empty)": (
        "An empty list has no largest or smallest item. Why is it empty when this line runs?"
    ),
    r"(too many|not enough) values to unpack": "There must be as many names, before = or `in`, as there are values.",
}


def explain(fault: Fault, call: Call | None, meant: str) -> str:
    """Return a sentence on the likely cause of an exception, or none. `meant` has worked for an unknown name."""
    if fault.kind not in ("raised", "stub") or not fault.frames:
        return ""
    line = fault.frames[-1].line
    function = Function.at(fault.source, line)
    if fault.kind == "stub":
        return explain_stub(function, line)
    if re.match(r"raise\b", fault.frames[-1].code):
        return ""
    if len(fault.frames) > 1:  # the arguments of an inner call are not known
        call = None
    if name := unknown_name(fault):
        if fault.type == "NameError":
            return explain_unknown(name, function, line, meant)
        return explain_unset(name, function, line, call, meant)
    if fault.type == "IndexError" and re.search("out of range|from (an )?empty", fault.message):
        return explain_index(function, line, call)
    if fault.type == "KeyError":
        return explain_key(function, line)
    if fault.type not in ("TypeError", "AttributeError", "ValueError", "FrozenInstanceError"):
        return ""
    if "NoneType" in fault.message:
        return explain_none(function, line)
    if re.search(rf"{NUMBER} object is not iterable", fault.message) and (said := explain_number(function, line)):
        return said
    if "object is not callable" in fault.message and (said := explain_hidden_function(function, line)):
        return said
    return next((words for pattern, words in BY_MESSAGE.items() if re.search(pattern, fault.exception)), "")


def explain_stub(function: Function, line: int) -> str:
    """Say so if the starter's raise still stands beside the student's code."""
    body = function.node.body if function.name else []
    if not any(isinstance(node, ast.Raise) and holds(node, line) for node in body):
        return ""
    if not holds(body[-1], line):
        return "The starter's raise line is still there, so your code below it never runs. Delete that line."
    return "The starter's raise line is still there. If your code above it is finished, delete it."


def explain_index(function: Function, line: int, call: Call | None) -> str:
    """Say why an index may be past the end."""
    lookups = [node for node in function.on_line(line) if isinstance(node, ast.Subscript)]
    lookups = [node for node in lookups if not isinstance(node.slice, ast.Slice)]
    if (empty := function.empty_parameter(call)) and empty[0] in (code_of(node.value) for node in lookups):
        return function.other_kind_of_empty(*empty, range(line)) or (
            f"Here {empty[0]} is empty, so it has no item at any index, not even 0 or -1. "
            "What should happen in that case?"
        )
    for loop in function.loops:
        if isinstance(loop, ast.For) and holds(loop, line):
            for lookup in lookups:
                if said := explain_loop_index(loop, code_of(lookup.value), code_of(lookup.slice)):
                    return said
    return (
        "The index is past the end. A list of n items has the indexes 0 to n - 1, and an empty one has none. "
        "How long is it when this line runs?"
    )


def explain_loop_index(loop: ast.For, items: str, index: str) -> str:
    """Say why `items[index]` may fail inside a loop, if the loop's head shows it."""
    counter, over = code_of(loop.target), code_of(loop.iter).replace("range(0, ", "range(")
    if over == items and index == counter:
        return f"`for {counter} in {items}` gives the items themselves, not their positions. Which is wanted?"
    if called_name(loop.iter) == "range" and index == counter and shrinks(loop, items):
        return f"{items} gets shorter inside the loop on line {loop.lineno}, but its range was fixed at the start."
    if (over, index) in ((f"range(len({items}))", f"{counter} + 1"), (f"range(len({items}) + 1)", counter)):
        return f"In the loop's last round, {index} is len({items}). The last index is one less than that."
    return ""


def shrinks(loop: ast.For, items: str) -> bool:
    """Return whether a loop takes items out of a list."""
    calls = {code_of(node.func) for node in inside(loop, ast.Call)}
    deleted = {code_of(node.value) for node in inside(loop, ast.Subscript) if isinstance(node.ctx, ast.Del)}
    cut = [node for node in inside(loop, ast.Assign) if code_of(node).startswith(f"{items} = {items}[:")]
    return bool(calls & {f"{items}.pop", f"{items}.remove"} or items in deleted or cut)


def explain_key(function: Function, line: int) -> str:
    """Explain a key that is not there."""
    for update in function.all(ast.AugAssign):
        if update.lineno == line and isinstance(update.target, ast.Subscript):
            table, key = code_of(update.target.value), code_of(update.target.slice)
            return f"A key needs a first value before it can be updated. What should happen if {key} is not in {table}?"
    if any(isinstance(node, ast.Subscript) for node in function.on_line(line)):
        return "The dict has no such key when this line runs. Test for it with `in` first, or use .get()."
    return ""


def explain_none(function: Function, line: int) -> str:
    """Say where a None may have come from."""
    alone = [statement.value for statement in function.all(ast.Expr)]
    for node in function.on_line(line):
        said = function.set_to_none(node.id) if isinstance(node, ast.Name) else ""
        if said or (node not in alone and (said := function.gives_none(node))):
            return said
    for inner in function.all(ast.Call):  # as in a recursion on items.remove(first)
        if called_name(inner) == function.name and (said := "".join(map(function.gives_none, inner.args[:1]))):
            return said
    return f"A value here is None. Where did it come from? {NO_RETURN}"


def explain_number(function: Function, line: int) -> str:
    """Say how one number was taken for a list of items."""
    nodes = function.on_line(line)
    if not any(isinstance(node, ast.ListComp | ast.GeneratorExp) or called_name(node) == "sum" for node in nodes):
        adds = any(node.lineno == line and isinstance(node.op, ast.Add) for node in function.all(ast.AugAssign))
        if adds or "extend" in map(called_name, nodes):
            return "+= and extend add every item of another list, and here they are given one number. append adds one."
    for loop in function.all(ast.For):
        if loop.lineno == line and (isinstance(loop.iter, ast.Name) or called_name(loop.iter) == "len"):
            return (
                f"A for loop cannot go over one number, as {code_of(loop.iter)} is. It can go over a list or a range."
            )
    return ""


def explain_hidden_function(function: Function, line: int) -> str:
    """Say so if a variable has taken the name of a function that this line calls."""
    variables = {node.id for node in function.all(ast.Name) if isinstance(node.ctx, ast.Store)}
    taken = variables.union(function.parameters) & {"list", "str", "sum", "max", "min", "len", "sorted", "range"}
    for node in function.on_line(line):
        if isinstance(node, ast.Call) and (name := code_of(node.func)) in taken:
            return f"Your variable {name} hides Python's own {name}(), which this line calls."
    return ""
