"""Settle which of a student's files is which module: by its name, or else by what it defines."""

from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import replace
from os.path import commonprefix
from pathlib import Path

from ...rubric import Part
from ..model.course import Course
from ..model.errors import Refused, UsageError
from ..model.note import Note
from ..model.submission import Submission
from ..worker.importing.describe import near_match
from .contents import Contents
from .files import File, files_at
from .source import Candidate, stem_of

MOST_NOTES = 5  # on files that were not read


def read_submission(path: Path, course: Course) -> Submission:
    """Return the submission in a folder, an archive or a single file."""
    if not path.exists():
        raise UsageError(f"No such file or folder: {path}")
    package = course.assignment.package
    is_package = path.resolve().name == package and path.is_dir() and not (path / package).exists()
    prefix = f"{package}/" if is_package else ""
    return gather((replace(file, name=prefix + file.name) for file in files_at(path)), course)


def gather(files: Iterable[File], course: Course) -> Submission:
    """Return the submission among some files. One that cannot be used says why; only the machine's fault is raised."""
    try:
        contents = Contents(files, course)
    except Refused as refusal:
        note = Note("refused", why=refusal.args[0])
        return Submission(absent=dict.fromkeys(course.modules, note), notes=[note])
    unread = contents.unread | contents.unread_others
    submission = Submission(notes=[unread[name] for name in sorted(unread)[:MOST_NOTES]])
    for part in contents.parts:
        choose(part, contents, submission)
    note_what_is_missing(contents, submission)
    add_helpers(contents, submission)
    for name, data in course.assignment.given_files().items():  # every run uses its own copy of these
        theirs = submission.modules.get(name.removesuffix(".py"))
        if name.endswith(".py") and theirs and theirs.data.split() != data.split():
            submission.notes.append(Note("given_changed", file=theirs.name))
    return submission


def choose(part: Part, contents: Contents, submission: Submission) -> None:
    """Settle which file is a part's module, or why none is."""
    module, usual = part.name, f"{contents.course.assignment.prefix}{part.name}.py"
    named = sorted(contents.named(part), key=lambda source: (not ends_in(source, usual), len(source.name)))
    defining = contents.defining(part)
    named_work = [source for source in named if not source.is_untouched(part)]
    other_work = [source for source in defining if not source.is_untouched(part)]
    candidates = distinct(named_work or other_work or named[:1] or defining[:1])
    best = candidates if len(candidates) == 1 else in_usual_place(candidates, usual)
    if not candidates:
        submission.absent[module] = why_absent(module, contents)
    elif len(best) != 1:
        note = Note("two_candidates", module=module, files=listed([source.name for source in candidates]))
        submission.notes.append(note)
        submission.absent[module] = note
    else:
        chosen = submission.modules[module] = best[0]
        # A file of the right name may just import its work from a helper, which is then no rival.
        rivals = other_work if any(map(chosen.defines, part.tasks)) else []
        passed_over = distinct([chosen, *candidates, *rivals])[1:]
        submission.notes += notes_on(chosen, passed_over, part, usual)


def ends_in(source: Candidate, path: str) -> bool:
    """Return whether these are the last steps of a file's path."""
    return f"/{source.name}".endswith(f"/{path}")


def distinct(sources: list[Candidate]) -> list[Candidate]:
    """Return the first of each set of copies. A notebook and its export are copies if only comments and gaps differ."""
    if len(sources) < 2:
        return sources
    with_notebook = any(source.is_notebook for source in sources)
    firsts: dict[bytes, Candidate] = {}
    for source in sources:
        lines = source.data.removeprefix(BOM_UTF8).splitlines()
        if with_notebook:
            lines = [line for line in lines if line.strip() and not line.startswith(b"#")]
        firsts.setdefault(b"\n".join(lines), source)
    return list(firsts.values())


def in_usual_place(candidates: list[Candidate], usual: str) -> list[Candidate]:
    """Return the candidates at the path that the starter has. One whose folder holds the rest, as backups, wins."""
    placed = [source for source in candidates if ends_in(source, usual)]
    shared = commonprefix([source.name.removesuffix(usual) for source in placed])
    return [source for source in placed if source.name == shared + usual] or placed


def notes_on(chosen: Candidate, passed_over: list[Candidate], part: Part, usual: str) -> list[Note]:
    """Return what a student should know of the file that is graded as a part."""
    notes = []
    if passed_over:
        others = listed([source.name for source in passed_over])
        notes.append(Note("preferred", file=chosen.name, module=part.name, others=others))
    elif chosen.name not in (usual, f"{part.name}.py"):
        notes.append(Note("notebook" if chosen.is_notebook else "graded_as", file=chosen.name, module=part.name))
    for name in sorted({task.target.cls for task in part.tasks} - {""}):
        if theirs := chosen.class_in_other_case(name):
            notes.append(Note("class_case", file=chosen.name, theirs=theirs, name=name))
    return notes


def why_absent(module: str, contents: Contents) -> Note:
    """Return why no file is this module: one of its name could not be read, or there is none."""
    for name, note in sorted(contents.unread.items()):
        if stem_of(name, module).lower() == module.lower():
            return note
    assignment = contents.course.assignment
    unlikely = ("test", "main.", *(f"{name}.py" for name in (assignment.package, *assignment.parts)))
    names = [source.name.rpartition("/")[2] for source in contents.python]
    near = near_match(f"{module}.py", [name for name in names if not name.startswith(unlikely)])
    return Note("not_found", module=module, near=near)


def note_what_is_missing(contents: Contents, submission: Submission) -> None:
    """Tell staff of a graded module that is not there, or that nothing is, unless a note already says why."""
    course = contents.course
    missing = [f"{module}.py" for module, note in submission.absent.items() if note.kind == "not_found"]
    if submission.modules:
        if graded := [name for name in missing if name.removesuffix(".py") in course.parts]:
            submission.notes.append(Note("missing", wanted=" and ".join(graded)))
    elif not submission.notes:
        found = listed([file.name for file in contents.files]) or "no files"
        submission.notes.append(Note("nothing", wanted=" and ".join(missing), found=found))


def add_helpers(contents: Contents, submission: Submission) -> None:
    """Add every other Python file, named from the nearest folder that it shares with a chosen one, and the aliases."""
    chosen = dict(submission.modules)
    taken = {module.lower() for module in contents.course.modules}
    folders = [source.folder for source in chosen.values()]
    bases = {folder[:depth] for folder in folders for depth in range(len(folder) + 1)}
    for source in sorted(contents.python, key=lambda source: (source.folder not in folders, len(source.name))):
        if not source.stem or stem_of(source.name, *taken).lower() in taken:
            continue
        shared = [len(base) for base in bases if source.folder[: len(base)] == base]
        same = [module for module, each in chosen.items() if each.data == source.data and source.data.strip()]
        if same:  # it is a module already, and must not be run a second time under its own name
            submission.aliases.setdefault(source.stem, same[0])
        elif shared:
            submission.modules.setdefault(".".join([*source.folder[max(shared) :], source.stem]), source)
    for module, file in chosen.items():
        stem = stem_of(file.name)
        if stem and stem not in submission.modules and stem.lower() not in taken - {module.lower()}:
            submission.aliases.setdefault(stem, module)


def listed(names: list[str]) -> str:
    """Return a few names in quotes."""
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(f"'{name}'" for name in sorted(names)[:5]) + more
