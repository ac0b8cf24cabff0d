"""Read a table as a spreadsheet saved it, and write one that a spreadsheet will read as it was meant."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice
from pathlib import Path

from ....engine.intake.files import MB
from ....engine.model.errors import UsageError

MOST_SHEET = 50 * MB
MOST_TITLE_ROWS = 50
WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods begin, and the older .xls
FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,100}[-=+@])""")  # some spreadsheets part cells at ";"
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


@dataclass
class Sheet:
    """Every row of a file, as text, and how the file was laid out."""

    name: str
    rows: list[list[str]]
    top: int  # which row is the header
    delimiter: str = ","
    newline: str = "\r\n"
    quote_all: bool = False
    encoding: str = "utf-8"  # to write it in
    lines: Sequence[int] = ()  # the line of the file on which each row begins

    @cached_property
    def header(self) -> list[str]:
        """The column headings, tidied for comparison."""
        return [tidy(cell) for cell in self.rows[self.top]]

    @property
    def body(self) -> list[list[str]]:
        """The rows below the header that are not empty."""
        return [row for row in self.rows[self.top + 1 :] if any(map(str.strip, row))]

    def content(self) -> bytes:
        """Return the file as it was, but for the cells that were changed."""
        out = io.StringIO()
        dialect = "unix" if self.quote_all else "excel"  # the first quotes every cell
        for row in self.rows:
            line = io.StringIO()  # written with CRLF, or a lone CR or LF in a cell might go unquoted
            csv.writer(line, dialect, delimiter=self.delimiter, lineterminator="\r\n").writerow(row)
            out.write(line.getvalue().removesuffix("\r\n") + self.newline)
        return out.getvalue().encode(self.encoding)


def decoded(data: bytes) -> str:
    """Return the text of a file in UTF-8, in UTF-16 with a byte order mark, or in Windows-1252."""
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_sheet(path: Path, is_header: Callable[[list[str], list[str]], bool], wanted: str) -> Sheet:
    """Read a table whose header is the first row that is_header accepts, given it and the next row."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_SHEET + 1)
    except OSError as error:
        raise UsageError(f"'{path}' cannot be read: {error.strerror}.") from error
    if len(data) > MOST_SHEET:
        raise UsageError(f"'{path}' is larger than {MOST_SHEET // MB} MB. Export fewer columns.")
    if data.startswith(WORKBOOKS):
        raise UsageError(f"'{path}' is a workbook, such as .xlsx, or a zip. Save the sheet as 'CSV UTF-8'.")
    text = decoded(data)
    if "\0" in text:
        raise UsageError(f"'{path}' is not text: it holds NUL bytes. Save it as 'CSV UTF-8'.")
    csv.field_size_limit(MOST_SHEET)  # Moodle puts a student's whole online text in one cell
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        start = [(top, [*map(tidy, row)]) for top, row in enumerate(islice(reader, MOST_TITLE_ROWS))]
        start = [(top, row) for top, row in start if any(row)]
        for (top, row), (_, below) in zip(start, [*start[1:], (0, [])], strict=False):
            if is_header(row, below):
                rows, lines = _rows(path, text, delimiter, top)
                newline = match[0] if (match := re.search(r"\r\n?|\n", text)) else "\n"
                quote_all = delimiter.join(f'"{cell}"' for cell in rows[top]) in text
                return Sheet(str(path), rows, top, delimiter, newline, quote_all, _encoding_for(data, text), lines)
    raise UsageError(f"'{path}' is not {wanted}.")


def _encoding_for(data: bytes, text: str) -> str:
    """Return the encoding to write a file back in. Any but plain UTF-8 gets a byte order mark, which Excel goes by."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8" if data == text.encode() else "utf-8-sig"


def _rows(path: Path, text: str, delimiter: str, top: int) -> tuple[list[list[str]], list[int]]:
    """Split a file into rows, short ones padded, and their lines. Refuse one whose cells may be out of place."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows: list[list[str]] = []
    lines = [1]
    try:
        for row in reader:
            if len(rows) > top and row:
                width = len(rows[top])
                if any(map(str.strip, row[width:])):
                    raise UsageError(f"Line {lines[-1]} of '{path}' has more cells than the header.")
                row += [""] * (width - len(row))
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise UsageError(f"Line {lines[-1]} of '{path}' has a stray or unclosed quotation mark.") from error
    return rows, lines[:-1]


def tidy(cell: str) -> str:
    """Return a cell without regard to letter case and spacing."""
    return " ".join(cell.split()).casefold()


def number(cell: str) -> Decimal | None:
    """Read 12, 12.5, 12,5, 1,200.5 or 1.200,5. Return None for text, and for 1,200, which could be either."""
    cell = re.sub(r"(?<=\d)[\s'](?=\d{3}\b)", "", cell.strip().removeprefix("'"))
    if THOUSANDS_OR_DECIMAL.fullmatch(cell):
        return None
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d+|\d{1,3}(\.\d{3})+,\d+", cell):
        cell = re.sub(r"[.,](?=.*[.,])", "", cell)
    return Decimal(cell.replace(",", ".")) if re.fullmatch(r"\d{1,12}([.,]\d*)?(E[-+]0?\d)?|[.,]\d+", cell) else None


def bare_id(cell: str) -> str:
    """Return an id without Brightspace's "#", or what a spreadsheet adds: '007, ="007" and 12.0."""
    return re.sub(r'^="(.*)"$|^(\d+)\.0$', r"\1\2", cell.strip()).lstrip("#'")


def id_key(id: str) -> str:
    """Return an id in the form in which ids are compared."""
    return unicodedata.normalize("NFC", tidy(id)).lstrip("#'")


def letters(name: str) -> list[str]:
    """Return a name's letters and digits, sorted: what is left of it however a platform orders and punctuates it."""
    return sorted(re.sub(r"[\W_]", "", id_key(name)))


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Return a new table in which no text can be taken for a formula."""
    out = io.StringIO()
    csv.writer(out).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue()


def as_text(cell: str) -> str:
    """Spell out control codes, and put an apostrophe before what a spreadsheet would run as a formula."""
    return FORMULA.sub("'", CONTROL.sub(lambda code: ascii(code[0])[1:-1], cell))
