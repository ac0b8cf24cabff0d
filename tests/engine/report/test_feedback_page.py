"""The feedback page, and what it shares with the text: the notes that open it, and where to start."""

import re
import shutil
from html import unescape

import pytest
import shop
from commands import KIT, changed, grader, submission
from desk import WRONG_COST, line_of
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.engine.model.submission import Source
from grader.engine.report.listing import functions_in

pytest_plugins = ["browser", "desk"]
MARKUP = "<Item object></pre><img src=x onerror=alert(1)>"
ANSWER = "self.velocity.diff(apart.mult(share * along))"


def feedback(work, *options):
    """Grade work on the lab, and return the text report and the page."""
    done = shop.grader("grade", work, "--html", work.with_suffix(".html"), *options)
    return done.stdout, work.with_suffix(".html").read_text("utf-8").replace("<wbr>", "")


def sections(html):
    return dict(re.findall(r'<section id="(.*?)">(.*?)</section>', html, re.DOTALL))


def marked(html):
    """Return the marked lines of some of the page, by number."""
    return {int(line): unescape(text).strip() for line, text in re.findall(r'<mark data-line="(\d+)".*?>(.*)', html)}


def test_each_task_that_is_not_passed_has_the_students_code_marked_and_its_rule(tmp_path):
    bodies = WRONG_COST | {
        "Item.label": f"print({MARKUP!r})\nreturn {MARKUP!r}",
        "Item.times": 'raise NotImplementedError("Task Item.times (10 points)")',
        "items.discounted": "return _share(amount, percent)",
    }
    items = shop.modules_with(bodies)["items"] + "\n\ndef _share(amount, percent):\n    return amount / 0\n"
    _, html = feedback(shop.submission(tmp_path / "work", items=items))
    parts, file = sections(html), tmp_path / "work/shop/items.py"
    assert set(parts) == set(bodies) and all("&gt;&gt;&gt;" in part.partition('"rule"')[2] for part in parts.values())
    assert marked(parts["Item.cost"]) == {}, "the line that returns a wrong answer may be right"
    assert "cost = self.price" in parts["Item.cost"] and "def label" not in parts["Item.cost"]
    assert list(marked(parts["Item.times"])) == [line_of(file, "raise NotImplementedError")]
    assert list(marked(parts["items.discounted"]).values()) == ["return _share(amount, percent)", "return amount / 0"]
    assert "<img src=x" not in html and unescape(parts["Item.label"]).count(MARKUP) == 7
    assert "<details" not in html, "what is closed does not print"
    assert 'href="handout' not in html, "a page that is handed back has no handout beside it"


def test_with_no_handout_the_page_still_has_the_code(tmp_path):
    lab = shutil.copytree(shop.LAB, tmp_path / "lab", ignore=shutil.ignore_patterns("handout"))
    work = shop.submission(tmp_path / "work", WRONG_COST)
    assert grader("grade", work, "--assignment", lab, "--html", tmp_path / "page.html").returncode == 1
    section = sections((tmp_path / "page.html").read_text("utf-8"))["Item.cost"]
    assert "cost = self.<wbr>price" in section and "handout" not in section


def test_the_untouched_starter_is_named_first(desk):
    text, html = feedback(desk)
    assert text.split("\n\n")[1].startswith("Note: These files are the starter")
    assert html.index("These files are the starter") < html.index("Start with") and len(sections(html)) == 10


@pytest.mark.parametrize(
    ("modules", "line"),
    [
        ({"orders": shop.changed("orders", "class Order:", "class Order")}, "class Order"),
        (
            {
                "orders": shop.changed(
                    "orders", "self.item.cost() + self.postage", "fsum([self.item.cost(), self.postage])"
                ).replace("from .items", "from maths import fsum\nfrom .items")
            },
            "maths",
        ),
        (
            {
                "orders": shop.changed("orders", "self.item.cost()", "_cost(self.item)")
                + "def _cost(item):\n    return item.cost(\n"
            },
            "item.cost(",
        ),
    ],
    ids=["the whole file", "a skipped import", "a helper"],
)
def test_a_mistake_outside_every_task_is_where_to_start(tmp_path, modules, line):
    text, html = feedback(shop.submission(tmp_path / "work", **modules))
    place = f"shop/orders.py, line {line_of(tmp_path / 'work/shop/orders.py', line)}"
    assert text.splitlines()[-2].startswith(f"Start with {place}: ")
    assert f"Start with {place}: " in re.sub("<.*?>", "", html)


def test_a_rescue_opens_the_report_and_the_page_even_at_full_marks(tmp_path):
    text, html = feedback(shop.submission(tmp_path / "work", items=shop.source("items") + "print(1 / 0)\n"))
    note = f"shop/items.py, line {line_of(tmp_path / 'work/shop/items.py', '1 / 0')} was skipped"
    assert text.split("\n\n")[1].startswith(f"Note: {note}") and text.endswith("at the top.\nScore: 100/100\n")
    assert html.index(note) < html.index("<table")


def test_a_right_method_is_not_blamed_for_what_it_was_given_or_for_what_it_calls(tmp_path):
    text, html = feedback(shop.submission(tmp_path / "a", {"Order.repeated": "return self.item.times(None)"}))
    assert "\nStart with Order.repeated: look at shop/orders.py, line " in text
    assert list(marked(html).values()) == ["return self.item.times(None)"]
    text, _ = feedback(shop.submission(tmp_path / "b", WRONG_COST), "--public", "--task", "Order.total")
    assert "\nStart with Item.cost: Order.total calls it" in text


