"""Make and grade submissions to tests/lab, the small assignment on which the engine is tested.

It has ten tasks of ten points each, in shop/items.py and shop/orders.py.
"""

import ast
from textwrap import dedent, indent

import commands
from commands import KIT, write

LAB = KIT / "tests" / "lab"
SOLUTION = LAB / "solution"
ASSIGNMENT = ("--assignment", LAB)
MODULE_OF = {"Item": "items", "items": "items", "Order": "orders", "orders": "orders"}


def source(module):
    """Return the text of one module of the solution."""
    return (SOLUTION / "shop" / f"{module}.py").read_text(encoding="utf-8")


def changed(module, old, new):
    """Return a module of the solution with one piece of its text replaced."""
    assert source(module).count(old) == 1
    return source(module).replace(old, new)


def with_body(text, name, body):
    """Return a module's text with another body for one function, or without the function if the body is None."""
    function = next(node for node in ast.walk(ast.parse(text)) if getattr(node, "name", "") == name)
    lines = text.splitlines(keepends=True)
    start = function.lineno - 1 if body is None else function.body[0].lineno - 1
    lines[start : function.end_lineno] = [indent(dedent(body or "").strip("\n"), " " * (function.col_offset + 4)), "\n"]
    return "".join(lines)


def modules_with(bodies=None, **modules):
    """Return the solution's modules by name, with other texts for some modules and other bodies for some tasks."""
    modules = {"items": source("items"), "orders": source("orders")} | modules
    for task, body in (bodies or {}).items():
        owner, name = task.split(".")
        modules[MODULE_OF[owner]] = with_body(modules[MODULE_OF[owner]], name, body)
    return modules


def files(bodies=None, **modules):
    """Return those modules by their paths in a submission. A module whose text is None is left out."""
    return {f"shop/{name}.py": text for name, text in modules_with(bodies, **modules).items() if text is not None}


def submission(folder, bodies=None, **modules):
    """Write those files under a folder, and return the folder."""
    return write(folder, files(bodies, **modules))


def grader(*arguments, **options):
    """Run the `grader` command on this assignment."""
    return commands.grader(*arguments, *ASSIGNMENT, **options)


def graded(path, *arguments, config=None, **options):
    """Grade a submission with `grader grade`, under the text of a course.toml if given, and return its JSON report."""
    if config is not None:
        arguments += ("--config", write(path.parent, {f"{path.name}.toml": config}) / f"{path.name}.toml")
    return commands.graded(path, *arguments, *ASSIGNMENT, **options)


def graded_together(paths, config=None, public=False):
    """Grade some submissions in one session, as a class is, and return their JSON reports. `config` is a path."""
    return commands.graded_together(paths, config, public, assignment=LAB)
