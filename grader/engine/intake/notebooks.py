"""Take the Python out of a Jupyter notebook: its code cells from top to bottom, each as Jupyter reads it."""

import json
import re
from itertools import accumulate

# A cell that starts with %% is in another language, unless its magic is one of these.
PYTHON_CELL = re.compile(r"%%(time|timeit|capture|prun|python3?)\b|%%(writefile|file) .*\.py\b")
CELL_MAGIC = re.compile(r"%%\w")
# %pip install, !ls, ?len, len?, files = !ls, and what has a meaning only in Jupyter. The worker gives `display`.
MAGIC = re.compile(
    r"([ \t]*)((?:[%!?]|[\w.]+\?+[ \t]*$|[\w.]+[ \t]*=[ \t]*[%!]|pip install |from __future__ import"
    r"|from IPython.display import display$)(?:.*\\\n)*.*)",
    re.MULTILINE,
)
TIMED = re.compile(r"([ \t]*(?:\w[\w., ]*=[ \t]*)?)%time[ \t]+(?=\S)")  # what follows is run, as if it stood alone
FIRST_INDENT = re.compile(r"^([ \t]*)(?!%%)[^\s#]", re.MULTILINE)
FUTURE = re.compile(r"^# from __future__ import .*\bannotations", re.MULTILINE)
# All that decides where a statement ends: strings, comments, joined lines, brackets and the ends of lines.
PIECE = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"""|\\?\Z)|\'\'\'(?:\\.|[^\\])*?(?:\'\'\'|\\?\Z)'''
    r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|#[^\n]*|\\\n|[()\[\]{}\n]""",
    re.DOTALL,
)


def code_cells(notebook: bytes) -> list[str]:
    """Return the text of each code cell, or none for one that is not Python. Any exception may come of other files."""
    cells = ["".join(cell["source"]) for cell in json.loads(notebook)["cells"] if cell["cell_type"] == "code"]
    return [cell.replace("\r\n", "\n").removesuffix("\n") + "\n" if is_python(cell) else "" for cell in cells]


def is_python(cell: str) -> bool:
    """Return whether a cell holds some Python."""
    return bool(cell.strip() and (not CELL_MAGIC.match(cell.lstrip()) or PYTHON_CELL.match(cell.lstrip())))


def as_one_file(cells: list[str]) -> tuple[str, tuple[int, ...]]:
    """Return some cells as one file of Python, and the number of lines that stand before each."""
    texts = [without_magics(unindented(cell)) for cell in cells]
    top = "from __future__ import annotations\n" if any(map(FUTURE.search, texts)) else ""  # a file needs it first
    return top + "".join(texts), tuple(accumulate(text.count("\n") for text in [top, *texts[:-1]]))


def unindented(cell: str) -> str:
    """Return a cell less the indentation of its first line of code."""
    first = FIRST_INDENT.search(cell)
    return "\n".join(line.removeprefix(first[1]) for line in cell.split("\n")) if first else cell


def without_magics(cell: str) -> str:
    """Return a cell with each magic as a comment. A line that goes on from the last is none, even if `%` starts it."""
    statements, start = [], 0
    while start < len(cell):
        if timed := TIMED.match(cell, start):
            statements.append(timed[1])
            start = timed.end()
        elif magic := MAGIC.match(cell, start):
            indent, comment = magic[1], "# " + magic[2].replace("\n", "\n# ")
            statements.append(f"{indent}pass  {comment}" if indent else comment)
            start = magic.end()
        else:
            end = end_of_statement(cell, start)
            statements.append(cell[start:end])
            start = end
    return "".join(statements)


def end_of_statement(cell: str, start: int) -> int:
    """Return where the next line starts that is outside every bracket and string. The code need not be valid."""
    depth = 0
    for piece in PIECE.finditer(cell, start):
        if piece[0] in "([{":
            depth += 1
        elif piece[0] in ")]}":
            depth -= 1
        elif piece[0] == "\n" and depth <= 0:
            return piece.end()
    return len(cell)
