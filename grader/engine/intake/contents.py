"""Read all that may hold a student's work, within the limits, opening archives until the work turns up."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

from ...rubric import Part
from ..model.course import Course
from ..model.errors import Refused
from ..model.note import Note
from ..model.settings import Limits
from .archives import files_in_archive
from .files import MB, File, refused_on_error
from .notebooks import as_one_file, code_cells
from .source import Candidate, stem_of

MOST_FILES = 200_000  # of any kind, not counting what is ignored
MOST_ARCHIVES = 20
TESTS = re.compile(r"test_|conftest\.py$")  # the student's own
HAND_IN = re.compile(r"(^|/)hand-in[^/]*\.zip$", re.IGNORECASE)  # what the download's hand_in.py writes


class Contents:
    """What a student handed in. Raises Refused if it is past a limit as a whole."""

    def __init__(self, files: Iterable[File], course: Course) -> None:
        self.course, self.limits = course, course.limits
        self.parts = [course.part(module) for module in course.modules]
        self.files: list[File] = []  # all that is not ignored
        self.python: list[Candidate] = []
        self.others: list[Candidate] = []  # notebooks, and text files that may be Python
        self.unread: dict[str, Note] = {}  # a file's name: why it was not read
        self.unread_others: dict[str, Note] = {}  # these are told only if a module is not there by name
        self.downloads: set[str] = set()  # the folders that are a students' download
        self.archives_opened = self.archive_bytes = 0
        waiting = list(islice(files, MOST_FILES + 1))
        while waiting:
            waiting = self.read(waiting)
        self.python.sort(key=lambda source: source.name)
        self.others.sort(key=lambda source: source.name)

    def read(self, files: list[File]) -> list[File]:
        """Read some files. Unless every module is then there by name, return what their archives hold."""
        if len(self.files) + len(files) > MOST_FILES:
            raise Refused(Note("files_count", most=MOST_FILES))
        self.downloads |= folders_holding(files, "check.py", "hand_in.py")
        files = without_download(files, self.downloads)
        self.files += files
        keep_within(readable(self.files, "python"), self.limits)
        self.unread |= {file.name: Note(file.refusal, file=file.name) for file in files if file.refusal}
        self.python += self.sources_of(readable(files, "python"), self.unread)
        if all(map(self.has_by_name, self.parts)):
            self.unread_others.clear()
            return []
        searched = {file.name for file in self.searchable()}
        others = [file for file in files if file.name in searched and not file.refusal]
        self.others += self.sources_of(others, self.unread_others)
        return self.open_archives(self.without_copies(readable(files, "archive")))

    def sources_of(self, files: list[File], unread: dict[str, Note]) -> list[Candidate]:
        """Return the code of some files, and record why any of them cannot be read."""
        sources = []
        for file in files:
            try:
                sources.append(source_of(file, self.limits))
            except Refused as refusal:
                unread[file.name] = refusal.args[0]
        return sources

    def searchable(self) -> list[File]:
        """Return the notebooks and the text files, less any kind that is past its limit."""
        limits, notebooks = self.limits, readable(self.files, "notebook")
        if len(notebooks) > limits.files or total_mb(notebooks) > limits.notebook_mb:
            note = Note("notebooks_size", files=limits.files, most=limits.notebook_mb)
            self.unread_others[notebooks[0].name] = note
            notebooks = []
        texts = [file for file in readable(self.files, "text") if file.size <= limits.file_mb * MB]
        if len(texts) > limits.files or total_mb(texts) > limits.submission_mb:
            return notebooks
        return notebooks + texts

    def without_copies(self, archives: list[File]) -> list[File]:
        """Leave out a hand-in.zip that lies beside loose work. It is only a copy, and may be an old one."""
        copies = [file.name for file in archives if HAND_IN.search(file.name[-255:])]
        if not copies or not any(self.named(part) or self.defining(part) for part in self.parts):
            return archives
        is_whole = all(self.has_by_name(part) or self.defining(part) for part in self.parts)
        if not is_whole and not self.downloads:  # it may hold what the loose files lack
            self.unread[copies[0]] = Note("hand_in_ignored", file=copies[0])
        return [file for file in archives if not HAND_IN.search(file.name[-255:])]

    def open_archives(self, archives: list[File]) -> list[File]:
        """Return the files in some archives, and record why any of them cannot be opened."""
        files = []
        for archive in sorted(archives, key=lambda file: file.name):
            self.archives_opened += 1
            prefix = f"{archive.name}/" if len(archives) > 1 else ""
            try:
                if self.archives_opened > MOST_ARCHIVES:
                    raise Refused(Note("archives_count", file=archive.name, most=MOST_ARCHIVES))
                inside = files_in_archive(archive, partial(self.spend, archive.name))
                files += [replace(file, name=prefix + file.name) for file in inside]
            except Refused as refusal:
                self.unread[archive.name] = refusal.args[0]
            if len(files) > MOST_FILES:
                break  # past the limit already
        return files

    def spend(self, name: str, size: int) -> None:
        """Count some bytes of an archive against the limit on all archives."""
        if self.archive_bytes + size > self.limits.archive_mb * MB:
            raise Refused(Note("archives_size", file=name, most=self.limits.archive_mb))
        self.archive_bytes += size

    def named(self, part: Part) -> list[Candidate]:
        """Return the Python files that have a part's name."""
        parts = self.course.assignment.parts
        return [source for source in self.python if stem_of(source.name, *parts).lower() == part.name.lower()]

    def has_by_name(self, part: Part) -> bool:
        """Return whether a Python file of a part's name holds work on it."""
        return not all(source.is_untouched(part) for source in self.named(part))

    def defining(self, part: Part) -> list[Candidate]:
        """Return the files of other names that define a part's class or any of its functions.

        A name that two parts share proves nothing. Another part's file may have a helper with a task's name,
        so it must define most of the tasks.
        """
        elsewhere = {task.name for other in self.parts if other is not part for task in other.tasks}
        telling = [task for task in part.tasks if task.target.cls or task.name not in elsewhere]
        other_parts = {name.lower() for name in self.course.assignment.parts} - {part.name.lower()}
        named, found = self.named(part), []
        for source in [*self.python, *self.others]:
            name = PurePosixPath(source.name).name
            if source in named or name in self.course.assignment.given or TESTS.match(name):
                continue
            if source.stem.lower() in other_parts:
                enough = sum(map(source.defines, telling)) > len(telling) / 2
            else:
                enough = any(map(source.defines, telling or part.tasks))
            if enough:
                found.append(source)
        return found


