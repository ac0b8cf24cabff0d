"""Compare a Moodle worksheet's times with the downloads', so that old never replaces new.

The worksheet's times are in the teacher's language, and in the course's `timezone`.
"""

import re
import zipfile
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from pathlib import Path
from statistics import median_low
from zoneinfo import ZoneInfo

from ...settings.times import read_time
from .concerns import concern
from .downloads import Download
from .gradebook import Found, Gradebook

# With no zone known, these give the earliest and the latest moment that a time can be.
EASTERNMOST, WESTERNMOST = timezone(timedelta(hours=14)), timezone(timedelta(hours=-12))
MINUTE = timedelta(minutes=1)


def compare_times(download: Download, book: Gradebook, matches: dict[str, Found], zone_name: str) -> None:
    """Set each row's `as_of`, and hold those who handed in after the download was made."""
    zone = ZoneInfo(zone_name) if zone_name else None
    saved = _saved_at(Path(book.sheet.name))
    for row in book.rows:
        if row.work:
            row.work.saved = saved.timestamp()
        if (column := book.changed_at) is not None:
            row.as_of = _known_until(row.cells[column].strip(), zone, saved if book.is_as_downloaded else None)
    handed_in = {}
    for id, rows in matches.items():
        if isinstance(rows, list) and rows[0].work and (time := _moment(rows[0].work.time)):
            handed_in[id] = time.replace(tzinfo=zone or EASTERNMOST)
    if handed_in and (made := _made_by(download.path, sorted(handed_in.values()))):
        for student in download.students:
            if handed_in.get(student.id, made) > made:
                student.concerns.append(concern("old_download", time=f"{handed_in[student.id]:%Y-%m-%d %H:%M}"))


def moved_on(times: list[tuple[str, str]]) -> set[tuple[str, str]]:
    """Return those (earlier, present) times of unchanged work that no change of zone explains."""
    moments = [(pair, _moment(pair[0]), _moment(pair[1])) for pair in times]
    shifts = {pair: now - then for pair, then, now in moments if then and now and not (then.tzinfo or now.tzinfo)}
    least = min(shifts.values(), default=timedelta(0))
    is_of_zone = len(times) > 1 and abs(least) <= timedelta(hours=26)  # a zone moves them all
    return {pair for pair, shift in shifts.items() if shift > (least if is_of_zone else timedelta(0))}


def _made_by(path: Path, handed_in: list[datetime]) -> datetime | None:
    """Return a time after which no work can be in a zip: its own, or that of its newest file.

    A zip that was made again may have any times, so one that rules out the class's work is ignored.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            newest = datetime(*max(info.date_time for info in archive.infolist()), tzinfo=WESTERNMOST)
    except (OSError, ValueError, zipfile.BadZipFile):  # such as a folder
        return None
    limits = [(_saved_at(path), handed_in[0]), (newest, median_low(handed_in))]
    return min((limit for limit, earliest in limits if limit >= earliest), default=None)


def _known_until(cell: str, zone: tzinfo | None, downloaded: datetime | None) -> str | None:
    """Return the time for Moodle's import, which skips a grade that has changed since.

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
    """Read a time as Moodle writes it in any language, with the month by name."""
    with suppress(ValueError):
        return read_time(text)
    if len(text) > 100 or not re.search(r"[^\W\dapmAPM]", text):  # numbers may be swapped
        return None
    from dateparser import parse  # type: ignore[import-untyped]

    found = parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    is_whole = found and f"{found.year}" in text and re.search(rf"\d[:.h]{found.minute:02}\b", text, re.ASCII)
    return found if is_whole else None


def _saved_at(path: Path) -> datetime:
    """Return when a file was last written, which is no earlier than it was downloaded."""
    return datetime.fromtimestamp(path.stat().st_mtime, timezone.utc)
