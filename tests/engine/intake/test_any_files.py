"""Whatever its names, damage or cells, a submission gives the true module or a reason."""

import shop
from handed_in import BOTH, CLUTTER, COURSE, ITEMS, OLD, ORDERS, STARTER, WORK, flags, gathered, texts
from hypothesis import given, settings
from hypothesis import strategies as st
from packing import notebook, tarred, zipped


def renamed(*stems):
    """Return the strategy for a name that a module may be handed in under."""
    folders = st.lists(st.sampled_from(["hw", "Zoë", "my work", "shop", "src", "orders"]), max_size=5)
    marks = st.sampled_from(["", " (1)", "(2)", "-2", " 2", " - Copy", " copy", "-1 (1)"])
    endings = st.sampled_from([".py", ".PY", ".py.txt", ".py.py", ".py (1).txt", ".txt", ".pyw", ""])
    parts = folders, st.sampled_from(stems), marks, endings
    return st.builds(lambda above, *name: "/".join([*above, "".join(name)]), *parts)


@given(
    renamed("items", "Items", "ITEMS", "part one"),
    renamed("orders", "Orders", "order_final"),
    st.sets(st.sampled_from(CLUTTER[:4])),
    st.sampled_from([{}, STARTER]),
    st.sampled_from(["work.zip", "work.tar.gz", "work.tar (1).gz"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_renaming_is_found(items, orders, clutter, starter, archive, newline):
    work = {"items": f"\ufeff{ITEMS}".replace("\n", newline), "orders": ORDERS.replace("\n", newline)}
    files = {items: work["items"], orders: work["orders"]} | dict.fromkeys(clutter, OLD) | starter
    found = gathered({archive: zipped(files) if archive == "work.zip" else tarred(files)})
    assert (texts(found), flags(found)) == (work, [])


PIECES = ["/", "/", "..", ".", "\\", "orders", "items", ".py", ".py", ".zip", ".tgz", ".ipynb", " (1)", "shop", "é"]
NAMES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


@given(st.dictionaries(NAMES, st.binary(max_size=9) | st.sampled_from([ITEMS, BOTH, notebook(BOTH)]), max_size=6))
def test_any_names_give_each_module_or_a_reason(files):
    found = gathered({"work.zip": zipped(files)})
    assert all((module in found.modules) != (module in found.absent) for module in COURSE.modules)
    assert all(name and ".." not in each.name.split("/") for name, each in found.modules.items())
    assert all(map(str, found.notes)) and bool(flags(found)) >= bool(found.absent)


@settings(max_examples=200)
@given(
    st.sampled_from([("work.zip", zipped(WORK)), ("work.tgz", tarred(WORK))]),
    st.lists(st.tuples(st.integers(-200, 60), st.integers(0, 255)), min_size=1, max_size=4),
)
def test_any_damage_to_an_archive_gives_the_true_file_or_a_reason(archive, damage):
    name, data = archive[0], bytearray(archive[1])
    for place, byte in damage:
        data[place] = byte
    found = gathered({name: bytes(data)})
    for module in COURSE.modules:
        assert flags(found) if module in found.absent else texts(found)[module] == shop.source(module)


@given(st.lists(st.sampled_from([*"\n\n\n \"'\\#()[]%!?=x", '"""', "'''"]), max_size=30).map("".join))
def test_any_cell_keeps_its_lines_and_leaves_the_next_alone(cell):
    text = texts(gathered({"hw.ipynb": notebook(f"x\n{cell}\n", BOTH)}))["items"]
    assert text.endswith(f"\n{BOTH}") and text.count("\n") == f"x\n{cell}\n{BOTH}".count("\n")
