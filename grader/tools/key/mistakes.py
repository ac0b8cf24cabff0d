"""Known mistakes: small wrong versions of the solution, each with a question. See parts/*.toml."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...engine.model.errors import UsageError
from ...rubric import Part, Task
from .solution import place_of_text, solution_source, text_in
from .source import with_bodies

# The keys of each kind of entry. The first three are required.
KEYS = {
    "mistake": ["task", "name", "hint", "body", "bodies", "replace", "raises", "after"],
    "equivalent": ["function", "reason", "lines"],
}
LISTS = ("bodies", "replace", "lines")  # the others hold text


@dataclass
class Mistake:
    """One wrong version of a task: another `body`, or the solution with some text replaced."""

    task: Task
    name: str
    hint: str
    body: str = ""
    replace: tuple[tuple[str, str], ...] = ()
    raises: str = ""  # if it raises: a pattern that the exception's text matches
    after: str = ""  # code to add at the end of the module

    def source(self) -> str:
        """Return the task's module with this mistake in it."""
        source = solution_source(self.task.part.assignment, self.task.part.name)
        for old, new in self.replace:
            if source.count(old) != 1:
                raise LookupError(f"{old!r} is in the solution {source.count(old)} times, not once")
            source = source.replace(old, new)
        return (with_bodies(source, {self.task: self.body}) if self.body else source) + self.after


@cache
def staff_notes(part: Part) -> dict[str, Any]:
    """Return what a part's TOML file holds, if it has one."""
    import tomli

    path = part.assignment.staff / "parts" / f"{part.name}.toml"
    try:
        notes = tomli.loads(text_in(path)) if path.exists() else {}
    except ValueError as error:  # its text names the line
        raise UsageError(f"{path}: {error}") from None
    for table, entries in notes.items():
        if table not in KEYS or not isinstance(entries, list):
            where = place_of_text(path, table)
            raise UsageError(f"{where}: only [[mistake]] and [[equivalent]] belong here.")
        for index, entry in enumerate(entries):
            if problem := problem_with(entry, KEYS[table], part):
                where = place_of_text(path, f"[[{table}]]", index)
                raise UsageError(f"{where}: this [[{table}]] {problem}")
    return notes


def problem_with(entry: dict[str, Any], keys: list[str], part: Part) -> str:
    """Say what is wrong with one entry of a part's TOML file, if anything is."""
    for key, value in entry.items():
        if key not in keys:
            return f"has the unknown key {key!r}. The keys are {', '.join(keys)}."
        if not isinstance(value, list if key in LISTS else str):
            return f"must have {'a list' if key in LISTS else 'text in quotes'} as its {key}."
    if missing := [key for key in keys[:3] if key not in entry]:
        return f"has no {missing[0]}."
    if "task" not in keys:
        return ""
    if entry["task"] not in [task.id for task in part.tasks]:
        return f"is for {entry['task']!r}, which is no task of {part.name}."
    if not entry.keys() & {"body", "bodies", "replace", "after"}:
        return "needs a body, bodies or replace."
    if not all(isinstance(pair, list) and len(pair) == 2 for pair in entry.get("replace", [])):
        return 'must have pairs to replace, as in [["old", "new"]].'
    try:
        re.compile(entry.get("raises", ""))
    except re.error as error:
        return f"has a `raises` that is not a regular expression: {error}."
    return ""


def known_mistakes(task: Task) -> list[Mistake]:
    """Return a task's mistakes. One that lists several `bodies` is a mistake for each."""
    mistakes = []
    for entry in staff_notes(task.part).get("mistake", []):
        if entry["task"] == task.id:
            settings = entry | {"task": task}
            bodies = settings.pop("bodies", None) or [settings.get("body", "")]
            mistakes += [Mistake(**settings | {"body": body}) for body in bodies]
    return mistakes
