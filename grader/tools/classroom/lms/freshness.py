"""Compare the times in Moodle's worksheet with the time of each download, so that nothing older replaces the newer.

The worksheet's times are in the teacher's own language, and on the clocks of the course's `timezone`.
"""

import re
import zipfile
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from pathlib import Path
from zoneinfo import ZoneInfo

from ...settings.times import read_time
from .concerns import concern
from .downloads import Download
from .gradebook import Gradebook
from .matching import Matching

# Where the zone is not known, a time is no earlier than on the first of these clocks, and no later than on the second.
EASTERNMOST, WESTERNMOST = timezone(timedelta(hours=14)), timezone(timedelta(hours=-12))
MINUTE = timedelta(minutes=1)


def compare_times(download: Download, book: Gradebook, matching: Matching, zone_name: str) -> None:
    """Note until when each row's grade is known, and hold those who handed in again after the download was made."""
    zone = ZoneInfo(zone_name) if zone_name else None
    if (column := book.layout.changed_at) is not None:
        downloaded = _saved_at(Path(book.sheet.name)) if book.layout.is_as_downloaded else None
        for row in book.rows:
            row.as_of = _known_until(row.cells[column].strip(), zone, downloaded)
    if not download.path.is_file() or not any(row.work for row in book.rows):
        return
    handed_in = {}
    for id, rows in matching.rows.items():
        if rows[0].work and (time := _moment(rows[0].work.time)):
            handed_in[id] = time.replace(tzinfo=zone or EASTERNMOST)
    for limit in filter(None, [_saved_at(download.path), _newest_in(download.path)]):
        later = [each for each in download.students if each.id in handed_in and handed_in[each.id] > limit]
        if 2 * len(later) <= len(handed_in):  # otherwise the zip was made again, and its times mean nothing
            for student in later:
                student.concerns.append(concern("old_download", time=f"{handed_in[student.id]:%Y-%m-%d %H:%M}"))


def _known_until(cell: str, zone: tzinfo | None, downloaded: datetime | None) -> str | None:
    """Return the time for Moodle's import to go by: it skips a grade that changed more than a minute later.

    Moodle writes the cell in the teacher's language and zone, and reads it as English in the server's zone.
    So it is written again in numbers, with an offset.
    """
    if cell in ("", "-"):
        return cell
    limits = [downloaded - MINUTE] if downloaded else []
    if (zone or downloaded) and (changed := _moment(cell)):
        limits.append(changed.replace(tzinfo=changed.tzinfo or zone or WESTERNMOST, fold=1))
    return min(limits).isoformat(timespec="seconds") if limits else None


@lru_cache(maxsize=256)
def _moment(text: str) -> datetime | None:
    """Read a time as Moodle writes it in any language, with the day of the week and the month by name."""
    with suppress(ValueError):
        return read_time(text)
    if len(text) > 100 or not re.search(r"[^\W\dapmAPM]", text):  # in numbers alone, day and month may be swapped
        return None
    from dateparser import parse  # type: ignore[import-untyped]

    found = parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    is_whole = found and f"{found.year}" in text and re.search(rf"\d[:.h]{found.minute:02}\b", text, re.ASCII)
    return found if is_whole else None


def _saved_at(path: Path) -> datetime:
    """Return when a file was last written, which is no earlier than it was downloaded."""
    return datetime.fromtimestamp(path.stat().st_mtime, timezone.utc)


def _newest_in(path: Path) -> datetime | None:
    """Return the latest moment at which the newest file in a zip can have been uploaded."""
    with suppress(zipfile.BadZipFile, ValueError), zipfile.ZipFile(path) as archive:
        return datetime(*max(info.date_time for info in archive.infolist()), tzinfo=WESTERNMOST)
    return None
