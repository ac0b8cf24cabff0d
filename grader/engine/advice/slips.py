"""Explain an exception, from Python's own message and the line that raised it.

A wrong sentence is worse than none, so each says only what was seen.
"""

import ast
import re

from ...calls import Call
from ..model.fault import Fault
from .clues import Clues
from .names import explain_unknown, explain_unset, unknown_name
from .reading import IN_PLACE, Function, bindings, called_name, code_of, inside, lines_in
from .syntax import slip_of

NO_BRACKETS = "A function or method is used in place of its answer. Are the round brackets of a call missing?"
NO_RETURN = "A function gives None if it ends without reaching a return."
OWN_CLASS = r"'(?!NoneType)[A-Z]\w*'"
FUNCTION = r"'(method|function|builtin_function_or_method)'"
NUMBER = r"'(int|float)'"
SIGN = r"(operand type|not supported between|multiply sequence by).*"
# A pattern for Python's message and, after a line break, the student's line. The first that fits is taken.
BY_MESSAGE = {
    r"^KeyError.*\n.*\] *[-+*]=": "A key needs a first value before it can be updated. Is it in the dict yet?",
    r"^KeyError.*\n.*[\w\])}]\[": (
        "The dict has no such key when this line runs. Test for it with `in` first, or use .get()."
    ),
    r"^IndexError.*(out of range|empty)": (
        "The index is past the end. A list of n items has the indexes 0 to n - 1, "
        "and an empty one has none. How long is it when this line runs?"
    ),
    "'NoneType'": f"A value here is None. Where did it come from? {NO_RETURN}",
    rf"{FUNCTION} object is not subscriptable": "A function is called with round brackets, not square ones.",
    rf"{FUNCTION}|\bmethod\.__format__": NO_BRACKETS,
    SIGN + OWN_CLASS: "Signs such as - and * work on numbers, not on this object. Which of its methods is meant?",
    rf"{OWN_CLASS} object is not (subscriptable|iterable)|unpack non-iterable [A-Z]": (
        "This object is not a list. Its parts are reached by their names, after a dot."
    ),
    rf"{NUMBER} object is not callable": "A bracket follows a number. Is a * missing, or an attribute called?",
    r"'(list|tuple|dict|str)' object is not callable": (
        "Round brackets call a function, and this value is not one. Square brackets take an item."
    ),
    r"'type' object is not|of type 'type'|type '\w+' is not subscriptable|[Gg]eneric( class|Alias)|no type variables": (
        "A name such as list or str is Python's own name for a kind of value, not a variable."
    ),
    rf"{NUMBER} object is not iterable\n(?!.*\b(for|sum)\b).*(\+=|\.extend\()": (
        "+= and extend add every item of a list, and here they are given one number. append adds one."
    ),
    rf"{NUMBER} object is not iterable\nfor .* in (\w+|len\(\w+\)):": (
        "A for loop cannot go over one number. It can go over a list or a range."
    ),
    rf"{NUMBER} (object is not (iterable|subscriptable)|has no len|is not)|non-iterable (int|float)": (
        "This is one number, which has no items. Where did that value come from?"
    ),
    rf"concatenate str \(not|{SIGN}('str' and {NUMBER}|{NUMBER} and 'str')": (
        "One side is text, and the other is not. Should both be text, or both numbers?"
    ),
    r"concatenate list \(not": "+ joins a list only to a list, and the other side here is not a list.",
    r"concatenate tuple \(not": "+ joins a tuple only to a tuple, such as (x,), and the other side is not one.",
    rf"{SIGN}('(list|tuple)' and {NUMBER}|{NUMBER} and '(list|tuple)')": (
        "One side is a number, and the other is a whole list or tuple. What should each be?"
    ),
    r"^FrozenInstanceError|'(tuple|str)' object (does not|doesn't) support item|"
    r"'(tuple|str)' object has no attribute '(append|extend|insert|remove|pop|sort|reverse)'": (
        "Such a value cannot be changed once it is made. Is this line meant to change it?"
    ),
    r"indices must be integers.*not '?float|slice indices must be|'float' object cannot be interpreted": (
        "A position or a count must be an int. Note that / always gives a float, and // does not."
    ),
    r"indices must be integers|cannot be interpreted as an integer": (
        "A whole number is needed here, as a position or a count. What is it given?"
    ),
    r"unhashable type: '(list|dict|set)'": "A key or a set's item cannot be a list, a dict or a set. A tuple can.",
    r"sort\(\) takes no positional|sorted expected 1": "sort takes its key only by name, as in key=len.",
    r"missing \d+ required positional|takes (from \d+ to )?\d+ positional arguments? but": (
        "The call and the def do not agree on the number of arguments. A method's self counts as one."
    ),
    r"list\.remove\(x\): x not in list": (
        "remove() takes a whole item that is in the list, not a position or a part of one. "
        "What is it given here, and was that removed already?"
    ),
    r"(max|min)\(\) (arg is an empty|iterable argument is empty)": (
        "An empty list has no largest or smallest item. Why is it empty when this line runs?"
    ),
    r"values to unpack": "There must be as many names, before = or `in`, as there are values.",
}


