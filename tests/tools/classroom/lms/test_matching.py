"""Which rows of a gradebook a submission leads to. Everyone here is invented."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from invented_class import (
    ADA,
    BEN,
    COURSE,
    NAMESAKE,
    Person,
    download,
    gradebook,
    moodle_folder,
    participant,
    save,
    save_table,
    worksheet,
)

from grader.tools.classroom.lms.downloads import read_download
from grader.tools.classroom.lms.matching import match
from grader.tools.classroom.lms.platforms import read_gradebook

NOTHING = "No submission - Assignment is overdue by: 9 days"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("matching")


def matched(work, export, links=None):
    """Return each submission's rows, and the reason for each that has none."""
    book = read_gradebook(export)
    return parted(match(read_download(work, COURSE, book=book), book, links or {}))


def parted(matches):
    rows = {id: [row.id for row in found] for id, found in matches.items() if isinstance(found, list)}
    return rows, {id: found.detail for id, found in matches.items() if id not in rows}


def files(folder, *names):
    return save(folder / "class.zip", [(name, b"") for name in names])


def canvas_book(folder, names):
    rows = [[name, id, "A", ""] for id, name in names.items()]
    return save_table(folder / "book.csv", [["Student", "ID", "Section", "Lab (1)"], *rows])


def test_a_name_never_matches_and_nor_does_another_platforms_number(tmp_path):
    book = gradebook(tmp_path / "book.csv", "canvas")
    for work in ["Ada Quill_4811_assignsubmission_file_/a.py", "4811-1 - Ada Quill - Mar 4, 2026 120 PM/a.py"]:
        rows, unmatched = matched(files(tmp_path, work), book)
        assert not rows and "share no id" in unmatched["4811"]


def test_folders_match_by_any_shared_id_with_its_zeros(tmp_path):
    work = files(tmp_path, *(f"{id}/a.py" for id in ("AQuill", BEN.sid, "12", "Pia Wren")))
    rows, unmatched = matched(work, gradebook(tmp_path / "book.csv", "canvas"))
    assert (rows, set(unmatched)) == ({"AQuill": ["4811"], BEN.sid: ["4814"]}, {"12", "Pia Wren"})


def test_a_folder_whose_id_is_of_two_kinds_fills_nothing(tmp_path):
    rows = [["Student", "ID", "SIS User ID", "Lab (1)"], ["Ada", "7", "8", ""], ["Ben", "9", "7", ""]]
    rows, unmatched = matched(files(tmp_path, "7.zip"), save_table(tmp_path / "book.csv", rows))
    assert not rows and "more than one student" in unmatched["7"]


def test_the_gradebook_tells_a_class_of_one_from_a_folder_of_students(tmp_path):
    work = files(tmp_path, "aquill/first.py", "aquill/second.py")
    assert matched(work, gradebook(tmp_path / "book.csv", "canvas")) == ({"aquill": ["4811"]}, {})


def test_two_submissions_for_one_student_fill_nothing(tmp_path):
    work = files(tmp_path, f"{ADA.username}/a.py", f"{ADA.sid}/a.py")
    rows, unmatched = matched(work, gradebook(tmp_path / "book.csv", "canvas"))
    assert (rows, len(unmatched)) == ({}, 2)


def test_ids_that_point_at_two_students_fill_nothing(tmp_path):
    mixed = Person(ADA.number, ADA.name, NAMESAKE.username, ADA.attempts)
    work = download(tmp_path / "class.zip", "gradescope", [mixed])
    rows, unmatched = matched(work, gradebook(tmp_path / "book.csv", "brightspace"))
    assert not rows and "more than one student" in unmatched[ADA.sid]


def test_an_id_from_a_brightspace_name_counts_only_with_that_students_name(tmp_path):
    names = [f"7301-5 - {ADA.sid}_Ada_Quill", f"7302-5 - {BEN.sid}_Night_Owls"]
    work = files(tmp_path, *(f"{name}_Mar 4, 2026 120 PM_a.zip" for name in names))
    rows, unmatched = matched(work, gradebook(tmp_path / "book.csv", "brightspace"))
    assert rows == {"7301": [ADA.sid]} and "is not called Night Owls" in unmatched["7302"]


