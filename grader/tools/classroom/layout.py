"""The meaning of a gradebook's rows and columns, in the same terms for every platform."""

from dataclasses import dataclass, field


@dataclass
class Column:
    """A column that can take grades."""

    index: int
    title: str  # its heading, less what the platform adds
    maximum: str  # as written; empty if the file does not say
    refusal: str = ""  # why points must not be written in it


@dataclass
class Layout:
    """The meaning of a sheet's rows and columns."""

    students: list[list[str]]  # the sheet's own rows
    id: int  # the column that the platform imports by
    columns: list[Column]
    names: list[int] = field(default_factory=list)  # if the headings do not tell


@dataclass(eq=False)
class Row:
    """One student's row."""

    id: str  # what the platform imports by
    name: str
    known_as: list[str]  # ids that hold beyond this platform, such as an email
    cells: list[str]  # the sheet's own
