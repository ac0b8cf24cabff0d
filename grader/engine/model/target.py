"""What a task asks students to write, and so what a case calls."""

from typing import Literal, NamedTuple

Kind = Literal["function", "method", "constructor", "class", "value", "program"]


class Target(NamedTuple):
    """One thing in one of the student's files. A program is the whole file, so it has no name."""

    kind: Kind
    module: str
    name: str = ""
    cls: str = ""  # the class of a method or a constructor

    @classmethod
    def named(cls, id: str, module: str) -> "Target":
        """Return what an id such as lists.top_k or Account.deposit names in a module."""
        owner, _, name = id.partition(".")
        if owner == module:
            return cls("function", module, name)
        return cls("constructor" if name == "__init__" else "method", module, name, owner)

    @property
    def id(self) -> str:
        """Its name in reports and in course.toml."""
        return f"{self.cls or self.module}.{self.name or 'py'}"
