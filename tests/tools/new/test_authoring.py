"""An assignment of one's own: `grader new`, the manual's example, its builds, and its author's errors."""

import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from builds import built, contents, edit, succeed, unpacked
from commands import KIT, environment, failing, graded, grader, run, write

from grader.tools.build.package import files_behind, imported_names, packages_needed


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "Lab 3"
    succeed(grader("new", folder))
    return folder


@pytest.fixture
def lab(example, tmp_path):
    """A copy of the example, to change."""
    return shutil.copytree(example, tmp_path / "lab", ignore=shutil.ignore_patterns("__pycache__"))


def files_of(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def test_the_example_passes_its_audit_and_has_a_generator_for_each_task(example, tmp_path):
    config = example / "course.toml"
    succeed(grader("audit", "--config", config, "--seeds", "1", "--jobs", "1", "--json", tmp_path / "audit.json"))
    findings = {each["id"]: each for each in json.loads((tmp_path / "audit.json").read_text())["findings"]}
    assert findings["tables"]["tried"] == 7 and not findings["tables"]["warnings"]
    assert findings["mistakes"]["tried"] >= 7 and findings["mutants"]["tried"] >= 20


def test_tables_of_the_examples_answers_fail(example, tmp_path):
    tables = """
def count(text):
    return {"to": 2, "be": 2, "or": 1, "not": 1} if text else {}

def longest(words):
    if not words:
        raise ValueError
    return {"a pear fig": "pear", "fig pea": "fig", "a": "a"}[" ".join(words)]
"""
    failed = failing(graded(write(tmp_path / "work", {"words.py": tables}), "--assignment", example))
    assert failed["words.count"]["status"] == "failed" and failed["words.longest"]["status"] == "error"


def test_each_new_assignment_has_a_seed_of_its_own_which_needs_no_option(example, tmp_path):
    succeed(grader("new", tmp_path / "other"))
    late = write(tmp_path, {"term.toml": 'title = "Spring"', "work/words.py": ""}) / "term.toml"
    ways = [
        ("--assignment", example),
        ("--config", example / "course.toml"),
        ("--config", late, "--assignment", example),
    ]
    (seed,) = {graded(tmp_path / "work", "--task", "words.count", *way)["seed"] for way in ways}
    assert f"seed = {seed}\n" in (example / "course.toml").read_text()
    assert f"seed = {seed}\n" not in (tmp_path / "other/course.toml").read_text()


def test_new_leaves_a_folder_with_work_in_it_alone(lab):
    before = contents(lab)
    done = grader("new", lab)
    assert done.returncode == 2 and "is not empty" in done.stderr and contents(lab) == before


@pytest.mark.parametrize(("name", "package"), [("3", "lab_3"), ("random", "lab_random"), ("Übung-2", "bung_2")])
def test_new_names_a_package_that_can_be_imported(tmp_path, name, package):
    succeed(grader("new", tmp_path / name))
    assert (tmp_path / name / "solution" / package / "words.py").is_file()


def test_the_manuals_own_assignment_passes_its_audit(tmp_path):
    manual = (KIT / "docs" / "authoring.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"```\w+\n# (\S+/\S+)\n(.*?)```", manual, re.DOTALL))
    files["handout/lists.md"] = re.search(r"````markdown\n(.*?)````", manual, re.DOTALL)[1]
    files["handout/README.md"] = "# Lab 3\n\n[Lists](lists.md), [Jar](jar.md), [Fuel](fuel.md)\n"
    files |= {"handout/fuel.md": "# Fuel (2.5 points)", "handout/jar.md": "# Jar\n## `deposit`"}
    done = grader("audit", "--assignment", write(tmp_path, files), "--no-mutants", "--seeds", "1", "--jobs", "1")
    assert len(files) == 13 and done.returncode == 0 and "lists.top_k" not in done.stdout, done.stdout + done.stderr


GENERATOR, MISTAKES, SOLUTION = "staff/parts/words.py", "staff/parts/words.toml", "solution/lab_3/words.py"
TWIN = 24 if sys.version_info >= (3, 11) else 25  # Python 3.10 places a decorator's error on the line of the def
ERRORS = [
    (GENERATOR, '"words.count":', '"words.cuont":', "words.py, line 22: 'words.cuont' is the id of no task"),
    (
        GENERATOR,
        "random.choices([",
        "random.chioces([",
        "words.py, line 12: the generator of words.count/counts raised",
    ),
    (GENERATOR, '[count(" ".join(words))]', "[words]", "words.py, line 10: the generator of words.count/counts must"),
    (GENERATOR, 'count(" ".join(words))', "count(words)", "words.py, line 10: the generator of words.count/counts"),
    (GENERATOR, 'count(" ".join(words))', "count(random)", "words.py, line 10: the generator of words.count/counts"),
    (GENERATOR, "import count,", "import cuont,", "words.py, line 7: "),
    (MISTAKES, "hint =", "hnit =", "words.toml, line 3: this [[mistake]] has the unknown key 'hnit'"),
    (MISTAKES, '"words.count"', '"count"', "words.toml, line 3: this [[mistake]] is for 'count', which is no task"),
    (MISTAKES, '"every word once"', "every word once", "(at line 5, column 8)"),
    (SOLUTION, "def shout(", "def yell(", "test_words.py, line 8: words.shout is a task, but"),
    (SOLUTION, "def shout(words):", "def shout(words)", "words.py, line 23: expected ':'"),
    ("checks/test_words.py", "def test_no_words", "def test_longest", f"test_words.py, line {TWIN}: "),
    ("checks/test_words.py", '"words.shout"', '"words.shout", uses=["count"]', "line 8: words.shout uses 'count'"),
    ("checks/test_words.py", "greet =", 'PART.task("words.more")\ngreet =', "line 9: words.more has no check"),
    ("checks/test_bank.py", '("Account.balance")', '("Account.balance", ["Account.deposit"])', "goes in a circle"),
    ("checks/test_words.py", 'count("")', "count(object())", "test_words.py, line 12: "),
]


@pytest.mark.parametrize(("name", "old", "new", "said"), ERRORS)
def test_an_authors_error_is_one_line_with_its_place_and_nobody_is_graded(lab, name, old, new, said):
    write(lab.parent, {"class/ada/words.py": (lab / SOLUTION).read_text(), "class/bo/words.py": ""})
    edit(lab / name, old, new)
    done = grader("class", "class", "--out", "results", "--assignment", "lab", "--jobs", "1", cwd=lab.parent)
    assert done.returncode == 2 and said in done.stderr and len(done.stderr.splitlines()) == 1, done.stderr
    assert not list(lab.parent.glob("results/students/*"))


@pytest.fixture(scope="module")
def builds(example, tmp_path_factory):
    """The download and the upload of one part, from a folder that also holds given files, data and private notes."""
    folder = tmp_path_factory.mktemp("builds")
    lab = shutil.copytree(example, folder / "lab", ignore=shutil.ignore_patterns("__pycache__"))
    edit(lab / "checks/__init__.py", '"bank"])', '"bank"], given=["names.txt", "helpers.py"])')
    edit(lab / "checks/test_words.py", "PART =", "from .texts import EMPTY\n\nPART =")
    edit(lab / "checks/test_words.py", 'count("")', "count(EMPTY)")
    edit(lab / SOLUTION, "    counts = {}\n", "    # UNSEEN: a comment in a body\n    counts = {}\n")
    edit(lab / SOLUTION, "    return best\n", "    return best\n    # UNSEEN: a comment after one\n")
    files = {
        "checks/texts.py": "from pathlib import Path\nEMPTY = Path(__file__).with_name('empty.txt').read_text()",
        "checks/empty.txt": " ",
        "solution/lab_3/names.txt": b"\xff\r\n",
        "solution/lab_3/helpers.py": "def tidy(text):\n    return ' '.join(text.lower().split()).strip('.,')\n",
    }
    private = ["checks/notes.txt", "checks/old.py", "checks/test_words.py~", "solution/lab_3/draft.txt", "staff/x.md"]
    write(lab, files | dict.fromkeys(private, "UNSEEN = 1"))
    options = ["--assignment", lab, "--parts", "words"]
    return {kind: built(kind, folder / f"{kind}.zip", *options) for kind in ("student", "gradescope")}


def test_a_build_holds_what_the_chosen_parts_need_and_no_more(builds):
    download, upload = files_of(builds["student"]), files_of(builds["gradescope"])
    checks = {"__init__.py", "test_words.py", "texts.py", "empty.txt", "given/names.txt", "given/helpers.py"}
    for files in (download, upload):
        assert {name.removeprefix("grader/checks/") for name in files if name.startswith("grader/checks/")} == checks
        assert files["grader/checks/given/names.txt"] == b"\xff\r\n"
        assert not [name for name, text in files.items() if re.search(rb"(?i)collision|snooker|twod|\bballs?\b", text)]
    assert download["lab_3/names.txt"] == b"\xff\r\n" and "grader/staff/parts/words.toml" in upload
    assert not [name for name in download if name.startswith(("grader/staff", "grader/tools", "solution"))]
    assert not [name for name, text in download.items() if b"UNSEEN" in text or b"counts.get(word" in text]
    assert [name for name, text in upload.items() if b"UNSEEN" in text] == ["solution/lab_3/words.py"]


@pytest.mark.parametrize("kind", ["student", "gradescope"])
def test_shipped_code_imports_nothing_that_is_not_shipped(builds, kind, tmp_path):
    files = {name: text for name, text in files_of(builds[kind]).items() if not name.startswith(("lab_3", "solution"))}
    for name in (name for name in files if name.endswith(".py")):
        for dotted in imported_names(name, files[name]):
            wanted = [path for path in files_behind(dotted) if (KIT / path).is_file()]
            assert all(path in files or path.startswith("grader/staff/") for path in wanted), f"{name}: {dotted}"
    installed = {"pytest", "_pytest", "pytest_timeout", "packaging", "lab_3"}  # packaging comes with pytest
    required = files.get("requirements.txt", b"").decode()
    home = write(tmp_path, files)
    needed = packages_needed({name: home / name for name in files if name.endswith(".py")})
    assert not [package for package in needed.keys() - installed if package not in required]


def test_the_download_grades_by_itself(builds, example, tmp_path):
    home = unpacked(builds["student"], tmp_path / "home")
    alone = {"cwd": home, "env": environment(PYTHONPATH="")}
    solution = (example / SOLUTION).read_text()
    write(home, {"lab_3/words.py": solution.replace("counts.get(word, 0) + 1", "1")})
    done = run(sys.executable, "check.py", **alone)
    assert done.returncode == 1 and "9/15" in done.stdout and "when a word comes again?" in done.stdout
    write(home, {"lab_3/words.py": solution})
    assert "15/15" in succeed(run(sys.executable, "hand_in.py", **alone)).stdout
    assert "words.py" in [Path(name).name for name in files_of(home / "hand-in.zip")]


def test_a_download_that_would_show_the_solution_is_not_built(lab):
    edit(lab / "handout/words.md", "by spaces.", "by spaces. Try `counts[word] = counts.get(word, 0) + 1`.")
    done = grader("build", "student", "--assignment", lab, "--out", lab / "lab.zip")
    assert done.returncode == 2 and "holds line 8 of the solution's words.py" in done.stderr
    assert not (lab / "lab.zip").exists()


def test_the_starter_keeps_no_body_however_the_solution_is_laid_out(lab):
    solution = (
        "from collections import Counter\r\n"
        "def count(text): return dict(Counter(text.split()))  # UNSEEN\r\n"
        "def longest(\r\n\twords,\r\n):\r\n\t# UNSEEN\r\n\treturn words[0]\r\n\r\n\t# UNSEEN\r\n"
        'def shout(words):\r\n  """Loud."""\r\n  words[:] = []\r\n'
        "def greet():\r\n    def inner(): pass\r\n    inner()"
    )
    write(lab, {SOLUTION: "\ufeff" + solution})
    starter = (built("starter", lab / "out", "--assignment", lab) / "lab_3/words.py").read_text()
    compile(starter, "words.py", "exec")
    assert starter.count("raise NotImplementedError") == 4 and '"""Loud."""' in starter
    assert not re.search(r"UNSEEN|Counter|words\[|inner", starter)
