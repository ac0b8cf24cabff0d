"""A mistake is paid for once: it costs its own task, whatever else calls it. Wrong work is never refunded."""

import json

import pytest
import shop
from commands import failing, graded_together, source, submission, write
from faulty import LOOP, QUICK, grade, messages, modules_with, statuses, with_body

STUB = 'raise NotImplementedError("Task")'
WRONG_DIFF = "return TwoD(other.x - self.x, other.y - self.y)"
NO_CORNER = """
    if not self.radius < self.coords.x < xdim - self.radius:
        return TwoD(-self.velocity.x, self.velocity.y)
    return TwoD(self.velocity.x, self.velocity.y * (1 if self.radius < self.coords.y < ydim - self.radius else -1))
"""
# Right ways of writing one method with another.
FORWARDS = {
    "TwoD.magnitude_squared": "return self.dot_product(self)",
    "Ball.update_velocity_wall": """
        def turned(xdim, ydim, at):
            return -1 if Ball(1, at, self.velocity, self.radius).contact_wall(xdim, ydim) else 1
        x, y = turned(xdim, 1e9, TwoD(self.coords.x, 5e8)), turned(1e9, ydim, TwoD(5e8, self.coords.y))
        return TwoD(self.velocity.x * x, self.velocity.y * y)
    """,
}
BACKWARDS = {
    "TwoD.dot_product": """
        apart = TwoD(self.x - other.x, self.y - other.y)
        return (self.magnitude_squared() + other.magnitude_squared() - apart.magnitude_squared()) / 2
    """,
    "Ball.contact_wall": "return Ball(1, self.coords, TwoD(1, 1), self.radius).update_velocity_wall(xdim, ydim).x < 0"
    " or Ball(1, self.coords, TwoD(1, 1), self.radius).update_velocity_wall(xdim, ydim).y < 0",
}
FAULTS = {
    "wrong": ("return 7", "failed"),
    "raises": ("return 1 / 0", "error"),
    "hangs": (LOOP, "timeout"),
    "exits": ("import os\nos._exit(0)", "error"),
    "mutates": ("self.x = self.radius = 0.01\nreturn 7", "failed"),
    "stub": (STUB, "todo"),
    "missing": (None, "todo"),
}
FIELDS = {
    "twod": "x: float = 0.0\n    y: float = 0.0",
    "ball": "mass: float = 0.0\n    coords: TwoD = {0}\n    velocity: TwoD = {0}\n    radius: float = 0.0",
}
STYLES = {
    "dataclass": ("@dataclass\nclass {}:", "field(default_factory=TwoD)"),
    "frozen": ("@dataclass(frozen=True)\nclass {}:", "TwoD()"),
    "slots": ("@dataclass(slots=True)\nclass {}:", "field(default_factory=TwoD)"),
    "named tuple": ("class {}(NamedTuple):", "TwoD()"),
}


def in_style(style):
    """Return the core's modules with classes of another kind."""
    head, zero = STYLES[style]
    imports = "from dataclasses import dataclass, field\nfrom typing import NamedTuple\n"
    return {
        name.lower(): imports
        + ("from .twod import TwoD\n" if name == "Ball" else "")
        + f"{head.format(name)}\n    {FIELDS[name.lower()].format(zero)}\n    def __repr__"
        + source(name.lower()).partition("def __repr__")[2]
        for name in ("TwoD", "Ball")
    }


def together(folder, works, config=""):
    """Grade some sets of modules in one session, and return their reports under the same keys."""
    paths = [submission(folder / str(number), **modules) for number, modules in enumerate(works.values())]
    return dict(zip(works, graded_together(paths, write(folder, {"c.toml": config}) / "c.toml"), strict=True))


