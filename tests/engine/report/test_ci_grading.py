"""Grading in CI: GitHub's summary and annotations, JUnit for GitLab, and the workflows themselves."""

import re
import shutil
from xml.etree import ElementTree

import pytest
import shop
import yaml
from builds import succeed
from commands import KIT, environment, run, write
from desk import WRONG_COST, line_of, python
from markdown_it import MarkdownIt

pytest_plugins = ["desk"]
SHOUT = (
    r"::error::forged\n  ::add-mask::9\r::stop-commands::x\n##[error]forged 100%0A\n\n</pre><img src=x> \x00\x1b\ud800"
)
NOISY = {"items.discounted": f'print("{SHOUT}")\nraise ValueError("{SHOUT}")'}


def on_github(workspace):
    """Return the variables of a job on GitHub Actions."""
    summary = workspace.parent / "summary.md"
    return {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(workspace), "GITHUB_STEP_SUMMARY": str(summary)}


def commands_in(done):
    """Return every line that the runner would obey."""
    return [line for line in (done.stdout + done.stderr).splitlines() if re.match(r"\s*::|.*##\[", line)]


def test_the_github_workflow_gives_a_summary_and_marks_the_students_lines(desk):
    workflow = yaml.safe_load((desk / ".github/workflows/check.yml").read_bytes())
    file = shop.submission(desk, NOISY | {"Item.label": "return ''"}) / "shop/items.py"
    done = python("-m", *workflow["jobs"]["check"]["steps"][-1]["run"].split(), cwd=desk, variables=on_github(desk))
    assert done.returncode == 1 and [line.split("::")[1] for line in commands_in(done)] == [
        f"error title=Item.label (0/10),file=shop/items.py,line={line_of(file, 'def label')}",
        f"error title=items.discounted (0/10),file=shop/items.py,line={line_of(file, 'raise')}",
    ]
    assert "100%250A" in commands_in(done)[1]
    page = MarkdownIt().enable("table").render((desk.parent / "summary.md").read_text(encoding="utf-8"))
    assert "<h2>Lab: a shop: 80/100</h2>" in page and page.count("<tr>") == 11
    assert "These are the written cases" in page
    assert "<img" not in page and "&lt;/pre&gt;&lt;img src=x&gt;" in page


def test_grade_marks_a_file_with_an_odd_name_and_obeys_nothing_in_it(tmp_path):
    work = tmp_path / "work"
    shop.submission(work / "a,b 100% ##[error]", WRONG_COST | NOISY)
    done = shop.grader("grade", work, env=environment(**on_github(work)))
    assert [line.split("::")[1].partition(" (")[0] for line in commands_in(done)] == [
        *("error title=Item.cost", "error title=items.discounted")
    ]
    assert all(",file=a%2Cb 100%25 ##[error]/shop/" in line for line in commands_in(done))
    assert "84/100</h2>" in (tmp_path / "summary.md").read_text(encoding="utf-8")


def test_elsewhere_nothing_is_printed_that_a_runner_would_obey(tmp_path):
    done = shop.grader("grade", shop.submission(tmp_path, NOISY))
    assert "forged" in done.stdout and commands_in(done) == []


def test_full_marks_give_a_summary_and_no_annotation_but_a_warning_for_a_rescue(tmp_path):
    work = shop.submission(tmp_path / "work")
    assert commands_in(succeed(shop.grader("grade", work, env=environment(**on_github(work))))) == []
    assert "100/100</h2>" in (tmp_path / "summary.md").read_text(encoding="utf-8")
    shop.submission(work, items=shop.source("items") + f'raise ValueError("{SHOUT}")')
    (warning,) = commands_in(succeed(shop.grader("grade", work, env=environment(**on_github(work)))))
    assert warning.startswith("::warning::shop/items.py, line ")


def read_junit(path):
    """Return the score and the failures' texts, having checked what GitLab needs: no two cases alike, and no skip."""
    cases = list(ElementTree.parse(path).iterfind("testsuite/testcase"))
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == len(cases)
    assert not any(case.find("skipped") is not None for case in cases)
    score = sum(int(case.find(".//property[@name='score']").get("value")) for case in cases)
    return score, [each.text for case in cases for each in case if each.tag in ("failure", "error")]


@pytest.mark.slow
def test_the_gitlab_job_and_grade_write_junit_with_the_same_points(desk, tmp_path):
    job = yaml.safe_load((desk / ".gitlab-ci.yml").read_bytes())["check"]
    assert python("-m", *job["script"][-1].split(), cwd=shop.submission(desk, NOISY)).returncode == 1
    assert job["artifacts"]["when"] == "always"
    write(tmp_path, {"course.toml": 'title = "<A & B> \\u0001"'})
    shop.grader("grade", desk, "--junit", tmp_path / "staff.xml", "--config", tmp_path / "course.toml")
    for path in (desk / job["artifacts"]["reports"]["junit"], tmp_path / "staff.xml"):
        score, [failure] = read_junit(path)
        assert score == 90 and "</pre><img src=x>" in failure


@pytest.mark.skipif(not shutil.which("actionlint"), reason="no actionlint on PATH")
def test_every_workflow_passes_actionlint(lab_download):
    own = list(KIT.glob(".github/workflows/*.y*ml"))
    assert own
    succeed(run("actionlint", *own, lab_download / ".github/workflows/check.yml"))
