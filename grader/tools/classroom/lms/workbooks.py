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
FAR_DOWN = re.compile(r'<c r="[A-Z]+\d{6}[^<>/]*>')  # calamine would make room for all rows above
XLSX_ERROR = re.compile(r'(<c [^<>]*\bt=)"e"')
XLSX_UNWORKED = re.compile(r'<c (?![^<>]*\bt="str")(r="\w+")[^<>]*><f>[^<>]*</f>(<v ?/>|<v></v>)?</c>')
XLSX_NUMBER = re.compile(
    r"""<c (?= [^<>]* \bs="(?P<style>\d+)" ) (?! [^<>]* \bt="[^n] ) [^<>]* \b(?P<place>r="\w+") [^<>]* >
    (?: <f[^<>]*/> | <f[^<>]*>[^<>]*</f> )? <v>(?P<number>[^<>]+)</v>""",
    re.VERBOSE,
)
ODS_MISREAD = re.compile(r'<table:table-cell[^<>]*:value-type="(percentage|error)"[^<>]*>')
ODS_VALUE = re.compile(r' \w+:(string-)?value(-type)?="[^"]*"')


def is_workbook(data: bytes) -> bool:
    """Return whether a file begins as .xlsx and .ods do, or as the older .xls."""
    return data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))


def sheets_of(data: bytes, name: str) -> dict[str, list[list[str]]]:
    """Return the rows of each sheet that is not hidden, by its title."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(_as_shown(zipfile.ZipFile(io.BytesIO(data)), name))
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


def _as_shown(archive: zipfile.ZipFile, name: str) -> io.BytesIO:
    """Return a copy of a workbook in which percentages and errors are text, as in a CSV file.

    Calamine would give 80% as 0.8, and an error or a formula with no result as an empty cell.
    """
    if sum(info.file_size for info in archive.infolist()) > MOST_UNPACKED:
        raise UsageError(f"'{name}' unpacks to more than {MOST_UNPACKED // MB} MB. Open it, and {SAVE_AS_CSV}.")
    parts = {part: archive.read(part).decode("latin-1") for part in archive.namelist()}
    in_percent = _percent_styles(parts.get("xl/styles.xml", ""))

    def as_percentage(cell: re.Match[str]) -> str:
        is_one = int(cell["style"]) in in_percent
        return f'<c {cell["place"]} t="str"><v>{100 * float(cell["number"]):.10g}%</v>' if is_one else cell[0]

    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as new:
        for part, xml in parts.items():
            if FAR_DOWN.search(xml):
                raise UsageError(f"'{name}' has a cell with a value below row 99,999. Delete it, or {SAVE_AS_CSV}.")
            xml = XLSX_NUMBER.sub(as_percentage, XLSX_ERROR.sub(r'\1"str"', xml))
            xml = XLSX_UNWORKED.sub(r'<c \1 t="str"><v>#UNWORKED</v></c>', xml)
            xml = ODS_MISREAD.sub(lambda cell: ODS_VALUE.sub("", cell[0])[:-1] + ' office:value-type="string">', xml)
            new.writestr(part, xml.encode("latin-1"))
    return io.BytesIO(copy.getvalue())


def _percent_styles(styles: str) -> set[int]:
    """Return the numbers of those styles of an .xlsx that show a cell as a percentage."""
    own = re.findall(r'<numFmt (?=[^<>]*formatCode="[^"]*%)[^<>]*numFmtId="(\d+)"', styles)
    formats = re.findall(r'<xf (?:[^<>]*numFmtId="(\d+)")?', styles.partition("<cellXfs")[2])
    return {style for style, format in enumerate(formats) if format in ("9", "10", *own)}


def _text(value: object) -> str:
    """Return a cell's value as text that can be read in only one way."""
    if isinstance(value, float):
        digits = f"{round(value, 12) + 0:.15g}"  # as a spreadsheet shows it: 4821.0 is 4821
        return f"{digits}0" if re.search(r"\.\d{3}$", digits) else digits  # not as thousands
    if isinstance(value, datetime):
        return f"{value + timedelta(seconds=0.5):%Y-%m-%d %H:%M:%S}"
    return str(value)
