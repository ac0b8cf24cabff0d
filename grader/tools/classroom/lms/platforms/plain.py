"""How a platform names the work in its download, and takes feedback."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from .....engine.intake.files import ENDINGS
from ....settings.times import read_time
from ..concerns import concern
from ..entries import Entry, Student, is_paperwork

Roster = dict[str, str]  # the names in this platform's own gradebook, by id; empty without one
LONGEST_NAME = 500  # a longer one would be slow to match


class Platform:
    """A folder of folders or archives, each named for its student. Other kinds override this."""

    name = "plain"
    shares_ids = True  # its download has the ids that its gradebook imports by
    checks_names = False  # an id of its download counts only if the student's name fits too
    deducts = False  # it takes points off for late work by itself
    feedback_step = ""  # how to upload everyone's feedback in the zip {file}, if it can take one
    feedback_goes_first = False  # before the grades

    def named(self, entries: list[Entry]) -> list[Entry]:
        """Return those entries of a download that are named as this platform names work."""
        return [entry for entry in entries if not is_paperwork(entry)]

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        """Return whose work those entries are."""
        return [Student(_stem(entry), "", [entry], known_as=[_stem(entry)]) for entry in entries]

    def feedback_file(self, student: Student, page: bytes, text: str) -> tuple[str, bytes] | None:
        """Return the name and bytes of a student's file in the zip, if that can reach them."""
        return None


class ByPattern(Platform):
    """A platform whose names fit one pattern, with the groups whose, id, name, time and file."""

    pattern: re.Pattern[str]
    time_in = staticmethod(read_time)  # it raises ValueError

    def parts(self, entry: Entry) -> dict[str, str]:
        """Return what an entry's name says, if it fits."""
        match = self.pattern.fullmatch(entry.name) if len(entry.name) <= LONGEST_NAME else None
        return defaultdict(str, match.groupdict("") if match else {})

    def named(self, entries: list[Entry]) -> list[Entry]:
        """Return the entries that fit the pattern."""
        return list(filter(self.parts, entries))

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        """Return each student with the files of their latest attempt alone."""
        work: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        for entry in entries:
            parts = self.parts(entry)
            work[parts["whose"]][parts["time"]].append(replace(entry, own_name=parts["file"]))
        return [self.latest(attempts) for attempts in work.values()]

    def latest(self, attempts: dict[str, list[Entry]]) -> Student:
        """Return the student who made some attempts, which are given by their times as written."""
        entries = [entry for attempt in attempts.values() for entry in attempt]
        parts = self.parts(entries[0])
        student = Student(parts["id"] or parts["whose"], parts["name"], entries, attempts=len(attempts))
        try:
            time = max(attempts, key=self.time_in)
            student.entries, student.submitted = attempts[time], self.time_in(time)
        except ValueError:
            if len(attempts) > 1:
                student.gradable = False
                student.concerns.append(concern("attempts_unordered", dates="; ".join(attempts)))
        return student


def zip_of(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Return a zip of some files. The same files give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files:
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o644 << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _stem(entry: Entry) -> str:
    """Return a folder's name, or a file's without its ending."""
    if entry.inside:
        return entry.name
    stem, is_archive = ENDINGS["archive"].subn("", entry.name)
    return stem if is_archive else PurePosixPath(stem).stem
