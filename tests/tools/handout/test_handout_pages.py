"""The handout as web pages: whole, linked, typeset, and readable on a phone and on paper."""

import re
from pathlib import Path

import pytest
from builds import built
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.engine.model.errors import UsageError
from grader.tools.handout.pages import render

pytest_plugins = ["browser"]
HANDOUT = Path(__file__).parents[3] / "handout"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return built("handout", tmp_path_factory.mktemp("site"), "--parts", "all")


def front(markdown, **others):
    files = {"README.md": markdown.encode()} | {f"{name}.md": text.encode() for name, text in others.items()}
    return render(files)["index.html"].decode()


def test_every_link_leads_to_a_page_and_a_heading(site):
    pages = {path.name: path.read_text(encoding="utf-8") for path in site.glob("*.html")}
    assert len(pages) == len(list(HANDOUT.glob("*.md")))
    for name, text in pages.items():
        for target, anchor in re.findall(r'<a [^>]*href="([^":#]*)(?:#([^"]*))?"', text):
            assert (target or name) in pages
            assert not anchor or f'id="{anchor}"' in pages[target or name]


@pytest.mark.slow
def test_every_page_has_its_figures_and_formulas_and_fits_a_phone(site, page):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in sorted(site.glob("*.html")):
        page.goto(path.as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)"), path
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        clipped = "[...document.querySelectorAll('.formula')].filter(box => box.scrollWidth > box.clientWidth + 1)"
        assert page.evaluate(f"{clipped}.map(box => box.textContent)") == []
        assert page.is_visible(".contents a") == (path.name != "index.html"), f"the list of tasks in {path.name}"
        page.evaluate("document.querySelectorAll('code').forEach(code => code.remove())")
        assert not re.search(r"[$\\]", page.inner_text("main")), f"bare LaTeX in {path.name}"


@pytest.mark.slow
def test_a_reader_gets_from_the_front_page_to_a_task(site, page):
    page.goto((site / "index.html").as_uri())
    page.click("a[rel=next]")
    page.click("a[rel=next]")
    assert page.title().startswith("Part 2: Balls")
    page.click(".menu >> text=Ball.update_velocity_ball")
    assert page.inner_text(":target").startswith("Ball.update_velocity_ball(other)")
    top, bottom = (part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all())
    assert top["y"] + top["height"] <= bottom["y"]


@pytest.mark.slow
def test_on_paper_nothing_is_cut_off_and_the_menu_is_gone(site, page):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 657, "height": 900})  # A4, less the margins
    for path in sorted(site.glob("*.html")):
        page.goto(path.as_uri())
        assert not page.is_visible(".menu")
        assert page.evaluate("document.documentElement.scrollWidth") <= 657, path


def test_no_label_in_a_figure_is_under_ten_pixels_high_on_a_phone():
    for path in (HANDOUT / "figures").glob("*.svg"):
        figure = path.read_text(encoding="utf-8")
        width = int(re.search(r'viewBox="0 0 (\d+)', figure)[1])
        smallest = min(map(int, re.findall(r'font-size="(\d+)"', figure)))
        assert round(smallest * 328 / width) >= 10, path.name  # 360 pixels, less the margins


def test_the_menu_follows_the_front_page_and_a_part_left_out_is_not_linked():
    text = front("# Front\n[z](z.md) [gone](gone.md) [a](./a.md#top)", a="# A", z="# Z (5 points)")
    assert re.findall(r'<li><a href="(\w+).html"[^>]*>(.*?)<', text) == [
        ("index", "Front"),
        ("z", "Z"),
        ("a", "A"),
    ]
    assert "<a>gone</a>" in text and 'href="a.html#top"' in text


@pytest.mark.slow
def test_text_stays_text(page):
    tag = "<script>alert(1)</script>"
    page.set_content(front(f"# {tag}\n{tag} $\\text{{{tag}}}$ costs $5 or $6\n### `{tag}()`"))
    assert page.locator("script").count() == 0
    assert page.title() == page.text_content("mtext") == tag
    assert "costs $5 or $6" in page.inner_text("main")


def test_a_page_saved_on_windows_gives_the_same_result():
    markdown = (HANDOUT / "README.md").read_text(encoding="utf-8")
    assert front("\ufeff" + markdown.replace("\n", "\r\n")) == front(markdown)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"# A\n\n$\\frac{1}{$", r"README.md, near line 3: the formula .* cannot be typeset"),
        (b"```math\n\\tehta\n```", r"unknown command \\tehta"),
        (b"![A box](figures/box.svg)", "the figure 'figures/box.svg' is not in the handout"),
    ],
)
def test_a_faulty_page_is_refused_with_the_cause(content, message):
    with pytest.raises(UsageError, match=message):
        render({"README.md": content})


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.sampled_from(["# ", "### ", "`", "$", "\n", "<i>", "\\text{", "}", "x", "|", "[a](a.md)"])))
def test_any_markdown_gives_a_page_or_a_named_refusal(pieces):
    try:
        assert "<i>" not in front("".join(pieces))
    except UsageError as error:
        assert "handout/README.md" in str(error)
