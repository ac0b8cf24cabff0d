"""Run the kit's commands as users do, and make submissions for them to grade."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

from warm import run_warm

from grader.engine.front.judge import with_session
from grader.engine.intake.submission import read_submission
from grader.engine.report.json_report import to_json
from grader.engine.running.launcher import Launcher
from grader.tools.key.answer_key import AnswerKey
from grader.tools.settings.config import load_course

KIT = Path(__file__).resolve().parents[2]
SOLUTION = KIT / "solution"
DROPPED = ("GITHUB_", "PYTEST_", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")  # variables that users do not set
BACKSTOP = 500  # seconds, after which a command is taken to hang


def environment(**variables):
    """Return this process's environment, less what would change a run, with the checkout importable."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(DROPPED)}
    return kept | {"PYTHONPATH": str(KIT), "PYTHONIOENCODING": "utf-8"} | variables


def run(*command, cwd=KIT, env=None, **options):
    """Run a command to its end, and return what it did."""
    options |= {"capture_output": True, "encoding": "utf-8", "errors": "replace", "timeout": BACKSTOP}
    return subprocess.run([str(word) for word in command], cwd=cwd, env=env or environment(), **options)


def grader(*arguments, cold=False, cwd=KIT, env=None, **options):
    """Run the `grader` command: in a fork of a warm Python where that is the same, or with `cold` in a new one.

    Forks share their hash seed and addresses, so to show that two runs agree, make one of them cold.
    """
    env = env or environment()
    this_kit = env.get("PYTHONPATH") == str(KIT) and (Path(cwd) == KIT or not Path(cwd, "grader").exists())
    can_fork = sys.platform == "linux" and threading.current_thread() is threading.main_thread()
    if cold or options or not this_kit or not can_fork:
        return run(sys.executable, "-m", "grader", *arguments, cwd=cwd, env=env, **options)
    return run_warm([str(word) for word in arguments], cwd, env, BACKSTOP)


def source(module):
    """Return the text of one module of the solution."""
    return (SOLUTION / "collisions" / f"{module}.py").read_text(encoding="utf-8")


def changed(module, old, new):
    """Return a module of the solution with one piece of its text replaced."""
    assert source(module).count(old) == 1
    return source(module).replace(old, new)


def write(folder, files):
    """Write texts or bytes under a folder, by their relative names, and return the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def submission(folder, **modules):
    """Write the core's solution to folder/collisions, with other texts, or more modules, as given."""
    modules = {"twod": source("twod"), "ball": source("ball")} | modules
    return write(folder, {f"collisions/{name}.py": text for name, text in modules.items() if text is not None})


def graded(path, *arguments, **options):
    """Grade a submission, and return its JSON report. The report is written beside it."""
    return json.loads(written_report(path, *arguments, **options))


def written_report(path, *arguments, **options):
    """Return the bytes of a submission's JSON report, having checked that the exit status agrees with it."""
    out = path.with_name(f"{path.name}.json")
    out.unlink(missing_ok=True)
    done = grader("grade", path, "--json", out, *arguments, **options)
    assert out.exists(), done.stderr
    report = json.loads(out.read_bytes())
    assert done.returncode == (0 if report["score"] == report["max_score"] else 1), done.stderr
    return out.read_bytes()


def graded_together(paths, config=None, public=False, parts=None, assignment=None):
    """Grade some submissions in one session, as a class is, and return their JSON reports. `config` is a path."""
    course = load_course(config, parts, assignment=assignment)

    def grade_all(session):
        return [json.loads(to_json(session.grade(read_submission(path, course)))) for path in paths]

    with Launcher() as launcher:
        return with_session(AnswerKey(course, launcher, public), launcher, grade_all)


def failing(report):
    """Return the first check that has not passed, for each task that has one."""
    checks = [(task["id"], check) for task in report["tasks"] for check in task["checks"]]
    return {id: check for id, check in reversed(checks) if check["status"] != "passed"}
