"""What a results folder was made from. A run that would change grades by leaving some of that out is refused."""

import os
import shlex
import subprocess
from dataclasses import dataclass, field

FORGETTABLE = ("assignment", "config", "marks", "mended", "due", "parts", "seed", "out-of")


@dataclass
class InputFile:
    """A run's config, or one of its files of marks."""

    path: str  # in full
    beside: str  # from the results folder, in case the two are moved together
    cells: list[str]  # the keys of a config, or the id and the column of each cell that was filled in

    def is_among(self, others: "list[InputFile]") -> bool:
        """Return whether this file, however edited, is one of another run's."""
        return any(self.path == other.path or self.beside == other.beside for other in others)


@dataclass
class Origin:
    """One run's inputs. What an older folder does not tell is empty."""

    title: str  # the assignment's
    tasks: list[str]
    assignment: str = ""  # its folder
    package: str = ""
    options: list[str] = field(default_factory=list)  # those of FORGETTABLE that were given
    config: list[InputFile] = field(default_factory=list)  # one at most
    marks: list[InputFile] = field(default_factory=list)
    links: str = ""  # the file of links, whether or not there is one yet
    command: list[str] = field(default_factory=list)  # the words after `grader`
    folder: str = ""  # where it was typed

    def is_of_same_assignment(self, other: "Origin") -> bool:
        """Return whether two runs grade one assignment. It may have been edited, and either moved or retitled."""
        shares_a_task = {*map(str.casefold, self.tasks)} & {*map(str.casefold, other.tasks)}
        is_named_alike = self.title in ("", other.title) or self.assignment == other.assignment
        return bool(shares_a_task) and is_named_alike and self.package in ("", other.package)

    def left_out_by(self, other: "Origin") -> dict[str, str]:
        """Return the options of this run that a later one lacks, each with the words that name it."""
        lacking = {name: f"--{name}" for name in self.options if name not in other.options}
        for name, then, now in [("config", self.config, other.config), ("marks", self.marks, other.marks)]:
            if files := lost(then, now):
                lacking[name] = " and ".join(f"--{name} '{file.path}'" for file in files)
        return lacking


def lost(then: list[InputFile], now: list[InputFile]) -> list[InputFile]:
    """Return the earlier files that are not given now. A new file with all of its cells stands for one."""
    new_cells = {cell for file in now if not file.is_among(then) for cell in file.cells}
    return [file for file in then if not file.is_among(now) and not new_cells.issuperset(file.cells)]


def command_line(words: list[str]) -> str:
    """Return a call of `grader` as it is typed on this system."""
    return "grader " + (subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words))
