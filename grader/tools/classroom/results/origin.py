"""What a results folder was made from. A run that would change grades by leaving some of that out is refused."""

import os
import shlex
import subprocess
from dataclasses import dataclass, field

FORGETTABLE = ("assignment", "config", "marks", "mended", "due", "parts", "seed", "out-of")


@dataclass
class MarksFile:
    """One of a run's files of marks."""

    path: str  # in full
    beside: str  # from the results folder, in case the two are moved together
    cells: list[str]  # the id and the column of each cell that was filled in


@dataclass
class Origin:
    """One run's inputs. What an older folder does not tell is empty."""

    title: str  # the assignment's
    tasks: list[str]
    assignment: str = ""  # its folder
    package: str = ""
    options: list[str] = field(default_factory=list)  # those of FORGETTABLE that were given
    marks: list[MarksFile] = field(default_factory=list)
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
        cells = {cell for file in other.marks for cell in file.cells}
        places = {place for file in other.marks for place in (file.path, file.beside)}
        # A file may be renamed, saved in another format or merged into another, so long as none of its cells is lost.
        absent = [file for file in self.marks if not {file.path, file.beside} & places]
        if lost := [file.path for file in absent if not cells.issuperset(file.cells)]:
            lacking["marks"] = "the marks in " + " and ".join(f"'{path}'" for path in lost)
        elif self.marks:
            lacking.pop("marks", None)
        return lacking


def command_line(words: list[str]) -> str:
    """Return a call of `grader` as it is typed on this system."""
    return "grader " + (subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words))