@pytest.mark.parametrize(
    ("faults", "config"),
    [([name for name in FAULTS if name != "hangs"], ""), (["hangs"], QUICK)],
    ids=["ends", "hangs"],
)
def test_fault_costs_its_own_task(tmp_path, faults, config):
    ways = {
        ("TwoD.dot_product", "Ball.contact_wall"): FORWARDS,
        ("TwoD.magnitude_squared", "Ball.update_velocity_wall"): BACKWARDS,
    }
    works = {
        (fault, called): modules_with(callers | dict.fromkeys(called, FAULTS[fault][0]))
        for fault in faults
        for called, callers in ways.items()
    }
    for (fault, called), report in together(tmp_path, works, config).items():
        assert statuses(report) == dict.fromkeys(called, FAULTS[fault][1]), fault
        assert not any("misspelt" in message for message in messages(report))  # contact_ball is no contact_wall
        assert all(caller in " ".join(report["notes"]) for caller in ways[called]), fault


def test_refunds_suit_every_kind_of_class(tmp_path):
    works = {}
    for style in STYLES:
        modules = in_style(style)
        modules["twod"] = modules["twod"].replace("y: float = 0.0", "y: float = 1.0")  # a wrong default in each class
        works[style] = modules_with(FORWARDS | {"TwoD.diff": WRONG_DIFF, "Ball.contact_wall": STUB}, **modules)
        works[style]["ball"] = works[style]["ball"].replace("mass: float = 0.0", "mass: float = 1.0")
    found = {style: set(failing(report)) for style, report in together(tmp_path, works).items()}
    assert found == dict.fromkeys(STYLES, {"TwoD.__init__", "TwoD.diff", "Ball.__init__", "Ball.contact_wall"})


def test_through_a_helper_module_a_second_name_and_a_debug_print(tmp_path):
    modules = modules_with(
        {
            "TwoD.diff": "self.x -= other.x\nself.y -= other.y\nreturn self",
            "Ball.to_string": "return self.weight",
            "Ball.contact_ball": "print(self.to_string())\nreturn gap(self, other) <= self.radius + other.radius",
        },
        helpers="def gap(a, b):\n    return (a.coords - b.coords).magnitude_squared() ** 0.5\n",
    )
    modules["twod"] += "\n    __sub__ = diff\n"
    modules["ball"] += "\nfrom helpers import gap\n"
    assert statuses(grade(tmp_path, modules)) == {"TwoD.diff": "failed", "Ball.to_string": "error"}


def test_missing_defaults_cost_only_the_constructor(tmp_path):
    modules = modules_with({"TwoD.mult": "new = TwoD()\nnew.x, new.y = self.x * scalar, self.y * scalar\nreturn new"})
    modules["twod"] = modules["twod"].replace(": float = 0.0", "")
    assert statuses(grade(tmp_path, modules)) == {"TwoD.__init__": "error"}


@pytest.mark.parametrize("body", ["self.x, self.y = y, x", "self.a, self.b = x, y", STUB, LOOP])
def test_broken_constructor_blocks_its_class_and_no_other(tmp_path, body):
    modules = modules_with({"TwoD.__init__": body})
    modules["ball"] = modules["ball"].replace("TwoD | None = None", "TwoD = TwoD()")  # which runs on import
    report = grade(tmp_path, modules, config=QUICK if body == LOOP else "")
    own_class = [task["id"] for task in report["tasks"] if task["id"].startswith("TwoD.")]
    assert list(reversed(failing(report))) == own_class
    assert {statuses(report)[task] for task in own_class[1:]} == {"blocked"}


def test_broken_ball_constructor_blocks_ball(tmp_path):
    report = grade(tmp_path, modules_with({"Ball.__init__": "pass", "TwoD.diff": WRONG_DIFF}))
    earning = {task["id"] for task in report["tasks"] if task["score"]}
    assert earning == {task["id"] for task in report["tasks"] if task["id"].startswith("TwoD.")} - {"TwoD.diff"}
    assert failing(report)["Ball.contact_wall"]["message"] == "Waits for Ball.__init__."


def test_wrong_work_is_not_refunded(tmp_path):
    bodies = {
        "TwoD.diff": WRONG_DIFF,
        "Ball.update_velocity_ball": "return self.velocity.diff(other.velocity)",
        "Ball.contact_wall": "return self.update_velocity_wall(xdim, ydim) is None",
        "Ball.update_velocity_wall": "self.contact_wall\nreturn self.velocity",
    }
    report = grade(tmp_path, modules_with(bodies))
    assert {task["id"] for task in report["tasks"] if task["score"] == 0} == bodies.keys()


