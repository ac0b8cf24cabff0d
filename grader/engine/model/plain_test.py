"""A plain test: as a part declares it, and as a run on the solution has found it."""

from dataclasses import dataclass, field


@dataclass
class Declared:
    """A file of tests, or else the examples in one docstring of the solution."""

    file: str = ""
    doctest: str = ""  # an id, such as lists.top_k
    points: float = 1  # for each test that does not state its own
    without: tuple[str, ...] = ()  # the tests, or the examples, that are left out
    place: str = ""


@dataclass
class PlainTest:
    """All that it takes to run one test again. A download keeps this, since it has no solution."""

    name: str  # as pytest has it, such as TestStack::test_pop[3]
    file: str = ""  # from the assignment's folder; a doctest has none
    position: int = 0  # among the tests of one parametrized function
    examples: list[tuple[str, str]] = field(default_factory=list)  # a doctest's: each source, and what it prints
    hidden: bool = False
    visibility: str = ""  # as gradescope-utils has it, if the test says
    seconds: float = 0  # that it needs, if the solution takes much of the usual limit
    files: list[str] = field(default_factory=list)  # all that it needs, from the assignment's folder
    names: dict[str, dict[str, bool]] = field(default_factory=dict)  # of each module that it imports: which are modules
    imports: list[str] = field(default_factory=list)  # those of the names that its file takes at the top
    liberties: list[str] = field(default_factory=list)  # what the solution does in it, and so a student's code may
