"""Grades that wait for a person, and how a person settles each. Everyone here is invented."""

import re
import shlex
import shutil
from dataclasses import replace

import authored
import msgspec
import pytest
from commands import grader, write
from invented_class import (
    ADA,
    CRASHES,
    GRADE,
    GRADEBOOKS,
    GUS,
    PDF,
    RIGHT,
    WRONG,
    download,
    grade_class,
    moodle_folder,
    moodle_time,
    moodle_zip,
    needing_a_person,
    participant,
    read_grades,
    read_rows,
    save_table,
    unzipped,
    worksheet,
    zipped,
)

from grader.tools.classroom.marking.desk import Desk
from grader.tools.classroom.marks.ledger import LEDGER, Ledger
from grader.tools.classroom.results.store import recalled

STYLE = "[by_hand]\nstyle = 10\n"
LATE = 'timezone = "UTC"\n[late]\npercent_per_day = 10\n'
NAMES = {1: "Ada Quill", 2: "Ben Tarn", 3: "Cy Wren", 4: "Di Marsh", 5: "Eli Holt"}
CLEAN = "Nobody needs a person."


class Round:
    """A class on Moodle, its config and its file of marks."""

    def __init__(self, folder, works, config=""):
        self.folder, self.out, self.marks, self.config = folder, folder / "out", folder / "mine.csv", config
        self.rows, self.works = {}, {}
        for id, files in enumerate(works, 1):
            self.hand_in(id, files)

    def hand_in(self, id, files, status="Submitted for grading", **cells):
        self.rows[id] = participant(id, NAMES[id], status if files else "No submission", **cells)
        self.works[moodle_folder(NAMES[id], id)] = files or {}

    def run(self, marks=None, *options):
        """Grade the class. The marks stay as they were unless others are given."""
        if marks:
            self.marks.write_text(marks)
        options += ("--gradebook", worksheet(self.folder / "sheet.csv", list(self.rows.values())))
        options += ("--marks", self.marks) if self.marks.exists() else ()
        return grade_class(moodle_zip(self.folder / "class.zip", self.works), self.out, *options, config=self.config)

    @property
    def uploaded(self):
        """The grades to import. Whoever has work and no grade there has no feedback either."""
        grades = {int(id.split()[-1]): row["Grade"] for id, row in read_rows(self.out / "upload/grades.csv").items()}
        pages = unzipped((self.out / "upload" / "feedback.zip").read_bytes())
        assert {int(name.split("_")[1]) for name in pages} <= set(grades)
        return grades

    def feedback(self, id):
        return (self.out / "students" / str(id) / "feedback.html").read_text(encoding="utf-8")


def run_in(place, options):
    return grader("class", "class", "--out", "out", *shlex.split(options), cwd=place)


def fingerprint_in(done):
    return re.search(r"w[\da-f]{7}\b", needing_a_person(done))[0]


def test_a_mark_for_older_work_is_held_until_its_row_names_the_new(tmp_path):
    round = Round(tmp_path, [WRONG, WRONG, WRONG, {"a.zip": zipped(WRONG.items())}, None], STYLE)
    round.run()
    blank = read_rows(round.out / "marks.csv")
    assert list(blank) == ["1", "2", "3", "4"]
    old = blank["1"]["work"]

    # While the marks are typed, with or without `work`, everyone hands in again. Di's files are only packed anew.
    marks = f"id,style,override,work,comment\n1,5,,{old},\n2,5,,,\n3,,50,,\n4,5,,{old},\n5,,0,,\n"
    for id in (1, 2, 3, 5):
        round.hand_in(id, RIGHT)
    round.hand_in(4, {"b.zip": zipped(reversed(WRONG.items()))})
    for text in (marks, marks.replace(",\n", ",A new comment\n").replace("\n2,", "\np2@example.edu,")):
        done = round.run(text)
        assert done.returncode == 1 and round.uploaded == {4: "90.00"}
        if text == marks:  # marks that are left out for one run are not new when they return
            round.run("id\n")
    assert "(5): The override on line 6" in done.stdout and "not known yet" in round.feedback(1)
    assert read_grades(round.out)["1"]["final"] == ""

    new = fingerprint_in(done)
    done = round.run(f"id,style,override,work\n1,5,,{new}\n2,5,,{new.upper()}\n3,,50,{new}\n4,5,,\n5,10,,\n")
    assert CLEAN in done.stdout and round.uploaded == {1: "95.45", 2: "95.45", 3: "45.45", 4: "90.00", 5: "100.00"}


