"""Recall a folder's history, and make the one that this run leaves. Everything else only reads it."""

from itertools import zip_longest

import msgspec

from ..lms.gradebook import Gradebook
from ..lms.matching import Matching
from ..results.folder import ResultsFolder
from ..results.history import HISTORY, NO_WORK, VERSION, Handed, History, cell_key
from ..results.origin import Origin
from ..results.summary import Result
from .grade_tables import finals_in
from .older import older_history
from .records import Record
from .whose_marks import Marks, decisions_in


def recall(folder: ResultsFolder, results: list[Result], book: Gradebook | None, matching: Matching) -> History:
    """Return the folder's history, whichever version of the kit left it."""
    stored = folder.recall(HISTORY)
    if stored and stored.get("version") == VERSION:
        return msgspec.convert(stored, History)
    return older_history(folder, results, book, matching)


def made_for(marks: Marks, records: list[Record], before: History) -> dict[str, str]:
    """Return the work that each mending was made for, and each decision in a row that names none.

    A new decision was typed since the last run, and so is for the work that that run showed. Where it showed none,
    only an override or an acceptance can be: points are for the work that has come since.
    """
    works = {}
    for record in records:
        for share in record.shares:
            last = next(filter(None, map(before.works.get, share.known_by)), record.work)
            if record.mending:
                works[record.mending] = before.made_for.get(record.mending, record.work if last == NO_WORK else last)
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
    written, comments = dict(before.written), dict(before.comments)
    cell_keys = {row.id: cell_key(book, row) for row in book.rows} if book else {}
    for record in records:
        for share, final, posting in zip_longest(record.shares, record.finals, record.postings):
            works |= dict.fromkeys(share.known_by, record.work)
            if not final.text or (book and not (posting and posting.is_uploaded)):
                continue
            cell = posting.after if posting else ""
            grade = Handed(record.work, record.time_of(share), final.points, final.maximum, final.overridden, cell)
            handed |= dict.fromkeys(share.known_by, grade)
            if posting:
                key = cell_keys[posting.id]
                written[key] = posting.ours
                comments[key] = list(dict.fromkeys(comments.get(key, []) + final.comments))
    return History(
        origin=origin,
        finals=finals_in(records),
        written=written,
        comments=comments,
        works=works,
        handed=handed,
        made_for=decisions,
    )
