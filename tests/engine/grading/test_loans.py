"""What is lent to a failing task, as a table."""

import pytest
from shop import LAB

from grader.engine.grading.loans import Damage, loans_for
from grader.tools.settings.config import load_course

TASKS = {task.id: task for task in load_course(assignment=LAB).tasks}
# For Order.total: what is broken, what else is known, and each loan as its tasks and whole files.
TABLE = {
    "nothing is broken": ("", {}, []),
    "a method": ("Item.cost", {}, ["Item.cost"]),
    "no loan can help": ("Item.cost", {"hopeless": True}, []),
    "another file cannot load": ("Item.cost", {"unloadable": "items"}, ["Item.cost items"]),
    "its own file alone cannot load": ("Order.repeated", {"unloadable": "orders"}, []),
    "neither file loads": ("Item.cost", {"unloadable": "items orders"}, ["Item.cost items"]),
    "another constructor": ("Item.__init__", {}, ["Item.__init__", "Item.__init__ items"]),
    "its own constructor comes last": ("Item.cost Order.__init__", {}, ["Item.cost", "Item.cost Order.__init__"]),
    "it may have adapted": (
        "Item.cost Item.times",
        {"adaptable": "Item.cost Item.times"},
        ["Item.cost Item.times", "Item.times", "Item.cost"],
    ),
    "a stub is always lent": (
        "Item.cost Item.times",
        {"adaptable": "Item.cost"},
        ["Item.cost Item.times", "Item.times"],
    ),
}


def tasks(ids):
    return tuple(TASKS[id] for id in ids.split())


@pytest.mark.parametrize("row", TABLE)
def test_loans(row):
    broken, known, wanted = TABLE[row]
    unloadable, adaptable = frozenset(known.get("unloadable", "").split()), tasks(known.get("adaptable", ""))
    loans = loans_for(TASKS["Order.total"], Damage(tasks(broken), unloadable, adaptable, "hopeless" in known))
    assert [" ".join([*(task.id for task in loan.tasks), *loan.files]) for loan in loans] == wanted
