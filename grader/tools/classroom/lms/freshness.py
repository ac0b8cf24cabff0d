"""Compare the times in Moodle's worksheet with the time of each download, so that nothing older replaces the newer.

The worksheet's times are in the teacher's own language, and on the clocks of the course's `timezone`.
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

# Where the zone is not known, a time is no earlier than on the first of these clocks, and no later than on the second.
EASTERNMOST, WESTERNMOST = timezone(timedelta(hours=14)), timezone(timedelta(hours=-12))
MINUTE = timedelta(minutes=1)


def compare_times(download: Download, book: Gradebook, matches: dict[str, Found], zone_name: str) -> None:
    """Note until when each row's grade is known, and hold those who handed in again after the download was made."""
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
    """Given a class's earlier and present times for the same files, return those that no change of zone explains."""
    moments = [(pair, _moment(pair[0]), _moment(pair[1])) for pair in times]
    shifts = {pair: now - then for pair, then, now in moments if then and now and not (then.tzinfo or now.tzinfo)}
    least = min(shifts.values(), default=timedelta(0))
    of_the_zone = least if len(times) > 1 and abs(least) <= timedelta(hours=26) else timedelta(0)  # it moves them all
    return {pair for pair, shift in shifts.items() if shift > of_the_zone}


def _made_by(path: Path, handed_in: list[datetime]) -> datetime | None:
    """Return a time after which no work can be in a zip: when it was saved, or when its newest file was uploaded.

    A zip that someone has made again may have any times. Those that would rule out the class's own work are ignored.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            newest = datetime(*max(info.date_time for info in archive.infolist()), tzinfo=WESTERNMOST)
    except (OSError, ValueError, zipfile.BadZipFile):  # such as a folder
        return None
    limits = [(_saved_at(path), handed_in[0]), (newest, median_low(handed_in))]
    return min((limit for limit, earliest in limits if limit >= earliest), default=None)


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
