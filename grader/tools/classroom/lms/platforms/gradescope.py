"""A Gradescope export: a folder for each submission, and one YAML file that says whose it is."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import timezone
from typing import Any

from .....engine.intake.files import refused_on_error
from ....settings.times import read_time
from ..concerns import concern
from ..entries import Entry, Student
from .plain import Platform, Roster

METADATA = "submission_metadata.yml"


class Gradescope(Platform):
    """Its export of submissions. It has no gradebook to fill."""

    name = "gradescope"
    checks_names = True

    def named(self, entries: list[Entry]) -> list[Entry]:
        metadata = [entry for entry in entries if entry.name == METADATA]
        return metadata + [entry for entry in entries if entry.inside] if metadata else []

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        """Return a student for each submitter. The members of a group share its work."""
        from yaml import BaseLoader, YAMLError, load

        metadata, *folders = entries
        with refused_on_error("damaged_file", METADATA), next(iter(metadata.files())).open() as stream:
            records, earlier = skim(io.TextIOWrapper(stream, "utf-8-sig", "replace"))
        students = []
        for folder in folders:
            found = []
            with suppress(YAMLError, TypeError, KeyError, AttributeError):
                record = load(records[folder.name], BaseLoader)  # all is text, so 007 stays 007
                found = submitters(folder, record, attempts=1 + earlier[folder.name])
            students += found or [Student(folder.name, "", [folder], concerns=[concern("nameless", file=METADATA)])]
        return students


def skim(lines: Iterable[str]) -> tuple[dict[str, str], Counter[str]]:
    """Return each folder's lines on who and when, and its count of earlier attempts.

    The rest is never parsed: it holds every result of every attempt, and is not always valid YAML.
    """
    records: dict[str, str] = defaultdict(str)
    earlier: Counter[str] = Counter()
    folder = key = ""
    for line in lines:
        if start := re.match(r"(submission_\d+):|  (:\w+):", line):
            folder, key = start[1] or folder, start[2]
        if key in (":submitters", ":created_at") and line.startswith(" "):
            records[folder] += line
        elif key == ":history" and line.startswith("  - "):
            earlier[folder] += 1
    return records, earlier


def submitters(folder: Entry, record: dict[str, Any], attempts: int) -> list[Student]:
    """Return those who handed in a folder."""
    students = []
    for person in record[":submitters"]:
        ids = [id for key in (":sid", ":email") if (id := person.get(key, "").strip()) not in ("", "null", "~")]
        id, name = ids[0] if ids else folder.name, person.get(":name", "")
        student = Student(id, name, [folder], attempts=attempts, known_as=ids, group=folder.name)
        with suppress(ValueError):
            time = read_time(record.get(":created_at", ""))
            student.submitted = time.replace(tzinfo=time.tzinfo or timezone.utc)
        students.append(student)
    return students
