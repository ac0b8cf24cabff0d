"""What the release ae50394 made still opens whole. tests/data/released holds it, and is never made again."""

import json

import pytest
from commands import KIT, graded_together, grader

RELEASED = KIT / "tests" / "data" / "released"
LAB = RELEASED / "lab3"  # as `grader new lab3` wrote it
NAMES = sorted(path.stem for path in RELEASED.glob("reports/*.json"))


@pytest.fixture(scope="module")
def reports():
    of_collisions = [name for name in NAMES if name.startswith("collisions")]
    found = {}
    for names, assignment in [(of_collisions, None), (sorted({*NAMES} - {*of_collisions}), LAB)]:
        paths = [RELEASED / "reports" / name for name in names]
        found |= zip(names, graded_together(paths, assignment=assignment), strict=True)
    return found


def less_new_keys(new, old):
    """Return some JSON with only those keys that an older form of it has."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: less_new_keys(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(less_new_keys, new, old))
    return new


@pytest.mark.parametrize("name", NAMES)
def test_a_submission_gets_the_report_that_the_release_gave_it(reports, name):
    old = json.loads((RELEASED / "reports" / f"{name}.json").read_bytes())
    old["confined"] = reports[name]["confined"]  # that is the machine's affair
    assert less_new_keys(reports[name], old) == old


def test_an_assignment_from_the_release_is_audited_and_built(tmp_path):
    for command in (
        ["audit", "--no-mutants", "--seeds", "1", "--jobs", "1"],
        ["build", "student", "--out", tmp_path / "a.zip"],
    ):
        done = grader(*command, "--config", LAB / "course.toml")
        assert done.returncode == 0, done.stdout + done.stderr
