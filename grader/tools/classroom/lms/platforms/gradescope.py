"""Read a Gradescope export: a folder for each submission, and one YAML file that says whose it is."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import yaml

from .....engine.model.errors import UsageError
from ..concerns import concern
from ..entries import Entry, Student
from .plain import Platform, Roster

METADATA = "submission_metadata.yml"


class Gradescope(Platform):
    """Its export of submissions. It has no gradebook to fill."""

    name = "gradescope"
    checks_names = True

    def named(self, entries: list[Entry]) -> list[Entry]:
        """Return the folders and the file that says whose they are, if that is there."""
        metadata = [entry for entry in entries if entry.name == METADATA]
        return metadata + [entry for entry in entries if entry.inside] if metadata else []

    def students(self, entries: list[Entry], roster: Roster) -> list[Student]:
        """Return a student for each submitter, so that every member of a group has the group's work."""
        metadata, *folders = entries
        try:
            with io.TextIOWrapper(next(iter(metadata.files())).open(), "utf-8-sig", "replace") as lines:
                records, earlier = _skim(lines)
        except Exception as error:  # each compression method has an error of its own
            raise UsageError(f"{METADATA} cannot be read. Export the submissions again.") from error
        students = []
        for folder in folders:
            try:
                record = yaml.load("".join(records[folder.name]), yaml.BaseLoader)  # all text: 007 stays 007
                found = [_student(person, record, folder) for person in record[":submitters"]]
            except (yaml.YAMLError, TypeError, KeyError, AttributeError, ValueError):
                found = []
            for student in found:
                student.attempts += earlier[folder.name]
            unknown = Student(folder.name, "", [folder], concerns=[concern("nameless", file=METADATA)])
            students += found or [unknown]
        return students


def _skim(lines: Iterable[str]) -> tuple[dict[str, list[str]], Counter[str]]:
    """Return each folder's lines on who and when, and its count of earlier attempts.

    The rest is never parsed: it holds every result of every attempt, and is not always valid YAML.
    """
    records: dict[str, list[str]] = defaultdict(list)
    earlier: Counter[str] = Counter()
    folder = key = ""
    for line in lines:
        if start := re.match(r"(submission_\d+):|  (:\w+):", line):
            folder, key = start[1] or folder, start[2]
        if key in (":submitters", ":created_at") and line.startswith(" "):
            records[folder].append(line)
        elif key == ":history" and line.startswith("  - "):
            earlier[folder] += 1
    return records, earlier


def _student(person: dict[str, str], record: dict[str, Any], folder: Entry) -> Student:
    ids = [id for key in (":sid", ":email") if (id := person.get(key, "").strip()) not in ("", "null", "~")]
    student = Student(
        ids[0] if ids else folder.name, person.get(":name", ""), [folder], known_as=ids, group=folder.name
    )
    if time := re.fullmatch(r"(\S{10})[ T](\S{8})[.\d]* ?(Z|[-+]\d\d:\d\d)?", str(record.get(":created_at"))):
        student.submitted = datetime.fromisoformat(f"{time[1]} {time[2]}{(time[3] or 'Z').replace('Z', '+00:00')}")
    return student
