"""Read a date and a time as people type them and platforms write them: whole, or not at all."""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime

WANTED = 'a date and a time, such as "2026-03-04 23:59" or "4 Mar 2026 11:59pm"'
WHOLE = f"{WANTED}, on a real day, with no part left out and any zone as a number such as -05:00"
CLOCK = re.compile(
    r"""(?: ^ | (?<=[\s,]) | (?<=\d)t )
    (?P<hour>\d\d?) (?: [:.h](?P<minute>[0-5]\d) (?: :(?P<second>[0-5]\d) (?:[.,]\d+)? )? | (?=\s?[ap]\.?m) )
    (?: \s? (?P<half>[ap]) \.?m\.? )?
    (?: \s? (?P<zone> z | utc | gmt | (?P<hours>[-+](?:0\d|1[0-4])) (?: :? (?P<minutes>00|30|45) )? ) )?
    (?= $ | [\s,] )""",
    re.VERBOSE,
)
FILLER = re.compile(r"[\s,./-]+|\b(?:at|on|of|the)\b|(?<=\d)(?:st|nd|rd|th)\b")
MONTHS = {"sept": 9} | {
    name.lower(): month
    for month in range(1, 13)
    for name in (f"{month}", f"{month:02}", calendar.month_abbr[month], calendar.month_name[month])
}
WEEKDAYS = [name.lower() for name in calendar.day_name]


def read_time(text: str) -> datetime:
    """Return the one time that a text gives, or raise a ValueError that says what it must be."""
    text = " ".join(text.lower().split())
    if not (clock := CLOCK.search(text)):
        raise ValueError(WHOLE)
    parts, hour = clock.groupdict("00"), int(clock["hour"])
    if hour not in (range(1, 13) if clock["half"] else range(24)):
        raise ValueError(f"{WANTED}, from 00:00 to 23:59, or with an hour from 1 to 12 before am or pm")
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    zone = f"{clock['hours'] or '+00'}:{parts['minutes']}" if clock["zone"] else ""
    day = _date_in(CLOCK.sub(" ", text, count=1))
    return datetime.fromisoformat(f"{day} {hour:02}:{parts['minute']}:{parts['second']}{zone}")


def _date_in(text: str) -> date:
    """Return the one date that uses every word of a text."""
    words = FILLER.sub(" ", text).split()
    weekdays = {word: day for word in words for day in WEEKDAYS if len(word) > 2 and day.startswith(word)}
    words = [word for word in words if word not in weekdays]
    readings = set()
    for order in (words, words[::-1], words[2:] + words[:2]):
        if parts := re.fullmatch(r"(?:20)?(\d\d) (\w+) (\d\d?)", " ".join(order)):
            with suppress(ValueError, KeyError):
                readings.add(date(2000 + int(parts[1]), MONTHS[parts[2]], int(parts[3])))
    if not readings:
        raise ValueError(WHOLE)
    day, *others = readings
    if others:
        raise ValueError(f"{WANTED}, with the year in full, and so that the day and the month cannot be swapped")
    if set(weekdays.values()) - {WEEKDAYS[day.weekday()]}:
        raise ValueError(f"{WANTED}, with the right day of the week ({day} is a {day:%A})")
    return day
