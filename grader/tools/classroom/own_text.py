"""What a student has added to the starter, with all spacing taken out. Two are the same or not: there is no score."""

import hashlib

from ...engine.course import Course
from ...engine.intake.submission import Submission
from ..build.starter import HEADER, starter_files

NOT_WORK = ("main", "__init__")  # modules that come with the starter, and are not graded
LABELS = tuple("".join(line.split()) for line in HEADER.splitlines())  # such as "#Name:", which everyone fills in
STARTERS: dict[int, set[str]] = {}  # each course's lines, by its id(), since a Course cannot be hashed


def own_text(submission: Submission, course: Course) -> tuple[str, int]:
    """Return a digest of the lines that are not the starter's, and how many they are."""
    if id(course) not in STARTERS:
        texts = [text for text in starter_files(course).values() if isinstance(text, str)]
        STARTERS[id(course)] = {squeezed(line) for text in texts for line in text.splitlines()}
    starter = STARTERS[id(course)]
    files = {source.data: source for name, source in sorted(submission.modules.items()) if name not in NOT_WORK}
    lines = [squeezed(line) for source in files.values() for line in source.lines()]
    own = [line for line in lines if line and line not in starter and not line.startswith(LABELS)]
    return hashlib.sha256("".join(own).encode()).hexdigest(), len(own)


def squeezed(line: str) -> str:
    """Return a line with no spacing at all."""
    return "".join(line.split())