def test_two_methods_that_only_call_each_other_are_not_both_refunded(tmp_path):
    report = grade(tmp_path, modules_with(FORWARDS | BACKWARDS))
    assert statuses(report) == {"TwoD.magnitude_squared": "error", "Ball.update_velocity_wall": "error"}


def test_task_is_never_lent_to_itself(tmp_path):
    borrowed = "import sys\nreturn sys.modules['collisions._lent_twod'].TwoD.mult(self, scalar)"
    report = grade(tmp_path, modules_with({"TwoD.diff": WRONG_DIFF, "TwoD.mult": borrowed}))
    assert failing(report).keys() == {"TwoD.diff", "TwoD.mult"}


def test_own_mistake_behind_a_file_that_cannot_load(tmp_path):
    modules = modules_with({"Ball.update_velocity_wall": NO_CORNER, "Ball.to_string": STUB}) | {"twod": "def ("}
    report = grade(tmp_path, modules, config="rescue = false")
    lost = {task: check for task, check in failing(report).items() if task.startswith("Ball")}
    assert lost.keys() == {"Ball.update_velocity_wall", "Ball.to_string"}
    assert lost["Ball.to_string"]["status"] == "todo"
    assert "fails even with a working twod.py" in lost["Ball.update_velocity_wall"]["message"]


def test_second_endless_loop_gets_its_own_line(tmp_path):
    lost = failing(grade(tmp_path, modules_with({"TwoD.mult": LOOP, "Ball.contact_wall": LOOP}), config=QUICK))
    assert {task: check["file"] for task, check in lost.items()} == {
        "TwoD.mult": "collisions/twod.py",
        "Ball.contact_wall": "collisions/ball.py",
    }


def test_nothing_of_the_reference_shows(tmp_path):
    spy = "import sys\nseen = [name for name in sys.modules if 'lent' in name]\nprint('saw', seen)\nraise OSError(seen)"
    report = grade(tmp_path, modules_with({"TwoD.diff": WRONG_DIFF, "Ball.contact_wall": spy}))
    assert "saw []" in failing(report)["Ball.contact_wall"]["message"]
    assert "_lent" not in json.dumps(report) and "<reference>" not in json.dumps(report)


def test_refunds_can_be_turned_off(tmp_path):
    report = grade(tmp_path, modules_with({"TwoD.diff": "return 7"}), config="refunds = false")
    assert failing(report).keys() == {"TwoD.diff", "Ball.contact_ball", "Ball.update_velocity_ball"}
    assert report["notes"] == []
    assert "It calls TwoD.diff, which fails too" in failing(report)["Ball.contact_ball"]["message"]


def test_public_run_says_that_knock_on_failures_may_be_refunded(tmp_path):
    done = shop.grader("grade", shop.submission(tmp_path, {"Item.times": "return 7"}), "--public")
    assert "Score: 80/100" in done.stdout
    assert "may refund" in done.stdout


def test_public_run_waits_for_an_endless_loop_once(tmp_path):
    report = grade(tmp_path, modules_with({"TwoD.diff": LOOP}), "--public", config=QUICK)
    assert sorted(statuses(report).values()) == ["blocked", "blocked", "timeout"]
    assert "Waits for TwoD.diff." in messages(report)


@pytest.mark.parametrize("task", ["Ball.contact_wall", "Ball.contact_ball"])
def test_one_task_alone_is_refunded_too(tmp_path, task):
    modules = modules_with({"Ball.contact_wall": BACKWARDS["Ball.contact_wall"], "TwoD.diff": "return 7"})
    modules["ball"] = with_body(modules["ball"], "update_velocity_wall", STUB)
    report = grade(tmp_path, modules, "--task", task)
    assert [(each["id"], each["score"]) for each in report["tasks"]] == [(task, 12)]


