"""What the kit must know of a platform."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..concerns import Concern
from ..entries import Entry, Student
from ..layout import Layout, Row
from ..sheets import Sheet

Roster = dict[str, str]  # the names in this platform's own gradebook, by id; empty without one
Found = list[Row] | Concern  # a submission's rows, or why it has none


class Feedback(NamedTuple):
    """One student's feedback, in two forms."""

    page: str
    text: str


@dataclass(frozen=True)
class Export:
    """How a platform's gradebook is read, and what its import takes."""

    is_header: Callable[[list[str], list[str]], bool]  # given a tidied row, and the one below it
    layout: Callable[[Sheet], Layout]
    step: str  # how to import {file}
    has_one_column: bool = False
    excusal: str = ""  # what it imports as an excusal, if anything
    reads_any_point: bool = False  # it reads 9.70 in every language, so that is safer than 9,70
    quotes_all: bool = False
    takes_byte_order_mark: bool = True
    strips_comments: bool = False  # it exports them as plain text, though it imports HTML
    row_sets_team: bool = False  # one member's row sets the grade of all
    writes_zeros: bool = False  # by itself, for work that is missing when it is due
    stops_at_maximum: bool = False  # it skips a grade above the column's maximum
    not_assigned: str = ""  # what it shows in a cell that takes no grade
    before_penalties: str = ""  # a step to take before importing grades that have a late penalty in them
    awaiting: str = ""  # a pattern for a cell that shows an old grade while newer work waits for one


@dataclass(frozen=True)
class HandBack:
    """How a platform takes everyone's feedback in one zip."""

    file: Callable[[Student, Feedback], tuple[str, bytes] | None]  # a name in the zip; None if they cannot be reached
    step: str  # how to upload {file}
    goes_first: bool = False  # before the grades


@dataclass(frozen=True)
class Platform:
    """A platform. Only the first three fields are needed to grade its download."""

    name: str
    named: Callable[[list[Entry]], list[Entry]]  # those entries of a download that it would have named so
    students: Callable[[list[Entry], Roster], list[Student]]  # whose work those entries are
    export: Export | None = None
    hand_back: HandBack | None = None
    shares_ids: bool = True  # its download has the ids that its gradebook imports by
    match: Callable[[list[Student], Layout], dict[str, Found]] | None = None  # if ids are not enough for that
    checks_names: bool = False  # an id that it reads from a file's name counts only if the student's name fits too
    deducts: bool = False  # it takes points off for late work by itself
