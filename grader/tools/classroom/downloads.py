"""Tell which platform a download came from, and list its students. Nothing is unpacked."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ...engine.course import Course
from ...engine.errors import Refused, UsageError
from .entries import Entry, Student, entries_at, is_paperwork
from .platforms import NAMES, platform_named

DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)  # no folder's name on Windows


@dataclass
class Download:
    """A whole class's work."""

    platform: str  # one of platforms.NAMES
    students: list[Student]
    strays: list[str]  # entries that may be work, but are named for no student


def read_download(path: Path, course: Course, platform: str | None = None, skip: Collection[str] = ()) -> Download:
    """List the students of a zip or a folder, leaving out the top-level entries named in skip."""
    if not path.exists():
        raise UsageError(f"There is no file or folder '{path}'.")
    try:
        entries = _unwrapped([entry for entry in entries_at(path) if entry.name not in skip], course)
    except Refused as refusal:
        raise UsageError(f"{refusal} Give the zip as it was downloaded, or a folder.") from refusal
    except OSError as error:
        raise UsageError(f"'{path}' cannot be read: {error.strerror}.") from error
    platform = platform or _platform_of(entries)
    if platform == "plain" and _is_one_submission(entries, course):
        raise UsageError(f"'{path}' is one submission, not a class. Grade it with `grader grade`.")
    named = platform_named(platform).named(entries)
    students = platform_named(platform).students(named) if named else []
    taken = {entry.name for entry in named}
    if not students:
        raise UsageError(f"'{path}' holds no submissions.")
    if len(students) > (most := course.limits.students):
        raise UsageError(f"'{path}' holds {len(students):,} students; the limit is {most:,}. Split it.")
    _keep_apart(students)
    strays = [entry.name for entry in entries if entry.name not in taken and not is_paperwork(entry)]
    return Download(platform, sorted(students, key=lambda student: student.id), strays)


def _unwrapped(entries: list[Entry], course: Course) -> list[Entry]:
    """Step into a lone folder that holds the class, as a zipped folder or a Gradescope export has."""
    work = [entry for entry in entries if not is_paperwork(entry)]
    if len(work) == 1 and work[0].inside and _platform_of(entries) == "plain":
        inner = work[0].inside()
        several = sum(not is_paperwork(entry) for entry in inner) > 1
        if _platform_of(inner) != "plain" or (several and not _is_one_submission(inner, course)):
            return inner
    return entries


def _platform_of(entries: list[Entry]) -> str:
    """Return the platform whose names at least half of the entries have."""
    counts = {name: len(platform_named(name).named(entries)) for name in NAMES if name != "plain"}
    best = max(counts, key=counts.__getitem__)
    work = sum(not is_paperwork(entry) for entry in entries)
    return best if counts[best] and 2 * counts[best] >= work else "plain"


def _is_one_submission(entries: list[Entry], course: Course) -> bool:
    own = {course.assignment.package, *(f"{module}.py" for module in course.modules)}
    return any(entry.name.lower() in own for entry in entries)


def _keep_apart(students: list[Student]) -> None:
    """Give every student an id of their own, and a folder name that is safe and distinct on any system."""
    ids = Counter(student.id for student in students)
    seen: Counter[str] = Counter()
    for student in students:
        if ids[id := student.id] > 1:
            while student.id in ids:
                seen[id] += 1
                student.id = f"{id}~{seen[id]}"
            source = ", ".join(entry.name for entry in student.entries[:3])
            student.attention.append(f"{ids[id]} submissions have the id {id}. This one is from: {source}.")
    spellings = Counter(_folded(student.id) for student in students)
    for student in students:
        safe = re.sub(r"[^\w .@+~()-]", "_", student.id)[:50].strip(". ")
        if safe != student.id or not safe or DEVICE.match(safe) or spellings[_folded(safe)] > 1:
            mark = hashlib.sha256(student.id.encode(errors="surrogatepass")).hexdigest()[:10]
            safe = f"{safe.replace('.', '_')}={mark}"  # "=" is in no unmarked name
        student.folder = safe


def _folded(name: str) -> str:
    """Return a name as a file system that ignores case and the form of accents would see it."""
    return unicodedata.normalize("NFD", name).casefold()
