"""upload/: the grades to import, one zip of everyone's feedback, and the steps that hand both back."""

import html
import re
from collections.abc import Iterator

from .lms.gradebook import Gradebook
from .lms.layout import NAMES, Row
from .lms.platforms.file_names import zip_of
from .lms.platforms.record import Feedback, HandBack, Platform
from .lms.sheets import CONTROL, Sheet, as_text, number
from .lms.words import named, who
from .marks.records import Record
from .pages.drafting import feedback_page
from .results.folder import FEEDBACK, GRADES, STUDENTS, UPLOAD, ResultsFolder
from .results.history import History, cell_key

TO_IMPORT, ZIP = f"{UPLOAD}/{GRADES}", f"{UPLOAD}/feedback.zip"


def write_upload(
    folder: ResultsFolder, records: list[Record], platform: Platform, book: Gradebook | None, history: History
) -> list[str]:
    """Draft the two files, as far as the platforms allow, and return the steps in order."""
    steps = []
    if book:
        postings = {each.id: each for record in records for each in record.postings if each.is_uploaded}
        comments = {row: postings[row.id].final.comments for row in book.rows if row.id in postings}
        folder.add(TO_IMPORT, to_import(book, comments, history))
        if postings:
            steps.append(f"{book.platform.name.title()}: " + book.export.step.format(file=folder.out / TO_IMPORT))
    ready = [record for record in records if record.student and is_settled(record)]
    if book and platform.match:  # its numbers alone prove nothing: uploaded elsewhere, they are other students'
        ready = [record for record in ready if record.postings]
    if platform.hand_back:
        unreached: list[Record] = []
        folder.add(ZIP, zip_of(feedback_files(folder, ready, platform.hand_back, unreached)))
        if len(ready) > len(unreached):
            step = f"{platform.name.title()}: " + platform.hand_back.step.format(file=folder.out / ZIP)
            steps.insert(0 if platform.hand_back.goes_first else len(steps), step)
        if not book or book.column.comments is None:  # a comment on no work has no other way to go
            unreached += [record for record in records if not record.student and record.final.comments]
        if unreached:
            names = named([who(record.name, record.id) for record in unreached])
            steps.append(f"Hand back {page_in(folder)} yourself to those whom the zip cannot reach: {names}.")
    elif ready:
        steps.append(f"Hand back each {page_in(folder)} yourself: no upload of them all is known for this work.")
    if book and steps:
        steps += book.layout.last_steps
    return steps


def page_in(folder: ResultsFolder) -> str:
    """Return where a student's feedback lies."""
    return str(folder.out / STUDENTS / "ID" / FEEDBACK)


def is_settled(record: Record) -> bool:
    """Return whether everyone who would get a record's feedback has a final grade, and the gradebook will hold it."""
    if any(posting.action == "kept" for posting in record.postings):
        return False
    return all(final.text for final in [posting.final for posting in record.postings] or [record.final])


def feedback_files(
    folder: ResultsFolder, records: list[Record], hand_back: HandBack, unreached: list[Record]
) -> Iterator[tuple[str, bytes]]:
    """Yield the zip's files, and add those who get none to `unreached`."""
    for record in records:
        assert record.student
        feedback = Feedback(feedback_page(folder, record), feedback_text(folder, record))
        file = None if record.student.doubt else hand_back.file(record.student, feedback)
        if file:
            yield file
        else:
            unreached.append(record)


def feedback_text(folder: ResultsFolder, record: Record) -> str:
    """Return the feedback as plain text: the report, then the final grade's sum and the comments."""
    blocks = [f"Feedback for {who(record.name, record.id)}"]
    if record.student and record.summary:
        blocks.append(folder.documents(record.student.folder).text)
    blocks.append("\n".join(f"{label}: {points}" for label, points in record.final.lines))
    blocks += [f"Comment: {CONTROL.sub(' ', comment)}" for comment in record.final.comments]
    return "\n\n".join(filter(None, blocks))


def to_import(book: Gradebook, comments: dict[Row, list[str]], history: History) -> bytes:
    """Return these rows, less other assignments' columns, in the platform's own form however the export was saved."""
    column, export, header = book.column, book.export, book.sheet.header
    left_out = {*book.layout.not_imported}
    for other in book.layout.columns:
        left_out |= {other.index, other.comments or other.index, *other.beside_comments}
    left_out.discard(column.index)
    has_comments = column.comments is not None and any(comments.values())
    if has_comments:  # otherwise the column stays out, and the platform's comments are not touched
        left_out -= {column.comments, *column.beside_comments}
    rows = [book.sheet.rows[book.sheet.top]]
    for row, texts in comments.items():
        cells = [as_text(cell) if heading in NAMES else cell for heading, cell in zip(header, row.cells, strict=False)]
        if export.reads_any_point and (points := number(book.cell(row))) is not None:
            cells[column.index] = f"{points:.2f}"
        if has_comments and column.comments is not None:
            cells[column.comments] = comment_cell(book, row, cells[column.comments], texts, history)
            for index, text in column.beside_comments.items():
                cells[index] = cells[index] or text
        rows.append(cells)
    rows = [[cell for index, cell in enumerate(cells) if index not in left_out] for cells in rows]
    is_marked = export.takes_byte_order_mark and book.sheet.encoding != "utf-8"
    return Sheet("", rows, 0, quote_all=export.quotes_all, encoding="utf-8-sig" if is_marked else "utf-8").content()


def comment_cell(book: Gradebook, row: Row, old: str, comments: list[str], history: History) -> str:
    """Return a cell of HTML with what a person wrote on the platform, and then ours in place of an earlier run's."""
    strips = book.export.strips_comments
    if comments:
        for ours in sorted(history.comments.get(cell_key(book, row), []) + comments, key=len, reverse=True):
            old = without(old, ours if strips else paragraph(ours))
    theirs = as_html(old.strip()) if strips else old
    return "\n".join(filter(None, [theirs.strip(), *map(paragraph, comments)]))


def without(text: str, passage: str) -> str:
    """Return a text less a passage, in whatever spacing, where it stands as a paragraph of its own.

    Moodle's worksheet shows a line break as two or more spaces.
    """
    words = r"\s*".join(map(re.escape, passage.split()))
    return re.sub(rf"(?:^\s?|(?<=\s\s)|(?<=\n)|(?=<p>)){words}(?:\s?$|(?=\s\s|\n)|(?<=</p>))", "", text)


def paragraph(text: str) -> str:
    """Return plain text as a paragraph of HTML."""
    return f"<p>{as_html(text)}</p>"


def as_html(text: str) -> str:
    """Return plain text as HTML that a spreadsheet, too, leaves as text."""
    escaped = html.escape(CONTROL.sub(" ", text), quote=False).replace("\n", "<br>")
    return re.sub(r"(?:^|(?<=[;\t]))([\s\"]*)([-=+@])", lambda sign: f"{sign[1]}&#{ord(sign[2])};", escaped)
