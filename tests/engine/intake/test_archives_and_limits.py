"""Links, archives and limits: what cannot be read safely is refused, and the rest is graded."""

import errno
import io
import json
import stat
import sys
import tarfile
import zipfile
from dataclasses import replace
from functools import partial

import pytest
import shop
from commands import failing, write
from handed_in import (
    BOTH,
    COURSE,
    ITEMS,
    OLD,
    ORDERS,
    WORK,
    flags,
    gathered,
    texts,
)
from packing import notebook, tarred, zipped

from grader.engine.intake.archives import class_zip
from grader.engine.intake.files import File, files_at
from grader.engine.intake.submission import gather, read_submission
from grader.engine.model.errors import GraderFault


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_link_that_points_out_is_not_followed(tmp_path):
    folder, other = shop.submission(tmp_path / "work", orders=None), shop.submission(tmp_path / "other")
    (folder / "shop" / "orders.py").symlink_to(other / "shop" / "orders.py")
    (folder / "more").symlink_to(other)
    (folder / "round").symlink_to(folder)
    report = shop.graded(folder)
    assert (report["score"], len(report["attention"])) == (50, 2)
    assert "link that points out" in failing(report)["Order.__init__"]["message"]


def test_entries_that_point_out_are_refused(tmp_path):
    zip_link, tar_link = zipfile.ZipInfo("items.py"), tarfile.TarInfo("items.py")
    zip_link.external_attr = stat.S_IFLNK << 16
    tar_link.type, tar_link.linkname = tarfile.SYMTYPE, "../items.py"
    entries = {"../orders.py": ORDERS, "../items.py": ITEMS, f"{tmp_path}/a.py": ORDERS, "C:/orders.py": ORDERS}
    archives = {"in/a.zip": zipped(entries | {zip_link: "../items.py"}), "in/a.tgz": tarred(entries | {tar_link: ""})}
    for report in shop.graded_together([write(tmp_path, archives) / name for name in archives]):
        assert (report["score"], json.dumps(report["attention"]).count("was refused")) == (0, 5)
    assert not list(tmp_path.rglob("*.py"))


def test_names_in_utf8_without_the_flag(tmp_path):
    data = zipped({f"Zo??/{name}": text for name, text in WORK.items()} | {"Ren!e/.keep": ""})
    path = write(tmp_path, {"a.zip": data.replace(b"Zo??", "Zoë".encode()).replace(b"Ren!e", b"Ren\x82e")}) / "a.zip"
    assert read_submission(path, COURSE).modules["items"].name == "Zoë/shop/items.py"
    _, folders = class_zip(next(files_at(path)))
    assert folders == {"Zoë/shop", "Renée"}  # the second is in the zip's old code page


def test_zips_in_a_class_zip_are_read_as_they_are_alone(tmp_path):
    """One has a video of 101 MB, and the other a virtual environment with more files than a submission may hold."""
    packages = {f"env/lib/{number}.py": "" for number in range(300)} | {"env/pyvenv.cfg": ""}
    students = {
        "a.zip": zipped({"shop/items.py": ITEMS, "film.mp4": bytes(101 * 2**20)} | WORK, zipfile.ZIP_STORED),
        "b.zip": zipped(packages | WORK),
    }
    path = write(tmp_path, {"class.zip": zipped(students, zipfile.ZIP_STORED)}) / "class.zip"
    files, _ = class_zip(next(files_at(path)))
    found = [gather([file], COURSE) for file in files]
    assert [(texts(each), each.notes) for each in found] == [({"items": ITEMS, "orders": ORDERS}, [])] * 2
    path.unlink()


def test_disk_that_fails_is_not_the_students_fault():
    def fail():
        raise OSError(errno.EIO, "Input/output error")

    for name in ("items.py", "work.zip"):
        with pytest.raises(GraderFault, match="Input/output error"):
            gather([File(name, 1, fail)], COURSE)


def many(count, size=0):
    """Return some more Python files."""
    return {f"more/{number}.py": "#" * size for number in range(count)}


def test_files_just_inside_the_limits():
    uncounted = {f"{place}/{name}": "" for place in ("env/lib", ".git", "__pycache__") for name in many(201)}
    files = many(196) | {
        "big.py": "#" * 2**20,
        "d/" * 8 + "deep.py": "",
        "env/pyvenv.cfg": "",
        "film.mp4": bytes(21 * 2**20),
    }
    found = gathered({"work.zip": zipped(WORK | files | uncounted)})
    assert (found.absent, found.notes) == ({}, [])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (many(199), "201 Python files; the limit is 200"),
        ({"big.py": "#" * (2**20 + 1)}, "'big.py' is larger than the limit of 1 MB"),
        ({"d/" * 9 + "deep.py": ""}, "deeper than the limit of 8 folders"),
        (many(21, 2**20), "larger in all than the limit of 20 MB"),
    ],
    ids=["count", "size", "depth", "unpacked"],
)
def test_python_files_past_a_limit_are_refused(tmp_path, files, cause):
    report = shop.graded(write(tmp_path, {"work.zip": zipped(files | WORK)}) / "work.zip")
    assert (report["score"], failing(report)["Item.__init__"]["status"]) == (0, "error")
    assert cause in report["attention"][0]


def test_listing_stops_at_the_limit_on_files():
    endless = iter(partial(File, "photo.jpg", 0, io.BytesIO), None)
    assert "more than 200,000 files" in flags(gather(endless, COURSE))[0]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.zip": zipped(WORK | {"film": bytes(2**20)}, zipfile.ZIP_STORED)}, "1 MB for all archives"),
        ({"a.tgz": tarred(WORK | {"film": bytes(2**20)})}, "1 MB for all archives"),
        ({f"{number:02}.zip": zipped(WORK if number == 20 else {}) for number in range(21)}, "limit is 20 archives"),
        ({"a.ipynb": notebook(BOTH, output="#" * 2**21)}, "2 MB in all. Clear their outputs"),
        ({"a.ipynb": notebook(BOTH + "#" * 2**20)}, "code in 'a.ipynb' is larger than the limit of 1 MB"),
    ],
    ids=["zip", "tar unpacked", "archives", "notebook", "its code"],
)
def test_archive_or_notebook_past_a_limit_is_not_read_and_loose_work_still_is(files, cause):
    course = replace(COURSE, limits=replace(COURSE.limits, archive_mb=1, notebook_mb=2))
    found = gathered(files, course)
    assert not found.modules and cause in flags(found)[0]
    found = gathered(files | WORK, course)
    assert (found.absent, found.notes) == ({}, [])


def test_notebook_that_is_refused_counts_towards_no_limit():
    course = replace(COURSE, limits=replace(COURSE.limits, files=1))
    found = gathered({"a.zip": zipped({"../old.ipynb": notebook(OLD), "hw.ipynb": notebook(BOTH)})}, course)
    assert (found.absent, len(flags(found))) == ({}, 1)
