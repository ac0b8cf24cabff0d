"""Run a file that cannot be imported, less its broken parts. Nothing is mended, and nothing is guessed.

Each statement outside every function is put in a `with`, which notes and passes over whatever it raises.
"""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from importlib.util import decode_source
from typing import Any, NoReturn

from .describe import Skipped
from .pinning import BrokenFile, error_in
from .records import Raised, Rescued

GUARD = "__rescue__"  # the Rescue, among the names of the module that it runs
Announce = Callable[[str, int], AbstractContextManager[None]]  # says which statement runs, in case the worker ends
Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass
class Statement:
    """A statement that may fail."""

    what: str  # statement, import, function or annotation
    line: int
    names: list[str]  # those that it would define
    in_class: bool = False


@dataclass
class Rescue:
    """One file, run statement by statement."""

    filename: str
    describe: Callable[[BaseException], Raised]
    announce: Announce
    skipped: list[int]  # the lines of the statements that an earlier worker did not survive
    rescued: list[Rescued]  # what is left out is added to this
    lost: dict[str, Raised] = field(default_factory=dict)  # a name that was never defined: why
    statements: list[Statement] = field(default_factory=list)
    errors: list[Raised] = field(default_factory=list)  # the syntax errors
    text: str = ""  # less the pieces that have syntax errors
    last: Raised | None = None  # the fault of the statement that has just run

    def run(self, data: bytes, names: dict[str, Any], task_names: list[str]) -> None:
        """Run the file in a module's names. It raises a SyntaxError that cannot be pinned."""
        self.text = self.sound_part(decode_source(data), task_names)
        tree = ast.parse(self.text)
        tree.body = self.guarded(tree.body, in_class=False)
        names[GUARD] = self
        exec(compile(ast.fix_missing_locations(tree), self.filename, "exec", dont_inherit=True), names)

    def sound_part(self, text: str, task_names: list[str]) -> str:
        """Return the file's text, less the pieces that have syntax errors."""
        file, first = BrokenFile(text, self.filename, task_names), error_in(text, self.filename)
        pieces = [piece for piece in file.broken_pieces() if first or piece.stray]  # a stray body may compile
        rest = file.without(pieces, f"{GUARD}.fail({{}})")
        if error_in(rest, self.filename):
            if first:
                raise first
            return text
        for piece in pieces:
            self.errors.append(self.describe(file.error_of(piece)))
            what = "function" if piece.kind == "def" else "statement"
            names = [piece.name] if piece.name else assigned_in(file.lines[piece.start])
            self.leave_out(Statement(what, piece.start + 1, names, bool(piece.margin)), self.errors[-1])
        return rest

    def guarded(self, body: list[ast.stmt], in_class: bool) -> list[ast.stmt]:
        """Return the statements of a module or a class, each in its guard."""
        guarded: list[ast.stmt] = []
        for node in (each for statement in body for each in one_name_each(statement)):
            is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if is_text or (isinstance(node, ast.ImportFrom) and node.module == "__future__"):
                guarded.append(node)  # these must stay first, and cannot fail
                continue
            if isinstance(node, ast.ClassDef):
                node.body = self.guarded(node.body, in_class=True)
            what = "import" if isinstance(node, ast.Import | ast.ImportFrom) else "statement"
            statement = Statement(
                "function" if isinstance(node, Function) else what, node.lineno, names_of(node), in_class
            )
            if node.lineno in self.skipped:
                self.lose(statement, Raised(kind="skipped", frames=[(self.filename, node.lineno, "<module>")]))
                guarded.append(ast.Pass())
                continue
            guarded.append(self.guard(node, statement))
        return guarded

    def guard(self, node: ast.stmt, statement: Statement) -> ast.stmt:
        """Return code that runs a statement. If that fails, its annotations go first, and a function keeps its name."""
        self.statements.append(statement)
        number = len(self.statements) - 1
        code: Any = ast.parse(
            f"with {GUARD}.statement({number}):\n"
            f"    with {GUARD}.attempt(): pass\n"
            f"    if {GUARD}.last:\n"
            f"        with {GUARD}.without_annotations({number}): pass\n"
            f"    if {GUARD}.last: pass"
        ).body[0]
        for part in ast.walk(code):
            ast.copy_location(part, node)
        first, second, last_resort = code.body
        first.body = [node]
        if plain := with_quoted_annotations(node):
            second.body[0].body = [plain]
        else:
            code.body.remove(second)
        if isinstance(node, Function):
            last_resort.body = [ast.copy_location(ast.parse(f"{node.name} = {GUARD}.stand_in()").body[0], node)]
        whole: ast.stmt = code
        return whole

    @contextmanager
    def statement(self, number: int) -> Iterator[None]:
        """Announce a statement, and afterwards note it if it has failed."""
        with self.announce(self.filename, self.statements[number].line):
            yield
        if self.last:
            self.leave_out(self.statements[number], self.last)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Keep what some code raises."""
        try:
            yield
            self.last = None
        except (MemoryError, KeyboardInterrupt):  # only a fresh worker has its memory back
            raise
        except BaseException as error:
            self.last = self.describe(error)

    @contextmanager
    def without_annotations(self, number: int) -> Iterator[None]:
        """Make a second attempt at a statement. If that succeeds, only its annotations were at fault."""
        raised = self.last
        with self.attempt():
            yield
        if raised and not self.last:
            self.leave_out(Statement("annotation", self.statements[number].line, []), raised)

    def leave_out(self, statement: Statement, raised: Raised) -> None:
        """Note a statement's fault, unless that is only the echo of one that is noted."""
        self.lose(statement, raised)
        if not raised.get("skipped"):
            name = statement.names[0] if statement.what == "function" else ""
            self.rescued.append(
                Rescued(what=statement.what, name=name, file=self.filename, line=statement.line, raised=raised)
            )

    def lose(self, statement: Statement, raised: Raised) -> None:
        """Keep why a statement's names are not defined, for whatever needs one."""
        if not statement.in_class:
            self.lost |= dict.fromkeys(statement.names, raised)

    def fail(self, number: int) -> NoReturn:
        """Be the body of a function that has a syntax error."""
        raised = self.errors[number].copy()
        caller = sys._getframe(1).f_code.co_name
        raised["frames"] = [(file, line, caller) for file, line, _ in raised["frames"]]
        raise Skipped(raised)

    def stand_in(self) -> Callable[..., NoReturn]:
        """Return a function in place of one whose `def` has just raised."""
        raised = self.last or Raised()

        def function(*arguments: object, **named: object) -> NoReturn:
            raise Skipped(raised)

        return function


