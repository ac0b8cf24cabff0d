"""Every way to break a right file by one typing slip, and what each slip may cost."""

import ast
from dataclasses import dataclass

SIGNS = "()[]{}\"':"
STRAY_LINES = ["TODO finish this", "print(oops", ">>> 1 + 1", "oops", "```"]


@dataclass(frozen=True)
class Slip:
    """A module's text with one slip."""

    module: str
    what: str
    text: str
    within: str  # the function that it lies in, as a task's id would name it; empty outside every function

    def __repr__(self):
        return f"{self.module}.py, {self.what}"

    @property
    def compiles(self):
        try:
            compile(self.text, self.module, "exec")
        except SyntaxError:
            return False
        return True


def slips_of(module, text):
    """Return the module with each bracket, quote, colon or indent deleted or doubled, and with each stray line."""
    lines, slips = text.splitlines(keepends=True), []
    owners = functions_by_line(module, text)
    for index, line in enumerate(lines):
        indent = line[: len(line) - len(line.lstrip(" "))]
        edits = {}
        for column in (column for column, sign in enumerate(line) if sign in SIGNS):
            edits[f"column {column} deleted"] = line[:column] + line[column + 1 :]
            edits[f"column {column} doubled"] = line[: column + 1] + line[column:]
        if line.strip():
            edits["indented further"] = f"    {line}"
        if line.strip() and indent:
            edits["indented less"] = line[4:]
        within = owners.get(index + 1, "")
        for what, new in edits.items():
            slips.append(
                Slip(module, f"line {index + 1}, {what}", "".join([*lines[:index], new, *lines[index + 1 :]]), within)
            )
        if not line.strip():
            continue
        for stray in STRAY_LINES:
            new = "".join([*lines[:index], f"{indent}{stray}\n", *lines[index:]])
            inside = within if owners.get(index) == within else ""
            slips.append(Slip(module, f"{stray!r} before line {index + 1}", new, inside))
    return slips


def functions_by_line(module, text):
    """Return the name of the function that each line lies in."""
    tree, owners = ast.parse(text), {}
    scopes = [(module, tree.body), *((node.name, node.body) for node in tree.body if isinstance(node, ast.ClassDef))]
    for owner, body in scopes:
        for node in body:
            if isinstance(node, ast.FunctionDef):
                owners |= dict.fromkeys(range(node.lineno, node.end_lineno + 1), f"{owner}.{node.name}")
    return owners