@pytest.mark.parametrize(
    ("name", "linked", "is_held"),
    [
        ("Ada Quill", {"botarn": ""}, True),
        ("Ada Tarn", {"botarn": ""}, True),  # a word in common, but another student has the whole name
        ("Someone Else", {"botarn": ""}, True),
        ("Ada Quill", {"botarn": "", "pwren": ""}, True),
        ("Ada Quill", {"botarn": "Ada Quill"}, True),
        ("Ada Quill", {"botarn": "tarn, ben"}, False),
        ("Adele Tarn", {"botarn": ""}, True),  # the word in common fits another student better
        ("Wren Pia", {"pwren": ""}, True),  # and so does the order of the words
        ("Benjamin Tarn", {"botarn": ""}, False),
        ("Night Owls", {"botarn": "", "pwren": ""}, False),
    ],
)
def test_a_link_that_the_names_contradict_is_held_until_it_is_confirmed(tmp_path, name, linked, is_held):
    people = [ADA, Person(14, "Ben Tarn", "botarn"), Person(15, "Pia Wren", "pwren"), Person(16, "Ada M. Tarn", "at")]
    people.append(Person(17, "Wren Pia", "wpia"))
    work = files(tmp_path, f"7301-5 - {name} - Mar 4, 2026 120 PM/a.py")
    rows, unmatched = matched(work, gradebook(tmp_path / "book.csv", "brightspace", people), {"7301": linked})
    assert len(rows.get("7301", [])) == (0 if is_held else len(linked))
    assert ("the file of links gives it to" in unmatched.get("7301", "")) == is_held


@pytest.mark.parametrize(("folder", "is_held"), [("lab3-ada-quill", True), ("aquill", True), ("repo-17", False)])
def test_a_folders_name_can_contradict_its_link(tmp_path, folder, is_held):
    work, book = files(tmp_path, f"{folder}.zip"), gradebook(tmp_path / "book.csv", "canvas", [ADA, BEN])
    assert matched(work, book, {folder: {BEN.username: ""}})[0] == ({} if is_held else {folder: ["4814"]})


def test_links_that_are_all_swapped_are_not_blamed_on_the_gradebook(tmp_path):
    work, book = files(tmp_path, "aquill.zip", "botarn.zip"), gradebook(tmp_path / "book.csv", "canvas", [ADA, BEN])
    matches = match(
        read_download(work, COURSE), read_gradebook(book), {"aquill": {"botarn": ""}, "botarn": {"aquill": ""}}
    )
    assert [each.kind for each in matches.values()] == ["link_contradicted"] * 2


def test_a_link_may_have_lost_its_zeros_in_a_spreadsheet(tmp_path):
    work, book = files(tmp_path, "repo-17.zip"), gradebook(tmp_path / "book.csv", "brightspace")
    assert matched(work, book, {"repo-17": {"11": ""}})[0] == {"repo-17": [ADA.sid]}


def test_an_id_typed_into_gradescope_counts_only_with_that_students_name(tmp_path):
    work = download(tmp_path / "class.zip", "gradescope", [Person(ADA.number, "Ben Tarn", "new", ADA.attempts)])
    rows, unmatched = matched(work, gradebook(tmp_path / "book.csv", "canvas"))
    assert not rows and "is not called Ben Tarn" in unmatched[ADA.sid]


@pytest.mark.parametrize(
    ("in_file", "on_roster", "shown"),
    [
        ("nunezzoe", "Núñez, Zoë", "Núñez, Zoë"),
        ("nezzo", "Núñez, Zoë", "Núñez, Zoë"),
        ("bjorksoren", "Bjørk, Søren", "Bjørk, Søren"),
        ("王小明", "王, 小明", "王, 小明"),
        ("nightowls", "Quill, Ada", "nightowls"),  # a group's work, under one member's id
    ],
)
def test_a_name_that_canvas_ran_together_gives_way_to_the_rosters(tmp_path, in_file, on_roster, shown):
    book = read_gradebook(canvas_book(tmp_path, {4821: on_roster}))
    found = read_download(files(tmp_path, f"{in_file}_4821_99310_a.py"), COURSE, book=book)
    assert list(parted(match(found, book, {}))[0]) == ["4821"] and found.students[0].name == shown


