"""Read an .xlsx or .ods workbook as the rows of text that saving it as CSV would give."""

import io
import re
import zipfile
from datetime import datetime, timedelta

from ....engine.intake.files import MB
from ....engine.model.errors import UsageError

MOST_UNPACKED = 200 * MB
MOST_CELLS = 5_000_000
SAVE_AS_CSV = "save the sheet as 'CSV UTF-8'"
# Calamine gives an error as an empty cell and 80% as 0.8, so these are looked for in the workbook's own XML.
MISREAD = {
    "an error, such as #N/A": rb'<c [^<>]*\bt="e"|:value-type="error"',
    "a formula that was never worked out": rb'<c (?![^<>]*\bt="str")[^<>]*><f>[^<>]*</f>(<v ?/>|<v></v>)?</c>',
    "a value below row 99,999": rb'<c r="[A-Z]+\d{6}[^<>/]*>',  # room for all above it would be set aside
    "a percentage": rb':value-type="percentage"|formatCode="[0#.,]+\\? ?%"|<cellXfs((?!</cellXfs).)*?numFmtId="(9|10)"',
}


def is_workbook(data: bytes) -> bool:
    """Return whether a file begins as .xlsx and .ods do, or as the older .xls."""
    return data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))


def sheets_of(data: bytes, name: str) -> dict[str, list[list[str]]]:
    """Return the rows of each sheet that is not hidden, by its title."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        _vet(zipfile.ZipFile(io.BytesIO(data)), name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(title) for title in titles]
    except UsageError:
        raise
    except Exception as error:  # each format and each kind of damage has an error of its own
        raise UsageError(
            f"'{name}' cannot be read as an .xlsx or .ods workbook: it is damaged, too large, locked with a password "
            f"or of another kind, such as .xls. Open it, and {SAVE_AS_CSV}."
        ) from error
    if sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets if sheet.end) > MOST_CELLS:
        raise UsageError(f"'{name}' spans more than {MOST_CELLS:,} cells. Delete the rows and columns that are spare.")
    return {sheet.name: [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False)] for sheet in sheets}


def _vet(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse a workbook that is too large, or that has a cell whose value would not be what its author sees."""
    if sum(info.file_size for info in archive.infolist()) > MOST_UNPACKED:
        raise UsageError(f"'{name}' unpacks to more than {MOST_UNPACKED // MB} MB. Open it, and {SAVE_AS_CSV}.")
    for xml in (archive.read(part) for part in archive.namelist() if part.endswith(".xml")):
        for what, pattern in MISREAD.items():
            if re.search(pattern, xml, re.DOTALL):
                raise UsageError(f"'{name}' has a cell with {what}. Put a plain value there, or {SAVE_AS_CSV}.")


def _text(value: object) -> str:
    """Return a cell's value as text that can be read in only one way."""
    if isinstance(value, float):
        digits = f"{value:.15g}"  # as many as a spreadsheet keeps, so the id 4821.0 is 4821
        return f"{digits}0" if re.search(r"\.\d{3}$", digits) else digits  # 7.125 might be thousands
    if isinstance(value, datetime):
        return f"{value + timedelta(seconds=0.5):%Y-%m-%d %H:%M:%S}"
    return str(value)
