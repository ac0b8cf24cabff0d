"""The class as a whole: grades.csv and the class page."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ...engine.course import Course
from ...engine.report.harmless import harmless_line
from ...engine.report.page import render
from .gradebook import Row
from .grading import Result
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
        return render(Path(__file__).with_name("class_page.html"), overview=self, who=who, max_score=self.max_score)

    def distribution(self) -> list[int]:
        """Count the scores in each tenth of the maximum, and last those with full marks."""
        max_score = self.max_score
        tenths = Counter(10 * score // max_score if max_score else 10 for score in self.scores)
        return [tenths[tenth] for tenth in range(11)]

    def passes(self) -> list[tuple[str, int]]:
        """Count, for each task, those who pass all of its checks."""
        passed = [result.summary.passed for result in self.results if result.summary]
        return [(task.id, sum(each[index] for each in passed)) for index, task in enumerate(self.course.tasks)]

    def mistakes(self) -> list[tuple[str, str, list[Result]]]:
        """Return the commonest hints, each with its task and those who were given it."""
        given = defaultdict(list)
        for result in self.results:
            for task_and_hint in result.summary.hints if result.summary else []:
                given[task_and_hint].append(result)
        commonest = sorted(given, key=lambda key: (-len(given[key]), key))[:MOST_MISTAKES]
        return [(task, hint, given[task, hint]) for task, hint in commonest]


def who(name: str, id: str) -> str:
    """Return a name with its id, which tells namesakes apart."""
    return harmless_line(f"{name} ({id})" if name and name != id else id, 200)
