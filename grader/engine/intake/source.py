"""One file of Python, and what can be told of it from its text alone: it may not parse, and is never run here."""

import re
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from ...rubric import Part, Task
from ..model.submission import Source
from .files import ENDINGS

COPY_MARK = re.compile(r"( ?\(\d+\)|-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[- ]\d+|( -)? copy)$", re.IGNORECASE)
STUB = re.compile(rb"""(?:\"\"\"|'''|:)[ \t\r]*\n\s*raise NotImplementedError\(\s*"Task ([^\s"]+)""")
CLASS = re.compile(r"^[ \t]*class[ \t]+(\w+)[ \t]*(?:[:(\[#]|$)", re.MULTILINE)
FUNCTION = re.compile(r"^def[ \t]+(\w+)", re.MULTILINE)


class Candidate(Source):
    """A file that may be one of the student's modules."""

    @cached_property
    def stem(self) -> str:
        """Its name as the student first gave it, less the ending."""
        return stem_of(self.name)

    @property
    def is_notebook(self) -> bool:
        """Whether it was taken out of a notebook."""
        return bool(ENDINGS["notebook"].search(self.name))

    @cached_property
    def classes(self) -> set[str]:
        """The names of the classes that it defines."""
        return set(CLASS.findall(self.text))

    @cached_property
    def functions(self) -> set[str]:
        """The names of the functions at its top level."""
        return set(FUNCTION.findall(self.text))

    @cached_property
    def text(self) -> str:
        """Its text, to search in."""
        return self.data.decode("utf-8-sig", "replace").replace("\r", "\n")

    def defines(self, task: Task) -> bool:
        """Return whether it defines a task's function, or the task's class in any letter case."""
        if owner := task.target.cls:
            return owner.lower() in map(str.lower, self.classes)
        return task.name in self.functions

    def is_untouched(self, part: Part) -> bool:
        """Return whether it holds no work on a part: it is empty, or has every task as the starter's stub."""
        if not any(line.partition("#")[0].strip() for line in self.lines()):
            return True
        stubs = STUB.findall(self.data)
        functions = [task for task in part.tasks if task.target.kind not in ("program", "value")]
        return bool(functions) and all(task.id.encode() in stubs for task in functions)

    def class_in_other_case(self, name: str) -> str:
        """Return the one class that it defines in place of this one, under a name that differs in letter case."""
        others = [other for other in self.classes if other.lower() == name.lower()]
        if len(others) != 1 or others == [name]:
            return ""
        also_bound = re.search(rf"^({name} *=|(from|import) .*\b{name}\b)", self.text, re.MULTILINE)
        return "" if also_bound else others[0]


@lru_cache(maxsize=256)
def stem_of(name: str, *parts: str) -> str:
    """Return a file's name as the student first gave it, less its folders and its ending.

    The end of lab-2 is no mark of a copy if that is one of the `parts`.
    """
    stem = PurePosixPath(name).name[-255:]
    for kind in ("python", "notebook", "text"):
        stem = ENDINGS[kind].sub("", stem)
    while COPY_MARK.search(stem) and stem.lower() not in map(str.lower, parts):
        stem = ENDINGS["python"].sub("", COPY_MARK.sub("", stem))
    return stem
