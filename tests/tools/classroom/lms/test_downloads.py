"""The readers of bulk downloads: whose files are whose. tests/test_class.py grades them."""

import string
import unicodedata
from datetime import datetime

import invented_class as invented
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invented_class import ADA, BEN, COURSE, DOWNLOADS, NAMESAKE, Person, download, id_in, save, zipped

from grader.engine.model.errors import UsageError
from grader.tools.classroom.lms.downloads import read_download

seeded = settings(derandomize=True, max_examples=15, deadline=None, database=None)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads") / "class.zip"


def contents(student):
    return {file.name: file.read() for file in student.files()}


def read(path, *names):
    """Return the students of a download of empty files with these names, by id."""
    found = read_download(save(path, [(name, b"") for name in names]), COURSE)
    return {student.id: student for student in found.students}


names = st.text("abcXYZ éñ李'-.", min_size=1, max_size=12).map(lambda text: f"A{text}z")
file_names = st.text("abz019_ -()", max_size=8).map(lambda text: f"f{text}.py")
attempts = st.lists(st.dictionaries(file_names, st.binary(max_size=4), min_size=1, max_size=3), min_size=1, max_size=3)
usernames = st.text(string.ascii_lowercase + "_.", min_size=1, max_size=5)


@st.composite
def classes(draw):
    numbers = draw(st.lists(st.integers(1, 99), min_size=2, max_size=5, unique=True))
    return [Person(2 * n, draw(names), f"u{draw(usernames)}{n}", draw(attempts), draw(st.booleans())) for n in numbers]


@pytest.mark.parametrize("platform", DOWNLOADS)
@seeded
@given(people=classes())
def test_every_student_gets_their_own_latest_files_and_no_others(scratch, platform, people):
    found = read_download(download(scratch, platform, people), COURSE)
    folder = "shop/" if platform == "plain" else ""
    assert (found.platform.name, found.strays) == (platform, [])
    assert {student.id: contents(student) for student in found.students} == {
        id_in(platform, person): {folder + name: data for name, data in person.attempts[-1].items()}
        for person in people
    }


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_a_zip_its_folder_and_that_folder_zipped_again_are_read_alike(tmp_path, platform):
    files = list(DOWNLOADS[platform]([person for person in invented.EVERYONE if person.attempts]))
    forms = [save(tmp_path / "a.zip", files), save(tmp_path / "a", files)]
    if platform != "gradescope":  # which has its folder already
        again = [(f"week 3/{name}", data) for name, data in files] + [("__MACOSX/week 3/._x", b"")]
        forms.append(save(tmp_path / "b.zip", again))
    first, *others = [[(s.id, s.attempts, contents(s)) for s in read_download(form, COURSE).students] for form in forms]
    assert len(first) >= 7
    assert all(other == first for other in others)


@pytest.mark.parametrize(
    ("name", "id", "late", "file"),
    [
        ("quillada_4821_99310_2026_03_items.py", "4821", False, "2026_03_items.py"),
        ("quillada_late_4821_99310_items-1.py", "4821", True, "items-1.py"),
        ("lateada_4821_99310_LATE_items.py", "4821", False, "LATE_items.py"),
        ("team_2_4821_99310_items.py", "4821", False, "items.py"),
        ("lab_101_4821_99310_items.py", "4821", False, "items.py"),
        ("lab_1_2_LATE_4821_99310_items.py", "4821", True, "items.py"),
        ("quillada_821_99310_2026_items.py", "821", False, "2026_items.py"),
        ("quillada_7_15_2026_items.py", "7", False, "2026_items.py"),
        ("quillada_LATE_4821_text.html", "4821", True, "text.html"),
        ("LATE_anon_x7Ab2_99310_items.py", "anon_x7Ab2", True, "items.py"),
    ],
)
def test_canvas_names(scratch, name, id, late, file):
    (student,) = read(scratch, name).values()
    assert (student.id, student.late, list(contents(student))) == (id, late, [file])


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("Ada Quill_5512_assignsubmission_file/shop/items.py", "shop/items.py"),
        ("Ada Quill_5512_assignsubmission_file_my_items.py", "my_items.py"),
        ("Team 2-Ada Quill_5512_assignsubmission_file_/items.py", "items.py"),
        ("Teilnehmer_in_5512_assignsubmission_onlinetext_/onlinetext.html", "onlinetext.html"),
    ],
)
def test_moodle_names(scratch, name, file):
    assert list(contents(read(scratch, name)["5512"])) == [file]


def test_blackboard_without_receipts_takes_the_shared_start_for_the_title(scratch):
    files = [name for name, _ in invented.blackboard_download([ADA, NAMESAKE, BEN]) if name.endswith(".py")]
    assert set(read(scratch, *files)) == {"aquill", "a_quill2", "botarn"}


def test_a_blackboard_receipt_gives_back_a_file_its_name(scratch):
    front = "Lab_aquill_attempt_2026-03-04-13-20-05"
    receipt = f"Name: Ada Quill (aquill)\n\tOriginal filename: items (1).py\n\tFilename: {front}_items281.py\n"
    save(scratch, [(f"{front}.txt", receipt.encode()), (f"{front}_items281.py", b"x")])
    (student,) = read_download(scratch, COURSE).students
    assert (student.name, contents(student)) == ("Ada Quill", {"items (1).py": b"x"})


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Mar 4, 2026 120 PM", "2026-03-04 13:20"),
        ("Mar 4, 2026 1:20 PM", "2026-03-04 13:20"),
        ("Sept 14, 2026 1205 AM", "2026-09-14 00:05"),
        ("4 March 2026 1205 p.m.", "2026-03-04 12:05"),
        ("04 March, 2026 2320", "2026-03-04 23:20"),
        ("2026-03-04 920", "2026-03-04 09:20"),
    ],
)
def test_brightspace_dates(scratch, text, time):
    student = read(scratch, f"7301-5520 - aquill - Ada Quill - {text} - a - May 2026 10.py")["7301"]
    assert (student.submitted, student.known_as) == (datetime.fromisoformat(time), ["aquill"])
    assert list(contents(student)) == ["a - May 2026 10.py"]


