"""What `grader class` shows on a terminal: names, progress and refusals."""

import os
import subprocess
import sys
from contextlib import suppress

import pytest
import shop
from commands import environment, write
from invented_class import (
    ADA,
    BEN,
    download,
    files_under,
    grade_class,
    gradebook,
    read_grades,
    save,
)

from grader.__main__ import main


@pytest.mark.slow
def test_names_stay_text_in_the_spreadsheet_and_on_any_console(tmp_path):
    names = ["=1+1", "a;@b", "::error::\x1b[2J", "Zoë"]
    work = save(tmp_path / "class.zip", [(f"{name}/a.pdf", b"") for name in names])
    ascii_only = {"PYTHONIOENCODING": "ascii", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = grade_class(work, tmp_path / "out", env=environment(GRADER_PORTABLE="1", **ascii_only), cold=True)
    assert done.returncode == 1 and done.stderr.count("not confined") == 1
    assert {"'=1+1", "a;'@b", "Zoë"} < set(read_grades(tmp_path / "out"))
    assert b"\x1b" not in (tmp_path / "out" / "grades.csv").read_bytes()
    assert "\x1b" not in done.stdout and not any(line.strip().startswith("::") for line in done.stdout.splitlines())
    assert len(list(tmp_path.glob("out/students/*/report.json"))) == len(names)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress(tmp_path):
    import pty

    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "grader", "class", download(tmp_path / "a.zip", "canvas", [ADA]), "--out", "out"]
    command += shop.ASSIGNMENT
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
        ("class --out old --due 3/4/2026T17:00", "the day and the month cannot be swapped"),
        ("class --out old --marks export.csv", "Line 1 of 'export.csv': unknown column 'student'"),
        ("class --out old --platform moodle", "named as Moodle names them"),
        ("class --out old --config one.toml", "the limit is 1"),
    ],
)
def test_a_wrong_call_is_refused_in_a_line_and_loses_nothing(tmp_path, monkeypatch, capsys, call, cause):
    download(tmp_path / "class", "plain", [ADA, BEN])
    export = gradebook(tmp_path / "export.csv", "canvas").read_bytes()
    old = {"old/.grader-class": "", "old/gradebook.csv": export, "old/students/ada/report.json": "{}"}
    before = files_under(write(tmp_path, old | {"site/index.html": "mine", "one.toml": "limits.students = 1"}))
    monkeypatch.chdir(tmp_path)
    assert main(["class", *call.split(), *map(str, shop.ASSIGNMENT)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert files_under(tmp_path) == before
