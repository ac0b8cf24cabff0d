"""The Gradescope upload, set up and run by its own scripts, as root, in /autograder.

That folder exists only inside a private mount namespace, so the machine's own files are never touched.
"""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import shop
from builds import built, contents, edit, succeed, unpacked
from commands import SOLUTION, environment, grader, run, write
from shop import ASSIGNMENT, submission

needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0 or run("unshare", "-m", "true").returncode != 0,
    reason="needs root on Linux, and `unshare -m`",
)
pytestmark = [needs_root, pytest.mark.slow]
# Makes the current folder the root of the file system, with all the real one's folders but /tmp.
ENTER = """for path in /*; do
  case $path in /autograder* | /tmp | /sys) continue ;; esac
  if [ -d "$path" ]; then mkdir -p ".$path" && mount --rbind "$path" ".$path" || exit 99; fi
done
exec chroot . env --chdir=/autograder "$@"
"""
# Runs a command as on a kernel without Landlock: a seccomp filter answers its three calls with ENOSYS.
WITHOUT_LANDLOCK = """import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x35, 0, 2, 444), (0x25, 1, 0, 446), (6, 0, 0, 0x50000 + 38), (6, 0, 0, 0x7FFF0000)]
program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
assert ctypes.CDLL(None).prctl(22, 2, struct.pack("HP", len(steps), ctypes.addressof(program)), 0, 0) == 0
os.execv(sys.argv[1], sys.argv[1:])
"""
NOSY = """import os
tries = {
    "read the solution": lambda: open("/autograder/source/solution/shop/orders.py").read(),
    "read the seed": lambda: open("/autograder/source/grader/course.json").read(),
    "read the metadata": lambda: open("/autograder/submission_metadata.json").read(),
    "list the results": lambda: os.listdir("/autograder/results"),
    "write the results": lambda: open("/autograder/results/results.json", "a").close(),
    "add a file": lambda: open("/autograder/source/extra", "w").close(),
    "change a mode": lambda: os.chmod("/autograder/source", 0o700),
    "look through its parent": lambda: os.listdir(f"/proc/{os.getppid()}/root/autograder/source"),
}
def works(attempt):
    try:
        return attempt() or True
    except PermissionError:
        return False
raise RuntimeError(f"{sum(bool(works(attempt)) for attempt in tries.values())} of 8 worked")
"""
CONFIG = 'title = "Week <b>3</b>"\nseed = 918273645\npoints.Item.label = 25\nlimits.cpu_seconds = 0.5'


