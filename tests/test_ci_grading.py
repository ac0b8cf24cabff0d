"""Grading in CI: GitHub's summary and annotations, JUnit for GitLab, and the workflows themselves."""

import re
import shutil
from xml.etree import ElementTree

import pytest
import yaml
from builds import REVERSED_DIFF, succeed
from commands import KIT, changed, environment, grader, run, submission, write
from markdown_it import MarkdownIt

pytest_plugins = ["builds"]
SHOUT = (
    r"::error::forged\n  ::add-mask::9\r::stop-commands::x\n##[error]forged 100%0A\n\n</pre><img src=x> \x00\x1b\ud800"
)
NOISY = changed(
    "ball", "        at_side = ", f'        print("{SHOUT}")\n        raise ValueError("{SHOUT}")\n        at_side = '
)


def on_github(workspace):
    """Return the variables of a job on GitHub Actions."""
    summary = workspace.parent / "summary.md"
    return {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(workspace), "GITHUB_STEP_SUMMARY": str(summary)}


def commands_in(done):
    """Return every line that the runner would obey."""
    return [line for line in (done.stdout + done.stderr).splitlines() if re.match(r"\s*::|.*##\[", line)]


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text("utf-8").splitlines(), 1) if text in line)


def test_the_github_workflow_gives_a_summary_and_marks_the_students_lines(home, download):
    workflow = yaml.safe_load((download / ".github/workflows/check.yml").read_bytes())
    submission(download, twod=changed("twod", "{self.x:.2f}", "{self.x}"), ball=NOISY)
    done = home.run(workflow["jobs"]["check"]["steps"][-1]["run"], cwd=download, variables=on_github(download))
    wrong, raised = (
        line_of(download / "collisions/twod.py", "def to_string"),
        line_of(download / "collisions/ball.py", "raise"),
    )
    heads = [line.split("::")[1] for line in commands_in(done)]
    assert done.returncode == 1 and len(heads) == 3  # Ball.to_string calls TwoD's
    assert heads[0] == f"error title=TwoD.to_string (0/6),file=collisions/twod.py,line={wrong}"
    assert heads[2] == f"error title=Ball.contact_wall (0/12),file=collisions/ball.py,line={raised}"
    assert "100%250A" in commands_in(done)[2]
    page = MarkdownIt().enable("table").render((download.parent / "summary.md").read_text(encoding="utf-8"))
    assert "<h2>Elastic collisions: 76/100</h2>" in page and page.count("<tr>") == 13
    assert "official run tries more" in page
    assert "<img" not in page and "&lt;/pre&gt;&lt;img src=x&gt;" in page


def test_grade_marks_a_file_with_an_odd_name_and_obeys_nothing_in_it(tmp_path):
    work = tmp_path / "work"
    submission(work / "a,b 100% ##[error]", twod=changed("twod", *REVERSED_DIFF), ball=NOISY)
    done = grader("grade", work, env=environment(**on_github(work)))
    assert [line.split("::")[1].partition(" (")[0] for line in commands_in(done)] == [
        *("error title=TwoD.diff", "error title=Ball.contact_wall")
    ]
    assert all(",file=a%2Cb 100%25 ##[error]/collisions/" in line for line in commands_in(done))
    assert "83/100</h2>" in (tmp_path / "summary.md").read_text(encoding="utf-8")


def test_elsewhere_nothing_is_printed_that_a_runner_would_obey(tmp_path):
    done = grader("grade", submission(tmp_path, ball=NOISY))
    assert "forged" in done.stdout and commands_in(done) == []


def test_full_marks_give_a_summary_and_no_annotation(tmp_path):
    work = submission(tmp_path / "work")
    assert commands_in(succeed(grader("grade", work, env=environment(**on_github(work))))) == []
    assert "100/100</h2>" in (tmp_path / "summary.md").read_text(encoding="utf-8")


def read_junit(path):
    """Return the score and the failures' texts, having checked what GitLab needs: no two cases alike, and no skip."""
    cases = list(ElementTree.parse(path).iterfind("testsuite/testcase"))
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == len(cases)
    assert not any(case.find("skipped") is not None for case in cases)
    score = sum(int(case.find(".//property[@name='score']").get("value")) for case in cases)
    return score, [each.text for case in cases for each in case if each.tag in ("failure", "error")]


def test_the_gitlab_job_and_grade_write_junit_with_the_same_points(home, download, tmp_path):
    job = yaml.safe_load((download / ".gitlab-ci.yml").read_bytes())["check"]
    assert home.run(job["script"][-1], cwd=submission(download, ball=NOISY)).returncode == 1
    assert job["artifacts"]["when"] == "always"
    write(tmp_path, {"course.toml": 'title = "<A & B> \\u0001"'})
    grader("grade", download, "--junit", tmp_path / "staff.xml", "--config", tmp_path / "course.toml")
    for path in (download / job["artifacts"]["reports"]["junit"], tmp_path / "staff.xml"):
        score, failures = read_junit(path)
        assert score == 88 and len(failures) == 4 and all("</pre><img src=x>" in text for text in failures)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="no actionlint on PATH")
def test_every_workflow_passes_actionlint(download):
    own = list(KIT.glob(".github/workflows/*.y*ml"))
    assert own
    succeed(run("actionlint", *own, download / ".github/workflows/check.yml"))
