"""Read a table as a spreadsheet saved it, and write one that a spreadsheet cannot misread."""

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
from typing import Any

from ....engine.intake.files import MB
from ....engine.model.errors import UsageError
from .workbooks import is_workbook, sheets_of

MOST_SHEET = 50 * MB
MOST_TITLE_ROWS = 50
FOR_STUDENTS = ("comment", "feedback to learner")  # the columns whose text is passed on
FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,100}[-=+@])""")  # some spreadsheets part cells at ";"
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
IsHeader = Callable[[list[str], list[str]], bool]  # given a tidied row, and the one below it


@dataclass
class Sheet:
    """Every row of a file, as text, and how the file was laid out."""

    name: str
    rows: list[list[str]]
    top: int  # which row is the header
    delimiter: str = ","
    encoding: str = "utf-8-sig"  # to write it in. Excel goes by the byte order mark
    lines: Sequence[int] = ()  # the line of the file on which each row begins
    is_unicode: bool = True  # if not, it was read as Windows-1252
    start: str = ""  # of a text file, just as it is written

    @cached_property
    def header(self) -> list[str]:
        """The column headings, tidied for comparison."""
        return [tidy(cell) for cell in self.rows[self.top]]

    @property
    def body(self) -> list[list[str]]:
        """The rows below the header that are not empty."""
        return [row for row in self.rows[self.top + 1 :] if any(map(str.strip, row))]

    def cells(self, row: list[str]) -> dict[str, str]:
        """Return the cells of a row that are filled in, by their headings."""
        return {heading: cell.strip() for heading, cell in zip(self.header, row, strict=False) if cell.strip()}

    def indexes(self, *headings: str) -> list[int]:
        """Return the columns that have any of these tidied headings."""
        return [index for index, heading in enumerate(self.header) if heading in headings]

    def index(self, heading: str) -> int | None:
        """Return the last column that has a tidied heading, if any has."""
        return max(self.indexes(heading), default=None)

    def column(self, heading: str) -> int:
        """Return the index of a column. One that the table lacks is added at its right."""
        if tidy(heading) not in self.header:
            for row in filter(None, self.rows[self.top :]):
                row.insert(len(self.header), "")
            self.rows[self.top][len(self.header)] = heading
            self.header.append(tidy(heading))
        return self.header.index(tidy(heading))

    def content(self) -> bytes:
        """Return the rows as a file, with the delimiter and the encoding that it had."""
        return as_csv(self.rows, delimiter=self.delimiter).encode(self.encoding)


def decoded(data: bytes) -> str:
    """Return the text of a file in UTF-8, in UTF-16 with a byte order mark, or in Windows-1252."""
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" if data else ""


def read_bytes(path: Path) -> bytes:
    """Return what a table's file holds, unless it is too large."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_SHEET + 1)
    except OSError as error:
        raise UsageError(f"'{path}' cannot be read: {error.strerror}.") from error
    if len(data) > MOST_SHEET:
        raise UsageError(f"'{path}' is larger than {MOST_SHEET // MB} MB. Export fewer columns.")
    return data


def read_sheet(path: Path, is_header: IsHeader, wanted: str) -> Sheet:
    """Read a text file or a workbook, and find its header. `wanted` names the kind of file."""
    name, data = str(path), read_bytes(path)
    if is_workbook(data):
        sheets = sheets_of(data, name)
        tops = {title: _header_in(rows, is_header) for title, rows in sheets.items()}
        found = {title: top for title, top in tops.items() if top is not None}
        if len(found) > 1:
            titles = ", ".join(map(repr, found))
            raise UsageError(f"'{name}' has several sheets that could be meant: {titles}. Save each by itself.")
        for title, row in found.items():
            return Sheet(name, sheets[title], row, lines=range(1, len(sheets[title]) + 1))
    elif "\0" in (text := decoded(data)):
        raise UsageError(f"'{name}' is not text: it holds NUL bytes. Save it as 'CSV UTF-8'.")
    else:
        csv.field_size_limit(MOST_SHEET)  # Moodle puts a student's whole online text in one cell
        for delimiter in ",;\t":
            top = _header_in(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), is_header)
            if top is not None:
                return _filled(Sheet(name, [], top, delimiter, start=text[:1000]), text, data)
    raise UsageError(f"'{name}' is not {wanted}.")