PIECES = [
    "class A:",
    "def f(x):",
    "    def g(self,",
    "):",
    "\tpass",
    '"""',
    "# '''",
    "",
    "  x = (",
    "async def h():",
    "\f",
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=20), st.sampled_from(["\n", "\r\n", "\r"]))
def test_functions_are_found_in_any_text_in_order_and_apart(lines, ending):
    source = Source("a.py", ending.join(lines).encode())
    ends = [line for block in functions_in(source) for line in (block.first - 0.5, block.last)]
    assert ends == sorted(ends) and all(0 < line <= len(source.lines()) for line in ends)


def test_a_function_ends_where_python_ends_it():
    text = 'class A:\n\tdef f(\n\t\tself\n\t):\n\t\t"""Text\ndef no():\n"""\n'
    text += "# aside\n\t\tdef inner(): pass\n\ndef f(): pass\n"
    found = functions_in(Source("a.py", text.replace("\n", "\r\n").encode("utf-8-sig")))
    assert [(each.owner, each.name, each.first, each.last) for each in found] == [("A", "f", 2, 9), ("", "f", 11, 11)]


def test_the_legend_tells_a_rounded_answer_from_the_expected_one(tmp_path):
    work = submission(tmp_path / "s", ball=changed("ball", ANSWER, f"{ANSWER}.mult(1.000001)"))
    grader("grade", work, "--public", "--task", "Ball.update_velocity_ball", "--html", tmp_path / "page.html")
    pairs = re.findall(
        r"expected: (\(.*?\)).*?yours: (\(.*?\))", (tmp_path / "page.html").read_text("utf-8"), re.DOTALL
    )
    assert pairs and all(expected != yours for expected, yours in pairs)


def open_feedback(page, path, out):
    assert grader("grade", path, "--html", out / "feedback.html").returncode == 1
    page.goto((out / "feedback.html").as_uri())


@pytest.mark.slow
def test_a_failed_bounce_is_drawn_to_scale(page, tmp_path):
    corner = changed("ball", "if _reaches_wall(self.coords.y", "elif _reaches_wall(self.coords.y")
    open_feedback(page, submission(tmp_path / "s", ball=corner), tmp_path)
    box, ball, expected, gave = (
        page.locator(f"figure > svg {shape}").evaluate(
            "shape => { const b = shape.getBBox(); return [b.x, b.y, b.width, b.height] }"
        )
        for shape in (".box", "circle", ".expected .shaft", ".gave .shaft")
    )
    unit = box[2] / 20  # the case is a ball of radius 2 at (19, 11), in a box of 20 by 12
    centre = [box[0] + 19 * unit, box[1] + unit]
    assert [box[3], ball[2], ball[0] + ball[2] / 2, ball[1] + ball[3] / 2] == pytest.approx(
        [12 * unit, 4 * unit, *centre], abs=0.3
    )
    assert expected[1] == pytest.approx(centre[1], abs=0.3)  # (-3, -2) runs down the page from the centre
    assert gave[1] + gave[3] == pytest.approx(centre[1], abs=0.3)  # and (-3, 2) runs up
    assert "yours: (-3, 2)" in page.inner_text("figcaption")
    assert page.locator(".rule img").first.evaluate("image => image.naturalWidth") > 0


@pytest.mark.slow
def test_it_can_be_read_on_a_phone_by_keyboard_without_colour_and_on_paper(page, tmp_path):
    page.set_viewport_size({"width": 320, "height": 600})
    open_feedback(page, submission(tmp_path / "s", ball=changed("ball", "2 * other.mass", "2 * self.mass")), tmp_path)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert "failed" in page.locator(".tasks tr", has_text="update_velocity_ball").inner_text()
    broken_words = """names => names.flatMap(name => [...name.childNodes]).filter(word => {
        const range = new Range(); range.selectNodeContents(word); return range.getClientRects().length > 1 }).length"""
    assert page.locator(".tasks code, h2 code").evaluate_all(broken_words) == 0
    dashes = page.locator("figure > svg .shaft").evaluate_all(
        "all => all.map(e => getComputedStyle(e).strokeDasharray)"
    )
    assert len(set(dashes)) == 3
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert page.url.endswith("#Ball.update_velocity_ball")
    page.emulate_media(media="print")
    messages = page.locator(".message").all()
    assert len(messages) == 2 and all(message.is_visible() for message in messages)
    assert "kinetic energy is not kept" in messages[-1].inner_text()


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["TwoD(1e90, -1e90)", "TwoD(float('nan'), 1)", "None", "TwoD(0, 0)", "[1, 2]"])
def test_any_wrong_velocity_leaves_the_balls_in_sight(page, tmp_path, answer):
    open_feedback(page, submission(tmp_path / "s", ball=changed("ball", ANSWER, answer)), tmp_path)
    assert page.locator("circle.first").first.bounding_box()["width"] > 40


@pytest.mark.slow
def test_every_rule_of_every_part_fits_a_phone(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 600})
    assert grader("grade", KIT / "starter", "--parts", "all", "--public", "--html", tmp_path / "a.html").returncode == 1
    page.goto((tmp_path / "a.html").as_uri())
    assert page.locator("td .todo").count() == page.locator("section .rule").count() == page.locator("mark").count() > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
