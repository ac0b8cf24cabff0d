"""What an import is told, and what it tells of a fault. These are the part of the protocol that is about files."""

from typing import TypedDict

Target = tuple[str, str, str, str]  # the fields of model/target.py: kind, module, name, class
Place = tuple[str, int, str]  # file, line, function


class RescuePlan(TypedDict):
    """What to do about the files that cannot be imported as they are."""

    modules: list[str]  # those to run statement by statement
    skipped: list[tuple[str, int]]  # the file and line of each statement that has stalled or ended a worker


class Setup(TypedDict):
    """A submission, and how to import it."""

    package: str
    sources: dict[str, tuple[str, str]]  # module: its file's name, and its bytes as Latin-1
    aliases: dict[str, str]  # the student's spelling of a module: ours
    folders: list[str]  # names that may stand before a module's, as in src.lab3.lists
    lent: dict[str, tuple[str, list[Target]]]  # module: the reference's source, and the tasks to take from it
    avoided: dict[str, Target | None]  # by id, each task that never finishes; with None, a module whose import does not
    task_names: list[str]  # none of which is a misspelling of another
    constants: list[str]  # those of them that are no functions
    shapes: dict[str, tuple[str, list[str]]]  # class: its module and fields
    given: dict[str, str]  # the assignment's own files by name, their bytes as Latin-1
    replaced: dict[str, str]  # a module that is lent whole: the student's file that held it
    rescue: RescuePlan


class Raised(TypedDict, total=False):
    """An exception. These are fields of faults.Fault."""

    kind: str
    type: str
    message: str
    name: str
    owner: str
    near: str
    frames: list[Place]
    status: int  # of a SystemExit
    bases: list[str]  # the names of its classes, if the call itself raised it
    skipped: bool  # it was raised on import, by a part of the file that the call has now needed


class Rescued(TypedDict):
    """A part of a file that was left out, so that the rest could be graded."""

    what: str  # statement, import, function, annotation or trial
    name: str  # a function's, or the one that a trial took
    file: str
    line: int
    raised: Raised
