"""The class as a whole: grades.csv and the class page."""

import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...engine.course import Course
from ...engine.report.harmless import harmless_line
from ...engine.report.page import render
from .gradebook import Row
from .grading import Flag, Result, Summary
from .groups import Group
from .sheets import csv_text

MOST_MISTAKES = 10


@dataclass
class Overview:
    """All that a run has found."""

    course: Course
    results: list[Result]
    strays: list[str]  # entries of the download that are named for no student
    absent: list[Row] = field(default_factory=list)  # the gradebook's students whom no submission leads to
    warnings: list[str] = field(default_factory=list)

    @property
    def max_score(self) -> int:
        return sum(map(self.course.points_of, self.course.tasks))

    @property
    def scores(self) -> list[int]:
        """The scores of those who have one."""
        return [result.summary.score for result in self.results if result.summary]

    @property
    def headline(self) -> str:
        """How many were graded, and how they did."""
        scores, count = self.scores, len(self.results)
        text = f"Graded {len(scores):,} of {count:,} submission{'s' * (count != 1)}."
        if scores:
            middle = f"Mean {statistics.fmean(scores):.1f}, median {statistics.median(scores):g}"
            text += f" {middle}, out of {self.max_score}."
        return text

    @property
    def concerns(self) -> list[tuple[str, list[Result]]]:
        """Each reason for a person to look, with those whom it concerns."""
        concerns = defaultdict(list)
        for result in self.results:
            for reason in result.attention:
                concerns[reason].append(result)
        return list(concerns.items())

    def grades_csv(self) -> str:
        """Return a row for each student. One who has no score has empty cells, never zeros."""
        tasks, max_score = [task.id for task in self.course.tasks], self.max_score
        rows: list[list[object]] = [["id", "name", "score", "max_score", "late", "notes", *tasks]]
        for result in self.results:
            student, summary = result.student, result.summary
            score, by_task = (summary.score, summary.scores) if summary else ("", [""] * len(tasks))
            notes = " ".join(map(harmless_line, result.notes))
            rows.append([student.id, student.name, score, max_score, "yes" * student.late, notes, *by_task])
        return csv_text(rows)

    def page(self) -> str:
        """Return the class page."""
        return render(Path(__file__).with_name("old_page.html"), overview=self, who=who, max_score=self.max_score)

    def distribution(self) -> list[int]:
        """Count the scores in each tenth of the maximum, and last those with full marks."""
        max_score = self.max_score
        tenths = Counter(10 * score // max_score if max_score else 10 for score in self.scores)
        return [tenths[tenth] for tenth in range(11)]

    def passes(self) -> list[tuple[str, int]]:
        """Count, for each task, those who pass all of its checks."""
        passed = [[each == "passed" for each in result.summary.statuses] for result in self.results if result.summary]
        return [(task.id, sum(each[index] for each in passed)) for index, task in enumerate(self.course.tasks)]

    def mistakes(self) -> list[tuple[str, str, list[Result]]]:
        """Return the commonest hints, each with its task and those who were given it."""
        given = defaultdict(list)
        for result in self.results:
            for task_and_hint in []:
                given[task_and_hint].append(result)
        commonest = sorted(given, key=lambda key: (-len(given[key]), key))[:MOST_MISTAKES]
        return [(task, hint, given[task, hint]) for task, hint in commonest]


def who(name: str, id: str) -> str:
    """Return a name with its id, which tells namesakes apart."""
    return harmless_line(f"{name} ({id})" if name and name != id else id, 200)


@dataclass(eq=False)
class PageRow:
    """One student, with or without work, as the pages show them."""

    id: str
    name: str
    result: Result | None = None  # None if no work is theirs
    folder: str = ""  # in students/; with none they get no feedback page
    ids: list[str] = field(default_factory=list)  # every other id, to search by
    flags: list[Flag] = field(default_factory=list)
    late: str = ""  # such as "2 days late"
    final: str = ""  # the final grade, if there is one
    lines: list[tuple[str, str]] = field(default_factory=list)  # its sum, line by line
    comments: list[str] = field(default_factory=list)
    gradebook: str = ""  # what went into their cell

    @property
    def summary(self) -> Summary | None:
        """The automatic grading, if they have one."""
        return self.result.summary if self.result else None

    @property
    def label(self) -> str:
        """Their name with their id."""
        return who(self.name, self.id)


class Concern(NamedTuple):
    """One cause for a person to look, its next step, and each case of it."""

    cause: str
    step: str
    cases: list[tuple[PageRow | None, str]]  # whom it concerns, if anyone, and the detail


class TaskCount(NamedTuple):
    """How the class did on one task."""

    id: str
    passed: int
    failed: list[PageRow]
    unwritten: list[PageRow]
    waiting: list[PageRow]  # blocked by another task, so not judged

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

    course: Course
    rows: list[PageRow]
    groups: list[Group]
    final_max: str = ""
    flags: list[Flag] = field(default_factory=list)  # that concern no one student
    warnings: list[str] = field(default_factory=list)
    gradebook: list[str] = field(default_factory=list)  # sentences on what was filled in, and what to upload
    changes: list[tuple[str, str, str, str]] = field(default_factory=list)  # id, name, before, after

    @property
    def max_score(self) -> int:
        """The most that the checks can give."""
        return sum(map(self.course.points_of, self.course.tasks))

    @cached_property
    def in_order(self) -> list[PageRow]:
        """The rows by name, and by id among namesakes."""
        return sorted(self.rows, key=lambda row: (sort_key(row.name or row.id), sort_key(row.id)))

    @property
    def scores(self) -> list[int]:
        """The automatic scores of those who have one."""
        return [row.summary.score for row in self.rows if row.summary]

    @property
    def headline(self) -> str:
        """How many were graded, and how they did."""
        scores, results = self.scores, [row.result for row in self.rows if row.result]
        noun = "submission" if len(results) == 1 else "submissions"
        sentences = [f"Graded {len(scores):,} of {len(results):,} {noun}."]
        if scores:
            mean, median = statistics.fmean(scores), statistics.median(scores)
            sentences.append(f"Mean {mean:.1f}, median {median:g}, out of {self.max_score}.")
        if reused := sum(result.reused for result in results):
            sentences.append(f"Unchanged, and so not graded again: {reused:,}.")
        return " ".join(sentences)

    @property
    def concerns(self) -> list[Concern]:
        """Each cause for a person to look, the commonest first."""
        flagged: list[tuple[PageRow | None, Flag]] = [(row, flag) for row in self.in_order for flag in row.flags]
        flagged += [(None, flag) for flag in self.flags]
        concerns: dict[tuple[str, str], Concern] = {}
        for row, (cause, step, detail) in dict.fromkeys(flagged):
            concerns.setdefault((cause, step), Concern(cause, step, [])).cases.append((row, detail))
        return sorted(concerns.values(), key=lambda concern: (-len(concern.cases), concern.cause))

    def distribution(self) -> list[int]:
        """Count the scores in each tenth of the maximum, and last those with full marks."""
        max_score = self.max_score
        tenths = Counter(10 * score // max_score if max_score else 10 for score in self.scores)
        return [tenths[tenth] for tenth in range(11)]

    def task_counts(self) -> list[TaskCount]:
        """Say, for each task, who passed and who did not."""
        counts = []
        for index, task in enumerate(self.course.tasks):
            having = defaultdict(list)
            for row in self.in_order:
                if row.summary:
                    having[row.summary.statuses[index]].append(row)
            passed, unwritten, waiting = (having.pop(status, []) for status in ("passed", "todo", "blocked"))
            failed = [row for rows in having.values() for row in rows]
            counts.append(TaskCount(task.id, len(passed), failed, unwritten, waiting))
        return counts

    def same_text(self) -> list[list[PageRow]]:
        """Return each set of submissions whose own text is the same but for spacing. A team's one is not a set."""
        having = defaultdict(list)
        for row in self.in_order:
            if row.result and row.summary and row.summary.own_lines:
                having[row.summary.own_text].append((row, tuple(map(id, row.result.student.entries))))
        sets = [[row for row, _ in each] for each in having.values() if len({work for _, work in each}) > 1]
        return sorted(sets, key=len, reverse=True)


def sort_key(text: str) -> list[str]:
    """Return what orders names as people do: without regard to accents or case, and with 9 before 10."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", letters.casefold())]
