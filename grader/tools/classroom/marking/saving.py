"""Change a marker's own file: whole or not at all, and never over a change that someone else has made."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ....engine.model.errors import UsageError
from ..lms.sheets import Sheet
from ..lms.workbooks import is_workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
LOCK_SECONDS = 5


def refuse_workbook(path: Path, data: bytes) -> None:
    """Refuse a file whose formulas, formats and other sheets would be lost if its table were written back."""
    if path.suffix.lower() in WORKBOOKS or is_workbook(data):
        raise UsageError(
            f"'{path}' is a workbook, and saving to it would lose its formulas and formats. Save it as 'CSV UTF-8' "
            "and give that, or mark into a new .csv file and give both files to grader class."
        )


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep a second `grader mark` from saving to a file, and say why if the block cannot save to it."""
    name = hashlib.sha256(bytes(Path.home()) + bytes(path.resolve())).hexdigest()[:16]
    try:
        with FileLock(Path(tempfile.gettempdir(), f"grader-mark-{name}.lock"), timeout=LOCK_SECONDS):
            yield
    except Timeout:
        raise UsageError(f"Another program is saving to '{path}'.") from None
    except PermissionError:
        raise UsageError(f"'{path}' is read-only, or open in a spreadsheet. Close it there.") from None
    except OSError as error:
        raise UsageError(f"Cannot write '{path}': {error.strerror}.") from None


def replace_whole(path: Path, before: bytes, after: bytes) -> None:
    """Put new bytes in a file's place in one step, if it still holds the old."""
    draft = path.with_name(f".{path.name}.part")
    path.open("r+b").close()  # a rename would take no notice of a file that is read-only
    try:
        with draft.open("wb") as stream:
            shutil.copymode(path, draft)
            stream.write(after)
            stream.flush()
            os.fsync(stream.fileno())
        if path.read_bytes() != before:
            raise UsageError(f"Another program saved '{path}' at the same moment.")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def add_row(sheet: Sheet) -> list[str]:
    """Add a row at the end, with as many empty cells as the others have, and return it."""
    sheet.rows.append([""] * max(map(len, sheet.rows[sheet.top :])))
    sheet.lines = [*sheet.lines, sheet.lines[-1] + 1]
    return sheet.rows[-1]


def remove_row(sheet: Sheet, row: list[str]) -> None:
    """Take one row out."""
    sheet.rows = [each for each in sheet.rows if each is not row]
    sheet.lines = sheet.lines[:-1]