def test_without_receipts_the_gradebook_parts_blackboards_title_from_the_username(tmp_path):
    work = files(tmp_path, "Lab_3_a_quill2_attempt_2026-03-04-13-20-05_a.py")
    assert matched(work, gradebook(tmp_path / "book.csv", "blackboard"))[0] == {"a_quill2": ["a_quill2"]}
    both = gradebook(tmp_path / "book.csv", "blackboard", [NAMESAKE, Person(20, "Al Quill", "quill2")])
    assert matched(work, both)[0] == {}


def test_a_blackboard_download_of_another_columns_assignment_is_flagged(tmp_path):
    header = ["Username", "Lab 3 [Total Pts: 5 Score] |1", "Lab 4 [Total Pts: 5 Score] |2"]
    book = read_gradebook(save_table(tmp_path / "book.csv", [header, ["ada", "", ""]]), "Lab 4")
    work = read_download(files(tmp_path, "Lab 3_ada_attempt_2026-03-04-13-20-05_a.py"), COURSE)
    match(work, book, {})
    assert "The download is of 'Lab 3'" in book.concerns[0].detail


def test_canvas_numbers_in_a_groups_name_and_its_test_student(tmp_path):
    names = {101: "Marsh, Lou", 2026: "Vale, Ned", 4821: "Quill, Ada", 4822: "Holt, Gus", 4823: "Fenn, Ida"}
    work = ["lab_101_4821_99310_a.py", "fall_2025_4822_99311_a.py", "fall_2026_4823_99312_a.py"]
    book = canvas_book(tmp_path, names | {4999: "Student, Test"})
    rows, unmatched = matched(files(tmp_path, *work, "studenttest_4999_99313_a.py"), book)
    assert rows == {"4821": ["4821"], "4822": ["4822"]}
    assert list(unmatched) == ["2026"] and "user 2026 or user 4823" in unmatched["2026"]


def test_a_moodle_team_needs_its_exact_name(tmp_path):
    teams = {"Lab 1.1": 6, "R&D": 4, "Team_2": 2, "Équipe 3: A/B": 3, "Default group": None, "A/B": 7}
    rows = [participant(id, "Sam Lee", group=team) for id, team in enumerate(teams, 1)]
    rows += [participant(7, "Ida Fenn", NOTHING, group="Lab 11"), participant(8, "Gus Holt", NOTHING, group="AB")]
    work = files(tmp_path, *(f"{moodle_folder(team, id, True)}/a.py" for team, id in teams.items()))
    found, unmatched = matched(work, worksheet(tmp_path / "book.csv", rows))
    assert found == {"6": ["1"], "4": ["2"], "2": ["3"], "3": ["4"], "Default group": ["5"]}
    assert "'A/B' and 'AB'" in unmatched["7"]


def test_a_moodle_worksheet_of_another_assignment_fills_nothing(tmp_path):
    work = files(tmp_path, *(f"Lab {id}_{id}_assignsubmission_file/a.py" for id in (1, 2, 3)))
    people = [participant(id, "Ada Quill") for id in (1, 2, 3)]
    other_teams = [participant(id, "Ada Quill", group=team) for id, team in enumerate(["Lab 1", "Red", "Blue"], 1)]
    not_yet_due = [participant(id, "Ada Quill", NOTHING, group=f"Lab {id}") for id in (1, 2, 3)]
    for rows, without in [(people, []), (people, ["Full name"]), (other_teams, []), (not_yet_due, [])]:
        found, unmatched = matched(work, worksheet(tmp_path / "book.csv", rows, without))
        assert (found, len(unmatched)) == ({}, 3)


def test_a_moodle_name_that_excel_could_not_save_still_fits_its_number(tmp_path):
    work = files(tmp_path, "小明 王_5_assignsubmission_file/a.py", "Lab 2_6_assignsubmission_file/a.py")
    book = worksheet(tmp_path / "book.csv", [participant(5, "?? ?"), participant(6, "???? ?")])
    assert matched(work, book)[0] == {"5": ["5"]}