def one_name_each(node: ast.stmt) -> list[ast.stmt]:
    """Return an import of several names as an import of each, so that one cannot lose the others."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        return [ast.copy_location(ast.ImportFrom(node.module, [name], node.level), node) for name in node.names]
    return [node]


def names_of(node: ast.stmt) -> list[str]:
    """Return the names that a statement defines."""
    if isinstance(node, Function | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]


def assigned_in(line: str) -> list[str]:
    """Return the name that a line which does not parse would assign to, if it starts with one."""
    name, equals, _ = line.partition("=")
    return [name.strip()] if equals and name.strip().isidentifier() else []


def with_quoted_annotations(node: ast.stmt) -> ast.stmt | None:
    """Return a `def` or an assignment whose annotations Python will not work out, or None if it has none."""
    if not isinstance(node, Function | ast.AnnAssign):
        return None
    node = deepcopy(node)
    places: list[tuple[ast.AST, str]] = [(node, "annotation"), (node, "returns")]
    if isinstance(node, Function):
        places += [(each, "annotation") for each in ast.walk(node.args)]
    places = [(holder, name) for holder, name in places if getattr(holder, name, None)]
    for holder, name in places:
        setattr(holder, name, ast.Constant(ast.unparse(getattr(holder, name))))
    return node if places else None