@pytest.mark.parametrize("newcomer", [1, 2])
def test_a_teams_mark_for_older_work_is_held_whoever_has_joined(tmp_path, newcomer):
    round, team = Round(tmp_path, [None, None], STYLE), moodle_folder("Owls", 7, is_team=True)
    for member, files, marks in [(3 - newcomer, WRONG, None), (newcomer, RIGHT, "id,style\nOwls,5\n")]:
        round.rows[member], round.works = participant(member, NAMES[member], group="Owls"), {team: files}
        done = round.run(marks)
    assert "was not given for this work" in needing_a_person(done) and round.uploaded == {}


def test_a_grade_falls_only_once_a_person_has_decided(tmp_path):
    round = Round(tmp_path, [RIGHT, RIGHT, WRONG], LATE)
    round.run()
    round.hand_in(1, WRONG)
    round.hand_in(2, RIGHT, "Submitted for grading - 2 days late", time=moodle_time(6))
    round.hand_in(3, RIGHT)
    for _ in range(2):
        done = round.run()
        assert done.returncode == 1 and round.uploaded == {3: "100.00"}
    assert "from 100 to 94" in done.stdout and "from 100 to 80" in done.stdout and "put lower under" in done.stdout

    assert CLEAN in round.run("id,accept,override\n1,lower,\n2,,100\n").stdout
    assert round.uploaded == {1: "94.00", 2: "100.00", 3: "100.00"}
    round.hand_in(1, CRASHES)
    done = round.run()
    assert "from 94 to 90" in needing_a_person(done) and 1 not in round.uploaded
    assert CLEAN in round.run(f"id,accept,override,work\n1,lower,,{fingerprint_in(done)}\n2,,100,\n").stdout


def test_the_earlier_grade_may_be_known_from_the_gradebook_alone(tmp_path):
    header, row = GRADEBOOKS["blackboard"]([ADA])
    row[GRADE] = "Needs Grading(19.00)"
    work = download(tmp_path / "class.zip", "blackboard", [replace(ADA, attempts=[WRONG])])
    done = grade_class(work, tmp_path / "out", "--gradebook", save_table(tmp_path / "export.csv", [header, row]))
    assert done.returncode == 1 and "from 95 to 94" in needing_a_person(done)


def test_a_mending_counts_for_a_whole_group_and_is_not_lost_unseen(tmp_path):
    work, out = download(tmp_path / "class.zip", "gradescope", [replace(GUS, attempts=[WRONG])]), tmp_path / "out"
    mended = write(tmp_path / "mended", {f"{GUS.sid}/{name}": text for name, text in RIGHT.items()})
    assert CLEAN in grade_class(work, out, "--mended", mended).stdout
    assert [row["score"] for row in read_grades(out).values()] == ["100", "100"]
    shutil.rmtree(mended / GUS.sid)
    done = grade_class(work, out, "--mended", mended)
    assert done.returncode == 1 and "A grade would fall (2, held)" in done.stdout


def test_what_an_earlier_run_had_is_missed_and_a_reward_is_no_penalty(tmp_path):
    round = Round(tmp_path, [WRONG, WRONG, WRONG], LATE)
    round.hand_in(3, WRONG, "Submitted for grading - 2 days late", time="lately")
    links = write(tmp_path, {"links.csv": "download_id,gradebook_id\n1,1\n"}) / "links.csv"
    round.run("id,adjust\n1,1\n3,2\n", "--ids", links)
    assert round.uploaded == {1: "95.00", 2: "94.00"}
    assert "made with --ids" in round.run().stderr
    round.hand_in(1, WRONG | {"Thumbs.db": b"Windows made this"})
    round.hand_in(2, None)
    done = round.run("id,adjust\n1,1\n3,-20\n", "--ids", links)
    assert round.uploaded == {1: "95.00", 3: "74.00"} and done.returncode == 1
    assert "(2): An earlier run graded work of theirs" in needing_a_person(done)