def readable(files: list[File], kind: str) -> list[File]:
    """Return the files of a kind, less those that must not be read."""
    return [file for file in files if file.kind == kind and not file.refusal]


def total_mb(files: list[File]) -> float:
    """Return the size of some files together."""
    return sum(file.size for file in files) / MB


def source_of(file: File, limits: Limits) -> Candidate:
    """Read a file's code."""
    data = file.read()
    if file.kind != "notebook":
        return Candidate(file.name, data, file.path)
    with refused_on_error("damaged_notebook", file.name):
        cells = code_cells(data)
    if sum(map(len, cells)) > limits.file_mb * MB:
        raise Refused(Note("notebook_code_size", file=file.name, most=limits.file_mb))
    text, starts = as_one_file(cells)
    return Candidate(file.name, text.encode(errors="replace"), cells=starts)


def keep_within(python: list[File], limits: Limits) -> None:
    """Refuse Python files that are too many, too large or too deep, before any is read."""
    if len(python) > limits.files:
        raise Refused(Note("python_count", count=len(python), most=limits.files))
    for file in python:
        if file.size > limits.file_mb * MB:
            raise Refused(Note("python_size", file=file.name, most=limits.file_mb))
        if file.name.count("/") > limits.folder_depth:
            raise Refused(Note("python_depth", file=file.name, most=limits.folder_depth))
    if total_mb(python) > limits.submission_mb:
        raise Refused(Note("python_total", most=limits.submission_mb))


def without_download(files: list[File], downloads: set[str]) -> list[File]:
    """Leave out what came in the students' download: its copy of the grader, and its scripts."""
    graders = folders_holding(files, "grader/rubric.py", "grader/answers.py", "grader/calls.py")
    in_a_grader = tuple(f"{folder}grader/" for folder in sorted(graders)[:100])
    scripts = {folder + name for folder in downloads for name in ("check.py", "hand_in.py", "conftest.py")}
    return [file for file in files if file.name not in scripts and not file.name.startswith(in_a_grader)]


def folders_holding(files: list[File], *names: str) -> set[str]:
    """Return the folders that hold all of these paths, each as the start of its files' names."""
    paths = {file.name for file in files}
    folders = {path.removesuffix(names[0]) for path in paths if f"/{path}".endswith(f"/{names[0]}")}
    return {folder for folder in folders if all(folder + name in paths for name in names)}
