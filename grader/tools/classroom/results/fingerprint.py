"""A short name for what a student handed in, by which a mark says which work it was given for."""

import hashlib
import re
from contextlib import suppress
from itertools import islice

from ....engine.intake.archives import ARCHIVE_ENDING
from ....engine.intake.contents import MOST_FILES, Contents
from ....engine.intake.files import MB, File
from ....engine.model.course import Course
from ....engine.model.errors import Refused
from ..lms.entries import Student

FINGERPRINT = re.compile(r"w[\da-f]{7}|none")  # it starts with a letter, or a spreadsheet might take it for a number
MOST_READ = 50 * MB  # of one student's files, from the smallest up. The rest count by their sizes.


def fingerprint(student: Student, course: Course) -> str:
    """Return a digest of the bytes of a student's files. Their names, their dates and how they are packed do not count.

    Files of marks hold these, so the same work must keep its fingerprint in every later version of the kit.
    """
    files = list(islice(student.files(), MOST_FILES))
    if any(map(is_archive, files)):
        with suppress(Refused):
            files = [file for file in Contents(files, course).files if not is_archive(file)] or files
    digests, total = [], 0
    for file in sorted(files, key=lambda file: file.size):
        digest, total = str(file.size), total + file.size
        if total <= MOST_READ:
            with suppress(Refused):
                digest = hashlib.sha256(file.read()).hexdigest()
        digests.append(digest)
    return "w" + hashlib.sha256(" ".join(sorted(digests)).encode()).hexdigest()[:7]


def is_archive(file: File) -> bool:
    """Return whether a file is named as a zip or a tar is."""
    return bool(ARCHIVE_ENDING.search(file.name[-255:]))
