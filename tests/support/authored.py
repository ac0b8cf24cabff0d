"""Write a small assignment of one part, work.py, from a solution and a few lines for each task."""

from textwrap import dedent

from commands import graded_together, write

NAMES = "Part, Shape, after, asks_again, changes, exits, prints, raises, shows, with_files, with_input, writes"
CHECK = (
    "@{name}.check({points}, [{cases}], {options})\ndef test_{name}_{number}(answers):\n    'A check.'\n    {body}\n"
)


def task(name, *checks, made="", points=1, options="generated=4", body="answers.must_match()"):
    """Return the lines for a task, with a check for each text of cases. It is a function unless it is `made` so."""
    lines = [f"{name} = PART.{made or f'task({chr(34)}work.{name}{chr(34)})'}\n"]
    for number, cases in enumerate(checks):
        lines.append(CHECK.format(name=name, points=points, cases=cases, options=options, number=number, body=body))
    return "".join(lines)


def assignment(folder, solution, *tasks, generators=None, given=None, imports=(), mistakes=""):
    """Write the assignment, and return its folder. `generators` are the texts of lists of calls, by task id."""
    given = given or {}
    front = f"ASSIGNMENT = Assignment('Lab', 'lab', ['work'], given={list(given)}, imports={list(imports)})"
    lambdas = "".join(f"{id!r}: lambda random: {calls}," for id, calls in (generators or {}).items())
    files = {
        "checks/__init__.py": f"from grader import Assignment\n{front}\n",
        "checks/test_work.py": f"from grader import {NAMES}\nPART = Part('work', 'Work')\n{''.join(tasks)}",
        "solution/lab/work.py": dedent(solution),
        "staff/parts/work.py": f"from ...checks.test_work import *\nGENERATORS = {{{lambdas}}}\n",
        "staff/parts/work.toml": mistakes,
    }
    return write(folder, files | {f"solution/lab/{name}": text for name, text in given.items()})


def reports_on(lab, texts, **options):
    """Grade some texts of work.py in one session, and return their JSON reports under the same names."""
    paths = [
        write(lab.parent / f"{lab.name} {index}", {"work.py": dedent(text)})
        for index, text in enumerate(texts.values())
    ]
    return dict(zip(texts, graded_together(paths, assignment=lab, **options), strict=True))
