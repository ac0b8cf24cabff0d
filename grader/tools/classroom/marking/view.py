"""The pages with fields in them: whose turn it is, what the fields hold, and what to run."""

import difflib
import hashlib
import re
from datetime import datetime
from functools import cache
from pathlib import Path

from markupsafe import Markup

from ..lms.concerns import Concern
from ..lms.names import likeness
from ..marks.ledger import Group
from ..marks.origin import command_line
from ..marks.records import LineComment, Record
from ..pages.comments import lines_in
from ..pages.staff import Pages
from .changes import Cell, Changes

PROSE = re.compile(r'(class="(?:comment|string)">|<code>|<q>|<pre>)([^<]+)')  # a tag, and its text
VEIL = "▒▒▒"
STEPS = {  # by cure, in place of the steps that speak of files
    "mark": "Give it on their page.",
    "confirm": "Read what has changed in the code. Change or clear what no longer holds, and confirm.",
    "link": "Choose whose work it is. If they are not offered, export the gradebook again, or remove the work.",
}


@cache
def scrambled(id: str) -> str:
    """Return a short digest of an id."""
    return hashlib.sha256(ascii(id).encode()).hexdigest()[:12]


class MarkingPages(Pages):
    """The class as one request finds it, for the marker of one share, such as the second of five."""

    has_fields = True

    def __init__(self, changes: Changes, share: tuple[int, int]) -> None:
        self.changes, self.desk, self.share = changes, changes.desk, share
        self.desk.refresh()
        made = datetime.fromtimestamp(self.desk.graded_at)
        super().__init__(self.desk.marks, self.desk.documents.__getitem__, made)
        if self.hides_names:
            self.everyone = sorted(self.everyone, key=lambda record: scrambled(record.id))
        number, parts = share  # it follows from an id alone, so nobody moves when another joins
        self.listed = [each for each in self.everyone if int(scrambled(each.id), 16) % parts == number - 1]
        self.turns = [record for record in self.listed if record.summary]
        self.left = [record for record in self.listed if any(map(self.is_to_do, record.concerns))]

    def is_to_do(self, concern: Concern) -> bool:
        """Return whether a flag is for a marker: any is, unless there are hand marks to give."""
        return concern.cure in ("mark", "confirm") or not self.ledger.scheme.by_hand

    def subject(self, page: str) -> Record | Group | None:
        """Return the student or the group whose page has this name."""
        subjects: list[Record | Group] = [*self.everyone, *self.groups]
        return next((each for each in subjects if self.page(each) == page), None)

    def after(self, subject: Record | Group | None) -> Record | Group | None:
        """Return where to go on to: the next group, or the next student who is left."""
        if isinstance(subject, Group):
            return next(iter(self.groups[self.groups.index(subject) + 1 :]), None)
        start, left = self.everyone.index(subject) + 1 if subject else 0, set(self.left) - {subject}
        return next((each for each in self.everyone[start:] + self.everyone if each in left), None)

    def cell(self, subject: Record | Group, column: str) -> str:
        """Return what one field holds."""
        return Cell(subject.key, column).value(self.desk)

    def accepted(self, record: Record) -> str:
        """Return the words of the flags that this marker has let stand for the present work."""
        rows = [row for row in self.marks.rows[record.key] if row.file == str(self.desk.file)]
        is_older = any(row.mark.accepted and self.marks.older_work(row, record) for row in rows)
        return "" if is_older else self.cell(record, "accept")

    def draft_key(self, subject: Record | Group) -> str:
        """Return the name under which the browser keeps what is typed, until it is saved."""
        work = subject.work if isinstance(subject, Record) else ""
        return scrambled(f"{self.desk.file.resolve()} {subject.id} {work}")

    def step(self, concern: Concern) -> str:
        """Return what to do about a flag."""
        return STEPS.get(concern.cure, concern.wording.step)

    def unclaimed(self, record: Record) -> list[tuple[str, Record]]:
        """Return those whom some work could be linked to, with their ids, the likeliest first."""
        people, linked = self.marks.people, set().union(*self.desk.linked.values())
        free = [each for each in self.desk.absent.values() if each not in linked]
        free.sort(key=lambda each: -likeness(each.name, record.name))
        return [(people.id_for(people.by_key[each.key]), each) for each in free]

    def on_lines(self, record: Record) -> list[LineComment]:
        """Return this marker's comments on lines of a student's code, those for older work too."""
        rows = [row for row in self.desk.own_rows(record.key) if row.get("line", "").isdecimal()]
        cells = dict.fromkeys(Cell(record.key, "comment", row["file"], row["line"]) for row in rows if "file" in row)
        return [LineComment(cell.file, int(cell.line), cell.value(self.desk)) for cell in cells]

    def differences(self, record: Record) -> list[str]:
        """Return a diff of a student's code, since a mark or a grade that is now in doubt."""
        is_in_doubt = any(each.cure == "confirm" or each.kind == "lower" for each in record.concerns)
        if not record.student or not is_in_doubt:
            return []
        works = [self.marks.older_work(row, record) for row in self.marks.rows_of(*record.shares)]
        works += [share.handed.work for share in record.shares if share.handed]
        kept, place = self.desk.kept, f"code/{record.student.folder}"
        then = kept.get(f"{place}/{next(filter(None, works))}", {})
        now = kept.get(f"{place}/{record.work}", {})
        lines: list[str] = []
        for name in sorted({*then, *now}):
            before, after = lines_in(then.get(name, "")), lines_in(now.get(name, ""))
            lines += difflib.unified_diff(before, after, f"{name}.py, before", f"{name}.py, now", lineterm="")
        return (lines or ["The code that is graded is the same."]) if then else []

    def command(self) -> str:
        """Return the last run's command, with every file of marks in it."""
        origin, words = self.ledger.origin, list(self.ledger.origin.command)
        given = {Path(origin.folder, word).resolve() for word in words}
        for path in map(Path.resolve, [*self.desk.others, self.desk.file]):
            near = path.relative_to(origin.folder) if path.is_relative_to(origin.folder) else path
            words += [] if path in given else ["--marks", str(near)]
        return command_line(words)


class NamelessPages(MarkingPages):
    """The pages with a stand-in for each student, in an order that tells nothing of their names."""

    hides_names = True

    def page(self, subject: Record | Group) -> str:
        """Return a page's name, which the browser shows."""
        return f"{scrambled(subject.id)}.html"

    def name(self, record: Record) -> str:
        """Return a stand-in for a name."""
        return f"Student {scrambled(record.id)[:5]}"

    def veiled(self, text: str, record: Record | None) -> str:
        """Cover a student's names and ids. In code, only in comments, strings and files' names."""
        if not record:
            return text
        names = " ".join([record.name, *(posting.name for posting in record.postings)])
        words = re.findall(r"[^\W\d_]{2,}", names) + [id for id in [record.id, *record.ids] if len(id) > 2]
        choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
        naming = re.compile(rf"(?<=# Name:).+|(?<![^\W_])(?<!&)(?:{choices})(?![^\W_])", re.IGNORECASE)
        if isinstance(text, Markup):
            return Markup(PROSE.sub(lambda prose: prose[1] + naming.sub(VEIL, prose[2]), str(text)))
        return naming.sub(VEIL, text)