def _header_in(rows: Iterable[list[str]], is_header: IsHeader) -> int | None:
    """Return which row is the header, if one of the first is."""
    start = [[*map(tidy, row)] for row in islice(rows, MOST_TITLE_ROWS)]
    for top, row in enumerate(start):
        if is_header(row, next(filter(any, start[top + 1 :]), [])):
            return top
    return None


def _filled(sheet: Sheet, text: str, data: bytes) -> Sheet:
    """Return an empty sheet with the rows and the encoding of a text file."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    sheet.encoding = "utf-16" if is_utf16 else "utf-8" if data == text.encode() else "utf-8-sig"
    sheet.is_unicode = is_utf16 or data == text.encode(sheet.encoding)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=sheet.delimiter, strict=True)
    lines = [1]
    try:
        for row in reader:
            if row and len(sheet.rows) > sheet.top:
                _fit(row, sheet, f"Line {lines[-1]} of '{sheet.name}'")
            sheet.rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise UsageError(f"Line {lines[-1]} of '{sheet.name}' has a stray or unclosed quotation mark.") from error
    sheet.lines = lines[:-1]
    return sheet


def _fit(row: list[str], sheet: Sheet, place: str) -> None:
    """Pad a short row. Refuse a long one, or a comment in a code page, which no file names."""
    width = len(sheet.header)
    if any(map(str.strip, row[width:])):
        raise UsageError(f"{place} has more cells than the header.")
    row += [""] * (width - len(row))
    if not sheet.is_unicode and not all(row[index].isascii() for index in sheet.indexes(*FOR_STUDENTS)):
        raise UsageError(
            f"{place} has a comment with accents or other signs, and the file's encoding is not UTF-8, "
            "so they could reach the student as wrong letters. Save it as 'CSV UTF-8' or .xlsx."
        )


def tidy(cell: str) -> str:
    """Return a cell without regard to letter case and spacing."""
    return " ".join(cell.split()).casefold()


def number(cell: str) -> Decimal | None:
    """Read 12, 12.5, 12,5, 1,200.5 or 1.200,5. Return None for text, and for the unclear 1,200."""
    cell = unicodedata.normalize("NFKC", cell)  # as a Japanese keyboard types digits
    cell = re.sub(r"(?<=\d)[\s'](?=\d{3}\b)", "", cell.strip().removeprefix("'"))
    if THOUSANDS_OR_DECIMAL.fullmatch(cell):
        return None
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d+|\d{1,3}(\.\d{3})+,\d+", cell):
        cell = re.sub(r"[.,](?=.*[.,])", "", cell)
    return Decimal(cell.replace(",", ".")) if re.fullmatch(r"\d{1,12}([.,]\d*)?(E[-+]0?\d)?|[.,]\d+", cell) else None


def same_grade(one: str, other: str) -> bool:
    """Return whether two cells hold one grade, however it is written."""
    return tidy(one) == tidy(other) or (number(one) is not None and number(one) == number(other))


def bare_id(cell: str) -> str:
    """Return an id without Brightspace's "#", or what a spreadsheet adds: '007, ="007" and 12.0."""
    return re.sub(r'^="(.*)"$|^(\d+)\.0$', r"\1\2", cell.strip()).lstrip("#'")


def id_key(id: str) -> str:
    """Return an id in the form in which ids are compared."""
    return unicodedata.normalize("NFC", tidy(id)).lstrip("#'")


def letters(name: str) -> list[str]:
    """Return a name's letters and digits, sorted, so that order and signs make no difference."""
    return sorted(re.sub(r"[\W_]", "", id_key(name)))


def as_csv(rows: Iterable[Sequence[object]], **dialect: Any) -> str:
    """Return some rows as the text of a CSV file."""
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Return a new table in which no text can be taken for a formula."""
    return as_csv([as_text(each) if isinstance(each, str) else each for each in row] for row in rows)


def as_text(cell: str) -> str:
    """Spell out control codes, and put an apostrophe before anything that starts a formula."""
    return FORMULA.sub("'", CONTROL.sub(lambda code: ascii(code[0])[1:-1], cell))


def from_text(cell: str) -> str:
    """Return a cell less the apostrophes that as_text put in."""
    return re.sub(r"""(?:^|(?<=[;\t\r\n]))'(?=[\s"']{0,200}[-=+@])""", "", cell)


def guarded(cell: str) -> str:
    """Return a cell of an export with its formulas made text. A number or a dash stays."""
    return cell if re.fullmatch(r"\s*[-+]?[\d.,]*%?\s*", cell) else FORMULA.sub("'", cell)
