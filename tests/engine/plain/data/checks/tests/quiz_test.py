import contextlib
import importlib
import io
import sys
from unittest.mock import patch


def output_of(start, *lines):
    with patch("builtins.input", side_effect=lines), contextlib.redirect_stdout(io.StringIO()) as out:
        start()
    return out.getvalue()


def test_imported_twice():
    for number in "12":
        sys.modules.pop("quiz", None)
        assert output_of(lambda: importlib.import_module("quiz"), number, "done") == f"Sum: {number}\n"


def test_reloaded():
    output_of(lambda: importlib.import_module("quiz"), "done")
    assert output_of(lambda: importlib.reload(sys.modules["quiz"]), "2", "3", "done") == "Sum: 5\n"
