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
from itertools import islice, pairwise
from pathlib import Path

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
    newline: str = "\r\n"
    quote_all: bool = False
    encoding: str = "utf-8"  # to write it in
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

    def column(self, heading: str) -> int:
        """Return the index of a column. One that the table lacks is added at its right."""
        if tidy(heading) not in self.header:
            for row in filter(None, self.rows[self.top :]):
                row.insert(len(self.header), "")
            self.rows[self.top][len(self.header)] = heading
            self.header.append(tidy(heading))
        return self.header.index(tidy(heading))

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

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" if data else ""


def read_sheet(path: Path, is_header: IsHeader, wanted: str) -> Sheet:
    """Read a table whose header is the first row that is_header accepts. `wanted` says what the file should be."""
    return sheet_in(read_bytes(path), str(path), is_header, wanted)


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


def sheet_in(data: bytes, name: str, is_header: IsHeader, wanted: str) -> Sheet:
    """Return the table in the bytes of a text file or of a workbook."""
    sheet = _in_workbook(data, name, is_header) if is_workbook(data) else _in_text(data, name, is_header)
    if not sheet:
        raise UsageError(f"'{name}' is not {wanted}.")
    return sheet


def _header_in(rows: Iterable[list[str]], is_header: IsHeader) -> int | None:
    """Return which row is the header, if one of the first is."""
    start = [(top, [*map(tidy, row)]) for top, row in enumerate(islice(rows, MOST_TITLE_ROWS))]
    filled = [(top, row) for top, row in start if any(row)]
    pairs = pairwise([*filled, (0, [])])
    return next((top for (top, row), (_, below) in pairs if is_header(row, below)), None)


def _in_workbook(data: bytes, name: str, is_header: IsHeader) -> Sheet | None:
    """Return the one sheet of a workbook that has the header."""
    found = {}
    for title, rows in sheets_of(data, name).items():
        if (top := _header_in(rows, is_header)) is not None:
            found[title] = Sheet(name, rows, top, encoding="utf-8-sig", lines=range(1, len(rows) + 1))
    if len(found) > 1:
        titles = ", ".join(map(repr, found))
        raise UsageError(f"'{name}' has several sheets that could be meant: {titles}. Save each as a file of its own.")
    return next(iter(found.values()), None)


def _in_text(data: bytes, name: str, is_header: IsHeader) -> Sheet | None:
    """Return a table with commas, semicolons or tabs: whichever gives it the header."""
    text = decoded(data)
    if "\0" in text:
        raise UsageError(f"'{name}' is not text: it holds NUL bytes. Save it as 'CSV UTF-8'.")
    csv.field_size_limit(MOST_SHEET)  # Moodle puts a student's whole online text in one cell
    for delimiter in ",;\t":
        top = _header_in(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), is_header)
        if top is None:
            continue
        rows, lines = _rows(name, text, delimiter, top)
        sheet = Sheet(name, rows, top, delimiter, lines=lines, start=text[:1000])
        sheet.newline = match[0] if (match := re.search(r"\r\n?|\n", text)) else "\n"
        sheet.quote_all = delimiter.join(f'"{cell}"' for cell in rows[top]) in text
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            sheet.encoding = "utf-16"
        elif data != text.encode():
            sheet.encoding = "utf-8-sig"  # Excel goes by the byte order mark
            sheet.is_unicode = data == text.encode("utf-8-sig")
        if not sheet.is_unicode:
            _refuse_doubtful_comments(sheet)
        return sheet
    return None


def _refuse_doubtful_comments(sheet: Sheet) -> None:
    """Refuse text for students that may have the wrong letters. A file does not say which code page it is in."""
    columns = [index for index, heading in enumerate(sheet.header) if heading in FOR_STUDENTS]
    for line, row in zip(sheet.lines, sheet.rows, strict=True):
        if line > sheet.lines[sheet.top] and row and not all(row[index].isascii() for index in columns):
            raise UsageError(
                f"Line {line} of '{sheet.name}' has a comment with accents or other signs, and the file's encoding "
                "is not UTF-8, so they could reach the student as wrong letters. Save it as 'CSV UTF-8' or .xlsx."
            )


def _rows(name: str, text: str, delimiter: str, top: int) -> tuple[list[list[str]], list[int]]:
    """Split a file into rows, short ones padded, and their lines. Refuse one whose cells may be out of place."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows: list[list[str]] = []
    lines = [1]
    try:
        for row in reader:
            if len(rows) > top and row:
                width = len(rows[top])
                if any(map(str.strip, row[width:])):
                    raise UsageError(f"Line {lines[-1]} of '{name}' has more cells than the header.")
                row += [""] * (width - len(row))
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        raise UsageError(f"Line {lines[-1]} of '{name}' has a stray or unclosed quotation mark.") from error
    return rows, lines[:-1]


def tidy(cell: str) -> str:
    """Return a cell without regard to letter case and spacing."""
    return " ".join(cell.split()).casefold()


def number(cell: str) -> Decimal | None:
    """Read 12, 12.5, 12,5, 1,200.5 or 1.200,5. Return None for text, and for 1,200, which could be either."""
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


def from_text(cell: str) -> str:
    """Return a cell less the apostrophes that as_text put in."""
    return re.sub(r"""(?:^|(?<=[;\t\r\n]))'(?=[\s"']{0,200}[-=+@])""", "", cell)


def guarded(cell: str) -> str:
    """Return a cell of someone's export as text, unless it is a number or a dash, which run nothing."""
    return cell if re.fullmatch(r"\s*[-+]?[\d.,]*%?\s*", cell) else FORMULA.sub("'", cell)
