"""Join the download to the instructor's gradebook: names and lateness one way, scores the other."""

from .downloads import Download
from .entries import Student
from .gradebook import Gradebook
from .grading import Result
from .layout import Row
from .matching import match
from .sheets import letters


class Roster:
    """A gradebook, and which of its rows each submission belongs to."""

    def __init__(self, download: Download, gradebook: Gradebook, links: dict[str, list[str]]) -> None:
        self.gradebook, self.matching = gradebook, match(download, gradebook, links)
        self.unmatched: list[Student] = []
        self.filled = 0
        for student in download.students:
            rows = self.matching.rows.get(student.id, [])
            student.late |= any(map(gradebook.says_late, rows))
            if not rows:
                self.unmatched.append(student)
                student.attention.append(self.matching.unmatched[student.id])
            elif len(rows) == 1:  # Canvas runs a name together, as "quillada"
                squeezed = download.platform == "canvas" and sorted(student.name) == sorted(letters(rows[0].name))
                student.name = rows[0].name if squeezed or not student.name else student.name

    def fill(self, result: Result, max_score: int, overwrite: bool) -> None:
        """Write a student's score in their rows. With no score, the rows stay as they are."""
        if not result.summary:
            return
        rows = self.matching.rows.get(result.student.id, [])
        for row in rows:
            kept = self.gradebook.fill(row, result.summary.score, max_score, overwrite)
            self.filled += kept is None
            if kept is not None:
                new = self.gradebook.scaled(result.summary.score, max_score)
                whose = f" of {row.id}" * (len(rows) > 1)
                result.attention.append(f"Kept the grade '{kept}'{whose}. --overwrite would make it {new}.")

    def absent(self) -> list[Row]:
        """Return the rows that no submission leads to."""
        taken = {row for rows in self.matching.rows.values() for row in rows}
        return [row for row in self.gradebook.rows if row not in taken]
