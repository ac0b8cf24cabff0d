"""upload/: the grades to import, one zip of everyone's feedback, and the steps that hand both back."""

import html
import re
from collections.abc import Iterator

from .lms.gradebook import Gradebook
from .lms.layout import Row
from .lms.platforms.plain import Feedback, Platform, zip_of
from .lms.sheets import CONTROL, Sheet, bare_id, guarded, number
from .lms.words import named, who
from .marks.history import History
from .marks.records import Final, Record, Share
from .pages.comments import with_grade
from .results.folder import FEEDBACK, GRADES, STUDENTS, UPLOAD, ResultsFolder
from .results.summary import Documents

TO_IMPORT, COMMENTS, ZIP = (f"{UPLOAD}/{name}" for name in (GRADES, "comments.csv", "feedback.zip"))


def write_upload(
    folder: ResultsFolder, records: list[Record], platform: Platform, book: Gradebook | None, history: History
) -> list[str]:
    """Draft the two files, as far as the platforms allow, and return the steps in order."""
    uploaded = {share.row: share.final for record in records for share in record.shares if share.is_uploaded}
    finals = {row: uploaded[row] for row in book.rows if row in uploaded} if book else {}
    steps = write_grades(folder, book, finals, history) if book else []
    ready = [record for record in records if record.student and all(is_ready(each, book) for each in record.shares)]
    page = folder.out / STUDENTS / "ID" / FEEDBACK
    if platform.feedback_step:
        unreached: list[Record] = []
        folder.add(ZIP, zip_of(feedback_files(folder, ready, platform, unreached)))
        if len(ready) > len(unreached):
            step = f"{platform.name.title()}: " + platform.feedback_step.format(file=folder.out / ZIP)
            steps.insert(0 if platform.feedback_goes_first else len(steps), step)
        if not book or book.column.comments is None:  # a comment on no work has no other way to go
            unreached += [record for record in records if not record.student and record.final.comments]
        if unreached:
            names = named([who(record.name, record.id) for record in unreached])
            steps.append(f"Hand back {page} yourself to those whom the zip cannot reach: {names}.")
    elif ready:
        steps.append(f"Hand back each {page} yourself: no upload of them all is known for this work.")
    if book and steps:
        steps += book.layout.last_steps
    return steps


def write_grades(folder: ResultsFolder, book: Gradebook, finals: dict[Row, Final], history: History) -> list[str]:
    """Draft what the gradebook imports, and return the steps for it.

    A column of comments sets every row's. So if some row's must be left alone, the others' go in a file of their own.
    """
    comments = {row: comment_cell(book, row, final.comments, history) for row, final in finals.items()}
    to_set = {row: cell for row, cell in comments.items() if cell is not None}
    commented = {row: cell for row, cell in to_set.items() if finals[row].comments}
    needs_two = bool(commented) and len(to_set) < len(finals)
    folder.add(TO_IMPORT, to_import(book, list(finals), to_set if commented and not needs_two else {}))
    if needs_two:
        folder.add(COMMENTS, to_import(book, list(commented), commented))

    files = [COMMENTS, TO_IMPORT] if needs_two else [TO_IMPORT] if finals else []
    steps = [book.platform.import_step.format(file=folder.out / file) for file in files]
    if book.platform.before_penalties and any(final.penalty for final in finals.values()):
        steps.insert(0, book.platform.before_penalties)
    if (index := book.column.comments) is not None:
        cells = {row: row.cells[index] for row in finals if row not in to_set}
        left = [row for row, cell in cells.items() if any(without(cell, each) == cell for each in finals[row].comments)]
        if names := named([who(row.name, row.id) for row in left]):
            steps.append(f"Add your comment by hand for these, where an import would spoil another's: {names}.")
    return [f"{book.platform.name.title()}: {step}" for step in steps]