def test_attempts_whose_dates_cannot_be_read_are_left_to_a_person(scratch):
    dates = [(1, "4 avril 2026 1320"), (1, "5 avril 2026 0900"), (2, "5 avril 2026 0900")]
    students = read(scratch, *(f"{id}-5520 - Ada Quill - {date}/items.py" for id, date in dates))
    assert [student.gradable for student in students.values()] == [False, True]
    assert "which attempt is the latest" in students["1"].concerns[0].detail


@pytest.mark.parametrize(
    ("front", "name"),
    [
        ("Ada Quill - 4 mars 2026 13 h 20", "Ada Quill"),
        ("Ada Quill - Mar 4, 2026 1_20_05 PM", "Ada Quill"),
        ("A001_Ada_Quill_2026年3月4日 1320", "Ada Quill"),
        ("Team_1- Mar 4, 2026 120 PM", "Team_1"),
    ],
)
def test_a_brightspace_folder_is_known_however_its_time_is_written(scratch, front, name):
    assert read(scratch, f"7301-5520 - {front}/items.py")["7301"].name == name


def test_a_broken_gradescope_record_costs_only_its_own_name(scratch):
    metadata = (
        "submission_1:\n  :submitters:\n  - :name: [unclosed\n"
        "submission_2:\n  :submitters:\n  - :name: Ada Quill\n    :sid:\n    :email: aquill@example.edu\n"
    )
    save(scratch, [("submission_metadata.yml", metadata), ("submission_1/a.py", ""), ("submission_2/a.py", "")])
    found = {student.id: bool(student.concerns) for student in read_download(scratch, COURSE).students}
    assert found == {"aquill@example.edu": False, "submission_1": True}


def test_work_that_is_named_for_no_student_is_reported(scratch):
    save(scratch, [*invented.canvas_download([ADA, BEN]), ("by email.zip", b""), ("roster.csv", b"")])
    assert read_download(scratch, COURSE).strays == ["by email.zip"]


def test_an_empty_folder_in_a_zip_is_still_a_student(scratch):
    assert set(read(scratch, "ada/items.py", "ben/", "cy/.git/HEAD")) == {"ada", "ben", "cy"}


@pytest.mark.parametrize("files", [("shop/items.py", "notes.py"), ("orders.py", "a.py"), ("mine.py", "main.py")])
def test_a_class_of_one_is_not_taken_for_a_wrapper(scratch, files):
    assert set(read(scratch, *(f"ada/{file}" for file in files))) == {"ada"}


def test_an_archives_whole_ending_is_no_part_of_an_id(scratch):
    assert set(read(scratch, "bob.tar.gz", "a.quill.TGZ", "cy.tar", "d.v.zip")) == {"bob", "a.quill", "cy", "d.v"}


def test_names_in_utf8_are_read_from_a_zip_that_does_not_say_so(scratch):
    scratch.write_bytes(zipped([("ZoXX/a.py", b""), ("RenXX/", b"")]).replace(b"XX", "é".encode()))
    assert [student.id for student in read_download(scratch, COURSE).students] == ["René", "Zoé"]


def test_brightspace_names_with_underscores_hold_the_institutions_id(scratch):
    front = "7301-5520 - A00123456_Ada_Quill_Mar 4, 2026"
    student = read(scratch, f"{front} 120 PM_my_work - 2026 10.zip", f"{front} 1205 PM_old.zip")["7301"]
    assert (student.name, student.known_as, student.attempts) == ("Ada Quill", ["A00123456"], 2)
    assert (student.submitted, list(contents(student))) == (datetime(2026, 3, 4, 13, 20), ["my_work - 2026 10.zip"])


def test_the_platform_can_be_named_when_names_mislead(scratch):
    save(scratch, [("lab_2026_3_ada.zip", zipped([])), ("lab_2026_3_ben.zip", zipped([]))])
    assert len(read_download(scratch, COURSE, "plain").students) == 2


awkward = st.sampled_from(["ada", "Ada", "ada.", "ada~1", "CON", "nul.x", "a:b", "a?b", "é", "e\u0301", "x" * 300])


@seeded
@given(st.lists(st.tuples(awkward, st.sampled_from(["/a.py", ".zip", ".py"])), min_size=2, max_size=12, unique=True))
def test_ids_are_distinct_and_their_folders_safe_on_any_system(scratch, entries):
    students = read(scratch, *(stem + end for stem, end in entries)).values()
    folders = {unicodedata.normalize("NFC", student.folder).lower() for student in students}
    assert len(folders) == len(students) == len(entries)
    for folder in folders:
        assert not set(folder) & set('/\\:?*"<>|') and not folder.endswith((".", " ")) and len(folder) < 80
        assert folder.split(".")[0] not in ("con", "nul", "")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([], "holds no submissions"),
        (["shop/items.py", "README.md"], "grader grade"),
        ([f"s{n}/" for n in range(5001)], "the limit is 5,000"),
    ],
)
def test_what_is_not_a_class_is_refused_with_the_cause(scratch, files, cause):
    with pytest.raises(UsageError, match=cause):
        read(scratch, *files)
