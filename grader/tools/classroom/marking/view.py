"""What the pages show when they have fields in them: whose turn it is, what the fields hold, and what to run."""

import difflib
import hashlib
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from ..lms.concerns import Concern
from ..lms.names import likeness
from ..lms.sheets import from_text
from ..marks.records import LineComment, Record
from ..pages.line_comments import lines_in
from ..pages.overview import ClassOverview, by_name
from ..pages.staff import StaffPages
from ..results.groups import Group
from ..results.origin import command_line
from .changes import Cell, Changes
from .desk import Desk, key_for

PROSE = re.compile(r'(class="(?:comment|string)">|<code>|<q>|<pre>)([^<]+)')  # a tag, and the text after it
VEIL = "▒▒▒"
STEPS = {  # by cure, in place of the steps that speak of files
    "mark": "Give it on their page.",
    "confirm": "Read what has changed in the code. Change or clear what no longer holds, and confirm.",
    "link": "Choose whose work it is. If they are not offered, export the gradebook again, or remove the work.",
}


class Share(NamedTuple):
    """One of several parts of a class, such as the second of five."""

    number: int
    parts: int

    def has(self, record: Record) -> bool:
        """Return whether a student is in it. That depends on their id alone, so nobody moves when another joins."""
        return int(scrambled(record.id), 16) % self.parts == self.number - 1


@cache
def scrambled(id: str) -> str:
    """Return a short digest of an id."""
    return hashlib.sha256(ascii(id).encode()).hexdigest()[:12]


class NamelessPages(StaffPages):
    """The pages with a stand-in for each student, in an order that tells nothing of their names."""

    hides_names = True

    def page(self, subject: Record | Group) -> str:
        """Return a page's name, which the browser shows."""
        return f"{scrambled(subject.id)}.html"

    def name(self, record: Record) -> str:
        """Return a stand-in for a name."""
        return f"Student {scrambled(record.id)[:5]}"

    def veiled(self, text: str, record: Record | None) -> str:
        """Cover a student's names and ids. In their code, that is done to comments, strings and the files' names."""
        if not record:
            return text
        names = " ".join([record.name, *(posting.name for posting in record.postings)])
        words = [*re.findall(r"[^\W\d_]{2,}", names), *(id for id in [record.id, *record.ids] if len(id) > 2)]
        choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
        naming = re.compile(rf"(?<=# Name:).+|(?<![^\W_])(?<!&)(?:{choices})(?![^\W_])", re.IGNORECASE)
        if isinstance(text, Markup):
            return Markup(PROSE.sub(lambda prose: prose[1] + naming.sub(VEIL, prose[2]), str(text)))
        return naming.sub(VEIL, text)


