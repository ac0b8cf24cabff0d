"""What the judge and a worker say to each other, as a line of JSON each.

The judge sends a Setup and hears a Hello. After that it sends Requests, and hears a Response to each.
A Wire is a value in the form that values.py describes.
"""

from typing import Any, Literal, TypedDict

Wire = Any
Place = tuple[str, int, str]  # file, line, function
# judge: stop at the first call that raises. all: go on. watch: also note what is called. debug: call in pdb.
Mode = Literal["judge", "all", "watch", "debug"]


class Setup(TypedDict):
    """A submission, and how to import it."""

    package: str
    sources: dict[str, tuple[str, str]]  # module: its file's name, and its bytes as Latin-1
    aliases: dict[str, str]  # the student's spelling of a module: ours
    folders: list[str]  # names that may stand before a module's, as in src.lab3.lists
    lent: dict[str, tuple[str, list[str]]]  # module: the reference's source, and the tasks to take from it
    avoided: dict[str, list[str]]  # module: its tasks that never finish, or its own name if its import does not
    task_names: list[str]  # none of which is a misspelling of another
    shapes: dict[str, tuple[str, list[str]]]  # class: its module and fields
    imports: list[str]  # the installed packages that are allowed
    limits: dict[str, float]
    most_values: int  # parts in one answer


class Hello(TypedDict):
    """Said before any student code has run, so it can be trusted."""

    confined: bool


class Request(TypedDict, total=False):
    """One thing to do: `load` a module, `swap` the sources, say if a task `is_stub`, or make `calls` of it."""

    action: Literal["load", "swap", "is_stub", "calls"]
    module: str
    task: str
    calls: list[Wire]  # the arguments of each
    mode: Mode
    sources: dict[str, tuple[str, str]]
    alarm: float  # seconds until a worker that cannot be signalled should write its stack and end


class Raised(TypedDict, total=False):
    """An exception. These are fields of faults.Fault."""

    kind: str
    type: str
    message: str
    name: str
    owner: str
    near: str
    frames: list[Place]


class Attempt(TypedDict, total=False):
    """What one call or import gave."""

    value: Wire
    after: Wire  # its arguments, if it changed them
    earlier: Wire  # the value of the call before, as it was and as it is now, if it changed that
    raised: Raised


class Response(TypedDict, total=False):
    """Student code can forge any of this, so the judge takes none of it on trust."""

    attempts: list[Attempt]
    called: list[tuple[str, str]]  # in the mode `watch`: the file and name of each function that ran
    untidy: bool  # a thread or a process was left running
