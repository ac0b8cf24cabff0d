"""What earlier runs into a folder saw, gave and wrote. docs/class.md, "What the folder remembers", has its form."""

from dataclasses import dataclass, field
from decimal import Decimal

from ..lms.gradebook import Gradebook
from ..lms.layout import Row
from ..lms.sheets import number, tidy
from .origin import Origin

HISTORY = "grades"  # its name in the store
VERSION = 2  # marks/older.py reads the forms before this one
NO_WORK = "none"  # in place of a fingerprint


@dataclass(frozen=True)
class Handed:
    """A final grade that a run made ready to hand back."""

    work: str
    time: str  # of handing in, as it was written; "" if there was none
    points: Decimal | None  # None for an excusal
    maximum: Decimal
    overridden: bool = False
    cell: str = ""  # as the gradebook got it


@dataclass(frozen=True, kw_only=True)
class History:
    """All that one run leaves for the next. marks/remembering.py makes each from the one before.

    The names of these fields, and of those within them, are stored: to rename one, raise VERSION.
    """

    version: int = VERSION
    origin: Origin | None = None
    finals: dict[str, list[str]] | None = None  # the last run's [name, grade], by id; None before the first run
    written: dict[str, list[str]] = field(default_factory=dict)  # the grades put in a cell, oldest first
    comments: dict[str, list[str]] = field(default_factory=dict)  # likewise
    works: dict[str, str] = field(default_factory=dict)  # the last fingerprint seen, by a person's key
    handed: dict[str, Handed] = field(default_factory=dict)  # likewise
    made_for: dict[str, str] = field(default_factory=dict)  # the work of each decision that names none


def cell_key(book: Gradebook, row: Row) -> str:
    """Return what names one cell in every export of a gradebook."""
    return f"{book.platform.name}/{tidy(book.column.title)}/{row.id}"


def same_grade(one: str, other: str) -> bool:
    """Return whether two cells hold one grade, however it is written."""
    return tidy(one) == tidy(other) or (number(one) is not None and number(one) == number(other))
