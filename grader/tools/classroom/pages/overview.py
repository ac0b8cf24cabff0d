"""The class as a whole: the counts and lists that the class page shows."""

import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from ...settings.scheme import Scheme
from ..lms.concerns import Concern
from ..marks.records import Record, Share
from ..marks.whose_marks import Marks
from ..results.groups import Group


class Cause(NamedTuple):
    """One cause for a person to look, its next step, and each case of it."""

    cause: str
    step: str
    blocking: bool  # some grade cannot be final until it is settled
    cases: list[tuple[Record | None, Concern]]  # each with whom it concerns, if anyone

    def alike(self, one_by_one: bool = False) -> list[tuple[Concern, list[Record]]]:
        """Return each case, with all of those of whom it says the same."""
        sharing: dict[object, tuple[Concern, list[Record]]] = {}
        for number, (record, concern) in enumerate(self.cases):
            _, records = sharing.setdefault(number if one_by_one else concern.detail, (concern, []))
            records += [record] if record else []
        return list(sharing.values())


class TaskCount(NamedTuple):
    """How the class did on one task."""

    id: str
    passed: int
    failed: list[Record]
    unwritten: list[Record]
    waiting: list[Record]  # blocked by another task, so not judged

    @property
    def judged(self) -> int:
        """How many passed it, failed it or left it unwritten."""
        return self.passed + len(self.failed) + len(self.unwritten)

    @property
    def percent(self) -> int:
        """The pass rate, to the nearest. Only everyone gives 100, and only nobody 0."""
        if self.passed in (0, self.judged):
            return 100 if self.passed else 0
        return min(99, max(1, int(100 * self.passed / self.judged + 0.5)))


@dataclass
class ClassOverview:
    """All that a run has found."""

    course: Scheme
    records: list[Record]
    groups: list[Group]
    concerns: list[Concern] = field(default_factory=list)  # those that are about no one student
    warnings: list[str] = field(default_factory=list)
    column: str = ""  # the heading that was filled, if there is a gradebook
    column_maximum: Decimal | None = None
    steps: list[str] = field(default_factory=list)  # what to upload, in order
    changes: list[tuple[str, str, str, str]] = field(default_factory=list)  # id, name, before, after
    marks: Marks | None = None

    @cached_property
    def in_order(self) -> list[Record]:
        """The records in order of name."""
        return sorted(self.records, key=by_name)

    @property
    def scores(self) -> list[float]:
        """The automatic scores of those who have one."""
        return [record.summary.score for record in self.records if record.summary]

    @property
    def headline(self) -> str:
        """How many were graded, and how they did."""
        scores, count = self.scores, sum(record.student is not None for record in self.records)
        noun = "submission" if count == 1 else "submissions"
        sentences = [f"Graded {len(scores):,} of {count:,} {noun}."]
        if scores:
            mean, median = statistics.fmean(scores), statistics.median(scores)
            sentences.append(f"Mean {mean:.1f}, median {median:g}, out of {self.course.max_score}.")
        if reused := sum(record.reused for record in self.records):
            sentences.append(f"Unchanged, and so not graded again: {reused:,}.")
        return " ".join(sentences)

    @property
    def causes(self) -> list[Cause]:
        """Each cause for a person to look: first those that hold a grade back, and then the commonest."""
        cases: dict[tuple[str, str, bool], list[tuple[Record | None, Concern]]] = defaultdict(list)
        for record in [None, *self.in_order]:
            for concern in dict.fromkeys(record.concerns if record else self.concerns):
                cases[concern.cause, concern.step, concern.blocking].append((record, concern))
        causes = [Cause(*key, each) for key, each in cases.items()]
        return sorted(causes, key=lambda cause: (not cause.blocking, -len(cause.cases), cause.cause))

    def markers(self) -> list[tuple[tuple[str, str], list[float]]]:
        """Return the points that were given, by hand mark and file, so that a harsh marker can be seen."""
        if not self.marks:
            return []
        given = defaultdict(list)
        for rows in self.marks.rows.values():
            for row in rows:
                for name, points in row.mark.by_hand.items():
                    given[name, row.file].append(float(points))
        return sorted(given.items())

    def postings(self) -> dict[str, list[Share]]:
        """Return the gradebook's rows, by what was done with each."""
        postings: dict[str, list[Share]] = defaultdict(list)
        for record in self.in_order:
            for posting in record.postings:
                postings[posting.action].append(posting)
        return postings

    def distribution(self) -> list[int]:
        """Count the scores in each tenth of the maximum, and last those with full marks or more."""
        max_score = self.course.max_score
        tenths = Counter(10 * score // max_score if score < max_score else 10 for score in self.scores)
        return [tenths[tenth] for tenth in range(11)]

    def task_counts(self) -> list[TaskCount]:
        """Say, for each task, who passed and who did not."""
        counts = []
        for index, task in enumerate(self.course.tasks):
            having = defaultdict(list)
            for record in self.in_order:
                if record.summary:
                    having[record.summary.statuses[index]].append(record)
            passed, unwritten, waiting = (having.pop(status, []) for status in ("passed", "todo", "blocked"))
            failed = [record for records in having.values() for record in records]
            counts.append(TaskCount(task.id, len(passed), failed, unwritten, waiting))
        return counts

    def same_text(self) -> list[list[Record]]:
        """Return each set of submissions whose own text is the same but for spacing. A team's one is not a set."""
        having = defaultdict(list)
        for record in self.in_order:
            if record.student and record.summary and record.summary.own_lines:
                having[record.summary.own_text].append((record, record.student.group or record.id))
        sets = [[record for record, _ in each] for each in having.values() if len({work for _, work in each}) > 1]
        return sorted(sets, key=len, reverse=True)


def by_name(record: Record) -> tuple[list[str], list[str]]:
    """Return what orders students by name, and by id among namesakes."""
    return sort_key(record.name or record.id), sort_key(record.id)


def sort_key(text: str) -> list[str]:
    """Return what orders names as people do: without regard to accents or case, and with 9 before 10."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", letters.casefold())]
