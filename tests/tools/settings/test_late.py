"""Dates as people type them, late days by the course's clocks, and the penalty on Gradescope."""

import json
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest
import shop
from hypothesis import given, settings
from hypothesis import strategies as st
from invented_class import ADA, COURSE, download, grade_class

from grader.engine.front.judge import with_session
from grader.engine.intake.submission import read_submission
from grader.engine.model.errors import GraderFault
from grader.engine.running.launcher import Launcher
from grader.tools.build.autograder import to_results
from grader.tools.build.gradescope_late import lateness_of
from grader.tools.classroom.lms.entries import Student
from grader.tools.classroom.lms.platforms.moodle import work_in
from grader.tools.classroom.marks.lateness import lateness_of as class_lateness
from grader.tools.key.answer_key import AnswerKey
from grader.tools.settings.scheme import Scheme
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
        "1 Nov 2026 8.00pm",
        "8:00\u202fp.m. on Sun the 1st of November, 2026",
        "Sun Nov 1 20:00:00 2026",
        "2026-11-01T20:00:00.000",
        "1-Nov-2026 20h00",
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
        ("2026-11-01 23:59 EST-5", "zone as a number"),
        ("2026-11-01 23:59 -5", "zone as a number"),
        ("2026-11-01 17:00-18:00", "zone as a number"),
        ("2026-11-01 20", "no part left out"),
        ("2026-11-01 20:00 21:00", "no part left out"),
        ("1 2 Nov 2026 20:00", "no part left out"),
        ("Monday 1 Nov 2026 20:00", "2026-11-01 is a Sunday"),
        ("31 Nov 2026 20:00", "real day"),
        ("2026-11-01 20:00 am", "hour from 1 to 12"),
        ("2026-11-01 24:00", "00:00 to 23:59"),
    ],
)
def test_a_date_that_could_be_two_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_time(text)


@settings(max_examples=150)
@given(
    time=st.datetimes(datetime(2020, 1, 1), datetime(2060, 1, 1)),
    date=st.sampled_from(["%Y-%m-%d", "%d %b %Y", "%A, %B %d, %Y", "%d.%m.%Y", "%m/%d/%Y", "%m/%d/%y"]),
    clock=st.sampled_from(["%H:%M", "%H.%M", "%I:%M %p", "%I.%M%p", "%H:%M:00"]),
    zone=st.sampled_from(["", "Z", " UTC", "-05:00", " +0530", "+01"]),
)
def test_a_time_is_read_just_as_it_was_meant_or_its_order_is_unclear(time, date, clock, zone):
    minutes = {"-05:00": -300, " +0530": 330, "+01": 60}.get(zone, 0)
    meant = time.replace(second=0, microsecond=0, tzinfo=timezone(timedelta(minutes=minutes)) if zone else None)
    try:
        assert read_time(time.strftime(f"{date} {clock}") + zone).isoformat() == meant.isoformat()
    except ValueError:
        assert date in ("%d.%m.%Y", "%m/%d/%Y", "%m/%d/%y") and time.day <= 12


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
    scheme = Scheme.of(replace(NEW_YORK, grace_minutes=grace))
    assert scheme.days_late(read_time(submitted), read_time(due)) == days


def test_the_penalty_is_a_share_of_the_final_maximum_up_to_the_most():
    course = Scheme.of(replace(NEW_YORK, by_hand={"style": 10}, percent_per_day=7.5, most_percent=20))
    assert [str(course.penalty_for(days)) for days in (0, 1, 2, 3)] == ["0.00", "8.25", "16.50", "22.00"]


def told(status, day="5 March 2026, 9:00 PM"):
    return work_in({"status": f"{status} -  - ", "last modified (submission)": day})


@pytest.mark.parametrize(
    ("due", "own", "work", "days", "kind"),
    [
        ("2026-11-01T01:30", "", told("Submitted - 5 mins late", "1 November 2026, 1:10 AM"), None, "time_unknown"),
        ("2026-03-04T17:00", "", told("Submitted - 1 day late", "5. März 2026, 17:00"), None, "time_unknown"),
        ("2026-03-04T17:00", "", told("Submitted - Extension granted until: 9. März"), None, "time_unknown"),
        ("2026-03-04T17:00", "", told("Reopened - 1 day 4 hours late"), None, "time_unknown"),
        ("2026-03-04T17:00", "", None, None, "time_unknown"),
        ("", "", told("Submitted - 1 day 4 hours late"), None, "time_unknown"),
        ("2026-03-04T17:00", "", told("Submitted - 1 day 4 hours late"), 2, None),
        ("2026-03-04T17:00", "", told("Submitted"), 2, "lateness_differs"),
        ("2026-03-04T17:00", "", told("Draft (not submitted) - Assignment is overdue by: 9 days"), 2, None),
        ("2026-03-04T22:00", "", told("Submitted - 1 day 4 hours late"), 1, "lateness_differs"),
        ("2026-03-05T22:00", "", told("Submitted - 5 mins late"), 0, "lateness_differs"),
        ("2026-03-05T21:00", "", told("Submitted - 30 secs late"), 0, None),
        ("2026-03-04T21:00", "", told("Submitted - 1 day late"), 1, None),
        ("2026-03-04T20:30", "", told("Submitted - 1 day late"), 2, None),  # Moodle leaves out the minutes
        ("2026-03-04T17:00", "2026-03-08 17:00", told("Submitted - 1 day 4 hours late"), 0, None),
        ("2026-03-04T17:00", "2025-03-08 17:00", told("Submitted - 1 day 4 hours late"), 363, "odd_due"),
        ("", "2026-02-08 17:00", told("Submitted - 1 day 4 hours late"), 26, "odd_due"),
        ("2026-03-04T17:00", "2027-03-05 17:00", told("Submitted - 1 day 4 hours late"), 0, "odd_due"),
    ],
)
def test_lateness_needs_a_person_only_if_it_is_in_doubt(due, own, work, days, kind):
    own_due = read_time(own) if own else None
    counted, doubt = class_lateness(Student("ada", "", []), work, own_due, Scheme.of(replace(NEW_YORK, due=due)))
    assert (counted, doubt and doubt.kind) == (days, kind)
    assert not kind or (doubt.blocking and doubt.detail)


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2026-03-04T23:59", "2026-03-05 00:30", 1),
        ("2026-03-04T23:59-05:00", "2026-03-05 01:30Z", 0),
        ("2026-03-04T23:59", "2026-03-04 20:30 -05:00", None),
        ("2026-03-04T23:59-05:00", "2026-03-05 00:30", None),
    ],
)
def test_without_a_timezone_only_times_of_one_kind_are_compared(due, submitted, days):
    student = Student("ada", "", [], submitted=read_time(submitted))
    assert class_lateness(student, None, None, Scheme.of(replace(COURSE, due=due)))[0] == days


def test_a_penalty_needs_a_timezone(tmp_path):
    work, config = download(tmp_path / "class.zip", "gradescope", [ADA]), "late.percent_per_day = 10"
    graded = grade_class(work, tmp_path / "out", "--due", "2026-03-04 23:59", config=config)
    built = shop.grader("build", "gradescope", "--config", tmp_path / "course.toml", "--out", tmp_path / "a.zip")
    assert [(done.returncode, "timezone =" in done.stderr) for done in (graded, built)] == [(2, True)] * 2
    assert not (tmp_path / "out").exists() and not (tmp_path / "a.zip").exists()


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
    with pytest.raises(GraderFault, match="could not be read"):
        results(None)