class Image:
    """Gradescope's container, as far as its documentation describes it."""

    def __init__(self, root):
        self.root, self.folder = root, root / "autograder"
        (root / "tmp").mkdir()
        (root / "tmp").chmod(0o1777)
        root.chmod(0o755)
        (root / "python").mkdir()  # stands for the system's python3
        (root / "python/python3").symlink_to(Path(sys._base_executable).resolve())

    def run(self, *command, **variables):
        env = environment(PATH=f"/python:/usr/sbin:{os.environ['PATH']}", TMPDIR="/tmp", PYTHONPATH="", **variables)
        return run("unshare", "-m", "sh", "-c", ENTER, "sh", *command, cwd=self.root, env=env)

    def upload(self, *arguments):
        shutil.rmtree(self.folder / "source", ignore_errors=True)
        unpacked(built("gradescope", self.root / "upload.zip", *arguments), self.folder / "source")
        shutil.copy(self.folder / "source/run_autograder", self.folder)

    def grade(self, *before, work=None, metadata=None, **variables):
        """Grade a folder, with every folder open to all at the start. Return the results and the run."""
        for name in ("submission", "results"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
            (self.folder / name).mkdir()
        write(self.folder / "submission", contents(work) if work else {})
        write(self.folder, {"submission_metadata.json": json.dumps(metadata or {"id": 1})})
        for name in (".", "source", "results"):
            (self.folder / name).chmod(0o777)
        done = self.run(*before, "/autograder/run_autograder", **variables)
        return json.loads((self.folder / "results/results.json").read_text(encoding="ascii")), done


@pytest.fixture(scope="module")
def set_up(tmp_path_factory):
    image = Image(write(tmp_path_factory.mktemp("image"), {"course.toml": CONFIG}))
    image.upload("--config", image.root / "course.toml", *ASSIGNMENT)
    succeed(image.run("bash", "source/setup.sh"))
    shutil.copytree(image.folder / "source", image.root / "uploaded")
    return image


@pytest.fixture
def image(set_up):
    """The image as setup.sh left it."""
    shutil.rmtree(set_up.folder / "source")
    shutil.copytree(set_up.root / "uploaded", set_up.folder / "source")
    return set_up


def test_the_results_are_those_of_grade_with_the_courses_config(image, tmp_path):
    work = submission(tmp_path / "work", {"Item.cost": "return self.price", "Order.repeated": "while True: pass"})
    write(work, {"course.toml": "points.Item.cost = 0", "conftest.py": "raise SystemExit", "results.json": "{}"})
    results, done = image.grade(work=work)
    report = shop.graded(work, "--config", image.root / "course.toml")
    assert done.returncode == 0 and "Seed: 918273645" in done.stdout and "918273645" not in json.dumps(results)
    assert results["score"] == report["score"] == 99 == sum(test["score"] for test in results["tests"])
    assert [(test["name"], test["score"], test["max_score"]) for test in results["tests"]] == [
        (task["id"], task["score"], task["max_score"]) for task in report["tasks"]
    ]
    failed = {test["number"]: test["output"] for test in results["tests"] if test["status"] == "failed"}
    assert list(failed) == ["1.3", "2.4"] and "Hint: " in failed["1.3"] and "timeout" in failed["2.4"]
    assert results["visibility"] == "visible" and results["stdout_visibility"] == "hidden"


def test_late_days_follow_the_courses_clocks(image, tmp_path):
    config = write(tmp_path, {"late.toml": 'timezone = "America/New_York"\nlate.percent_per_day = 10'}) / "late.toml"
    build = ["build", "gradescope", "--config", config, "--out", tmp_path / "late.zip"]
    succeed(shop.grader(*build, env=environment(TZ="Asia/Tokyo")))
    shutil.rmtree(image.folder / "source")
    unpacked(tmp_path / "late.zip", image.folder / "source")
    # 23 hours and a minute late, over the night when the clocks go forward
    metadata = {"created_at": "2026-03-08T21:00:00.5-07:00", "assignment": {"due_date": "2026-03-07T20:59:00-08:00"}}
    results, _ = image.grade(work=submission(tmp_path / "work"), metadata=metadata)
    assert results["score"] == 80 and "Late by 2 days" in results["output"]


def test_a_students_text_stays_text(image, tmp_path):
    results, _ = image.grade(work=submission(tmp_path, {"Item.label": "raise ValueError('<img src=x> \\ud800 é \\0')"}))
    assert results["output_format"] == results["test_output_format"] == results["test_name_format"] == "text"
    assert results["output"].startswith("Week <b>3</b>") and "<img src=x>" in results["tests"][1]["output"]


def test_nothing_handed_in_is_a_zero_that_says_why(image):
    results, _ = image.grade()
    assert results["score"] == 0 and "Nothing to grade" in results["output"]


@pytest.mark.parametrize("before", [(), ("python3", "-c", WITHOUT_LANDLOCK)], ids=["as it is", "without Landlock"])
def test_student_code_reaches_neither_source_nor_results(image, tmp_path, before):
    results, done = image.grade(*before, work=submission(tmp_path, {"Item.label": NOSY}))
    assert results["score"] == 90 and "0 of 8 worked" in results["tests"][1]["output"]
    assert not before or "Fully confined: False" in done.stdout
    unconfined = image.run("sh", "-c", 'python3 -c "$0"; true', NOSY)
    assert "8 of 8 worked" in unconfined.stderr


@pytest.mark.parametrize("fault", ["no confinement", "grader/engine/grading/session.py", "solution/shop/orders.py"])
def test_a_fault_of_the_graders_is_never_a_score(image, tmp_path, fault):
    if fault.endswith(".py"):
        write(image.folder / "source", {fault: "raise RuntimeError('broken')"})
    work = submission(tmp_path, items="open('/autograder/ran', 'w')")
    results, done = image.grade(work=work, **({} if fault.endswith(".py") else {"GRADER_PORTABLE": "1"}))
    assert done.returncode == 3 and ("broken" if fault.endswith(".py") else "cannot be confined") in done.stderr
    assert results["score"] == 0 and results["tests"][0]["name"] == "Not graded" and "not a zero" in results["output"]
    assert not (image.folder / "ran").exists()


def test_the_image_is_not_built_if_the_solution_fails_in_it(image):
    edit(image.folder / "source/solution/shop/items.py", "* factor", "+ factor")
    done = image.run("bash", "source/setup.sh")
    assert done.returncode == 1 and "would not earn full marks. Item.times" in done.stderr


def test_every_part_works_there_and_hidden_results_stay_hidden(image):
    write(image.root, {"all.toml": 'parts = "all"\ngradescope.visibility = "after_due_date"'})
    image.upload("--config", image.root / "all.toml")
    results, _ = image.grade(work=SOLUTION)
    assert results["score"] == sum(test["max_score"] for test in results["tests"]) >= 300
    assert (results["visibility"], results["output"]) == ("after_due_date", "Elastic collisions")


def test_a_teachers_own_tests_run_there_on_bare_files(image, tmp_path):
    hidden = "from gradescope_utils.autograder_utils.decorators import visibility\nfrom sums import twice\n"
    hidden += (
        "def test_two():\n    assert twice(2) == 4\n@visibility('hidden')\ndef test_three():\n    assert twice(3) == 6"
    )
    write(
        tmp_path, {"sums.py": "def twice(n): return 2 * n", "t.py": hidden, "work/sums.py": "twice = lambda n: n * n"}
    )
    succeed(grader("new", "lab", "--solution", "sums.py", "--tests", "t.py", cwd=tmp_path))
    image.upload("--assignment", tmp_path / "lab")
    results, _ = image.grade(work=tmp_path / "work")
    assert [(test["score"], test.get("visibility")) for test in results["tests"]] == [(1, None), (0, "hidden")]


def other_python():
    """Return another version of Python that the kit runs on, and its folder, if the PATH or pyenv has one."""
    folders = [*Path.home().glob(".pyenv/versions/*/bin"), *map(Path, os.get_exec_path())]
    for version in (f"3.{minor}" for minor in range(10, 16) if minor != sys.version_info.minor):
        for program in (folder / f"python{version}" for folder in folders):
            if program.exists() and run(program, "-m", "ensurepip", "--version").returncode == 0:
                return version, program
    pytest.skip("needs a second version of Python")


def test_the_courses_python_and_allowed_packages_are_installed_beside_the_systems(tmp_path):
    version, program = other_python()
    lab = shutil.copytree(shop.LAB, tmp_path / "lab")
    edit(lab / "checks/__init__.py", "parts=", 'imports=["yaml"], parts=')
    image = Image(write(tmp_path / "image", {"course.toml": f'python = "{version}"'}))
    (image.root / "python" / program.name).symlink_to(program)  # so uv has nothing to download
    image.upload("--config", image.root / "course.toml", "--assignment", lab)
    succeed(image.run("bash", "source/setup.sh", UV_PYTHON_DOWNLOADS="never"))
    body = "import sys, yaml\nreturn yaml.safe_load('Python ' + sys.version.split()[0])"
    results, _ = image.grade(work=submission(tmp_path / "work", {"Item.label": body}))
    assert results["score"] == 90 and f"'Python {version}." in results["tests"][1]["output"]
    assert image.run("python3", "--version").stdout.startswith(f"Python 3.{sys.version_info.minor}.")
