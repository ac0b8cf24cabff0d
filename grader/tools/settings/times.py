"""Read a date and a time as people type them and platforms write them: whole, or not at all."""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime, time
from functools import lru_cache

WANTED = 'a date and a time, such as "2026-03-04 23:59" or "4 Mar 2026 11:59pm"'
CLOCK = re.compile(
    r"""(?: ^ | (?<=[\s,]) | (?<=\d)t )
    (?P<hour>\d\d?) (?: [:.h](?P<minute>\d\d) (?: :(?P<second>\d\d) (?:[.,]\d+)? )? | (?=\s?[ap]\.?m) )
    (?: \s? (?P<half>[ap]) \.?m\.? )?
    (?: \s? (?P<zone> z | utc | gmt | [-+] (?:0\d|1[0-4]) (?: :? (?:00|30|45) )? ) )?
    (?= $ | [\s,] )""",
    re.VERBOSE,
)
FILLER = re.compile(r"[\s,./-]+|\b(?:at|on|of|the)\b|(?<=\d)(?:st|nd|rd|th)\b")
ORDERS = [f"{year} {month} %d" for year in ("%Y", "%y") for month in ("%m", "%b", "%B")]
ORDERS += [f"%d {month} {year}" for year in ("%Y", "%y") for month in ("%m", "%b", "%B")]
ORDERS += [f"{month} %d {year}" for year in ("%Y", "%y") for month in ("%m", "%b", "%B")]
WEEKDAYS = [name.lower() for name in calendar.day_name]


@lru_cache(maxsize=256)
def read_time(text: str) -> datetime:
    """Return the time that a text gives. If it gives none or could give two, a ValueError says what it must be."""
    text = " ".join(text.lower().split())
    clock = CLOCK.search(text)
    if not clock:
        raise ValueError(f"{WANTED}, with no part left out and any zone as a number such as -05:00")
    rest = f"{text[: clock.start()]} {text[clock.end() :]}"
    return datetime.combine(_date_in(rest), _time_in(clock))


def _time_in(clock: re.Match[str]) -> time:
    """Return the time of day, with its zone if it has one."""
    hour, zone = int(clock["hour"]), clock["zone"] or ""
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(f"{WANTED}, with an hour from 1 to 12 before am or pm")
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    if zone:
        zone = "+00:00" if zone.isalpha() else f"{zone[:3]}:{zone[3:].lstrip(':') or '00'}"
    try:
        return time.fromisoformat(f"{hour:02}:{clock['minute'] or '00'}:{clock['second'] or '00'}{zone}")
    except ValueError:
        raise ValueError(f"{WANTED}, with a time of day from 00:00 to 23:59") from None


def _date_in(text: str) -> date:
    """Return the one date that uses every word of a text."""
    words = FILLER.sub(" ", re.sub(r"\bsept\b", "sep", text)).split()
    weekdays = {word: day for word in words for day in WEEKDAYS if len(word) > 2 and day.startswith(word)}
    words = [word for word in words if word not in weekdays]
    readings = set()
    for order in ORDERS:
        with suppress(ValueError):
            readings.add(datetime.strptime(" ".join(words), order).date())
    if len({reading.year for reading in readings}) > 1:
        raise ValueError(f"{WANTED}, with the year in full")
    if len(readings) > 1:
        raise ValueError(f"{WANTED}, in which the day and the month cannot be swapped")
    if not readings or not 1971 <= min(readings).year <= 2999:
        raise ValueError(f"{WANTED}, on a real day, with no part left out and any zone as a number such as -05:00")
    (day,) = readings
    if set(weekdays.values()) - {WEEKDAYS[day.weekday()]}:
        raise ValueError(f"{WANTED}, with the right day of the week ({day} is a {day:%A})")
    return day
