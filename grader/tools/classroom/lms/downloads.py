"""Tell which platform a download came from, and list its students. Nothing is unpacked."""

import hashlib
import re
import sys
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ....engine.model.course import Course
from ....engine.model.errors import Refused, UsageError
from ....engine.report.notes import sentence_of
from .concerns import concern
from .entries import Entry, Student, entries_at
from .gradebook import Gradebook, rows_under
from .platforms import PLATFORMS
from .platforms.plain import Platform
from .sheets import id_key

DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.I)  # names that Windows refuses
PLAIN = PLATFORMS["plain"]
SYSTEM = sys.getfilesystemencoding()
SCRIPTS = {"main.py", "check.py", "hand_in.py", "__init__.py"}  # of one student's folder


@dataclass
class Download:
    """A whole class's work."""

    path: Path
    platform: Platform
    students: list[Student]
    strays: list[str]  # entries that may be work, but are named for no student


def read_download(
    path: Path, course: Course, name: str | None = None, skip: Collection[str] = (), book: Gradebook | None = None
) -> Download:
    """List the students of a zip or a folder, less the entries in `skip`.

    `name` is the platform's. The gradebook helps only with names that can be read in two ways.
    """
    if not path.exists():
        raise UsageError(f"There is no file or folder '{path}'.")
    rows = book.rows if book else []
    try:
        entries = [entry for entry in entries_at(path) if entry.name not in skip]
        entries = _unwrapped(entries, course, rows_under(rows, lambda row: row.ids))
        platform = PLATFORMS[name] if name else _platform_of(entries)
        if platform is PLAIN and _is_one_submission(entries, course):
            raise UsageError(f"'{path}' is one submission, not a class. Grade it with `grader grade`.")
        if not (named := platform.named(entries)):
            how = "" if platform is PLAIN else f" that are named as {platform.name.title()} names them"
            raise UsageError(f"'{path}' holds no submissions{how}.")
        is_own = book and book.platform == platform.name
        students = platform.students(named, {id_key(row.id): row.name for row in rows if is_own})
    except Refused as refusal:
        raise UsageError(f"{sentence_of(refusal.args[0])} Give the zip as it was downloaded, or a folder.") from None
    except OSError as error:
        raise UsageError(f"'{path}' cannot be read: {error.strerror}.") from None
    if len(students) > (most := course.limits.students):
        raise UsageError(f"'{path}' holds {len(students):,} students; the limit is {most:,}. Split it.")
    _keep_apart(students)
    strays = {entry.name for entry in PLAIN.named(entries)} - {entry.name for entry in named}
    return Download(path, platform, sorted(students, key=lambda student: student.id), sorted(strays))


def _unwrapped(entries: list[Entry], course: Course, ids: Collection[str]) -> list[Entry]:
    """Step into a lone folder that holds the class, unless it is one student's own."""
    work = PLAIN.named(entries)
    if len(work) == 1 and work[0].inside and _platform_of(entries) is PLAIN:
        inner = work[0].inside()
        is_student = id_key(work[0].name) in ids or _is_one_submission(inner, course, *SCRIPTS)
        if _platform_of(inner) is not PLAIN or (len(PLAIN.named(inner)) > 1 and not is_student):
            return inner
    return entries


def _platform_of(entries: list[Entry]) -> Platform:
    """Return the platform whose names at least half of the entries have."""
    counts = {platform: len(platform.named(entries)) for platform in PLATFORMS.values()}
    work = counts.pop(PLAIN)
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] and 2 * counts[best] >= work else PLAIN


def _is_one_submission(entries: list[Entry], course: Course, *others: str) -> bool:
    """Return whether any of some entries has a name that lies at the top of one student's work."""
    names = {course.assignment.package, *(f"{part.lower()}.py" for part in course.assignment.parts), *others}
    return any(entry.name.lower() in names for entry in entries)


def _keep_apart(students: list[Student]) -> None:
    """Give each student an id of their own, and a folder name that any system can tell apart."""
    ids = Counter(student.id for student in students)
    seen: Counter[str] = Counter()
    for student in students:
        if ids[id := student.id] > 1:
            while student.id in ids:
                seen[id] += 1
                student.id = f"{id}~{seen[id]}"
            source = ", ".join(entry.name for entry in student.entries[:3])
            student.concerns.append(concern("same_id", count=ids[id], id=id, source=source))
            student.doubt = student.doubt or concern("rivals", count=ids[id], id=id)
    spellings = Counter(id_key(student.id) for student in students)  # less case and form
    for student in students:
        safe = re.sub(r"[^\w .@+~()-]", "_", student.id)[:50].strip(". ")
        safe = safe.encode(SYSTEM, "replace").decode(SYSTEM).replace("?", "_")
        if safe != student.id or not safe or DEVICE.match(safe) or spellings[id_key(safe)] > 1:
            mark = hashlib.sha256(student.id.encode(errors="surrogatepass")).hexdigest()[:10]
            safe = f"{safe.replace('.', '_')}={mark}"  # "=" is in no unmarked name
        student.folder = safe
