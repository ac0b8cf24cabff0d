"""Put other functions in place of a student's: the reference's for a refund, or a stand-in for one that hangs."""

import ast
import dis
import sys
from contextlib import suppress
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .describe import Avoided, compiled, raising
from .records import Setup, Target

RELAY = """
def outer({free}):
    def relay(*arguments, _chosen, **named):
        return _chosen(*arguments, **named)
        [{free}]
    return relay
"""


def put_in_loans(setup: Setup, filename: str, module: ModuleType) -> None:
    """Put into a file's module whatever is lent, and a stop in place of each task that never finishes."""
    for part, (file, text) in setup["sources"].items():
        if setup["replaced"].get(part) == filename != file:  # the student had both modules in this file
            reference = import_module(f"{setup['package']}.{part}")
            for name, value in vars(reference).items():
                if getattr(value, "__module__", "") == reference.__name__ and not name.startswith("_"):
                    setattr(module, name, value)
        if file == filename:
            for id, target in setup["avoided"].items():
                if target and target[1] == part:
                    put(module, target, raising(Avoided, id))
            if part in setup["lent"]:
                lend(module, setup["package"], *setup["lent"][part], text.encode("latin-1"))


def lend(module: ModuleType, package: str, source: str, targets: list[Target], own_source: bytes) -> None:
    """Give a student's module some tasks from the reference's version of a part."""
    part = targets[0][1]
    reference = sys.modules[f"{package}._lent_{part}"] = ModuleType(f"{package}._lent_{part}")
    reference.__package__ = package
    has_private_attributes = "._" in source
    code = with_their_attributes(source, own_source) if has_private_attributes else source
    exec(compiled(code, "<reference>"), vars(reference))
    for target in targets:
        _, _, name, cls = target
        put(module, target, getattr(getattr(reference, cls) if cls else reference, name))
    for name, value in list(vars(reference).items()):
        if (isinstance(value, type) or is_stub(value)) and not name.startswith("_"):
            setattr(reference, name, vars(module).get(name, value))  # it builds the student's objects, with their help


def is_stub(function: Any) -> bool:
    """Return whether a function does nothing but raise NotImplementedError."""
    code = getattr(function, "__code__", None)
    if code is None or code.co_names != ("NotImplementedError",):
        return False
    work = ("RETURN", "STORE", "DELETE", "LOAD_FAST")  # above a raise that is left over
    return not any(step.opname.startswith(work) for step in dis.get_instructions(code))


def halves_of(program: bytes, filename: str) -> tuple[CodeType, CodeType]:
    """Return a program's code as far as its last definition, and the rest. What is lent goes in between."""
    body = ast.parse(program).body
    ends = [index + 1 for index, node in enumerate(body) if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    middle = max(ends, default=0)
    first, rest = ast.Module(body[:middle], []), ast.Module(body[middle:], [])
    return compiled(first, filename), compiled(rest, filename)


def put(module: ModuleType, target: Target, function: Any) -> None:
    """Put a function in place of a task's, under every name that the student has given that."""
    _, _, name, cls = target
    holder = getattr(module, cls, None) if cls else module
    if not isinstance(holder, type | ModuleType):
        return
    old = getattr(holder, name, None)
    for other in [each for each, value in vars(holder).items() if value is old and callable(old)]:
        setattr(holder, other, function)
    setattr(holder, name, function)
    old = getattr(old, "__wrapped__", old)
    if isinstance(old, FunctionType) and old.__module__.partition(".")[0] == module.__name__.partition(".")[0]:
        redirect(old, function, holder if isinstance(holder, type) else None)


def redirect(old: FunctionType, new: Any, cls: type | None) -> None:
    """Make a function call another instead, so that no second name or table of the student's can reach the old one."""
    kept = FunctionType(old.__code__, old.__globals__, old.__name__, old.__defaults__, old.__closure__)
    kept.__kwdefaults__ = old.__kwdefaults__

    def chosen(*arguments: Any, **named: Any) -> Any:
        inherited_elsewhere = cls and arguments and not isinstance(arguments[0], cls)
        return (kept if inherited_elsewhere else new)(*arguments, **named)

    # A function can only be given code that has as many free variables as its own.
    free = "".join(f"v{number}, " for number in range(len(old.__code__.co_freevars)))
    names: dict[str, Any] = {}
    exec(RELAY.format(free=free), names)
    old.__code__ = names["outer"](*old.__code__.co_freevars).__code__
    old.__defaults__, old.__kwdefaults__ = None, {"_chosen": chosen}


def with_their_attributes(source: str, own_source: bytes) -> ast.Module:
    """Return the reference with its private attributes named as those that the student's constructor sets alike.

    That lets a method be lent to a class whose state is the student's affair.
    """
    reference, classes = ast.parse(source), {}
    with suppress(SyntaxError, ValueError):
        classes = {node.name: node for node in ast.parse(own_source).body if isinstance(node, ast.ClassDef)}
    for cls in reference.body:
        if isinstance(cls, ast.ClassDef) and cls.name in classes:
            ours, others = starting_values(cls), starting_values(classes[cls.name])
            renamed = {ours[value]: others[value] for value in ours if value in others}
            for node in ast.walk(cls):
                if isinstance(node, ast.Attribute) and node.attr.startswith("_"):
                    node.attr = renamed.get(node.attr, node.attr)
    return reference


def starting_values(cls: ast.ClassDef) -> dict[str, str]:
    """Return each value that a constructor gives just one attribute, and that attribute."""
    attributes: dict[str, list[str]] = {}
    for method in cls.body:
        if isinstance(method, ast.FunctionDef) and method.name == "__init__":
            places = {each.arg: f"parameter {place}" for place, each in enumerate(method.args.args)}
            for node in ast.walk(method):
                match node:
                    case ast.Assign([ast.Attribute(_, name)]) | ast.AnnAssign(ast.Attribute(_, name)) if node.value:
                        value = ast.unparse(node.value)
                        attributes.setdefault(places.get(value, value), []).append(name)
    return {value: names[0] for value, names in attributes.items() if len(names) == 1}
