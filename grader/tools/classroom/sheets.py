"""Read a table as a spreadsheet saved it, and write it back in the same form."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

from ...engine.errors import UsageError
from ...engine.intake.files import MB

MOST_SHEET = 50 * MB
MOST_TITLE_ROWS = 50


@dataclass
class Sheet:
    """Every row of a file, as text, and how the file was laid out."""

    name: str
    rows: list[list[str]]
    top: int  # which row is the header
    delimiter: str
    newline: str
    quote_all: bool
    byte_order_mark: bool

    @property
    def header(self) -> list[str]:
        """Return the column headings, tidied for comparison."""
        return [tidy(cell) for cell in self.rows[self.top]]

    @property
    def body(self) -> list[list[str]]:
        """Return the rows below the header that are not empty."""
        return [row for row in self.rows[self.top + 1 :] if any(map(str.strip, row))]

    def text(self) -> str:
        """Return the file as it was, but for the cells that were changed."""
        out = io.StringIO()
        dialect = "unix" if self.quote_all else "excel"  # the first quotes every cell
        for row in self.rows:
            line = io.StringIO()  # written with CRLF, or a lone CR or LF in a cell might go unquoted
            csv.writer(line, dialect, delimiter=self.delimiter, lineterminator="\r\n").writerow(row)
            out.write(line.getvalue().removesuffix("\r\n") + self.newline)
        return "\ufeff" * self.byte_order_mark + out.getvalue()


def read_sheet(path: Path, is_header: Callable[[list[str], list[str]], bool], wanted: str) -> Sheet:
    """Read a table whose header is the first row that is_header accepts, given it and the next row."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_SHEET + 1)
        if len(data) > MOST_SHEET:
            raise UsageError(f"'{path}' is larger than {MOST_SHEET // MB} MB. Export fewer columns.")
        text = data.decode("utf-8-sig")
    except OSError as error:
        raise UsageError(f"'{path}' cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"'{path}' is not UTF-8 text. Export it with commas, or save it as 'CSV UTF-8'.") from error
    if "\0" in text:
        raise UsageError(f"'{path}' is not UTF-8 text: it holds NUL bytes. Save it as 'CSV UTF-8'.")
    csv.field_size_limit(MOST_SHEET)  # Moodle puts a student's whole online text in one cell
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        start = [(top, [*map(tidy, row)]) for top, row in enumerate(islice(reader, MOST_TITLE_ROWS))]
        start = [(top, row) for top, row in start if any(row)]
        for (top, row), (_, below) in zip(start, [*start[1:], (0, [])], strict=False):
            if is_header(row, below):
                rows = _rows(path, text, delimiter, top)
                newline = match[0] if (match := re.search(r"\r\n?|\n", text)) else "\n"
                quote_all = delimiter.join(f'"{cell}"' for cell in rows[top]) in text
                marked = data.startswith(codecs.BOM_UTF8)
                return Sheet(str(path), rows, top, delimiter, newline, quote_all, marked)
    raise UsageError(f"'{path}' is not {wanted}.")


def _rows(path: Path, text: str, delimiter: str, top: int) -> list[list[str]]:
    """Split a file into rows, short ones padded. Refuse one whose cells may be in the wrong columns."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows: list[list[str]] = []
    try:
        for row in reader:
            if len(rows) > top and row:
                width = len(rows[top])
                if any(map(str.strip, row[width:])):
                    raise UsageError(f"Line {reader.line_num} of '{path}' has more cells than the header.")
                row += [""] * (width - len(row))
            rows.append(row)
    except csv.Error as error:
        raise UsageError(f"Row {len(rows) + 1} of '{path}' has a stray or unclosed quotation mark.") from error
    return rows


def tidy(cell: str) -> str:
    """Return a cell without regard to letter case and spacing."""
    return " ".join(cell.split()).casefold()


def number(cell: str) -> Decimal | None:
    """Read 12, 12.5, 12,5, 1,200.5 or 1.200,5. Return None for text, and for 1,200, which could be either."""
    cell = re.sub(r"[\s']", "", cell)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        return None
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d+|\d{1,3}(\.\d{3})+,\d+", cell):
        cell = re.sub(r"[.,](?=.*[.,])", "", cell)
    return Decimal(cell.replace(",", ".")) if re.fullmatch(r"\d{1,15}([.,]\d+)?", cell) else None


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Return a new table in which no text can be taken for a formula."""
    out = io.StringIO()
    csv.writer(out).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue()


def as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula, even one that parts cells at ";"."""
    return re.sub(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,100}[-=+@])""", "'", cell)


def bare_id(cell: str) -> str:
    """Return an id without Brightspace's "#", or what a spreadsheet adds: '007, ="007" and 12.0."""
    return re.sub(r'^="(.*)"$|^(\d+)\.0$', r"\1\2", cell.strip()).lstrip("#'")


def id_key(id: str) -> str:
    """Return an id in the form in which ids are compared."""
    return unicodedata.normalize("NFC", tidy(id)).lstrip("#'")


def letters(name: str) -> str:
    """Return a name without the spaces and signs that Moodle changes in a file name."""
    return re.sub(r"[\W_]", "", id_key(name))
