"""`grader class` on an invented class, from each platform's download to each platform's gradebook."""

import ast
import io
import json
import os
import zipfile

import pytest
import shop
from commands import environment, write
from invented_class import (
    ABSENT,
    ADA,
    BEN,
    EVERYONE,
    GRADE,
    GRADEBOOKS,
    GROUP,
    GUS,
    LOU,
    NAMESAKE,
    PARTNER,
    PIA,
    RIGHT,
    WRONG,
    ZOE,
    Person,
    download,
    files_under,
    grade_class,
    gradebook,
    id_in,
    needing_a_person,
    read_grades,
    read_table,
    save,
    save_table,
    unzipped,
)

LINKS = ["download_id", "gradebook_id"]


def filled(out):
    """Return the filled column of a Canvas gradebook, by login."""
    return {row[3]: row[GRADE] for row in read_table(out / "gradebook.csv")[3:-1]}


def imported(out):
    """Return the header and the rows of the file to import."""
    header, *rows = read_table(out / "upload" / "grades.csv")
    return header, rows


def check_upload(platform, book, out, work, expected, done):
    """Check that upload/ holds the filled rows and no more, and feedback as the platform takes it."""
    rows = [row for row in expected[1:] if row[GRADE] and "Points Possible" not in row[0] and row[0]]
    width = 6 if book == "canvas" else None  # Canvas would post every other column too
    assert imported(out) == (expected[0][:width], [row[:width] for row in rows])
    steps = done.stdout.partition("To hand back, in this order:")[2]
    if platform not in ("canvas", "moodle", "brightspace"):
        assert not (out / "upload" / "feedback.zip").exists() and "feedback.html yourself" in steps
        return
    assert (steps.index("feedback.zip") < steps.index("grades.csv")) == (platform == "brightspace")
    files, handed_in = unzipped((out / "upload" / "feedback.zip").read_bytes()), unzipped(work.read_bytes())
    page = (out / "students" / id_in(platform, BEN) / "feedback.html").read_bytes()
    if platform == "canvas":  # a PDF cannot be answered in kind
        assert (
            len(files) == 6
            and {name.replace("team_no2", "team_2") for name in files} < set(handed_in)
            and "(4815)" in steps
        )
        answer = files["adaquill_4812_99310_items.py"].decode()
        code, _, report = answer.partition("# Feedback for")
        assert code.strip() == WRONG["items.py"].decode().strip() and "# Score: 94/100" in report
        assert ast.dump(ast.parse(answer)) == ast.dump(ast.parse(code))
    elif platform == "moodle":
        assert len(files) == 7 and files["Participant_5514_assignfeedback_file/feedback.html"] == page
    else:
        assert len(files) == 7 and files["7314-5520 - Ben O'Tarn - Mar 4, 2026 120 PM/feedback.html"] == page


@pytest.mark.parametrize(
    ("platform", "book"),
    [
        ("canvas", "canvas"),
        ("brightspace", "brightspace"),
        # tests/test_round.py goes through the first two of these in the ordinary run.
        pytest.param("moodle", "moodle", marks=pytest.mark.slow),
        pytest.param("blackboard", "blackboard", marks=pytest.mark.slow),
        pytest.param("gradescope", "canvas", marks=pytest.mark.slow),
        pytest.param("plain", "blackboard", marks=pytest.mark.slow),
    ],
)
def test_from_download_to_gradebook(tmp_path, platform, book):
    work, export = download(tmp_path / "class.zip", platform), gradebook(tmp_path / "export.csv", book)
    links = [
        [id_in(platform, GUS), each.username] for each in (GUS, PARTNER) if platform not in ("moodle", "gradescope")
    ]
    if platform == "brightspace":
        links += [[id_in(platform, each), each.sid] for each in EVERYONE[:6]]
    options = ["--gradebook", export, "--ids", save_table(tmp_path / "ids.csv", [LINKS, *links])]
    options += ["--marks", save_table(tmp_path / "marks.csv", [["id", "accept"], [id_in(platform, PIA), "not_graded"]])]
    before, out = files_under(tmp_path), tmp_path / "out"
    done = grade_class(work, out, *options, "--due", "2026-03-06 17:00", config='timezone = "UTC"')
    assert done.returncode == 0, done.stdout + done.stderr
    assert before.items() <= files_under(tmp_path).items()

    scores = [100, 94, 100, 100, 0, 90, 100]
    grades = read_grades(out)
    for person, score in zip(EVERYONE, scores, strict=False):
        row, folder = grades[id_in(platform, person)], out / "students" / id_in(platform, person)
        report = json.loads((folder / "report.json").read_bytes())
        assert int(row["score"]) == report["score"] == score
        tasks = {task["id"]: str(task["score"]) for task in report["tasks"]}
        assert list(row)[: 6 + len(tasks)] == ["id", "name", "score", "max_score", "late", "notes", *tasks]
        assert tasks.items() <= row.items()
        assert row["late"] == "yes" * (person is ZOE and platform != "plain")
        assert (folder / "feedback.html").is_file()
    keeps_attempts = platform in ("blackboard", "brightspace", "gradescope")
    assert ("latest of 3 attempts" in grades[id_in(platform, BEN)]["notes"]) == keeps_attempts
    assert "Núñez-Brel" in grades[id_in(platform, ZOE)]["name"]

    expected = list(GRADEBOOKS[book](EVERYONE))
    for row, score in zip(expected[3 if book == "canvas" else 1 :], [*scores, 100], strict=False):  # and the partner
        row[GRADE] = f"{score / 5:.2f}"
    assert read_table(out / "gradebook.csv") == expected
    check_upload(platform, book, out, work, expected, done)
    (absent,) = needing_a_person(done).splitlines()
    assert "Vale" in absent and "my work.pdf" in grades[id_in(platform, PIA)]["notes"]
    if platform != "gradescope":  # where each member has a row
        assert "Fenn" in grades[id_in(platform, GUS)]["notes"] + grades[id_in(platform, GUS)]["name"]


