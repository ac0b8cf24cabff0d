"""Run a file that cannot be imported, less its broken parts. Nothing is mended, and nothing is guessed.

Each statement outside every function is put in a `with`, which notes and passes over whatever it raises.
"""

import ast
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from copy import copy, deepcopy
from dataclasses import dataclass, field
from importlib.util import decode_source
from typing import Any

from .describe import Skipped, compiled, raising
from .pinning import BrokenFile, error_in
from .records import Raised, Rescued

GUARD = "__rescue__"  # the Rescue, among the names of the module that it runs
Announce = Callable[[str, int], AbstractContextManager[None]]
Function = ast.FunctionDef | ast.AsyncFunctionDef
Import = ast.Import | ast.ImportFrom


@dataclass
class Rescue:
    """One file, run statement by statement."""

    RETRIED = Exception, Skipped  # kept here, since the file may have an `Exception` of its own

    filename: str
    describe: Callable[[Any], Raised]
    announce: Announce  # says which statement runs, in case the worker ends
    skipped: list[int]  # the lines of the statements that an earlier worker did not survive
    rescued: list[Rescued]  # what is left out is added to this
    text: str = ""  # less the pieces that have syntax errors
    lost: dict[str, Raised] = field(default_factory=dict)  # a name that was never defined: why
    stand_ins: dict[int, Any] = field(default_factory=dict)  # for broken functions, by line

    def run(self, data: bytes, names: dict[str, Any], task_names: list[str]) -> None:
        """Run the file in a module's names. It raises a SyntaxError that cannot be pinned."""
        with suppress(SyntaxError):  # only to hear if its characters cannot be read
            compiled(data, self.filename)
        self.text = self.sound_part(decode_source(data), task_names)
        tree = ast.parse(self.text)
        tree.body = list(self.guarded(tree.body, in_class=False))
        names[GUARD] = self
        exec(compiled(tree, self.filename), names)

    def sound_part(self, text: str, task_names: list[str]) -> str:
        """Return the file's text, less the pieces that have syntax errors."""
        file, error = BrokenFile(text, self.filename, task_names), error_in(text, self.filename)
        pieces = [piece for piece in file.broken_pieces() if error or piece.stray]  # a stray body may compile
        rest = file.without(pieces, body=GUARD + ".stand_ins[{line}]()")
        if error_in(rest, self.filename):
            if error:
                raise error
            return text
        for piece in pieces:
            raised = self.describe(file.error_of(piece))
            if piece.kind == "def":
                raised["frames"] = [(self.filename, raised["frames"][0][1], piece.name)]
                self.leave_out("function", piece.start + 1, [piece.name], raised)
            else:
                names = [piece.name] if piece.name else re.findall(r"^\s*(\w+)\s*=", file.lines[piece.start])
                self.leave_out("statement", piece.start + 1, [] if piece.margin else names, raised)
        return rest

    def guarded(self, body: list[ast.stmt], in_class: bool) -> Iterator[ast.stmt]:
        """Yield the statements of a module or a class, each in its guard."""
        for node in one_name_each(body):
            line, names = node.lineno, [] if in_class else names_of(node)
            match node:
                case ast.Expr(ast.Constant()) | ast.ImportFrom("__future__"):
                    yield node  # these must stay first, and cannot fail
                case _ if line in self.skipped:
                    raised = Raised(kind="skipped", frames=[(self.filename, line, "<module>")], skipped=True)
                    self.leave_out("statement", line, names, raised)
                    yield beside(node, "pass")
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) if line not in self.stand_ins:
                    yield in_guard(node, "function", [name])
                    yield beside(node, f"{name} = {GUARD}.stand_ins.get({line}) or {name}")
                case _:
                    if isinstance(node, ast.ClassDef):
                        node.body = list(self.guarded(node.body, in_class=True))
                    yield in_guard(node, "import" if isinstance(node, Import) else "statement", names)

    @contextmanager
    def guard(self, what: str, line: int, names: list[str]) -> Iterator[None]:
        """Announce a statement, and leave it out if it raises."""
        with self.announce(self.filename, line):
            try:
                yield
            except (MemoryError, KeyboardInterrupt):  # only a fresh worker has its memory back
                raise
            except BaseException as error:
                self.leave_out(what, line, names, self.describe(error))

    def leave_out_annotation(self, line: int) -> None:
        """Note that the exception which is being handled came only of a statement's annotations."""
        self.leave_out("annotation", line, [], self.describe(sys.exc_info()[1]))

    def leave_out(self, what: str, line: int, names: list[str], raised: Raised) -> None:
        """Keep a statement's fault for whatever needs its names. Note it, unless it only echoes another."""
        cause: Raised = {**raised, "skipped": True}
        if what == "function":
            self.stand_ins[line] = raising(Skipped, cause)
        else:
            self.lost |= dict.fromkeys(names, cause)
        if not raised.get("skipped"):
            name = names[0] if what == "function" else ""
            self.rescued.append(Rescued(what=what, name=name, file=self.filename, line=line, raised=raised))


def in_guard(node: ast.stmt, what: str, names: list[str]) -> ast.stmt:
    """Return code that runs a statement in a guard. If it fails, it is tried again without its annotations."""
    guard: ast.With = beside(node, f"with {GUARD}.guard({what!r}, {node.lineno}, {names!r}): pass")
    guard.body = [node]
    if plain := with_quoted_annotations(node):
        handler = f"except {GUARD}.RETRIED: {GUARD}.leave_out_annotation({node.lineno})"
        retry = beside(node, f"try: pass\n{handler}")
        retry.body, guard.body = [node], [retry]
        retry.handlers[0].body.insert(0, plain)
    return guard


def beside(node: ast.stmt, code: str) -> Any:
    """Return the tree of a statement of ours, with the line number of one of the student's."""
    statement = ast.parse(code).body[0]
    for part in ast.walk(statement):
        ast.copy_location(part, node)
    return statement


def with_quoted_annotations(node: ast.stmt) -> ast.stmt | None:
    """Return a copy of a `def` or an assignment with its annotations as text, or None if it has none."""
    if not isinstance(node, Function | ast.AnnAssign):
        return None
    plain, parameters = copy(node), []
    if isinstance(plain, Function):
        plain.args = deepcopy(plain.args)
        parameters = list(ast.walk(plain.args))
    places = [(plain, "returns"), *((part, "annotation") for part in [plain, *parameters])]
    annotated = [(part, name) for part, name in places if getattr(part, name, None)]
    for part, name in annotated:
        text = ast.Constant(ast.unparse(getattr(part, name)))
        setattr(part, name, ast.copy_location(text, node))
    return plain if annotated else None


def one_name_each(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield some statements, with an import of each name, so that one cannot lose the others."""
    for node in body:
        if not isinstance(node, Import):
            yield node
            continue
        for name in node.names:
            single = copy(node)
            single.names = [name]
            yield single


def names_of(node: ast.stmt) -> list[str]:
    """Return the names that a statement defines."""
    if isinstance(node, Function | ast.ClassDef):
        return [node.name]
    if isinstance(node, Import):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    variables = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    return [each.id for each in variables if isinstance(each.ctx, ast.Store)]
