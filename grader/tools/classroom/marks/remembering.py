"""Make the history that a run leaves for the next. Everything else only reads it."""

from typing import Any

from ..lms.gradebook import Gradebook
from ..results.history import History, cell_key
from .grade_tables import finals_in
from .records import Record


def history_after(
    before: History, records: list[Record], book: Gradebook | None, marks: str, overrides: dict[str, dict[str, Any]]
) -> History:
    """Add a run's grades and comments to the history."""
    written, comments = dict(before.written), dict(before.comments)
    if book:
        keys = {row.id: cell_key(book, row) for row in book.rows}
        for posting in (each for record in records for each in record.postings if each.is_uploaded):
            key = keys[posting.id]
            written[key] = posting.ours
            if posting.final.comments and book.column.comments is not None:
                comments[key] = list(dict.fromkeys(comments.get(key, []) + posting.final.comments))
    return History(finals_in(records), written, comments, marks or before.marks, overrides)
