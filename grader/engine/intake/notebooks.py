"""Take the Python out of a Jupyter notebook: its code cells from top to bottom, less magics."""

import json
import re

# A cell that starts with %% is in another language, unless its magic is one of these.
PYTHON_CELL = re.compile(r"%%(time|timeit|capture|prun|python3?)\b|%%(writefile|file) .*\.py\b")
CELL_MAGIC = re.compile(r"%%\w")
# %pip install, !ls, ?len, len?, files = !ls
MAGIC = re.compile(r"([ \t]*)((?:[%!?]|[\w.]+\?+[ \t]*$|[\w.]+[ \t]*=[ \t]*[%!])(?:.*\\\n)*.*)", re.MULTILINE)
# All that decides where a statement ends: strings, comments, joined lines, brackets and the ends of lines.
PIECE = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"""|\\?\Z)|\'\'\'(?:\\.|[^\\])*?(?:\'\'\'|\\?\Z)'''
    r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|#[^\n]*|\\\n|[()\[\]{}\n]""",
    re.DOTALL,
)


def code_cells(notebook: bytes) -> list[str]:
    """Return the text of each cell that holds Python. If this is no notebook, any exception may come."""
    cells = ["".join(cell["source"]) for cell in json.loads(notebook)["cells"] if cell["cell_type"] == "code"]
    cells = [cell.replace("\r\n", "\n").removesuffix("\n") + "\n" for cell in cells if cell.strip()]
    return [cell for cell in cells if not CELL_MAGIC.match(cell.lstrip()) or PYTHON_CELL.match(cell.lstrip())]


def without_magics(cell: str) -> str:
    """Return a cell with each magic as a comment. A line that goes on from the last is none, even if `%` starts it."""
    statements, start = [], 0
    while start < len(cell):
        if magic := MAGIC.match(cell, start):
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
