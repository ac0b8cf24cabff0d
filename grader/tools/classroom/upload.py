"""upload/: the grades to import, a zip of the feedback, and the steps that hand both back."""

import csv
import html
import re
from collections.abc import Iterator

from .lms.gradebook import Gradebook, Row
from .lms.platforms.plain import Platform, zip_of
from .lms.sheets import CONTROL, as_csv, bare_id, guarded, number
from .lms.words import named, who
from .marks.history import History
from .marks.records import Record
from .pages.comments import with_grade
from .results.folder import FEEDBACK, GRADES, STUDENTS, UPLOAD, ResultsFolder

TO_IMPORT, COMMENTS, ZIP = (f"{UPLOAD}/{name}" for name in (GRADES, "comments.csv", "feedback.zip"))


def write_upload(
    folder: ResultsFolder, records: list[Record], platform: Platform, book: Gradebook | None, history: History
) -> list[str]:
    """Draft the files, as far as the platforms allow, and return the steps in order."""
    steps = write_grades(folder, book, records, history) if book else []
    ready = [record for record in records if record.student and is_ready(record, book)]
    page = folder.out / STUDENTS / "ID" / FEEDBACK
    if platform.feedback_step:
        unreached: list[Record] = []
        folder.add(ZIP, zip_of(feedback_files(folder, ready, platform, unreached)))
        if len(ready) > len(unreached):
            step = f"{platform.name.title()}: {platform.feedback_step.format(file=folder.out / ZIP)}"
            steps = [step, *steps] if platform.feedback_goes_first else [*steps, step]
        if not book or book.column.comments is None:  # a comment on no work has no other way to go
            unreached += [each for each in records if not each.student and each.final.comments]
        if names := named([who(record.name, record.id) for record in unreached]):
            steps.append(f"Hand back {page} yourself to those whom the zip cannot reach: {names}.")
    elif ready:
        steps.append(f"Hand back each {page} yourself: no upload of them all is known for this work.")
    return steps + book.last_steps if book and steps else steps


def is_ready(record: Record, book: Gradebook | None) -> bool:
    """Return whether each author of some work has a final grade that any gradebook will hold."""
    if not book:
        return all(share.final.text for share in record.shares)
    others = [share for share in record.shares if not share.is_uploaded]
    return all(share.row and share.final.excused and share.action == "left" for share in others)


def feedback_files(
    folder: ResultsFolder, records: list[Record], platform: Platform, unreached: list[Record]
) -> Iterator[tuple[str, bytes]]:
    """Yield the zip's files, and add those who get none to `unreached`."""
    for record in records:
        assert record.student
        documents = folder.documents(record.student.folder) if record.summary else None
        page = with_grade(documents, record).encode()
        text = feedback_text(documents.text if documents else "", record)
        if not record.student.doubt and (file := platform.feedback_file(record.student, page, text)):
            yield file
        else:
            unreached.append(record)


def feedback_text(report: str, record: Record) -> str:
    """Return the feedback as text: the report, the final grade's sum and the comments."""
    total = "\n".join(f"{label}: {points}" for label, points in record.final.lines)
    blocks = [f"Feedback for {who(record.name, record.id)}", report, total]
    blocks += [f"Comment: {CONTROL.sub(' ', comment)}" for comment in record.final.comments]
    for file, line, comment in sorted(record.final.line_comments):
        blocks.append(CONTROL.sub(" ", f"Comment on line {line} of {file}: {comment}"))
    return "\n\n".join(filter(None, blocks))


