"""Play scenes for the tests of `grader play`. A module gets the fixture with `pytest_plugins = ["played"]`.

PYTEST_DONT_REWRITE, or pytest warns that a test module has imported this first.
"""

import json
import re
import shutil
from functools import cache

import pytest
import shop
from commands import KIT, SOLUTION, grader, write

COLLIDE = "def collide_1d(m1, v1, m2, v2):\n    "


def play(path, scene, out, *options):
    return grader("play", path, "--scene", scene, "--out", out, *options)


def data_of(out):
    return json.loads(re.search(r'application/json">(.*?)</script>', out.read_text(encoding="utf-8"))[1])


def cradle_with(folder, body, *options):
    """Play the cradle with this body for collide_1d."""
    return play(write(folder / "work", {"formulas.py": COLLIDE + body}), "cradle", folder / "out.html", *options)


def shop_with_scene(folder):
    """Copy the small assignment, and give it the scene that docs/play.md shows how to write."""
    shutil.copytree(shop.LAB, folder, ignore=shutil.ignore_patterns("__pycache__"))
    manual = (KIT / "docs" / "play.md").read_text(encoding="utf-8")
    files = {name: text for text, name in re.findall(r"```\w+\n((?:#|//) (checks/\S+)\n.*?)```", manual, re.DOTALL)}
    start = (folder / "checks" / "__init__.py").read_text(encoding="utf-8")
    return write(folder, files | {"checks/__init__.py": start + 'ASSIGNMENT.scenes = "scenes"\n'})


@pytest.fixture(scope="session")
def right(tmp_path_factory):
    """Gives the solution's page for a scene. Right code draws no remark."""

    @cache
    def made(scene):
        out = tmp_path_factory.mktemp("play") / f"{scene}.html"
        done = play(SOLUTION, scene, out)
        assert (done.returncode, done.stdout) == (0, f"Wrote {out}. Open it in a browser.\n"), done.stderr
        return out

    return made
