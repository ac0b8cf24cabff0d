"""Find a student's modules among whatever they handed in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ..course import Course
from ..errors import Refused, UsageError
from ..limits import Limits
from ..report.notes import Note, listed
from ..worker.describe import near_match
from .files import MB, File, files_at, files_in_zip

# What browsers, editors and course platforms add to a file's name.
ENDING = re.compile(r"(\.py)+(( ?\(\d+\)|-\d+)?\.txt)?$", re.IGNORECASE)
COPY_MARK = re.compile(r"( ?\(\d+\)|-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[- ]\d+|( -)? copy)$", re.IGNORECASE)
STUB = re.compile(rb'"""\s*\n\s*raise NotImplementedError\("Task ')
MOST_ZIPS = 10


@dataclass(frozen=True)
class Source:
    """One Python file."""

    name: str  # as it was handed in
    data: bytes
    path: Path | None = None

    @property
    def folder(self) -> tuple[str, ...]:
        """The folders that it lies in."""
        return PurePosixPath(self.name).parts[:-1]

    @property
    def stem(self) -> str:
        """Its name as the student first gave it, less the ending."""
        stem = ENDING.sub("", PurePosixPath(self.name).name[-255:])
        while COPY_MARK.search(stem):
            stem = ENDING.sub("", COPY_MARK.sub("", stem))
        return stem

    def lines(self) -> list[str]:
        """Return its lines, to quote from."""
        return [line.decode("utf-8-sig", "replace") for line in self.data.splitlines()]


@dataclass
class Submission:
    """A student's modules, by the names that they are imported under."""

    modules: dict[str, Source] = field(default_factory=dict)
    absent: dict[str, Note] = field(default_factory=dict)  # module: why it is not among them
    notes: list[Note] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)  # the student's spelling of a module: ours


def read_submission(path: Path, course: Course) -> Submission:
    """Return the submission in a folder, a zip or a single file."""
    if not path.exists():
        raise UsageError(f"No such file or folder: {path}")
    package = course.assignment.package
    is_package = path.resolve().name == package and path.is_dir() and not (path / package).exists()
    prefix = f"{package}/" if is_package else ""
    return gather((replace(file, name=prefix + file.name) for file in files_at(path)), course)


def gather(files: Iterable[File], course: Course) -> Submission:
    """Return the submission among some files. One that cannot be used says why; this never raises for it."""
    submission = Submission()
    try:
        sources, found = read_sources(files, course, submission)
    except Refused as error:
        submission.notes.append(Note("refused", why=str(error)))
        submission.absent = dict.fromkeys(course.modules, submission.notes[-1])
        return submission
    for module in course.modules:
        choose(module, sources, course, submission)
    for file in found:
        if file.refusal and (module := Source(file.name, b"").stem.lower()) in submission.absent:
            submission.absent[module] = refusal_of(file)
    if not submission.modules and not any(note.flagged for note in submission.notes):
        wanted = " and ".join(f"{module}.py" for module in course.modules)
        names = listed([file.name for file in found]) or "no files"
        submission.notes.append(Note("nothing", wanted=wanted, found=names))
    add_helpers(sources, course, submission)
    submission.aliases = {each.stem: name for name, each in submission.modules.items() if each.stem.lower() == name}
    return submission


def read_sources(files: Iterable[File], course: Course, submission: Submission) -> tuple[list[Source], list[File]]:
    """Return the Python files, and all files. Zips are opened until the student's work turns up."""
    python: list[File] = []
    sources: list[Source] = []
    seen: list[File] = []
    problems: list[Note] = []
    waiting, zips_left = without_grader(list(files)), MOST_ZIPS
    while waiting:
        seen += waiting
        problems += [refusal_of(file) for file in waiting if file.refusal]
        found = [file for file in waiting if ENDING.search(file.name[-255:]) and not file.refusal]
        python += found
        keep_within(python, course.limits)
        sources += [Source(file.name, file.read(), file.path) for file in found]
        done = {source.stem.lower() for source in sources if not is_untouched(source, course)}
        zips = [file for file in waiting if file.name.lower().endswith(".zip") and not file.refusal]
        waiting = []
        if done.issuperset(course.modules):
            break
        for file in zips[:zips_left]:
            zips_left -= 1
            prefix = f"{file.name}/" if len(zips) > 1 else ""
            try:
                waiting += without_grader([replace(each, name=prefix + each.name) for each in files_in_zip(file)])
            except Refused as error:
                problems.append(Note("zip_refused", why=str(error)))
    submission.notes += problems[:5]
    return sorted(sources, key=lambda source: source.name), seen


