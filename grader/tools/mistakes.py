"""Known mistakes: small wrong versions of the solution, each with a question. They are listed in parts/*.toml."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from ..rubric import Part, Task
from .solution import solution_source
from .source import with_bodies


@dataclass
class Mistake:
    """One wrong version of a task: another `body`, or the solution with some text replaced."""

    task: Task
    name: str
    hint: str
    body: str = ""
    replace: tuple[tuple[str, str], ...] = ()
    raises: str = ""  # if it raises: a pattern that the exception's text matches, however it is written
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
    return tomli.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def known_mistakes(task: Task) -> list[Mistake]:
    """Return a task's mistakes. One that lists several `bodies` is a mistake for each."""
    mistakes = []
    for entry in staff_notes(task.part).get("mistake", []):
        if entry["task"] == task.id:
            settings: dict[str, Any] = {name: value for name, value in entry.items() if name != "bodies"}
            settings["task"] = task
            mistakes += [Mistake(**settings, body=body) for body in entry.get("bodies", [])] or [Mistake(**settings)]
    return mistakes
