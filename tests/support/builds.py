"""Builds and clean environments that several test modules share. They ask with `pytest_plugins = ["builds"]`.

PYTEST_DONT_REWRITE, or pytest warns that a test module has imported this first.
"""

import os
import shutil
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from commands import KIT, environment, grader, run

REVERSED_DIFF = "self.x - other.x, self.y - other.y", "other.x - self.x, other.y - self.y"


class Venv:
    """A new virtual environment that cannot see the checkout."""

    def __init__(self, folder):
        succeed(run(sys.executable, "-m", "venv", "--without-pip", folder))
        self.folder, self.scripts = folder, folder / Path(sysconfig.get_path("scripts")).name
        self.environment = {name: value for name, value in environment().items() if name != "PYTHONPATH"}

    def pip(self, *arguments):
        command = [sys.executable, "-m", "pip", "--python", self.folder, "--disable-pip-version-check", *arguments]
        return succeed(run(*command, cwd=self.folder, env=self.environment))

    def run(self, command, *more, cwd, variables=(), **options):
        """Run one of its programs, given as it would be typed."""
        program, *arguments = command.split()
        env = self.environment | dict(variables)
        return run(self.scripts / program, *arguments, *more, cwd=cwd, env=env, **options)


def succeed(done):
    """Return a finished command that has ended with status 0."""
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def built(kind, out, *arguments):
    """Run a build, and return its path."""
    succeed(grader("build", kind, "--out", out, *arguments))
    return out


def unpacked(archive, folder):
    """Unpack a zip, with its files' modes, and return the folder."""
    with zipfile.ZipFile(archive) as opened:
        for info in opened.infolist():
            os.chmod(opened.extract(info, folder), info.external_attr >> 16 & 0o777)
    return folder


def contents(folder):
    """Return every file below a folder, less Python's caches, by name."""
    paths = [path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def copy_of_kit(folder):
    """Copy what the kit is built from, for a test to change."""
    for name in ("grader", "handout", "solution", "starter"):
        shutil.copytree(KIT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(KIT / name, folder)
    return folder


def edit(path, old, new):
    """Replace one piece of a file's text."""
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """A student's Python: pytest, pytest-timeout and nothing else."""
    venv = Venv(tmp_path_factory.mktemp("home"))
    venv.pip("install", "pytest", "pytest-timeout")
    return venv


@pytest.fixture(scope="session")
def download_zip(tmp_path_factory):
    """The students' download for the default course."""
    return built("student", tmp_path_factory.mktemp("built") / "collisions.zip")


@pytest.fixture
def download(download_zip, tmp_path):
    """That download, in the folder that Windows and macOS would unzip it to."""
    return unpacked(download_zip, tmp_path / "my work" / "collisions")
