"""The class as a whole: the counts and lists that the class page shows."""

import statistics
from collections import Counter, defaultdict
from typing import NamedTuple

from ..lms.concerns import Concern
from ..marks.ledger import Ledger
from ..marks.records import Record, Share
from ..marks.whose_marks import Marks


class Cause(NamedTuple):
    """One cause for a person to look."""

    concern: Concern  # the first, whose heading and next step are those of all
    cases: list[tuple[Concern, list[Record]]]  # each with whom it concerns, if anyone

    def alike(self) -> list[tuple[Concern, list[Record]]]:
        """Return the cases, with those that say the same made into one."""
        merged: dict[str, tuple[Concern, list[Record]]] = {}
        for concern, records in self.cases:
            merged.setdefault(concern.detail, (concern, []))[1].extend(records)
        return list(merged.values())


def causes_in(records: list[Record], others: list[Concern]) -> list[Cause]:
    """Return the causes: first those that hold a grade back, and then the commonest."""
    cases: dict[tuple[bool, str, str], list[tuple[Concern, list[Record]]]] = defaultdict(list)
    for record in [None, *records]:
        for each in record.concerns if record else dict.fromkeys(others):
            cases[not each.blocking, each.cause, each.step].append((each, [record] if record else []))
    order = sorted(cases, key=lambda key: (key[0], -len(cases[key]), key[1]))
    return [Cause(cases[key][0][0], cases[key]) for key in order]


def headline(ledger: Ledger) -> str:
    """Say how many were graded, and how they did."""
    scores = [record.summary.score for record in ledger.records if record.summary]
    count = sum(record.student is not None for record in ledger.records)
    text = f"Graded {len(scores):,} of {count:,} {'submission' if count == 1 else 'submissions'}."
    if scores:
        mean, median = statistics.fmean(scores), statistics.median(scores)
        text += f" Mean {mean:.1f}, median {median:g}, out of {ledger.scheme.max_score}."
    if reused := sum(record.reused for record in ledger.records):
        text += f" Unchanged, and so not graded again: {reused:,}."
    return text


def markers(marks: Marks) -> list[tuple[tuple[str, str], list[float]]]:
    """Return the points that were given, by hand mark and file, so that a harsh marker is seen."""
    given = defaultdict(list)
    for row in (row for rows in marks.rows.values() for row in rows):
        for name, points in row.mark.by_hand.items():
            given[name, row.file].append(float(points))
    return sorted(given.items())


def postings_in(records: list[Record]) -> dict[str, list[Share]]:
    """Return the gradebook's rows, by what was done with each."""
    postings: dict[str, list[Share]] = defaultdict(list)
    for posting in (posting for record in records for posting in record.postings):
        postings[posting.action].append(posting)
    return postings


def distribution(records: list[Record], max_score: float) -> list[int]:
    """Count the scores in each tenth of the maximum, and last those with full marks or more."""
    scores = [record.summary.score for record in records if record.summary]
    tenths = Counter(10 * score // max_score if score < max_score else 10 for score in scores)
    return [tenths[tenth] for tenth in range(11)]


def outcomes(records: list[Record], task: int) -> dict[str, list[Record]]:
    """Return who passed the task at this index, failed it, has it to do, or is blocked by another."""
    having: dict[str, list[Record]] = {"passed": [], "failed": [], "todo": [], "blocked": []}
    for record in records:
        if record.summary:
            having.get(record.summary.statuses[task], having["failed"]).append(record)
    return having


def percent(passed: int, judged: int) -> int:
    """Return a pass rate, to the nearest. Only everyone gives 100, and only nobody 0."""
    if passed in (0, judged):
        return 100 if passed else 0
    return min(99, max(1, int(100 * passed / judged + 0.5)))


def same_text(records: list[Record]) -> list[list[Record]]:
    """Return each set of submissions whose own text is the same. A team's one is not a set."""
    having, works = defaultdict(list), defaultdict(set)
    for record in records:
        if record.student and record.summary and record.summary.own_lines:
            having[record.summary.own_text].append(record)
            works[record.summary.own_text].add(record.student.group or record.id)
    return sorted((having[text] for text in having if len(works[text]) > 1), key=len, reverse=True)
