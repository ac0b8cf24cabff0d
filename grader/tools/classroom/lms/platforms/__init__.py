"""One file a platform. To add one, write its Platform and its Gradebook, and list them here."""

from decimal import Decimal
from pathlib import Path

from ..gradebook import Gradebook
from ..sheets import read_sheet, tidy
from .blackboard import Blackboard, GradeCenter
from .brightspace import Brightspace, BrightspaceGrades
from .canvas import Canvas, CanvasGrades
from .gradescope import Gradescope
from .moodle import Moodle, Worksheet
from .plain import Platform

# The first wins a tie. command.py has these names too, to offer them without importing all this.
PLATFORMS = {each.name: each() for each in (Gradescope, Moodle, Blackboard, Brightspace, Canvas, Platform)}
GRADEBOOKS: list[type[Gradebook]] = [CanvasGrades, BrightspaceGrades, GradeCenter, Worksheet]
WANTED = (
    "a gradebook export of Canvas, Moodle (the grading worksheet), Blackboard or Brightspace: "
    "no header row has Student and ID, Identifier and Grade, Username, or OrgDefinedId"
)


def read_gradebook(path: Path, column: str | None = None, out_of: Decimal | None = None, usual: str = "") -> Gradebook:
    """Read an export of any platform, and find the column to fill: this one, or the config's."""
    sheet = read_sheet(path, lambda *rows: any(kind.is_header(*rows) for kind in GRADEBOOKS), WANTED)
    below = [tidy(cell) for row in sheet.body[:1] for cell in row]
    kind = next(kind for kind in GRADEBOOKS if kind.is_header(sheet.header, below))
    return kind(sheet, column or (None if kind.has_one_column else usual), out_of)
