"""Bring together each student's score, marks, lateness and gradebook rows, as a Record."""

from dataclasses import dataclass
from datetime import datetime

from ....engine.model.course import Course
from ..lms.concerns import Concern, concern
from ..lms.downloads import Download
from ..lms.entries import Student
from ..lms.layout import Row
from ..lms.matching import Matching
from ..lms.words import who
from ..results.summary import Result
from .final import final_of, team_final, unmarked
from .lateness import Lateness, is_zone_in_doubt, lateness_of
from .posting import Poster
from .records import Final, Record
from .table import Mark
from .whose_marks import Marks


@dataclass
class Settler:
    """Makes a run's records, and so fills the gradebook."""

    course: Course
    download: Download
    matching: Matching
    marks: Marks
    poster: Poster | None  # None without a gradebook

    def records(self, results: list[Result]) -> list[Record]:
        """Return a record for each submission, and then for each student of the gradebook who has none."""
        ids = {result.student.id for result in results}
        records = [self.with_work(result) for result in results]
        for row in self.matching.absent:  # a team or unmatched work may have the same number
            free = next((id for id in (row.id, row.label) if id not in ids), f"{row.id} (gradebook)")
            records.append(self.without_work(row, free))
        return records

    def with_work(self, result: Result) -> Record:
        """Settle a submission. Each member of a team may have marks and a due date of their own."""
        student, rows = result.student, self.matching.rows.get(result.student.id, [])
        ids = list(dict.fromkeys([student.id, *student.known_as, *(id for row in rows for id in row.ids)]))
        shared = final_of(None, self.marks.mark_for(student), None, self.course)
        record = Record(student.id, student.name, ids, student, result.summary, shared)
        finals = [self.share_of(record, student, row) for row in rows] or [self.share_of(record, student, None)]
        record.final = team_final(shared, finals) if student.is_team else finals[0]
        if not all(final.overridden for final in finals):  # an override is a person's last word on the work
            record.concerns[:0] = student.concerns + result.concerns
        if student.id in self.matching.unmatched:
            record.concerns.insert(0, self.matching.unmatched[student.id])
        if self.poster and self.poster.book.export.row_sets_team and len({each.after for each in record.postings}) > 1:
            record.concerns.append(concern("team_differs", platform=self.poster.book.platform.name.title()))
        record.concerns = list(dict.fromkeys(record.concerns))
        return record

    def share_of(self, record: Record, student: Student, row: Row | None) -> Final:
        """Work out one row's final grade and post it. Add its lateness and concerns to the submission's record."""
        mark, work = self.marks.mark_for(student, row), row.work if row else None
        deducts = self.download.platform.deducts
        lateness = Lateness(student.late) if deducts else lateness_of(student, work, mark, self.course)
        record.late |= lateness.late
        record.submitted, record.due = lateness.submitted, lateness.due
        final = final_of(record.summary.score if record.summary else None, mark, lateness.days, self.course)
        whose = f" for {who(row.name, row.id)}" if row and student.is_team else ""
        if record.summary and (names := unmarked(final, self.course)):
            is_alone = row and mark.by_hand != self.marks.mark_for(student).by_hand
            record.concerns.append(concern("unmarked", names=" or ".join(names), whose=whose if is_alone else ""))
        if final.overridden and final.adjust and self.marks.has_own_adjustment(student, row):
            record.concerns.append(concern("idle_adjustment", whose=whose))
        if not final.overridden:
            if work and work.state in ("draft", "reopened"):
                record.concerns.append(concern(work.state))
            is_moot = student.id in self.matching.unmatched or self.marks.has_own_adjustment(student, row)
            if self.course.percent_per_day and not is_moot:
                record.concerns += lateness.concerns
        if row:
            self.post(record, row, final, whose)
        return final

    def without_work(self, row: Row, id: str) -> Record:
        """Settle a student of the gradebook whom no submission leads to."""
        mark = self.marks.mark_for(None, row)
        record = Record(id, row.name, row.ids, None, None, final_of(None, mark, None, self.course))
        if not record.final.overridden and self.matching.rows:  # if nothing at all matched, that is the one concern
            record.concerns += self.why_no_work(row, mark)
        self.post(record, row, record.final, "")
        return record

    def why_no_work(self, row: Row, mark: Mark) -> list[Concern]:
        """Say what the gradebook knows of missing work. A grade that is there has settled it."""
        state = row.work.state if row.work else "none"
        if state == "reopened":
            return [concern("reopened")]
        if self.poster and self.poster.book.has_grade(row) and mark == Mark():
            return []
        return [concern("no_work" if state == "none" else "not_downloaded")]

    def post(self, record: Record, row: Row, final: Final, whose: str) -> None:
        """Put a grade in a row, and what came of that in the record."""
        assert self.poster
        came_late = bool(record.student and record.student.late)
        posting, concerns = self.poster.post(row, final, came_late, whose)
        record.postings.append(posting)
        record.concerns += concerns

    def warnings(self, records: list[Record]) -> list[str]:
        """Say where a due date or a penalty was not applied."""
        course, platform = self.course, self.download.platform
        if platform.deducts and (course.due or course.percent_per_day or any(each.late for each in records)):
            return [
                f"No late penalty was taken. {platform.name.title()}'s download gives no times, "
                "and its own late policy, if the course has one, is applied to the grades that you import."
            ]
        if not course.due or course.percent_per_day:  # with a penalty, each such student is a concern
            return []
        warnings = []
        if undated := sum(record.student is not None and not record.submitted for record in records):
            warnings.append(f"The due date was not applied to {undated:,} of the submissions: they have no time.")
        if is_zone_in_doubt(datetime.fromisoformat(course.due), course):
            warnings.append("Times with no zone were taken to be in the due date's. To be sure, set timezone.")
        return warnings