def is_ready(share: Share, book: Gradebook | None) -> bool:
    """Return whether someone has a final grade, and any gradebook will hold it. Only then is there feedback."""
    is_excused_by_hand = share.row and share.final.excused and share.action == "left"
    return bool(share.is_uploaded or is_excused_by_hand if book else share.final.text)


def feedback_files(
    folder: ResultsFolder, records: list[Record], platform: Platform, unreached: list[Record]
) -> Iterator[tuple[str, bytes]]:
    """Yield the zip's files, and add those who get none to `unreached`."""
    for record in records:
        assert record.student
        documents = folder.documents(record.student.folder) if record.summary else None
        feedback = Feedback(with_grade(documents, record), feedback_text(documents, record))
        file = None if record.student.doubt else platform.feedback_file(record.student, feedback)
        if file:
            yield file
        else:
            unreached.append(record)


def feedback_text(documents: Documents | None, record: Record) -> str:
    """Return the feedback as plain text: the report, then the final grade's sum and the comments."""
    blocks = [f"Feedback for {who(record.name, record.id)}", documents.text if documents else ""]
    blocks.append("\n".join(f"{label}: {points}" for label, points in record.final.lines))
    blocks += [f"Comment: {CONTROL.sub(' ', comment)}" for comment in record.final.comments]
    for file, line, comment in sorted(record.final.line_comments):
        blocks.append(CONTROL.sub(" ", f"Comment on line {line} of {file}: {comment}"))
    return "\n\n".join(filter(None, blocks))


def to_import(book: Gradebook, rows: list[Row], comments: dict[Row, str]) -> bytes:
    """Return these rows, less other assignments' columns, in the platform's own form however the export was saved."""
    column, platform = book.column, book.platform
    left_out = {*book.layout.not_imported}
    for other in book.layout.columns:
        left_out |= {other.index, other.comments or other.index, *other.beside_comments}
    left_out.discard(column.index)
    if comments:  # otherwise the column stays out, and the platform's comments are not touched
        left_out -= {column.comments, *column.beside_comments}
    table = [book.sheet.rows[book.sheet.top]]
    for row in rows:
        cells = [cell if bare_id(cell) in row.ids else guarded(cell) for cell in row.cells]  # it is matched by its ids
        if platform.reads_any_point and (points := number(book.cell(row))) is not None:
            cells[column.index] = f"{points:.2f}"
        if book.layout.changed_at is not None:
            cells[book.layout.changed_at] = row.as_of or "-"
        if comments and column.comments is not None:
            cells[column.comments] = comments[row]
            for index, text in column.beside_comments.items():
                cells[index] = cells[index] or text
        table.append(cells)
    table = [[cell for index, cell in enumerate(cells) if index not in left_out] for cells in table]
    is_marked = platform.takes_byte_order_mark and book.sheet.encoding != "utf-8"
    return Sheet("", table, 0, quote_all=platform.quotes_all, encoding="utf-8-sig" if is_marked else "utf-8").content()


def comment_cell(book: Gradebook, row: Row, comments: list[str], history: History) -> str | None:
    """Return a cell of HTML with our comments in place of an earlier run's, after what a person wrote on the platform.

    Return None if the cell must be left alone: the export has lost the links, lists and pictures of what it holds.
    """
    if book.column.comments is None:
        return None
    old = theirs = row.cells[book.column.comments]
    strips = book.platform.strips_comments
    if comments:
        earlier = history.comments.get(book.cell_key(row), [])
        for ours in sorted(earlier + comments, key=len, reverse=True):
            theirs = without(theirs, ours if strips else paragraph(ours))
    if strips and old and (theirs == old or theirs.strip()):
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
    escaped = escaped.replace("\\", "&#92;")  # before a quotation mark, PHP's reader of CSV takes it for an escape
    escaped = re.sub(r"(?:^|(?<=[;\t]))([\s\"]*)([-=+@])", lambda sign: f"{sign[1]}&#{ord(sign[2])};", escaped)
    return f"<p>{escaped}</p>"
