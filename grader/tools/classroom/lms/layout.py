"""The meaning of a gradebook's rows and columns, in the same terms for every platform."""

from dataclasses import dataclass, field
from typing import Literal

from .concerns import Concern
from .sheets import Sheet, bare_id

# Headings of ids that the institution gives out, which other systems therefore know too.
SHARED_IDS = {"sis user id", "sis login id", "integration id", "username", "student id", "orgdefinedid"}
SHARED_IDS |= {"id number", "email", "email address"}
NAMES = ["student", "full name", "first name", "firstname", "last name", "lastname"]
State = Literal["submitted", "draft", "reopened", "none"]


@dataclass
class Column:
    """A column that can take grades."""

    index: int
    title: str  # its heading, less what the platform adds
    maximum: str  # as written; empty if the file does not say
    refusal: str = ""  # why points must not be written in it
    comments: int | None = None  # the column that takes its comments
    beside_comments: dict[int, str] = field(default_factory=dict)  # empty cells to fill along with a comment
    decimals: int = 2  # to which the platform rounds the grades that it shows


@dataclass
class Work:
    """What a gradebook says of a student's work. Times are as written."""

    state: State
    late: str  # such as "2 days 3 hours late"; empty if it is not called late
    time: str
    dues: list[str]
    minutes_late: list[int]  # the least and the most that `late` can mean; none if the status cannot tell
    saved: float = 0  # when the gradebook's file was saved


@dataclass(eq=False)
class Row:
    """One student's row."""

    id: str  # what the platform imports by
    name: str
    known_as: list[str]  # ids that hold beyond this platform, such as an email
    cells: list[str]  # the sheet's own
    label: str  # the id as the sheet shows it, such as "Participant 5512"
    work: Work | None = None
    locked: bool = False
    as_of: str | None = "-"  # for the column changed_at: until when its grade is known. None if that cannot be told

    @property
    def ids(self) -> list[str]:
        """Every id that the row shows."""
        return list(dict.fromkeys([self.id, *self.known_as, self.label]))


@dataclass
class Layout:
    """The meaning of a sheet's rows and columns."""

    rows: list[Row]
    columns: list[Column]
    not_imported: list[int] = field(default_factory=list)  # columns to leave out, beside other assignments'
    changed_at: int | None = None  # the column of times after which a changed grade is not to be overwritten
    is_as_downloaded: bool = False  # it is known that no spreadsheet has saved the file since
    teams: list[int] = field(default_factory=list)  # the columns that could be the one for a student's team
    concerns: list[Concern] = field(default_factory=list)  # about the export as a whole
    last_steps: list[str] = field(default_factory=list)  # what is left to do after the upload


def rows_of(sheet: Sheet, students: list[list[str]], id_column: int) -> list[Row]:
    """Return some of a sheet's rows, with the ids and the name in each."""
    names = [sheet.header.index(heading) for heading in NAMES if heading in sheet.header]
    shared = [index for index, heading in enumerate(sheet.header) if heading in SHARED_IDS]
    rows = []
    for cells in students:
        known_as = [other for index in shared if (other := bare_id(cells[index]))]
        id = bare_id(cells[id_column]) or next(iter(known_as), "")
        name = " ".join(cells[index].strip() for index in names).strip()
        rows.append(Row(id, name, known_as, cells, id))
    return rows