def explain_slip(fault: Fault, call: Call | None = None, clues: Clues | None = None) -> str:
    """Return a sentence on the likely cause of an exception, or none. `call` has raised it."""
    if fault.kind == "syntax":
        return slip_of(fault).sentence
    if fault.kind not in ("raised", "stub") or not fault.frames:
        return ""
    line, code = fault.frames[-1].line, fault.frames[-1].code
    function = Function.at(fault.source, line)
    if fault.kind == "stub":
        return explain_stub(function, line)
    if re.match(r"raise\b", code):
        return ""
    empty = function.empty_parameter(call) if len(fault.frames) == 1 else ""
    meant = clues.pointer.meant if clues and clues.pointer else ""
    name, said = unknown_name(fault), ""
    if name and fault.type == "NameError":
        said = explain_unknown(name, function, line, meant)
    elif name and function.name:
        said = explain_unset(name, function, line, empty, meant)
    elif fault.type == "IndexError":
        said = explain_index(function, line, empty)
    elif "'NoneType'" in fault.message:
        alone = [statement.value for statement in function.all(ast.Expr)]  # whose None goes nowhere
        said = none_among([node for node in function.on_line(line) if node not in alone], function)
    elif "object is not callable" in fault.message:
        said = explain_hidden_function(function, line)
    seen = f"{fault.exception}\n{code}"
    return said or next((words for pattern, words in BY_MESSAGE.items() if re.search(pattern, seen)), "")


def explain_stub(function: Function, line: int) -> str:
    """Say so if the starter's raise still stands beside the student's code."""
    body = function.node.body if function.name else []
    if not any(isinstance(node, ast.Raise) and line in lines_in(node) for node in body):
        return ""
    if line in lines_in(body[-1]):
        return "The starter's raise line is still there. If your code above it is finished, delete it."
    return "The starter's raise line is still there, so your code below it never runs. Delete that line."


def explain_index(function: Function, line: int, empty: str) -> str:
    """Say why an index is past the end, if the call or a loop around the line shows it."""
    loops = [loop for loop in function.all(ast.For) if line in lines_in(loop)]
    for lookup in function.on_line(line):
        if not isinstance(lookup, ast.Subscript) or isinstance(lookup.slice, ast.Slice):
            continue
        items, index = code_of(lookup.value), code_of(lookup.slice)
        if items == empty:
            return f"Here {empty} is empty, so it has no item at any index. What should happen then?"
        for loop in [loop for loop in loops if code_of(loop.target) == index]:
            if code_of(loop.iter) == items:
                return f"`for {index} in {items}` gives the items themselves, not their positions."
            shortenings = (f"{items}.pop(", f"{items}.remove(", f"del {items}[", f"{items} = {items}[:")
            nodes = [*inside(loop, ast.Call), *inside(loop, ast.stmt)]
            if called_name(loop.iter) == "range" and any(code_of(node).startswith(shortenings) for node in nodes):
                return f"{items} gets shorter inside the loop on line {loop.lineno}, but its range was fixed before."
    return ""


def none_among(nodes: list[ast.expr], function: Function) -> str:
    """Say so if one of some values is the None of print or of a list's method, as in x = x.append(1)."""
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    assigned = [node.value for node in function.all(ast.Assign) if names & set(map(code_of, node.targets))]
    own = {node.name for node in ast.walk(function.file) if isinstance(node, ast.FunctionDef)}
    for node in [*nodes, *assigned]:
        match node:
            case ast.Call(ast.Name("print")):
                return "print() shows a value, but gives None. Is that None wanted?"
            case ast.Call(ast.Attribute(attr=name)) if name in IN_PLACE and name not in own:
                return (
                    f"On line {node.lineno}, .{name}() changes the list itself and gives None. Where does that None go?"
                )
    return ""


def explain_hidden_function(function: Function, line: int) -> str:
    """Say so if a variable has taken the name of a function that this line calls."""
    taken = bindings(function.node).keys() & {"list", "str", "sum", "max", "min", "len", "sorted", "range"}
    hidden = sorted(taken.intersection(map(called_name, function.on_line(line))))
    return f"Your variable {hidden[0]} hides Python's own {hidden[0]}(), which this line calls." if hidden else ""
