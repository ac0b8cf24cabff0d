"""How Canvas, Moodle, Blackboard and Brightspace name the files of a bulk download."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from ...engine.errors import Refused
from .entries import Entry, Student

Matches = list[tuple[re.Match[str], Entry]]

# quillada_LATE_4821_99310_ball.py, team_2_4821_text.html, LATE_anon_x7Ab2_99310_ball.py
CANVAS = re.compile(
    r"""(?: (?P<early>LATE_)? (?P<anonymous>anon_[A-Za-z0-9]{5})
          | (?P<name>.*? (?:_\d\d? (?=_\d{4,}_\d{4,}_))? ) _ (?P<late>LATE_|late_)? (?P<id>\d+) )
        _ (?: \d+_ | (?=(?:text|link)\.html$) ) (?P<file>.+)""",
    re.VERBOSE,
)
# Ada Quill_5512_assignsubmission_file_, as a folder or in front of a file's name
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
# Collisions_aquill_attempt_2026-03-04-13-20-05_ball.py; its receipt has ".txt" after the time
BLACKBOARD = re.compile(r"(?P<id>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
# 7301-5520 - Ada Quill - Mar 4, 2026 120 PM, as a folder or in front of " - ball.py"
BRIGHTSPACE = re.compile(
    r"""(?P<id>\d+)-\d+ \ -\ (?P<name>.+?) \ ?-\ (?P<time> (?:(?!\ -\ ).)* \b20\d\d\b (?:(?!\ -\ ).)*? \d\d
        (?:\s?[AaPp]\.?[Mm]\.?)? ) (?:\ -\ (?P<file>.+))?""",
    re.VERBOSE,
)
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def canvas(matches: Matches) -> list[Student]:
    """Read a Canvas download, which holds only each student's latest attempt."""
    students = []
    for id, own in _grouped(matches, lambda match: match["id"] or match["anonymous"]).items():
        late = any(match["late"] or match["early"] for match, _ in own)
        students.append(Student(id, own[0][0]["name"] or "", _renamed(own), late))
    return students


def moodle(matches: Matches) -> list[Student]:
    """Read a Moodle download. A group's id may equal a participant's, so the name keeps them apart."""
    groups = _grouped(matches, lambda match: f"{match['name']}_{match['id']}").values()
    return [Student(own[0][0]["id"] or own[0][0]["name"], own[0][0]["name"], _renamed(own)) for own in groups]


def blackboard(matches: Matches) -> list[Student]:
    """Read a Blackboard download. Title and username may both hold "_", so the receipts part them."""
    groups = _grouped(matches, lambda match: match["id"])
    students = {stem: _latest(stem, "", own, _blackboard_time) for stem, own in groups.items()}
    titles = set()
    for stem, student in students.items():
        receipts = [entry for entry in student.entries if BLACKBOARD.fullmatch(entry.name)]
        receipt = "".join(map(_text, receipts))
        original = {new: old for old, new in re.findall(r"Original filename: (.+)\s+Filename: (.+)", receipt)}
        front = f"{stem}_attempt_{student.submitted or datetime.min:%Y-%m-%d-%H-%M-%S}_"
        student.entries = [
            entry.renamed(original.get(front + entry.name, entry.name))
            for entry in student.entries
            if entry not in receipts
        ]
        who = re.match(r".*?: (.*) \((.+)\)", receipt)
        if who and stem.endswith(f"_{who[2]}"):
            student.name, student.id = who.groups()
            titles.add(stem.removesuffix(student.id))
    title = min(titles, default=os.path.commonprefix(list(groups)).rpartition("_")[0] + "_")
    for stem, student in students.items():
        if student.id == stem:
            student.id = stem.removeprefix(title)
        student.known_as = [student.id]
    return list(students.values())


def brightspace(matches: Matches) -> list[Student]:
    """Read a Brightspace download. Its ids are in no gradebook, but some sites add the username."""
    groups = _grouped(matches, lambda match: match["id"])
    students = [_latest(id, own[0][0]["name"], own, _brightspace_time) for id, own in groups.items()]
    if all(re.match(r"\S+ - ", student.name) for student in students):
        for student in students:
            username, _, student.name = student.name.partition(" - ")
            student.known_as = [username]
    return students


def _grouped(matches: Matches, key: Callable[[re.Match[str]], str]) -> dict[str, Matches]:
    groups = defaultdict(list)
    for match, entry in matches:
        groups[key(match)].append((match, entry))
    return groups


def _renamed(matches: Matches) -> list[Entry]:
    return [entry.renamed(match["file"] or entry.name) for match, entry in matches]


def _latest(id: str, name: str, own: Matches, read_time: Callable[[str], datetime]) -> Student:
    """Return a student with the files of their latest attempt alone."""
    attempts = _grouped(own, lambda match: match["time"])
    student = Student(id, name, _renamed(own), attempts=len(attempts))
    with suppress(ValueError):
        latest = max(attempts, key=read_time)
        return replace(student, entries=_renamed(attempts[latest]), submitted=read_time(latest))
    if len(attempts) > 1:
        student.gradable = False
        dates = "; ".join(attempts)
        student.attention.append(f"Cannot tell which attempt is the latest ({dates}). Remove the others.")
    return student


def _blackboard_time(text: str) -> datetime:
    return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")


def _brightspace_time(text: str) -> datetime:
    """Read "Mar 4, 2026 120 PM", "4 March 2026 13:20" and the like. Raise ValueError for other languages."""
    time = re.fullmatch(r"(.+?),?\s(\d\d?)[:_]?(\d\d)\s?(?:([ap])\.?m\.?)?", text.lower())
    if not time:
        raise ValueError(text)
    date, hour, minute, half = time.groups()
    if words := re.findall(r"[^\W\d]+", date):
        day, year = map(int, re.findall(r"\d+", date))
        date = f"{year}-{MONTHS.index(words[-1][:3]) + 1:02}-{day:02}"
    hour = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return datetime.fromisoformat(date).replace(hour=hour, minute=int(minute))


def _text(receipt: Entry) -> str:
    """Return a receipt's text, or nothing if it is damaged: the file names are enough to grade by."""
    try:
        data = b"".join(replace(file, size=min(file.size, 2**16)).read() for file in receipt.files())
    except (Refused, OSError):
        return ""
    return data.decode("utf-8-sig", errors="replace").replace("\r", "")
