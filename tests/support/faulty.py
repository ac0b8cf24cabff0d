"""Make submissions with faults in them, and read their reports."""

import ast
import json
from textwrap import dedent, indent

from commands import failing, source, submission, write, written_report

QUICK = "show_hints = false\n[limits]\ncpu_seconds = 0.3\n"
LOOP = "while True:\n    pass"


def with_body(text, name, body):
    """Return a module's text with another body for one method, or without the method if the body is None."""
    function = next(node for node in ast.walk(ast.parse(text)) if getattr(node, "name", "") == name)
    lines = text.splitlines(keepends=True)
    start = function.lineno - 1 if body is None else function.body[0].lineno - 1
    lines[start : function.end_lineno] = [indent(dedent(body or "").strip("\n"), " " * 8) + "\n"]
    return "".join(lines)


def modules_with(bodies, **modules):
    """Return the core's two modules, with other bodies for some tasks."""
    modules = {"twod": source("twod"), "ball": source("ball")} | modules
    for task, body in bodies.items():
        owner, name = task.split(".")
        modules[owner.lower()] = with_body(modules[owner.lower()], name, body)
    return modules


def report_bytes(path, *arguments, config="", **options):
    """Grade a submission under a course.toml, and return its JSON report as it was written."""
    toml = write(path.parent, {"config.toml": config}) / "config.toml"
    return written_report(path, "--config", toml, *arguments, **options)


def grade(folder, modules, *arguments, twice=False, **options):
    """Grade some modules, and return the report. With `twice`, a run in a new Python must give the same bytes."""
    path = submission(folder / "work", **modules)
    first = report_bytes(path, *arguments, **options)
    if twice:
        assert report_bytes(path, *arguments, **options | {"cold": True}) == first
    return json.loads(first)


def statuses(report):
    """Return the status of the first failing check of each failing task."""
    return {task: check["status"] for task, check in failing(report).items()}


def messages(report):
    """Return every message of a report."""
    return [check["message"] for task in report["tasks"] for check in task["checks"] if check["message"]]


def line_of(text, code):
    """Return the number of the last line that is this code."""
    return max(number for number, line in enumerate(text.splitlines(), 1) if line.strip() == code)
