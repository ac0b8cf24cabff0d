"""Dates as people type them, late days by the course's clocks, and the penalty on Gradescope."""

import json
from dataclasses import replace
from datetime import datetime

import pytest
import shop
from invented_class import COURSE

from grader.engine.front.judge import with_session
from grader.engine.intake.submission import read_submission
from grader.engine.running.launcher import Launcher
from grader.tools.build.autograder import to_results
from grader.tools.build.gradescope_late import lateness_of
from grader.tools.classroom.lms.entries import Student
from grader.tools.classroom.lms.layout import Work
from grader.tools.classroom.marks.lateness import lateness_of as class_lateness
from grader.tools.classroom.marks.table import Mark
from grader.tools.key.answer_key import AnswerKey
from grader.tools.settings.late import days_late, penalty_for
from grader.tools.settings.times import read_time

NEW_YORK = replace(COURSE, timezone="America/New_York", percent_per_day=10)


@pytest.mark.parametrize(
    "text",
    [
        "2026-11-01 8pm",
        "1 Nov 2026 20:00",
        "Nov 1, 2026 8:00 PM",
        "2026/11/01 20:00:00",
        "Sunday, 1 November 2026, 8 PM",
    ],
)
def test_a_date_is_read_however_it_is_typed(text):
    assert read_time(text) == datetime(2026, 11, 1, 20)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("11/1/2026 20:00", "swapped"),
        ("01.11.2026 20:00", "swapped"),
        ("13/4/26 20:00", "year in full"),
        ("2026-11-01", "no part left out"),
        ("Nov 1 20:00", "no part left out"),
        ("2026-11-01 20:00 CST", "zone as a number"),
        ("2026-11-01 20:00 UTC+1", "zone as a number"),
        ("2026-11-01 20:00 GMT +1", "zone as a number"),
        ("46327.83", "a date and a time"),
    ],
)
def test_a_date_that_could_be_two_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_time(text)


@pytest.mark.parametrize(
    ("due", "submitted", "grace", "days"),
    [
        ("2026-03-04 23:59", "2026-03-04 23:59:59", 0, 0),
        ("2026-03-04 23:59", "2026-03-05 00:00:00", 0, 1),
        ("2026-03-04 23:59", "2026-03-05 00:14:59", 15, 0),
        ("2026-03-04 23:59", "2026-03-05 00:15:00", 15, 1),
        ("2026-03-04 23:59", "2026-03-05 23:59:59", 15, 1),
        ("2026-03-04 23:59", "2026-03-06 00:00:00", 15, 2),  # the grace lengthens no later day
        ("2026-03-07 23:59", "2026-03-09 03:59:59Z", 0, 1),  # a day of 23 hours
        ("2026-03-07 23:59", "2026-03-09 04:00:00Z", 0, 2),
        ("2026-10-31 20:00", "2026-11-02 01:00:59Z", 0, 1),  # a day of 25 hours
        ("2026-10-31 20:00", "2026-11-02 01:01:00Z", 0, 2),
        ("2026-11-01 20:00-05:00", "2026-11-01 20:01", 0, 1),  # a download's own time is on the course's clocks
        ("2026-11-01 01:30-04:00", "2026-11-01 01:10-05:00", 0, 1),  # later, though the clock shows less
        ("2026-03-08 01:50", "2026-03-08 03:05", 15, 0),
    ],
)
def test_days_are_counted_by_the_courses_clocks(due, submitted, grace, days):
    assert days_late(read_time(submitted), read_time(due), replace(NEW_YORK, grace_minutes=grace)) == days


def test_the_penalty_is_a_share_of_the_final_maximum_up_to_the_most():
    course = replace(NEW_YORK, by_hand={"style": 10}, percent_per_day=7.5, most_percent=20)
    assert [str(penalty_for(days, course)) for days in (0, 1, 2, 3)] == ["0.00", "8.25", "16.50", "22.00"]


@pytest.mark.parametrize(
    ("due", "work", "days", "cause"),
    [
        ("2026-11-01T01:30", Work("submitted", True, "1 November 2026, 1:10 AM", []), None, "Cannot tell"),
        ("2026-03-04T17:00", Work("submitted", True, "5. März 2026, 17:00", []), None, "Cannot tell"),
        ("2026-03-04T17:00", Work("submitted", True, "5 March 2026, 9:00 PM", ["9. März"]), None, "Cannot tell"),
        ("2026-03-04T17:00", Work("reopened", True, "9 March 2026, 9:00 PM", []), None, "Cannot tell"),
        ("2026-03-04T17:00", None, None, "Cannot tell"),
        ("", Work("submitted", True, "5 March 2026, 9:00 PM", []), None, "no due date"),
        ("2026-03-04T17:00", Work("submitted", False, "5 March 2026, 9:00 PM", []), 2, "may have a later due date"),
    ],
)
def test_lateness_that_is_in_doubt_needs_a_person(due, work, days, cause):
    found = class_lateness(Student("ada", "", []), work, Mark(), replace(NEW_YORK, due=due))
    assert found.days == days and cause in found.concerns[0].cause


def test_gradescope_takes_the_penalty_by_each_students_own_due_date(tmp_path):
    work = read_submission(shop.submission(tmp_path / "s", {"Item.cost": "return self.price"}), COURSE)
    with Launcher() as launcher:
        report = with_session(AnswerKey(COURSE, launcher), launcher, lambda session: session.grade(work))

    def results(created, *extensions, course=NEW_YORK):
        users = [{"name": "Ada"}, *({"assignment": {"due_date": due}} for due in extensions)]
        record = {"created_at": created, "assignment": {"due_date": "2026-03-07T20:59:00.000000-08:00"}, "users": users}
        (tmp_path / "metadata.json").write_text(json.dumps(record))
        found = json.loads(json.dumps(to_results(report, "visible", lateness_of(tmp_path / "metadata.json", course))))
        assert found["score"] == sum(test["score"] for test in found["tests"])
        return found

    monday = "2026-03-08T21:00:00.365935-07:00"  # midnight in New York, 23 hours and a minute after the due time
    late = results(monday)
    assert late["score"] == 74 and "Late by 2 days: handed in 2026-03-09 00:00" in late["output"]
    assert results("2026-03-07T20:59:59.900000-08:00")["score"] == 94
    assert results(monday, "2026-03-08T12:00:00-07:00", "2026-03-01T12:00:00-08:00")["score"] == 84
    assert results(monday, course=replace(NEW_YORK, due="2026-03-09T00:00"))["score"] == 94
    assert results("2026-04-08T21:00:00-07:00")["score"] == 0
    assert results(monday, course=COURSE)["score"] == 94
    unread = results(None)
    assert unread["score"] == 94 and "could not be read" in unread["output"]