def refusal_of(file: File) -> Note:
    """Say why a file is not read."""
    return Note("file_refused", file=file.name, why=file.refusal)


def without_grader(files: list[File]) -> list[File]:
    """Leave out the copy of the grader that came in the students' download."""
    mark = "grader/rubric.py"
    copies = tuple(file.name.removesuffix("rubric.py") for file in files if file.name.endswith(mark))[:10]
    return [file for file in files if not file.name.startswith(copies)]


def keep_within(files: list[File], limits: Limits) -> None:
    """Refuse Python files that are too many, too large or too deep, before any is read."""
    if len(files) > limits.files:
        raise Refused(f"It holds {len(files)} Python files; the limit is {limits.files}.")
    for file in files:
        if file.size > limits.file_mb * MB:
            raise Refused(f"'{file.name}' is larger than the limit of {limits.file_mb:g} MB.")
        if file.name.count("/") > limits.folder_depth:
            raise Refused(f"'{file.name}' lies deeper than the limit of {limits.folder_depth} folders.")
    if sum(file.size for file in files) > limits.submission_mb * MB:
        raise Refused(f"Its Python files are larger in all than the limit of {limits.submission_mb:g} MB.")


def is_untouched(source: Source, course: Course) -> bool:
    """Return whether a file is a part of the starter with every task still a stub."""
    module = source.stem.lower()
    return module in course.modules and len(STUB.findall(source.data)) >= len(course.part(module).tasks)


def choose(module: str, sources: list[Source], course: Course, submission: Submission) -> None:
    """Settle which file is this module, or why none is."""
    exact = f"{course.assignment.package}/{module}.py"
    named = [source for source in sources if source.stem.lower() == module]
    named = [source for source in named if not is_untouched(source, course)] or named[:1]
    named.sort(key=lambda source: (not f"/{source.name}".endswith(f"/{exact}"), len(source.name)))
    different = list({tuple(source.data.splitlines()): source for source in reversed(named)}.values())
    different.sort(key=named.index)
    best = [source for source in different if f"/{source.name}".endswith(f"/{exact}")]
    tops = {source.name: source.name.removesuffix(exact) for source in best}  # one may hold the rest, as backups
    best = [source for source in best if all(top.startswith(tops[source.name]) for top in tops.values())] or best
    if not named:
        others = [source.name.rpartition("/")[2] for source in sources]
        others = [
            name
            for name in others
            if not name.startswith(("test", "main.", *(f"{part}.py" for part in course.assignment.parts)))
        ]
        submission.absent[module] = Note("not_found", module=module, near=near_match(f"{module}.py", others))
    elif len(different) > 1 and len(best) != 1:
        names = listed([source.name for source in different])
        submission.notes.append(Note("two_candidates", module=module, files=names))
        submission.absent[module] = submission.notes[-1]
    else:
        chosen = submission.modules[module] = (best or different)[0]
        if len(different) > 1:
            passed_over = listed([source.name for source in different if source is not chosen])
            submission.notes.append(Note("preferred", file=chosen.name, module=module, others=passed_over))
        elif chosen.name not in (exact, f"{module}.py"):
            submission.notes.append(Note("graded_as", file=chosen.name, module=module))


def add_helpers(sources: list[Source], course: Course, submission: Submission) -> None:
    """Add every other file, named from the nearest folder that it shares with a chosen one."""
    folders = [source.folder for source in submission.modules.values()]
    bases = {folder[:depth] for folder in folders for depth in range(len(folder) + 1)}
    for source in sorted(sources, key=lambda source: (source.folder not in folders, len(source.name))):
        shared = [len(base) for base in bases if source.folder[: len(base)] == base]
        if shared and source.stem and source.stem.lower() not in course.modules:
            submission.modules.setdefault(".".join([*source.folder[max(shared) :], source.stem]), source)
