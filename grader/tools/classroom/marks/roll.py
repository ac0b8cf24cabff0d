"""Make a record of each submission, and of each student of the gradebook who has none, and post their grades."""

from dataclasses import dataclass, replace

from ...settings.scheme import Scheme
from ..lms.concerns import Concern, concern
from ..lms.downloads import Download
from ..lms.gradebook import Gradebook
from ..lms.layout import Row
from ..lms.matching import Matching
from ..lms.words import who
from ..results.history import History
from ..results.summary import Result
from .people import key_of
from .posting import Poster
from .records import Record, Share
from .settling import settled
from .whose_marks import Marks


@dataclass
class Roll:
    """All that a run knows of the class, apart from the marks."""

    download: Download
    book: Gradebook | None
    matching: Matching
    history: History

    def records(self, results: list[Result]) -> list[Record]:
        """Return the records, with no final grades yet."""
        ids = {result.student.id for result in results}
        records = [self.with_work(result) for result in results]
        for row in self.matching.absent:  # a team or unmatched work may have the same number
            free = next((id for id in (row.id, row.label) if id not in ids), f"{row.id} (gradebook)")
            share = self.share([key_of(row)], [key_of(row)], row, self.why_no_work(row))
            records.append(Record(free, row.name, row.ids, shares=[share]))
        return records

    def with_work(self, result: Result) -> Record:
        """Return a submission's record."""
        student, rows = result.student, self.matching.rows.get(result.student.id, [])
        key, shares = key_of(student), []
        found = student.concerns + result.concerns + (result.summary.concerns if result.summary else [])
        for row in rows:
            state = [concern(row.work.state)] if row.work and row.work.state in ("draft", "reopened") else []
            if student.is_team:
                share = self.share([key, key_of(row)], [key_of(row)], row, found + state)
                share.whose = f" for {who(row.name, row.id)}"
            else:
                share = self.share([key], [key_of(row), key], row, found + state)
            shares.append(share)
        unmatched = self.matching.unmatched.get(student.id)
        return Record(
            id=student.id,
            name=student.name,
            ids=list(dict.fromkeys([student.id, *student.known_as, *(id for row in rows for id in row.ids)])),
            student=student,
            summary=result.summary,
            work=result.work,
            mending=result.mending,
            shares=shares or [self.share([key], [key], None, found)],
            unmatched=replace(unmatched, cure="link") if unmatched else None,
            platform_deducts=self.download.platform.deducts,
        )

    def share(self, keys: list[str], known_by: list[str], row: Row | None, found: list[Concern]) -> Share:
        """Return one person's share, with what the gradebook and the history have on them."""
        handed = next(filter(None, map(self.history.handed.get, known_by)), None)
        cell = self.book.cell(row) if self.book and row and self.book.has_grade(row) else ""
        if self.book and row and handed and cell and self.book.shows(row, handed.cell):
            cell = handed.cell  # the gradebook may show it rounded
        return Share(keys, known_by, told=row.work if row else None, cell=cell, handed=handed, found=found)

    def why_no_work(self, row: Row) -> list[Concern]:
        """Say what the gradebook knows of missing work. A grade that is there has settled it."""
        state = row.work.state if row.work else "none"
        if not self.matching.rows:  # if nothing at all matched, that is the one concern
            return []
        if state == "reopened":
            return [concern("reopened")]
        if self.book and self.book.has_grade(row):
            return []
        return [concern("no_work" if state == "none" else "not_downloaded")]

    def posted(self, records: list[Record], marks: Marks, scheme: Scheme, overwrite: bool) -> list[Record]:
        """Settle each of the records, and put its grades in the gradebook."""
        if self.book:
            poster, absent = Poster(self.book, self.history, overwrite), iter(self.matching.absent)
            for record in records:
                rows = self.matching.rows.get(record.id, []) if record.student else [next(absent)]
                post(record, rows, settled(record, marks, scheme), poster)
        return [settled(record, marks, scheme) for record in records]


def post(record: Record, rows: list[Row], graded: Record, poster: Poster) -> None:
    """Fill a record's rows with the grades of its settled copy, and note in the record what came of that."""
    came_late = bool(record.student and record.student.late)
    for row, share, final in zip(rows, record.shares, graded.finals, strict=False):
        posting, share.posted = poster.post(row, final, came_late, share.whose)
        record.postings.append(posting)
    if poster.book.platform.row_sets_team and len({each.after for each in record.postings}) > 1:
        record.shares[0].posted.append(concern("team_differs", platform=poster.book.platform.name.title()))
