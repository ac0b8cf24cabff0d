"""The shape of the kit: what may import what, who may name the assignment, and the links between the pages."""

import ast
import re
import sys
from collections import Counter
from importlib.util import resolve_name
from urllib.parse import unquote, urlsplit

import pytest
from commands import KIT
from markdown_it import MarkdownIt

from grader.tools.settings.config import KEYS

GRADER = KIT / "grader"
CONTENT = [GRADER / "checks", GRADER / "staff" / "parts", GRADER / "staff" / "variants"]
OF_THE_ASSIGNMENT = re.compile(r"collision|twod|snooker|(?<![a-z])balls?(?![a-z])", re.IGNORECASE)
# What checks are written with, the engine, and the plugin. __main__.py is the staff's: students get another.
ENGINE = [path for path in [*GRADER.glob("*.py"), *GRADER.glob("engine/**/*.py")] if path != GRADER / "__main__.py"]
PAGES = [KIT / "README.md", *sorted(KIT.glob("docs/**/*.md"))]


KIT_FILES = [*GRADER.glob("*.py"), *GRADER.glob("engine/**/*.py"), *GRADER.glob("tools/**/*.py")]
KIT_FILES = [path for path in KIT_FILES if not {"example", "templates"} & {*path.relative_to(GRADER).parts}]
# A folder may import from those before it. Folders on one line of this list are one layer.
ORDER = """
    . engine.model
    engine.worker.importing
    engine.worker.handles
    engine.worker.rules
    engine.worker
    engine.worker.linux
    engine.intake
    engine.running
    answers
    engine.advice
    engine.report
    engine.report.page
    engine.grading
    engine.plain
    engine.front
    engine.player
    tools.settings
    tools.key
    tools.handout
    tools.build
    tools.audit
    tools.new
    tools.classroom.lms tools.classroom.lms.platforms
    tools.classroom.results
    tools.classroom.marks
    tools.classroom.pages
    tools.classroom.marking
    tools.classroom
    tools.front
"""
LAYERS = {folder.strip("."): index for index, line in enumerate(ORDER.split("\n")) for folder in line.split()}


def module_of(path):
    return ".".join(path.relative_to(KIT).with_suffix("").parts).removesuffix(".__init__")


def name_of(path):
    return path.relative_to(KIT).as_posix()


def imports_of(path):
    """Yield the full name of everything that a file imports, wherever in the file it does so."""
    package = ".".join(path.parent.relative_to(KIT).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            yield from (argument.value for argument in node.args[:1] if isinstance(argument, ast.Constant))


def imports_from(paths, *packages):
    """Return each file and name by which some files import from any of these packages."""
    prefixes = tuple(f"{package}." for package in packages)
    return [(name_of(path), name) for path in paths for name in imports_of(path) if f"{name}.".startswith(prefixes)]


def test_nothing_outside_the_assignment_names_it():
    files = [path for path in GRADER.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    naming = [path for path in files if OF_THE_ASSIGNMENT.search(path.read_text(encoding="utf-8", errors="replace"))]
    assert GRADER / "checks" / "__init__.py" in naming
    outside = [name_of(path) for path in naming if not any(path.is_relative_to(folder) for folder in CONTENT)]
    assert outside == []


def layer_of(name):
    """Return the place in LAYERS of a module, or of something that is imported from one."""
    matches = [folder for folder in LAYERS if f"{name}.".startswith(f"grader.{folder}.".replace("..", "."))]
    return LAYERS[max(matches, key=len)]


def test_imports_between_folders_point_one_way():
    files = [path for path in KIT_FILES if path != GRADER / "__main__.py"]
    imports = [(module_of(path), name) for path in files for name in imports_of(path) if name.startswith("grader.")]
    assert any(layer_of(name) < layer_of(module) for module, name in imports)
    assert [(module, name) for module, name in imports if layer_of(name) > layer_of(module)] == []


def test_each_folder_has_its_layer():
    folders = {module_of(path.parent / "__init__.py").removeprefix("grader").lstrip(".") for path in KIT_FILES}
    assert folders - {"engine", "tools"} <= LAYERS.keys()


def test_no_folder_of_the_kit_has_more_than_18_files():
    files = [path for path in GRADER.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    sizes = Counter(name_of(path.parent) for path in files)
    assert [(folder, size) for folder, size in sizes.items() if size > 18] == []


def test_the_core_can_be_read_in_an_hour():
    core = [*GRADER.glob("*.py"), *GRADER.glob("engine/model/*.py"), *GRADER.glob("engine/grading/*.py")]
    assert sum(len(path.read_bytes().splitlines()) for path in core) <= 2600


def test_the_manual_explains_each_key_of_the_config():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [key for key in KEYS if not re.search(rf"\b{key.rpartition('.')[2]}(`| = )", manual)] == []


def test_the_engine_imports_nothing_of_the_tools_the_staffs_or_the_checks():
    assert imports_from(ENGINE, "grader.engine")
    assert imports_from(ENGINE, "grader.tools", "grader.staff", "grader.checks") == []


def test_the_checks_import_nothing_of_the_tools_or_the_staffs():
    checks = list(GRADER.glob("checks/**/*.py"))
    assert imports_from(checks, "grader.rubric")
    assert imports_from(checks, "grader.tools", "grader.staff") == []


def test_shipped_code_needs_no_package_but_pytest_and_its_timeout():
    allowed = {
        *sys.stdlib_module_names,
        "grader",
        "pytest",
        "_pytest",
        "pytest_timeout",
        "packaging",
    }  # pytest needs it
    shipped = [*ENGINE, *GRADER.glob("checks/**/*.py")]
    others = {
        (name_of(path), name) for path in shipped for name in imports_of(path) if name.split(".")[0] not in allowed
    }
    assert others == set()


def test_one_file_imports_pytests_internals():
    assert len({file for file, _ in imports_from(GRADER.rglob("*.py"), "_pytest")}) == 1


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links_of(page):
    """Yield the address of each link and image on a page."""
    for token in tokens_of(page):
        for child in token.children or []:
            if address := child.attrGet("href") or child.attrGet("src"):
                yield urlsplit(address)


def anchors_of(page):
    """Yield the anchor that GitHub gives each heading of a page."""
    tokens = tokens_of(page)
    for opening, heading in zip(tokens, tokens[1:], strict=False):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            yield re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def target_of(page, link):
    return (page.parent / unquote(link.path)).resolve() if link.path else page


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_in_the_manual_leads_to_a_file_and_a_heading(page):
    broken = []
    for link in links_of(page):
        if link.scheme:
            continue
        target = target_of(page, link)
        if not target.exists() or (link.fragment and unquote(link.fragment) not in anchors_of(target)):
            broken.append(link.geturl())
    assert broken == []


def test_every_page_of_the_manual_can_be_reached_from_the_readme():
    reached, waiting = set(), [KIT / "README.md"]
    while waiting:
        page = waiting.pop()
        reached.add(page)
        targets = {target_of(page, link) for link in links_of(page) if not link.scheme}
        waiting += targets.intersection(PAGES) - reached
    assert [name_of(page) for page in PAGES if page not in reached] == []