def test_moodle_teams_in_another_language(tmp_path):
    header = ["ID", "Name", "Status", "Gruppe", "Bewertung", "Bestwertung", "Zuletzt geändert"]
    rows = [[f"Teilnehmer/in{id}", "Ada Quill", "Abgegeben", f"Rot {id}", "", "10,00", "-"] for id in (1, 2)]
    work = files(tmp_path, "Rot 2_1_assignsubmission_file/a.py")
    assert matched(work, save_table(tmp_path / "book.csv", [header, *rows]))[0] == {"1": ["2"]}


PIECES = ["Lab", "lab", " ", "1", "2", ".", "_", "-", "&", "amp;", "/", ":", "'", "é", "王", "Participant", "Ada Quill"]
names = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join).map(str.strip).filter(bool)


@settings(max_examples=120)
@given(
    people=st.lists(st.tuples(names, st.integers(0, 3), st.booleans()), min_size=1, max_size=6),
    teams=st.none() | st.lists(st.tuples(names, st.booleans()), min_size=4, max_size=4, unique_by=lambda team: team[0]),
    without=st.sets(st.sampled_from(["Full name", "Status"])),
)
def test_whatever_the_names_no_moodle_row_gets_work_that_is_not_its_own(scratch, people, teams, without):
    rows, owners = [], {}  # teams and participants are both numbered from 1
    for id, (name, team, handed_in) in enumerate(people, 1):
        folder, number = moodle_folder("Participant" if "Full name" in without else name, id), id
        if teams:
            number, handed_in = team + 1, teams[team][1]
            folder = moodle_folder(teams[team][0], number, True)
        status = "Submitted for grading" if handed_in else NOTHING
        rows.append(participant(id, name, status, group=teams[team][0] if teams else ""))
        if handed_in and not folder.startswith("."):  # hidden, so the run says that this work is missing
            owners.setdefault((folder, str(number)), []).append(str(id))
    if owners:
        work = files(scratch, *(f"{folder}/a.py" for folder, _ in owners))
        found, unmatched = matched(work, worksheet(scratch / "book.csv", rows, without))
        assert found == {id: members for (_, id), members in owners.items() if id not in unmatched}
        assert teams or not unmatched
        assert not unmatched or not all(re.fullmatch(r"(Lab|lab|é|王|\d)+", name) for name, _ in teams)


numbers = st.sampled_from(["7", "101", "2026", "4821", "4822", "99310"])
canvas_names = st.lists(numbers | st.sampled_from(["lab", "late", "quillada"]), min_size=1, max_size=3).map("_".join)


@settings(max_examples=80)
@given(st.dictionaries(st.sampled_from(["2026", "4821", "4822"]), st.tuples(canvas_names, canvas_names), min_size=1))
@example({"4821": ("quillada", "lab"), "4822": ("lab_late", "late")})
@example({"2026": ("7", "7"), "4821": ("7_late_late", "7_7_7")})
def test_whatever_the_names_no_canvas_row_gets_work_that_is_not_its_own(scratch, handed_in):
    work = [(f"{name}_{id}_5{id}_{file}.py", id.encode()) for id, (name, file) in handed_in.items()]
    book = read_gradebook(canvas_book(scratch, dict.fromkeys(["7", "101", "2026", "4821", "4822"], "Quill, Ada")))
    found = read_download(save(scratch / "class.zip", work), COURSE, book=book)
    rows, unmatched = parted(match(found, book, {}))
    for student in found.students:
        owners = {file.read().decode() for file in student.files()}
        assert student.id in unmatched or set(rows[student.id]) == owners
    # To match nobody would pass the above. Where no name holds a number, everyone must have their row.
    if not any(re.search(r"\d", name + file) for name, file in handed_in.values()):
        assert rows == {id: [id] for id in handed_in}
    assert sorted(file.read().decode() for each in found.students for file in each.files()) == sorted(handed_in)