WRONG_COST = shop.changed("items", "self.price * self.count", "self.price + self.count")
IN_A_BASE = WRONG_COST.replace("class Item:", "class Base:") + "Base.worth = Base.cost\nclass Item(Base): pass\n"
SECOND_NAMES = {
    "a name in the module": (f"{WRONG_COST}worth = Item.cost\n", "items.worth(self.item)"),
    "a base class": (IN_A_BASE, "self.item.worth()"),
    "a table": (f"{WRONG_COST}WAYS = {{'all': Item.cost}}\n", "items.WAYS['all'](self.item)"),
    "a default": (f"{WRONG_COST}def worth(item, way=Item.cost): return way(item)\n", "items.worth(self.item)"),
    "a property": (f"{WRONG_COST}Item.worth = property(Item.cost)\n", "self.item.worth"),
    "an operator": (f"{WRONG_COST}Item.__radd__ = lambda item, other: other + item.cost()\n", "0 + self.item"),
    "with super": (
        IN_A_BASE.replace("Base): pass", "Base):\n    def cost(self): return super().cost()\n    __float__ = cost"),
        "self.item.__float__()",
    ),
}


def test_a_loan_reaches_every_second_name(tmp_path):
    paths = [
        shop.submission(tmp_path / name, {"Order.total": f"import items\nreturn {use} + self.postage"}, items=items)
        for name, (items, use) in SECOND_NAMES.items()
    ]
    found = {name: statuses(report) for name, report in zip(SECOND_NAMES, shop.graded_together(paths), strict=True)}
    assert found == dict.fromkeys(SECOND_NAMES, {"Item.cost": "failed"})


def test_two_mistakes_cost_two_tasks_when_a_caller_has_adapted_to_one(tmp_path):
    bodies = {
        "Item.cost": "return -self.price * self.count",
        "Item.times": "return Item(self.name, self.price, self.count + factor)",
        "Order.total": "return self.postage - self.item.times(1).cost()",
    }
    assert statuses(shop.graded(shop.submission(tmp_path / "work", bodies))).keys() == {"Item.cost", "Item.times"}


def test_a_caller_that_has_adapted_to_a_property_is_refunded_for_another_mistake(tmp_path):
    twod = with_body(source("twod"), "mult", "return TwoD(self.x * 2, self.y)")
    twod = twod.replace("    def magnitude_squared", "    @property\n    def magnitude_squared")
    ball = source("ball").replace("magnitude_squared()", "magnitude_squared")
    assert statuses(grade(tmp_path, {"twod": twod, "ball": ball})).keys() == {"TwoD.mult", "TwoD.magnitude_squared"}


def test_points_are_not_collected_from_loans_that_contradict_each_other(tmp_path):
    bodies = {  # cost is right for one piece only with the reference's discount, and for more only with the student's
        "items.discounted": "return -amount * (1 - percent / 100)",
        "Item.times": "return self",
        "Item.cost": "return discounted(self.price * self.count, 0) * (1 if self.count == 1 else -1)",
    }
    report = shop.graded(shop.submission(tmp_path / "work", bodies), "--task", "Item.cost", "--task", "Item.times")
    assert "Item.cost" in failing(report)


def test_a_mistake_of_its_own_is_said_only_when_that_is_known(tmp_path):
    extra = shop.source("items") + "Item.worth = Item.cost\nprint(oops)\n"
    own_name = shop.submission(tmp_path / "a", {"Order.total": "return self.item.worth() + self.postage"}, items=extra)
    message = failing(shop.graded(own_name, config="rescue = false"))["Order.total"]["message"]
    assert "only what the handout names" in message and "of its own" not in message
    wrong = shop.submission(tmp_path / "b", {"Item.cost": STUB, "Order.total": "return self.item.cost()"})
    assert "a mistake of its own" in failing(shop.graded(wrong))["Order.total"]["message"]


def test_a_constructor_that_raises_costs_only_its_own_task(tmp_path):
    work = shop.submission(tmp_path / "work", items=shop.changed("items", "self.price = price", "self.price = prise"))
    assert statuses(shop.graded(work)) == {"Item.__init__": "error"}
