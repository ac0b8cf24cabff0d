"""What the kit must know of a platform."""

from collections.abc import Callable
from dataclasses import dataclass

from ..entries import Entry, Student
from ..layout import Layout, Row
from ..sheets import Sheet, bare_id


@dataclass(frozen=True)
class Platform:
    """A platform's download and gradebook. One that has no gradebook gives only the first three fields."""

    name: str
    named: Callable[[list[Entry]], list[Entry]]  # those entries of a download that it would have named so
    students: Callable[[list[Entry]], list[Student]]  # whose work those entries are
    is_export: Callable[[list[str], list[str]], bool] = lambda header, below: False  # given two tidied rows
    layout: Callable[[Sheet], Layout] = lambda sheet: Layout([], 0, [])
    shares_ids: bool = True  # its downloads have the id that its gradebook imports by
    has_one_column: bool = False
    delimiters: str = ",;\t"  # that it imports
    row_id: Callable[[str], str] = bare_id
    says_late: Callable[[dict[str, str]], bool] = lambda cells: False
    teams: Callable[[list[Student], list[Row], int], dict[str, list[Row]]] = lambda students, rows, grade: {}
    imports_byte_order_mark: bool = True
    imports_quoted: bool = False
