"""Each tolerance in the snooker handout: an answer just inside it passes, and one just outside is told why not."""

import pytest
from commands import failing, graded_together, source, write

# The solution, with an error added to each answer. E is the error's share of the tolerance, and V the shot's size.
SKEWED = """
from dataclasses import replace

def size(*balls):
    return max(max(math.hypot(b.vx, b.vy), RADIUS * math.hypot(b.wx, b.wy, b.wz)) for b in balls)

def add(ball, **errors):
    return replace(ball, **{{name: getattr(ball, name) + error for name, error in errors.items()}})

def turned(ball, degrees):
    v = complex(ball.vx, ball.vy) * math.e ** (1j * math.radians(degrees))
    return replace(ball, vx=v.real, vy=v.imag)

E, right_coast, right_collide = {share}, coast, collide

def coast(start, duration):
    p, V = right_coast(start, duration), size(start)
    moving, distance = bool(p.vx or p.vy), math.hypot(p.x - start.x, p.y - start.y)
    return {coast}

def collide(a, b):
    (p, q, t), V = right_collide(a, b), size(a, b)
    return {collide}
"""
COAST = {
    "vx is": "add(p, vx=E * 0.01 * V * moving)",
    "wy is": "add(p, wy=E * 0.01 * V / RADIUS * moving)",
    "wz is": "add(p, wz=E * 0.05 * bool(p.wz))",
    "within 1e-06 of 0": "add(p, wz=E * 1e-6)",
    "should have stopped": "add(p, wx=E * 1e-6)",
    "The position is out": "add(p, y=E * (0.004 + 0.02 * distance))",
}
# Each with the one check that it is meant for.
COLLIDE = {
    "a.vy is": ("any_collision", "add(p, vy=E * 0.007 * V), q, t"),
    "The duration is": ("duration", "p, q, t * (1 + E * 0.1)"),
    "The throw": ("throw", "p, turned(q, E * 0.25), t"),
    "Once it rolls, a.vx": ("follow_and_draw", "add(p, vx=E * 0.005 * V, wy=E * 0.005 * V / RADIUS), q, t"),
    "Momentum is not kept": ("laws", "add(p, vx=E * 1e-9 * V), q, t"),
    "do not change alike": ("laws", "p, add(q, wx=E * 1e-5 * V / RADIUS), t"),
    "Energy is made": ("laws", "add(p, vx=-E * 0.0025 * q.vx), add(q, vx=E * 0.0025 * q.vx), t"),
}


@pytest.mark.parametrize("share", [0.8, 1.25])
@pytest.mark.parametrize(("on_cloth", "in_contact"), list(zip([*COAST, "vx is"], COLLIDE, strict=True)))
def test_a_tolerance_lies_where_the_handout_says(tmp_path, on_cloth, in_contact, share):
    name, collide = COLLIDE[in_contact]
    code = source("snooker") + SKEWED.format(share=share, coast=COAST[on_cloth], collide=collide)
    write(tmp_path, {"work/snooker.py": code, "course.toml": "show_hints = false\n"})
    [report] = graded_together([tmp_path / "work"], tmp_path / "course.toml", public=True, parts="snooker")
    checks = {check["id"]: check for task in report["tasks"] for check in task["checks"]}
    contact = checks[f"snooker.collide/{name}"]
    if share < 1:
        assert "snooker.coast" not in failing(report)
        assert contact["status"] == "passed", contact["message"]
    else:
        assert on_cloth in failing(report)["snooker.coast"]["message"]
        assert in_contact in contact["message"]