def test_a_due_date_that_only_the_config_has_holds_nobody_unless_all_are_late(tmp_path):
    round = Round(tmp_path, [WRONG, WRONG, WRONG, None], LATE + 'due = "2026-03-03 18:00"')
    for id, day in [(1, 3), (2, 4), (3, 4), (4, 4)]:
        round.hand_in(id, WRONG if id < 4 else None, time=moodle_time(day), due="")
    assert round.run().returncode == 0 and round.uploaded == {1: "94.00", 2: "84.00", 3: "84.00"}
    round.config = round.config.replace("03-03", "02-03")
    assert "makes every submission late" in needing_a_person(round.run()) and round.uploaded == {}


def test_a_table_of_the_written_answers_is_held_and_a_bonus_task_passes_the_maximum(tmp_path):
    solution = "def triple(n):\n    return 3 * n\n\ndef half(n):\n    return n / 2\n"
    triple = authored.task("triple", "(triple(17), 51), (triple(23), 69)", points=2.5, options="")
    half = authored.task("half", "(half(3), 1.5)", made='task("work.half", bonus=True)', options="")
    lab = authored.assignment(tmp_path / "lab", solution, triple, half)
    table = solution.replace("3 * n", "{17: 51, 23: 69}.get(n)")
    write(tmp_path, {"class/ada/work.py": solution, "class/bo/work.py": table})
    for accept, status, finals in [("", 1, ["3.5", ""]), ("answer_table", 0, ["3.5", "3.5"])]:
        write(tmp_path, {"marks.csv": f"id,accept\nbo,{accept}\n"})
        assert run_in(tmp_path, f"--marks marks.csv --assignment {lab.name}").returncode == status
        assert [row["final"] for row in read_grades(tmp_path / "out").values()] == finals


def test_work_that_was_not_graded_is_held_and_empty_work_is_a_zero(tmp_path):
    two = {"orders.py": RIGHT["orders.py"], "a/items.py": RIGHT["items.py"], "b/items.py": WRONG["items.py"]}
    starter = {
        name: re.sub(rb"(?m)^( +)(return |self\.\w+ =).*", rb"\1raise NotImplementedError", text)
        for name, text in RIGHT.items()
    }
    round = Round(tmp_path, [PDF, two, {"items.py": b"", "orders.py": b"# soon"}, starter, None], STYLE)
    done = round.run("id,style\n1,10\n2,10\n5,10\ngone,\n")
    assert done.returncode == 1 and round.uploaded == {3: "0.00", 4: "0.00"}
    for words in ("(3): The files hold no code", "(4): These files are the starter", "(5): The style has no effect"):
        assert words in needing_a_person(done)

    mended = write(tmp_path / "mended", {f"p2@example.edu/{name}": text for name, text in RIGHT.items()})
    marks = "id,style,accept\n1,10,not_graded\n2,10,\n3,,empty\n4,,notes\n5,,no_work\n"
    assert CLEAN in round.run(marks, "--mended", mended).stdout
    assert round.uploaded == {1: "9.09", 2: "100.00", 3: "0.00", 4: "0.00"} and "staff have mended" in round.feedback(2)
    assert "made with --mended" in round.run().stderr
    assert "is not a folder named by" in round.run(None, "--mended", write(tmp_path / "other", {"9/a.py": ""})).stderr

    (mended / "p2@example.edu" / "orders.py").unlink()
    listed = needing_a_person(round.run(None, "--mended", mended))
    assert "(2): No code was found for 'orders.py'" in listed and "from 110 to" in listed and 2 not in round.uploaded

    round.hand_in(2, WRONG)
    round.hand_in(3, {"items.py": b"# later"})
    listed = needing_a_person(round.run(None, "--mended", mended))
    assert "Their folder in --mended was made before" in listed and "(3): The files hold no code" in listed