def write_grades(folder: ResultsFolder, book: Gradebook, records: list[Record], history: History) -> list[str]:
    """Draft what the gradebook imports, and return the steps for it."""
    uploaded = {share.row: share.final for record in records for share in record.shares if share.is_uploaded}
    rows = [row for row in book.rows if row in uploaded]
    cells, by_hand = {}, []  # the comments' cells that may be set, and whose may not
    if book.column.comments is not None:
        for row in rows:
            old, comments = row.cells[book.column.comments], uploaded[row].comments
            cell = comment_cell(old, comments, history.comments[book.cell_key(row)], book.strips_comments)
            if cell is not None:
                cells[row] = cell
            elif any(without(old, comment) == old for comment in comments):
                by_hand.append(who(row.name, row.id))
    commented = [row for row in cells if uploaded[row].comments]
    files = {TO_IMPORT: to_import(book, rows, cells if commented and len(cells) == len(rows) else {})}
    if commented and len(cells) < len(rows):  # a column of comments would set every row's
        files = {COMMENTS: to_import(book, commented, cells), **files}
    steps = [book.before_penalties] if any(final.penalty for final in uploaded.values()) else []
    for name, content in files.items():
        folder.add(name, content)
        steps.append(book.import_step.format(file=folder.out / name))
    if by_hand:
        steps.append(f"Add your comment by hand for these, where an import would spoil another's: {named(by_hand)}.")
    return [f"{book.platform.title()}: {step}" for step in steps if step and rows]


def to_import(book: Gradebook, rows: list[Row], comments: dict[Row, str]) -> bytes:
    """Return these rows, less other assignments' columns, in the platform's own form."""
    column, left_out = book.column, {*book.not_imported}
    for other in book.columns:
        left_out |= {other.index, other.comments or other.index, *other.beside_comments}
    left_out -= {column.index, column.comments, *column.beside_comments} if comments else {column.index}
    table = [book.headings]
    for row in rows:
        cells = [cell if bare_id(cell) in row.ids else guarded(cell) for cell in row.cells]
        if book.reads_any_point and (points := number(book.cell(row))) is not None:
            cells[column.index] = f"{points:.2f}"
        if book.changed_at is not None:
            cells[book.changed_at] = row.as_of or "-"
        if comments and column.comments is not None:
            cells[column.comments] = comments[row]
            for index, text in column.beside_comments.items():
                cells[index] = cells[index] or text
        table.append(cells)
    table = [[cell for index, cell in enumerate(cells) if index not in left_out] for cells in table]
    text = as_csv(table, quoting=csv.QUOTE_ALL if book.quotes_all else csv.QUOTE_MINIMAL)
    has_mark = book.takes_byte_order_mark and book.sheet.encoding != "utf-8"
    return text.encode("utf-8-sig" if has_mark else "utf-8")


def comment_cell(old: str, comments: list[str], ours: list[str], is_stripped: bool) -> str | None:
    """Return a cell of HTML with some comments in place of all of ours, after what a person wrote.

    Return None to leave it alone, if the export has stripped that of its links, lists and pictures.
    """
    theirs = old
    if comments:
        for comment in sorted(ours, key=len, reverse=True):
            theirs = without(theirs, comment if is_stripped else paragraph(comment))
    if is_stripped and old and (theirs == old or theirs.strip()):
        return None
    return "\n".join(filter(None, [theirs.strip(), *map(paragraph, comments)]))


def without(text: str, passage: str) -> str:
    """Return a text less a passage, in whatever spacing, where it stands as a paragraph of its own.

    Moodle's worksheet shows a line break as two or more spaces.
    """
    words = r"\s*".join(map(re.escape, passage.split()))
    return re.sub(rf"(?:^\s?|(?<=\s\s)|(?<=\n)|(?=<p>)){words}(?:\s?$|(?=\s\s|\n)|(?<=</p>))", "", text)


def paragraph(text: str) -> str:
    """Return plain text as a paragraph of HTML that a spreadsheet, too, leaves as text."""
    escaped = html.escape(CONTROL.sub(" ", text), quote=False).replace("\n", "<br>")
    escaped = escaped.replace("\\", "&#92;")  # PHP's reader of CSV takes it for an escape
    escaped = re.sub(r"(?:^|(?<=[;\t]))([\s\"]*)([-=+@])", lambda sign: f"{sign[1]}&#{ord(sign[2])};", escaped)
    return f"<p>{escaped}</p>"