@dataclass
class View:
    """The class as one request finds it. The templates know this as `marking`."""

    desk: Desk
    changes: Changes
    share: Share
    hides_names: bool

    @cached_property
    def pages(self) -> StaffPages:
        """The same pages that a run writes."""
        desk, ledger = self.desk, self.desk.ledger
        overview = ClassOverview(ledger.scheme, desk.class_now(), ledger.groups, ledger.concerns, marks=desk.marks)
        overview.in_order = overview.records
        if self.hides_names:
            overview.in_order.sort(key=lambda record: scrambled(record.id))
        pages = (NamelessPages if self.hides_names else StaffPages)(overview, desk.documents.__getitem__, desk.made)
        pages.part = replace(overview, records=list(filter(self.share.has, overview.in_order)))
        pages.part.in_order = pages.part.records
        return pages

    def subject(self, page: str) -> Record | Group | None:
        """Return the student or the group whose page has this name."""
        subjects: list[Record | Group] = [*self.pages.overview.records, *self.pages.groups]
        return next((each for each in subjects if self.pages.page(each) == page), None)

    @cached_property
    def left(self) -> list[Record]:
        """Those of the share who wait for a hand mark or for its confirmation; with no hand marks, for anything."""
        if not self.desk.ledger.scheme.by_hand:
            return [record for record in self.pages.part.records if record.concerns]
        return [each for each in self.pages.part.records if {"mark", "confirm"} & {flag.cure for flag in each.concerns}]

    def after(self, subject: Record | Group | None) -> str:
        """Return the page to go on to: the next group's, or that of the next student who is left, or the class's."""
        if isinstance(subject, Group):
            later: list[Record] | list[Group] = self.pages.groups[self.pages.groups.index(subject) + 1 :]
        else:
            order = {record.id: index for index, record in enumerate(self.pages.overview.in_order)}
            here = order[subject.id] if subject else -1
            others = [record for record in self.left if record is not subject]
            later = sorted(others, key=lambda record: order[record.id] < here)
        return self.pages.page(later[0]) if later else ""

    def cell(self, subject: Record | Group, column: str) -> str:
        """Return what one field holds."""
        return Cell(key_for(subject), column).value(self.desk)

    def accepted(self, record: Record) -> str:
        """Return the words of the flags that this marker has let stand for a student's present work."""
        is_older = any(row.mark.accepted and row.file == str(self.desk.file) for row in self.desk.older_rows(record))
        return "" if is_older else self.cell(record, "accept")

    def draft_key(self, subject: Record | Group) -> str:
        """Return the name under which the browser keeps what is typed for someone, until it is saved."""
        work = subject.work if isinstance(subject, Record) else ""
        return scrambled(f"{self.desk.file.resolve()} {subject.id} {work}")

    def step(self, concern: Concern) -> str:
        """Return what to do about a flag."""
        return STEPS.get(concern.cure, concern.wording.step)

    def unclaimed(self, record: Record) -> list[tuple[str, Record]]:
        """Return the students whom some work could be linked to, each with a clear id. The likeliest come first."""
        people, linked = self.desk.ledger.people, [each for some in self.desk.linked.values() for each in some]
        free = sorted((each for each in self.desk.absent.values() if each not in linked), key=by_name)
        free.sort(key=lambda each: -likeness(each.name, record.name))
        return [(people.id_for(people.by_key[key_for(each)]), each) for each in free]

    def on_lines(self, record: Record) -> list[LineComment]:
        """Return this marker's comments on lines of a student's code, those for older work too."""
        rows = [row for row in self.desk.own_rows(key_for(record)) if "file" in row and row.get("line", "").isdecimal()]
        cells = dict.fromkeys(Cell(key_for(record), "comment", row["file"], row["line"]) for row in rows)
        return [LineComment(cell.file, int(cell.line), cell.value(self.desk)) for cell in cells]

    def comments(self) -> list[str]:
        """Return each line of every marker's comments, the commonest first."""
        texts = [each.cells.get("comment", "") for rows in self.desk.typed.values() for each in rows]
        lines = Counter(line.strip() for text in texts for line in from_text(text).splitlines() if line.strip())
        return [line for line, _ in lines.most_common()]

    def differences(self, record: Record) -> list[str]:
        """Return what has changed in a student's code since a mark or a grade that is now in doubt, as a diff."""
        if not record.student or not any(flag.cure == "confirm" or flag.kind == "lower" for flag in record.concerns):
            return []
        works = [self.desk.marks.work_of(row, record.work) for row in self.desk.older_rows(record)]
        works += [share.handed.work for share in record.shares if share.handed]
        code = f"code/{record.student.folder}/"
        then, now = self.desk.code.get(code + works[0], {}), self.desk.code.get(code + record.work, {})
        lines: list[str] = []
        for module in sorted({*then, *now}):
            before, after = lines_in(then.get(module, "")), lines_in(now.get(module, ""))
            lines += difflib.unified_diff(before, after, f"{module}.py, before", f"{module}.py, now", lineterm="")
        return (lines or ["The code that is graded is the same."]) if then else []

    def problems(self) -> list[str]:
        """Return why `grader class` would refuse the files of marks."""
        return self.desk.unusable + [str(error) for error in self.desk.errors()]

    def command(self) -> str:
        """Return the last run's command, with every file of marks in it."""
        origin = self.desk.ledger.origin
        named = {Path(origin.folder, word.removeprefix("--marks=")).resolve() for word in origin.command}
        files = [path.resolve() for path in [*self.desk.others, self.desk.file]]
        is_near = {path: path.is_relative_to(origin.folder) for path in files if path not in named}
        more = [str(path.relative_to(origin.folder) if near else path) for path, near in is_near.items()]
        return command_line(origin.command + [word for path in more for word in ("--marks", path)])
