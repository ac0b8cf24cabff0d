"""Write a build to a folder or a zip. It replaces only an earlier build that nobody has changed."""

import argparse
import io
import zipfile
from hashlib import sha256
from pathlib import Path

from ...engine.front.cli import save
from ...engine.intake.submission import listed
from ...engine.model.errors import UsageError
from ...engine.report.harmless import harmless_line
from ..handout.handout import handout_files
from ..handout.pages import render
from ..handout.points import in_words
from ..key.vetting import vet
from ..settings.config import course_of
from .gradescope import gradescope_files
from .package import RECORD, built_in
from .starter import starter
from .student import student_files

ADVICE = "Nothing was written. Move it away, or choose another --out."
BUILDS = {
    "starter": starter,
    "handout": lambda course: render(handout_files(course)),
    "student": student_files,
    "gradescope": gradescope_files,
}


def build(options: argparse.Namespace) -> int:
    """Make one of the builds, and return the exit status."""
    course, kind, out = course_of(options), options.kind, options.out
    vet(course)
    try:
        if kind in ("student", "gradescope"):
            check_zip(out)
            save(out, zipped(BUILDS[kind](course)))
        else:
            write_folder(out, BUILDS[kind](course))
    except OSError as error:
        raise UsageError(f"Cannot build {out}: {error.strerror}: {error.filename}") from None
    points = in_words(course.max_score)
    if bonus := sum(course.points_of(task) for task in course.tasks if task.bonus):
        points += f", and {in_words(bonus, bonus=True)}"
    print(harmless_line(f"Wrote {out} ({', '.join(course.parts)}; {points})."))
    return 0


def checksum(content: bytes) -> str:
    """Return a text that changes whenever the content does."""
    return sha256(content).hexdigest()


def write_folder(out: Path, files: dict[str, bytes]) -> None:
    """Write the files, and remove any that the last build wrote and this one lacks."""
    built = built_in(out)
    there = [name for name in files | built if (out / name).exists()]
    found = {name: checksum((out / name).read_bytes()) for name in there}
    wanted = {name: checksum(content) for name, content in sorted(files.items())}
    edited = [name for name in there if found[name] not in (wanted.get(name), built.get(name))]
    if lost := [name for name in edited if name in files]:
        raise UsageError(f"{out} holds work that this build would replace: {listed(lost)}. {ADVICE}")
    for name, content in files.items():
        if found.get(name) != wanted[name]:
            save(out / name, content)
    for name in there:
        if name not in files and name not in edited:
            (out / name).unlink()
    ours = [name for name in wanted if name in built or name not in found]
    save(out / RECORD, "".join(f"{wanted[name]}  {name}\n" for name in ours))


def seal(archive: zipfile.ZipFile) -> bytes:
    """Return the comment that marks a zip as a build that has not been changed."""
    contents = [(info.filename, info.CRC) for info in archive.infolist()]
    return f"Made by grader build: {checksum(ascii(contents).encode())[:16]}".encode()


def check_zip(out: Path) -> None:
    """Refuse a path that holds anything but an earlier build."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise UsageError(f"--out must name a .zip file, not {out}")
    if out.is_file() and out.stat().st_size:
        try:
            with zipfile.ZipFile(out) as archive:
                ours = archive.comment == seal(archive)
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            ours = False
        if not ours:
            raise UsageError(f"{out} is not an earlier build, or has been changed since. {ADVICE}")


def zipped(files: dict[str, bytes]) -> bytes:
    """Return a zip that depends on its files alone: not on the clock, the user or the system."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in sorted(files.items()):
            info = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            info.create_system = 3  # Unix, so that the mode counts
            info.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
        archive.comment = seal(archive)
    return stream.getvalue()
