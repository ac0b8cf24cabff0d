"""List the files of a zip or a tar without unpacking it, whether it lies on disk or in another archive.

Files are listed in the archive's own order. Read them in that order, and a packed stream is gone through once.
"""

import io
import stat
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import PureWindowsPath
from typing import Any

from ..model.errors import Refused
from ..model.note import Note
from .files import ENVIRONMENT_MARKS, ENVIRONMENT_PARTS, MB, File, is_clutter, refused_on_error

MOST_INDEX = 100 * MB  # a zip's list of its files, which is held in memory: about 700,000 names
MOST_TAR_ENTRIES = 500_000  # a tar has no such list, so even what is ignored must be gone through
UTF8_FLAG = 0x800


class Bounded(io.BufferedReader):
    """An archive's bytes, of which no header can have more than MOST_INDEX read into memory at once."""

    def __init__(self, stream: Any, name: str) -> None:
        super().__init__(stream)
        self.too_much = Note("archive_index", file=name, most=MOST_INDEX // MB)

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > MOST_INDEX:
            raise Refused(self.too_much)
        return super().read(size)

    def __del__(self) -> None:
        self.close()


def files_in_archive(file: File, spend: Callable[[int], None]) -> list[File]:
    """List a student's zip or tar. `spend` is told of the bytes to be gone through, and may refuse them."""
    spend(file.size)
    if file.name.lower().endswith(".zip"):
        with refused_on_error("damaged_zip", file.name):
            return own_files(zip_entries(Bounded(file.open(), file.name)))
    with refused_on_error("damaged_tar", file.name):
        return own_files(tar_entries(file, spend))


def class_zip(file: File) -> tuple[list[File], set[str]]:
    """Return the files in a class's zip, of any size, and all its folders, even those with nothing to read."""
    with refused_on_error("damaged_zip", file.name):
        entries = zip_entries(file.path or file.open())
    return own_files(entries), {entry.name.removeprefix("./").rpartition("/")[0] for entry in entries}


def zip_entries(stream: Any) -> list[File]:
    """Return every entry of a zip. It stays open while any of them is kept."""
    archive, entries = zipfile.ZipFile(stream), []
    for info in sorted(archive.infolist(), key=lambda info: info.header_offset):
        name, refusal = info.filename, ""
        if not info.flag_bits & UTF8_FLAG:
            with suppress(UnicodeError):  # macOS and Linux write UTF-8 without saying so
                name = name.encode("cp437").decode()
        if stat.S_ISLNK(info.external_attr >> 16):
            refusal = "link"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "unusual_packing"  # zipfile cannot bound what the others unpack to
        entries.append(File(name.replace("\\", "/"), info.file_size, partial(archive.open, info), refusal))
    return entries


def tar_entries(file: File, spend: Callable[[int], None]) -> list[File]:
    """Return every entry of a tar, packed with gzip or not. Its ending does not say which: Safari unpacks it."""
    import gzip
    import tarfile

    stream = Bounded(file.open(), file.name)
    if stream.peek(2).startswith(b"\x1f\x8b"):
        stream = Bounded(gzip.GzipFile(fileobj=stream), file.name)
        while piece := stream.read(MB):  # to its end, which alone has its checksum
            spend(len(piece))
        stream.seek(0)
    archive: Any = tarfile.TarFile(fileobj=stream, encoding="utf-8", errors="replace")
    entries = []
    for count, member in enumerate(archive, 1):
        if count > MOST_TAR_ENTRIES:
            raise Refused(Note("tar_entries", file=file.name, most=MOST_TAR_ENTRIES))
        refusal = ""
        if member.issym() or member.islnk():
            refusal = "link"
        elif not member.isfile() or member.issparse():
            refusal = "special_file"
        if not member.isdir():
            entries.append(File(member.name, member.size, partial(archive.extractfile, member), refusal))
    return entries


def own_files(entries: list[File]) -> list[File]:
    """Return an archive's entries less folders, clutter and virtual environments. Any that points out is refused."""
    marks = (f"/{entry.name}".lower().partition(f"/{mark}") for entry in entries for mark in ENVIRONMENT_MARKS)
    environments = {folder for folder, mark, _ in marks if mark}
    files = []
    for entry in entries:
        steps = entry.name.split("/")
        if not steps[-1] or any(map(is_clutter, steps)) or in_environment(steps, environments):
            continue
        refusal = "path_out" if ".." in steps or PureWindowsPath(entry.name).anchor else entry.refusal
        files.append(File(entry.name.removeprefix("./"), entry.size, entry.open, refusal))
    return files


def in_environment(steps: list[str], environments: set[str]) -> bool:
    """Return whether a path in an archive is a part of the environment in one of these folders."""
    parts = (depth for depth, step in enumerate(steps[:20]) if step.lower() in ENVIRONMENT_PARTS)
    return any("/".join(["", *steps[:depth]]).lower() in environments for depth in parts)
