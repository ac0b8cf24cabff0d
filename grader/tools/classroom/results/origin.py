"""What a results folder was made from. A run that would change grades by leaving some of that out is refused."""

import os
import shlex
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from ....engine.model.errors import UsageError

FORGETTABLE = ("assignment", "config", "marks", "ids", "mended", "due", "parts", "seed", "out-of")


@dataclass
class Input:
    """An option that a run was given, or one of its files."""

    option: str  # one of FORGETTABLE
    words: str  # which name it in a message
    path: str = ""  # of a file, in full
    beside: str = ""  # from the results folder, in case the two are moved together
    cells: list[str] = field(default_factory=list)  # what a new file must have, to stand for this one

    def is_among(self, others: "list[Input]") -> bool:
        """Return whether another run has this option, or this file however edited."""
        return any(self.words == each.words or (self.beside and self.beside == each.beside) for each in others)


@dataclass
class Origin:
    """One run's inputs. What an older folder does not tell is empty."""

    title: str  # the assignment's
    tasks: list[str]
    assignment: str = ""  # its folder
    package: str = ""
    inputs: list[Input] = field(default_factory=list)
    links: str = ""  # the file of links, whether or not there is one yet
    command: list[str] = field(default_factory=list)  # the words after `grader`
    folder: str = ""  # where it was typed

    @property
    def marks(self) -> list[Input]:
        """The files of marks."""
        return [each for each in self.inputs if each.option == "marks"]

    def check(self, now: "Origin", out: Path, forgotten: list[str]) -> None:
        """Refuse to replace this run's results with another assignment's, or with those of a run that has less."""
        lost = [each for each in self.left_out_by(now) if each.option not in forgotten]
        if "assignment" not in forgotten and not self.is_of_same_assignment(now):
            problem = (
                f"'{out}' holds the results of another assignment, '{self.title}'. Give that assignment, or choose "
                "another --out. If this is the same one, much changed, add --forget assignment."
            )
        elif lost:
            forget = " ".join(dict.fromkeys(f"--forget {each.option}" for each in lost))
            problem = (
                f"The results in '{out}' were made with {' and '.join(each.words for each in lost)}, which this run "
                f"leaves out. Give the same again, or to go on without, add {forget}."
            )
        else:
            return
        place = "" if self.folder == now.folder else f", in '{self.folder}',"
        last = f" The last command{place} was: {command_line(self.command)}" if self.command else ""
        raise UsageError(f"{problem} Nothing was written.{last}")

    def is_of_same_assignment(self, now: "Origin") -> bool:
        """Return whether two runs grade one assignment. It may have been edited, and either moved or retitled."""
        shares_a_task = {*map(str.casefold, self.tasks)} & {*map(str.casefold, now.tasks)}
        is_named_alike = self.title in ("", now.title) or self.assignment == now.assignment
        return bool(shares_a_task) and is_named_alike and self.package in ("", now.package)

    def left_out_by(self, now: "Origin") -> list[Input]:
        """Return what this run had and a later one lacks. New files that have all of a file's cells stand for it."""
        new_cells = {cell for each in now.inputs if not each.is_among(self.inputs) for cell in each.cells}
        missing = [each for each in self.inputs if not each.is_among(now.inputs)]
        return [each for each in missing if not (each.path and new_cells.issuperset(each.cells))]


def command_line(words: list[str]) -> str:
    """Return a call of `grader` as it is typed on this system."""
    return "grader " + (subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words))
