"""Recall a folder's history, and make the one that this run leaves. Everything else only reads it."""

from ..lms.gradebook import Gradebook
from ..lms.matching import Matching
from ..results.folder import ResultsFolder
from ..results.history import HISTORY, NO_WORK, VERSION, Handed, History, cell_key
from ..results.origin import Origin
from ..results.store import restored
from ..results.summary import Result
from .grade_tables import finals_in
from .older import older_history
from .people import key_of
from .records import Record
from .whose_marks import Marks, decisions_in


def recall(folder: ResultsFolder, results: list[Result], book: Gradebook | None, matching: Matching) -> History:
    """Return the folder's history, whichever version of the kit left it."""
    stored = folder.recall(HISTORY)
    if stored and stored.get("version") == VERSION:
        return restored(stored, History)
    return older_history(folder, results, book, matching)


def mended_for(results: list[Result], before: History) -> dict[str, str]:
    """Return the work that each folder of mended files was made from: what the last run before it showed."""
    return {
        result.mending: before.made_for.get(result.mending) or before.works.get(key_of(result.student), result.work)
        for result in results
        if result.mending
    }


def marked_for(marks: Marks, records: list[Record], before: History) -> dict[str, str]:
    """Return the work that each decision was made for, in the rows that name none.

    A new decision was typed since the last run, and so is for the work that that run showed. Where it showed none,
    only an override or an acceptance can be: points are for the work that has come since.
    """
    works = {}
    for record in records:
        for share in record.shares:
            last = next(filter(None, map(before.works.get, share.known_by)), record.work)
            for row in marks.rows_of(share):
                is_for_new = last == NO_WORK and row.mark.override is None and row.mark.points
                for decision in [] if row.work else decisions_in(row):
                    works[decision] = before.made_for.get(decision, record.work if is_for_new else last)
    return works


def history_after(
    before: History, records: list[Record], book: Gradebook | None, origin: Origin, decisions: dict[str, str]
) -> History:
    """Add a run's work, grades and comments to the history."""
    works, handed = dict(before.works), dict(before.handed)
    for record in records:
        for index, (share, final) in enumerate(zip(record.shares, record.finals, strict=True)):
            works |= dict.fromkeys(share.known_by, record.work)
            posting = record.postings[index] if record.postings else None
            if posting.is_uploaded if posting else final.text and not book:
                cell, time = posting.after if posting else "", record.time_of(share)
                grade = Handed(record.work, time, final.points, final.maximum, final.overridden, cell)
                handed |= dict.fromkeys(share.known_by, grade)
    written, comments = dict(before.written), dict(before.comments)
    if book:
        keys = {row.id: cell_key(book, row) for row in book.rows}
        for posting in (each for record in records for each in record.postings if each.is_uploaded):
            key = keys[posting.id]
            written[key] = posting.ours
            if posting.final.comments and book.column.comments is not None:
                comments[key] = list(dict.fromkeys(comments.get(key, []) + posting.final.comments))
    return History(
        origin=origin,
        finals=finals_in(records),
        written=written,
        comments=comments,
        works=works,
        handed=handed,
        made_for=decisions,
    )