@pytest.mark.slow
def test_reports_are_the_same_with_any_number_of_jobs_and_from_grade(tmp_path):
    people = [Person(2 * n, "", f"{kind.username}-{n}", kind.attempts) for n in range(2) for kind in (NAMESAKE, LOU)]
    work = download(tmp_path / "class", "plain", people)
    for jobs in (1, 3):
        assert grade_class(work, tmp_path / str(jobs), "--jobs", jobs).returncode == 0
    for name in ("students", "grades.csv", "groups.csv"):
        one, three = tmp_path / "1" / name, tmp_path / "3" / name
        assert files_under(one) == files_under(three) if one.is_dir() else one.read_bytes() == three.read_bytes()
    shop.grader("grade", work / "lmarsh-1", "--json", tmp_path / "alone.json", cold=True)
    assert (tmp_path / "3/students/lmarsh-1/report.json").read_bytes() == (tmp_path / "alone.json").read_bytes()


@pytest.mark.slow
def test_a_video_or_a_virtual_environment_in_a_students_zip_changes_no_score(tmp_path):
    venv = [("venv/pyvenv.cfg", b""), *((f"venv/lib/m{n}.py", b"") for n in range(300))]
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w") as archive:
        for name, data in [("demo.mp4", bytes(101 * 2**20)), *WRONG.items()]:
            archive.writestr(name, data)
    with zipfile.ZipFile(tmp_path / "class.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("ada.zip", inner.getvalue())
        for name, data in [*venv, *RIGHT.items()]:
            archive.writestr(f"ben/{name}", data)
    assert "Nobody needs a person" in grade_class(tmp_path / "class.zip", tmp_path / "out").stdout
    assert [row["score"] for row in read_grades(tmp_path / "out").values()] == ["94", "100"]


def test_unmatched_work_is_named_with_the_way_to_link_it(tmp_path):
    work, out = download(tmp_path / "class.zip", "brightspace", [ADA, GUS]), tmp_path / "out"
    options = ["--gradebook", gradebook(tmp_path / "export.csv", "canvas")]
    done = grade_class(work, out, *options)
    assert done.returncode == 1
    assert "Ada Quill (7311)" in needing_a_person(done) and f"--ids {out / 'ids.csv'}" in done.stdout
    assert not any(filled(out).values())
    assert read_table(out / "ids.csv") == [
        [*LINKS, "name", "gradebook_name"],
        ["7311", "", ADA.name, ""],
        ["7317", "", GROUP, ""],
    ]

    links = save_table(out / "ids.csv", [LINKS, ["7311", ADA.sid], ["7317", "nobody"]]).read_bytes()
    done = grade_class(work, out, *options)  # filled in, it is used without --ids
    assert done.returncode == 1 and f"{GROUP} (7317): Not on the roster" in needing_a_person(done)
    assert {login: grade for login, grade in filled(out).items() if grade} == {"aquill": "20.00"}
    assert (out / "ids.csv").read_bytes() == links


def test_a_grade_that_is_there_stays_and_is_listed_unless_overwritten(tmp_path):
    rows = list(GRADEBOOKS["canvas"]([ADA, ABSENT]))
    rows[3][GRADE], rows[4][GRADE] = "EX", "7"
    work, out = download(tmp_path / "class.zip", "canvas", [ADA]), tmp_path / "out"
    options = ["--gradebook", save_table(tmp_path / "export.csv", rows)]
    assert "(4811): Kept the grade 'EX'" in needing_a_person(grade_class(work, out, *options))
    assert filled(out) == {"aquill": "EX", "nvale": "7"}
    assert imported(out)[1] == []
    said = grade_class(work, out, *options, "--overwrite").stdout
    assert "Nobody needs a person" in said and "Quill, Ada (4811): 'EX' becomes 20.00" in said
    assert filled(out) == {"aquill": "20.00", "nvale": "7"}


def test_whatever_is_in_doubt_needs_a_person(tmp_path):
    files = {
        "1-9 - Ada - Mar 4, 2026 120 PM - items.py": RIGHT["items.py"],
        "1-9 - Ada - Mar 4, 2026 120 PM - items (1).py": WRONG["items.py"],
        "2-9 - Ben - Mar 4, 2026 120 PM - items.py": RIGHT["items.py"],
        "2-9 - Ben - Mar 4, 2026 121 PM - orders.py": RIGHT["orders.py"],
        "3-9 - Zoe - 4 avril 2026 1320 - orders.py": RIGHT["orders.py"],
        "3-9 - Zoe - 5 avril 2026 1320 - orders.py": RIGHT["orders.py"],
        "by email.zip": b"",
    }
    done = grade_class(save(tmp_path / "class.zip", files.items()), tmp_path / "out")
    assert done.returncode == 1
    listed = needing_a_person(done)
    assert "Ada (1): Two or more different files" in listed and "'items (1).py'" in listed
    assert "Ben (2): The latest attempt has no items.py" in listed
    assert "Zoe (3): Cannot tell which attempt" in listed and read_grades(tmp_path / "out")["3"]["score"] == ""
    assert "by email.zip: Not graded" in listed


@pytest.mark.slow
def test_grading_again_replaces_what_is_stale_and_nothing_else(tmp_path):
    work = download(tmp_path / "class", "plain", [NAMESAKE, BEN, ZOE])
    out = work / "results"  # where the next run must not take it for a student
    grade_class(work, out, "--gradebook", gradebook(tmp_path / "export.csv", "canvas"))
    stale = files_under(out)
    write(out, {"students/botarn/comments.txt": "mine"})
    write(work, {"a_quill2/shop/items.py": RIGHT["items.py"]})
    (work / "botarn").rename(tmp_path / "botarn")
    (work / "znunez.zip").unlink()
    assert grade_class(work, out).returncode == 0
    assert {id: row["score"] for id, row in read_grades(out).items()} == {"a_quill2": "100"}
    fresh, feedback = files_under(out), "students/a_quill2/feedback.html"
    assert fresh[feedback] != stale[feedback]
    gone = [name for name in fresh if "botarn" in name or "znunez" in name or "gradebook" in name or "upload" in name]
    assert gone == ["students/botarn/comments.txt"]
    changes = [
        ["a_quill2", "", "94", "100"],
        ["botarn", "O'Tarn, Ben", "100", ""],
        ["znunez", "Núñez-Brel, Zoë", "100", ""],
    ]
    assert read_table(out / "changes.csv") == [["id", "name", "before", "after"], *changes]


FAULTY = """
import os
from grader.engine.grading.session import PytestSession

def grade(self, submission, grade=PytestSession.grade):
    if "raises" in submission.modules:
        raise RuntimeError("a fault of ours")
    if "dies" in submission.modules:
        os._exit(9)
    return grade(self, submission)

PytestSession.grade = grade
"""


@pytest.mark.slow
def test_a_fault_of_the_grader_is_never_a_zero_and_stops_nobody_else(tmp_path):
    work, out = download(tmp_path / "class", "plain", [NAMESAKE, BEN, ZOE]), tmp_path / "out"
    write(work, {"a_quill2/shop/raises.py": "", "botarn/shop/dies.py": ""})
    write(out, {".grader-class": "", "students/botarn/report.json": "stale"})
    env = environment()
    env["PYTHONPATH"] += os.pathsep + str(write(tmp_path / "site", {"sitecustomize.py": FAULTY}))
    done = grade_class(work, out, "--gradebook", gradebook(tmp_path / "export.csv", "canvas"), env=env)
    assert done.returncode == 1 and needing_a_person(done).count("the grader itself failed") == 2
    assert [row["score"] for row in read_grades(out).values()] == ["", "", "100"]
    assert {login: grade for login, grade in filled(out).items() if grade} == {"znunez": "20.00"}
    assert os.listdir(out / "students") == ["znunez"]

    (work / "znunez.zip").unlink()
    done = grade_class(work, out, env=env)
    assert done.returncode == 3 and "a fault of ours" in done.stderr
    assert read_grades(out)["znunez"]["score"] == "100"
