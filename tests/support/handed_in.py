"""Files as students hand them in, for the tests of intake."""

import io
import zipfile
from functools import partial

import shop
from packing import as_bytes, zipped

from grader.engine.intake.files import File
from grader.engine.intake.submission import gather
from grader.engine.report.notes import is_flagged, sentence_of
from grader.tools.settings.config import load_course

COURSE = load_course(assignment=shop.LAB)
ITEMS, ORDERS = shop.source("items"), shop.source("orders")
WORK = shop.files()
OLD = shop.changed("orders", "+ self.postage", "- self.postage")
STUBS = shop.files(
    {task.id: f'"""Do it."""\nraise NotImplementedError("Task {task.id} (10 points)")' for task in COURSE.tasks}
)
STARTER = {f"starter/{name}": text for name, text in STUBS.items()}
CLUTTER = ["__MACOSX/orders.py", "._orders.py", ".git/orders.py", "__pycache__/orders.py"]
CLUTTER += ["env/lib/orders.py", "env/pyvenv.cfg"]
DOWNLOAD = dict.fromkeys(["check.py", "hand_in.py", "conftest.py", "feedback.html"], OLD)
DOWNLOAD |= {f"grader/{name}.py": OLD for name in ("rubric", "answers", "calls", "orders")}
STALE = zipped(shop.files({"Item.cost": "return 0"}, orders=OLD))


def importing(line):
    """Return orders.py with another way of importing Item."""
    return shop.changed("orders", "from .items import Item", line)


def damaged(files, text):
    """Return a zip in which the entry that holds some text no longer matches its checksum."""
    return zipped(files, zipfile.ZIP_STORED).replace(text.encode(), text.upper().encode(), 1)


def gathered(files, course=COURSE):
    """Return the submission among some files in memory."""
    data = {name: as_bytes(content) for name, content in files.items()}
    return gather([File(name, len(each), partial(io.BytesIO, each)) for name, each in data.items()], course)


def texts(submission):
    """Return the text of each module."""
    return {name: source.data.decode() for name, source in submission.modules.items()}


def flags(submission):
    """Return the notes that staff are shown."""
    return [sentence_of(note) for note in submission.notes if is_flagged(note)]


BOTH = ITEMS + importing("")