def test_wrong_work_in_a_graded_main_py_is_not_taken_for_empty(tmp_path):
    lab = authored.assignment(
        tmp_path / "lab", "def triple(n):\n    return 3 * n\n", authored.task("triple", "(triple(2), 6)")
    )
    for path in [path for path in lab.rglob("*") if path.is_file()]:
        text = path.read_text().replace("work", "main")
        path.rename(path.with_name(path.name.replace("work", "main"))).write_text(text)
    write(tmp_path, {"class/ada/main.py": "def triple(n):\n    return n + 3\n", "lab/course.toml": STYLE})
    assert run_in(tmp_path, "--assignment lab").returncode == 1
    assert read_grades(tmp_path / "out")["ada"]["final"] == ""


def test_a_hand_mark_called_work_is_read_from_the_blank_file(tmp_path):
    round = Round(tmp_path, [WRONG], STYLE.replace("style", "work"))
    round.run()
    (round.out / "marks.csv").write_text("id,work\n1,5\n")
    assert CLEAN in round.run().stdout and round.uploaded == {1: "90.00"}


def test_work_that_may_lie_in_a_file_that_was_not_read_is_held(tmp_path):
    items, pdf = {"items.py": RIGHT["items.py"]}, b"%PDF-1.7"
    works = [items | {"orders.pdf": pdf}, items | {"rest.zip": b"PK"}, items | {"orders.py": pdf}]
    round = Round(tmp_path, [*works, {"items.py": b"", "mine.pdf": pdf}, RIGHT | {"report.pdf": pdf}])
    assert round.run().returncode == 1 and round.uploaded == {5: "100.00"}


def test_a_bonus_passes_the_maximum_and_an_adjustment_is_seen_not_to(tmp_path):
    round = Round(tmp_path, [RIGHT, RIGHT])
    done = round.run("id,adjust,bonus\n1,3,\n2,,3\n")
    assert [row["final"] for row in read_grades(round.out).values()] == ["100", "103"]
    assert "(1): The adjustment passes the maximum, so 3 of it" in needing_a_person(done)
    assert "A grade stays between 0 and 100" in round.feedback(1) and "103 of 100" in round.feedback(2)


def test_the_marking_page_settles_marks_as_the_next_run_does(tmp_path):
    round = Round(tmp_path, [WRONG, PDF, WRONG, None], LATE + STYLE)
    round.hand_in(3, WRONG, "Submitted for grading - 2 days late", time=moodle_time(6))
    round.run()
    (group,) = read_rows(round.out / "groups.csv")
    round.marks.write_text(f"id,style,due,adjust\n1,5,,\n2,5,,\n3,5,2026-03-05 17:00,\n{group},,,-1\n")
    ahead = Desk(round.out, round.marks).ledger.records
    assert [record.final.text for record in ahead] == ["98", "", "87", ""]
    round.run()
    stored = msgspec.convert(recalled(round.out, LEDGER)[LEDGER], Ledger).records
    for then, now in zip(ahead, stored, strict=True):
        assert (then.final.text, then.final.held, then.concerns) == (now.final.text, now.final.held, now.concerns)


def test_an_imported_override_that_is_withdrawn_is_named_until_it_is_cleared(tmp_path):
    round = Round(tmp_path, [WRONG, None])
    round.run("id,override\n2,100\n")
    assert round.uploaded[2] == "100.00"
    round.hand_in(2, None, grade="100.00")
    for _ in range(2):
        done = round.run("id,override\n1,100\n")
        assert done.returncode == 1 and "from an override that is gone" in needing_a_person(done)


def test_feedback_does_not_contradict_a_grade_that_is_kept(tmp_path):
    round = Round(tmp_path, [WRONG])
    round.hand_in(1, WRONG, grade="12.00")
    assert "Kept the grade '12.00'" in needing_a_person(round.run()) and round.uploaded == {}
    assert "The adjustment or bonus has no effect" in needing_a_person(round.run("id,adjust,override\n1,5,80\n"))
