"""`grader class` on an invented class, from each platform's download to each platform's gradebook."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from commands import environment, grader, write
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
    ONE_AXIS,
    PARTNER,
    PIA,
    RIGHT,
    ZOE,
    Person,
    download,
    files_under,
    gradebook,
    id_in,
    impatient,
    read_grades,
    read_table,
    save,
    save_table,
)

from grader.__main__ import main

LINKS = ["download_id", "gradebook_id"]


def grade_class(work, out, *options, **more):
    return grader("class", work, "--out", out, "--jobs", 1, *options, **more)


def needing_a_person(done):
    return done.stdout.partition("Needs a person:")[2]


def filled(out):
    """Return the filled column of a Canvas gradebook, by login."""
    return {row[3]: row[GRADE] for row in read_table(out / "gradebook.csv")[3:-1]}


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """The report that `grader grade` writes for each kind of work, by username."""
    folder, reports = tmp_path_factory.mktemp("alone"), {}
    for person in (ADA, NAMESAKE, LOU):
        work = save(folder / person.username, [(f"collisions/{n}", data) for n, data in person.attempts[-1].items()])
        grader("grade", work, "--json", folder / "report.json", *impatient(folder))
        reports[person.username] = (folder / "report.json").read_bytes()
    return reports


@pytest.mark.parametrize(
    ("platform", "book"), [*zip(GRADEBOOKS, GRADEBOOKS, strict=True), ("gradescope", "canvas"), ("plain", "blackboard")]
)
def test_from_download_to_gradebook(tmp_path, alone, platform, book):
    work, export = download(tmp_path / "class.zip", platform), gradebook(tmp_path / "export.csv", book)
    links = [
        [id_in(platform, GUS), each.username] for each in (GUS, PARTNER) if platform not in ("moodle", "gradescope")
    ]
    if platform == "brightspace":
        links += [[id_in(platform, each), each.sid] for each in EVERYONE[:6]]
    options = ["--gradebook", export, "--ids", save_table(tmp_path / "ids.csv", [LINKS, *links]), *impatient(tmp_path)]
    before, out = files_under(tmp_path), tmp_path / "out"
    done = grade_class(work, out, *options, "--due", "2026-03-06 17:00")
    assert done.returncode == 0, done.stdout + done.stderr
    assert before.items() <= files_under(tmp_path).items()

    wrong, endless = (json.loads(alone[person.username])["score"] for person in (NAMESAKE, LOU))
    assert 0 < endless < wrong < 100
    scores = [100, wrong, 100, 100, 0, endless, 100]
    grades = read_grades(out)
    for person, score in zip(EVERYONE, scores, strict=False):
        row, folder = grades[id_in(platform, person)], out / "students" / id_in(platform, person)
        report = json.loads((folder / "report.json").read_bytes())
        assert int(row["score"]) == report["score"] == score
        assert list(row) == ["id", "name", "score", "max_score", "late", "notes", *(t["id"] for t in report["tasks"])]
        assert [int(cell) for cell in list(row.values())[6:]] == [task["score"] for task in report["tasks"]]
        assert row["late"] == "yes" * (person is ZOE and platform != "plain")
        assert (folder / "feedback.html").is_file()
    keeps_attempts = platform in ("blackboard", "brightspace", "gradescope")
    assert ("latest of 3 attempts" in grades[id_in(platform, BEN)]["notes"]) == keeps_attempts
    assert "Núñez-Brel" in grades[id_in(platform, ZOE)]["name"]

    expected = list(GRADEBOOKS[book](EVERYONE))
    for row, score in zip(expected[3 if book == "canvas" else 1 :], [*scores, 100], strict=False):  # and the partner
        row[GRADE] = f"{score / 5:.2f}"
    assert read_table(out / "gradebook.csv") == expected
    (line,) = [line for line in needing_a_person(done).splitlines() if line.startswith("  ")]
    assert id_in(platform, PIA) in line and "my work.pdf" in line
    assert "Vale" in done.stdout  # who handed in nothing


def test_reports_are_the_same_with_any_number_of_jobs_and_from_grade(tmp_path, alone):
    people = [Person(2 * n, "", f"{kind.username}-{n}", kind.attempts) for n in range(4) for kind in (ADA, NAMESAKE)]
    work = download(tmp_path / "class", "plain", [*people, Person(2, "", "lmarsh-0", LOU.attempts)])
    for jobs in (1, 8):
        assert grade_class(work, tmp_path / str(jobs), "--jobs", jobs, *impatient(tmp_path)).returncode == 0
    files = files_under(tmp_path / "8")
    assert files == files_under(tmp_path / "1")
    for id in [person.username for person in people] + ["lmarsh-0"]:
        assert files[f"students/{id}/report.json"] == alone[id.partition("-")[0]]


def test_unmatched_work_is_named_with_the_way_to_link_it(tmp_path):
    work, out = download(tmp_path / "class.zip", "brightspace", [ADA, GUS]), tmp_path / "out"
    options = ["--gradebook", gradebook(tmp_path / "export.csv", "canvas")]
    done = grade_class(work, out, *options)
    assert done.returncode == 1
    assert "Ada Quill (7311)" in needing_a_person(done) and f"--ids {out / 'ids.csv'}" in done.stdout
    assert not any(filled(out).values())
    assert read_table(out / "ids.csv") == [[*LINKS, "name"], ["7311", "", ADA.name], ["7317", "", GROUP]]

    links = save_table(out / "ids.csv", [LINKS, ["7311", ADA.sid], ["7317", "nobody"]]).read_bytes()
    done = grade_class(work, out, *options, "--ids", out / "ids.csv")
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
    assert "Nobody needs a person" in grade_class(work, out, *options, "--overwrite").stdout
    assert filled(out) == {"aquill": "20.00", "nvale": "7"}


def test_whatever_is_in_doubt_needs_a_person(tmp_path):
    files = {
        "1-9 - Ada - Mar 4, 2026 120 PM - ball.py": RIGHT["ball.py"],
        "1-9 - Ada - Mar 4, 2026 120 PM - ball (1).py": ONE_AXIS["ball.py"],
        "2-9 - Ben - Mar 4, 2026 120 PM - ball.py": RIGHT["ball.py"],
        "2-9 - Ben - Mar 4, 2026 121 PM - twod.py": RIGHT["twod.py"],
        "3-9 - Zoe - 4 avril 2026 1320 - twod.py": RIGHT["twod.py"],
        "3-9 - Zoe - 5 avril 2026 1320 - twod.py": RIGHT["twod.py"],
        "by email.zip": b"",
    }
    done = grade_class(save(tmp_path / "class.zip", files.items()), tmp_path / "out")
    assert done.returncode == 1
    ada, ben, zoe, stray = needing_a_person(done).strip().splitlines()
    assert "Ada (1)" in ada and "'ball (1).py'" in ada
    assert "Ben (2): The latest attempt has no ball.py" in ben
    assert "Zoe (3): Cannot tell which attempt" in zoe and read_grades(tmp_path / "out")["3"]["score"] == ""
    assert "by email.zip: Not graded" in stray


def test_grading_again_replaces_what_is_stale_and_nothing_else(tmp_path):
    work = download(tmp_path / "class", "plain", [NAMESAKE, BEN, ZOE])
    out = work / "results"  # where the next run must not take it for a student
    grade_class(work, out, "--gradebook", gradebook(tmp_path / "export.csv", "canvas"))
    stale = files_under(out)
    write(out, {"students/botarn/comments.txt": "mine", "students/znunez/.report.json.part": "{"})
    write(work, {"a_quill2/collisions/ball.py": RIGHT["ball.py"]})
    (work / "botarn").rename(tmp_path / "botarn")
    (work / "znunez.zip").unlink()
    assert grade_class(work, out).returncode == 0
    assert {id: row["score"] for id, row in read_grades(out).items()} == {"a_quill2": "100"}
    fresh, feedback = files_under(out), "students/a_quill2/feedback.html"
    assert fresh[feedback] != stale[feedback]
    others = {".grader-class", "grades.csv", "index.html", "students/botarn/comments.txt"}
    assert set(fresh) == {feedback, "students/a_quill2/report.json", *others}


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


def test_a_fault_of_the_grader_is_never_a_zero_and_stops_nobody_else(tmp_path):
    work, out = download(tmp_path / "class", "plain", [NAMESAKE, BEN, ZOE]), tmp_path / "out"
    write(work, {"a_quill2/collisions/raises.py": "", "botarn/collisions/dies.py": ""})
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
    assert not (out / "grades.csv").exists()


def test_names_stay_text_in_the_spreadsheet_and_on_any_console(tmp_path):
    names = ["=1+1", "a;@b", "::error::\x1b[2J", "Zoë"]
    work = save(tmp_path / "class.zip", [(f"{name}/a.pdf", b"") for name in names])
    done = grade_class(work, tmp_path / "out", env=environment(PYTHONIOENCODING="ascii", GRADER_PORTABLE="1"))
    assert done.returncode == 0 and done.stderr.count("not confined") == 1
    assert {"'=1+1", "a;'@b", "Zoë"} < set(read_grades(tmp_path / "out"))
    assert "\x1b" not in done.stdout and not any(line.strip().startswith("::") for line in done.stdout.splitlines())
    assert len(list(tmp_path.glob("out/students/*/report.json"))) == len(names)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress(tmp_path):
    import pty

    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "grader", "class", download(tmp_path / "a.zip", "canvas", [ADA]), "--out", "out"]
    shown = b""
    with subprocess.Popen(command, cwd=tmp_path, env=environment(TERM="xterm"), stderr=theirs):
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal, suppress(OSError):  # how Linux says that it has closed
            while more := terminal.read(4096):
                shown += more
    assert b"0/1" in shown and b"1/1" in shown


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("missing.zip --out out", "no file or folder 'missing.zip'"),
        ("export.csv --out out", "not a zip"),
        ("class --out export.csv", "is a file"),
        ("class --out class", "among the submissions"),
        ("class --out class/botarn", "among the submissions"),
        ("class --out site", "not from an earlier run"),
        ("class --out old --gradebook old/gradebook.csv", "would replace"),
        ("old/students --out old", "would replace"),
        ("class --out old --ids export.csv", "--ids needs --gradebook"),
        ("class --out old --gradebook export.csv --ids export.csv", "not a file of links"),
        ("class --out old --gradebook export.csv --column Lab", "no column 'Lab'"),
        ("class --out old --gradebook export.csv --out-of 0", "--out-of must be"),
        ("class --out old --due 2026-03-04", "--due must be"),
        ("class --out old --config one.toml", "the limit is 1"),
    ],
)
def test_a_wrong_call_is_refused_in_a_line_and_loses_nothing(tmp_path, monkeypatch, capsys, call, cause):
    download(tmp_path / "class", "plain", [ADA, BEN])
    export = gradebook(tmp_path / "export.csv", "canvas").read_bytes()
    old = {"old/.grader-class": "", "old/gradebook.csv": export, "old/students/ada/report.json": "{}"}
    before = files_under(write(tmp_path, old | {"site/index.html": "mine", "one.toml": "limits.students = 1"}))
    monkeypatch.chdir(tmp_path)
    assert main(["class", *call.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert files_under(tmp_path) == before
