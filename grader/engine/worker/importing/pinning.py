"""Pin each syntax error of a file to one function or one statement, and write the file without those.

A file that does not parse has no tree, so this goes by its indentation. It is cut into pieces: the
statements at its top level and directly inside its classes. Python says whether each is sound.
"""

import ast
import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import islice, takewhile

DEFINITION = re.compile(r"\s*(?:async\s+)?(def|class)\s+(\w+)\s*(\(?)")
METHOD = re.compile(r"\s*def\s+\w+\W*self\b")
GOES_ON = re.compile(r"\s*(else|elif|except|finally)\b")
PLAIN_DECORATOR = re.compile(r"\s*@(property|staticmethod|classmethod)\s*$")
OPENS_BLOCK = re.compile(r"[^#]*:\s*(#.*)?")
NO_BODY = re.compile(r"\s*@|if __name__\b")  # a line that is no part of the function above it
MOST_ENDS = 500  # that are tried for one piece; a string may hold lines that look like statements
MOST_BROKEN = 50


@dataclass
class Piece:
    """Some lines of the file, from `start` up to `end`, counted from 0."""

    start: int
    end: int
    margin: str  # the indentation that it should have
    kind: str = ""  # def, class, or neither
    name: str = ""
    broken: bool = False
    stray: int = 0  # where a function's body starts to be indented too little, if that is its one fault


class BrokenFile:
    """The lines of a file that does not compile."""

    def __init__(self, text: str, filename: str, task_names: list[str]) -> None:
        self.lines, self.filename, self.task_names = [*text.split("\n"), ""], filename, task_names
        self.code = [index for index, line in enumerate(self.lines) if line.partition("#")[0].strip()]
        self.last = len(self.lines) - 1  # an empty line of our own, which ends every piece
        self.members = ""  # the indentation inside the class that is open, if one is

    def broken_pieces(self, as_far_as: int = 0) -> list[Piece]:
        """Return the pieces that do not compile, as far as a line if given. Too many count as none."""
        broken: list[Piece] = []
        start = self.code_from(0)[0]
        while start < (as_far_as or self.last) and len(broken) <= MOST_BROKEN:
            piece = self.piece_at(start)
            if piece.kind == "def":
                self.take_stray_lines(piece)
            if piece.broken:
                broken.append(piece)
            if not piece.margin and (piece.kind or not piece.broken):  # a stray line closes no class
                opens_class = piece.kind == "class" and not piece.broken
                self.members = self.members_from(piece.end) if opens_class else ""
            start = piece.end
        return broken if len(broken) <= MOST_BROKEN else []

    def piece_at(self, start: int) -> Piece:
        """Return the piece that starts on a line. Of a sound class at the top level, that is its heading."""
        head = next(index for index in self.code_from(start) if not self.lines[index].lstrip().startswith("@"))
        kind, name = self.defined_at(head)
        head = head if kind else start
        in_class = self.indent(start) or self.indent(head) or self.is_method(head)
        piece = Piece(start, 0, self.members if in_class else "", kind, name)
        later = self.code_from(head + 1)
        depth = min(len(self.indent(start)), len(piece.margin))
        ends = list(islice((index for index in later if self.may_end(index, depth)), MOST_ENDS))
        next_task = next(filter(self.starts_task, later), self.last)
        if kind == "class" and not in_class and self.can_end(piece, later[:20], ending="\n pass"):
            return piece
        if self.indent(start) == piece.margin:
            is_among_methods = self.members and not piece.margin and kind != "def"
            # Else it may be sound, and the task after it be indented too far.
            if self.can_end(piece, ends if is_among_methods else [*ends, next_task]):
                return piece
        elif not self.indent(start) and self.can_end(alone := replace(piece, margin=""), ends[:1]):
            return alone  # a function that takes `self`, below its class
        end = ends[0] if kind == "class" else min(self.next_statement(head, len(piece.margin)), next_task)
        return replace(piece, end=end, broken=True)

    def defined_at(self, index: int) -> tuple[str, str]:
        """Return def or class, and the name, if a line starts such a definition."""
        definition = DEFINITION.match(self.lines[index])
        if not definition:
            return "", ""
        kind, name, bracket = definition.groups()
        if not bracket:  # the name may have run into a parameter's
            name = max(filter(name.startswith, self.task_names), key=len, default=name)
        return kind, name

    def can_end(self, piece: Piece, ends: list[int], ending: str = "") -> bool:
        """End a piece at the first of some lines at which it is sound. Return whether there is one."""
        for end in ends:
            piece.end = end
            if not self.error_in(piece, ending):
                return True
        return False

    def code_from(self, start: int) -> list[int]:
        """Return the lines from this one on that are neither blank nor comments, and then the last."""
        return [*self.code[bisect_left(self.code, start) :], self.last]

    def indent(self, index: int) -> str:
        """Return the spaces and tabs that start a line."""
        line = self.lines[index]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def may_end(self, index: int, depth: int) -> bool:
        """Return whether a statement that is indented so far may end before a line."""
        return len(self.indent(index)) <= depth and not GOES_ON.match(self.lines[index])

    def next_statement(self, after: int, depth: int) -> int:
        """Return where a statement that is indented so far surely ends, even if it is broken."""
        ends = (index for index in self.code_from(after + 1) if self.may_end(index, depth))
        return next(index for index in ends if not self.lines[index].lstrip().startswith((")", "]", "}")))

    def is_method(self, index: int) -> bool:
        """Return whether a line starts a function whose first parameter is `self`, there or below."""
        return bool(METHOD.match(" ".join(self.lines[index : index + 2])))

    def starts_task(self, index: int) -> bool:
        """Return whether a line starts a method or a task, however it is indented."""
        if definition := DEFINITION.match(self.lines[index]):
            return bool(self.members and self.is_method(index)) or definition[2] in self.task_names
        return bool(self.members) and self.lines[index].startswith(f"{self.members}@")

    def members_from(self, start: int) -> str:
        """Return the indentation inside a class: that of most of its methods, or else of its first line."""
        body = takewhile(lambda index: not self.lines[index].startswith("class "), self.code_from(start))
        indents = [self.indent(index) for index in body if self.is_method(index) and self.indent(index)]
        return max(dict.fromkeys(indents), key=indents.count, default=self.indent(start))

    def take_stray_lines(self, function: Piece) -> None:
        """Extend a function over the lines below that are plainly its own, though indented too little."""
        rest = self.code_from(function.end)
        stop = next(index for index in rest if self.starts_other(index, function))
        below = rest[: rest.index(stop)]
        if not below:
            return
        definition = self.definition_in(function)
        if definition and is_finished(definition.body):
            return
        if own := self.lines_of_its_own(function, definition, below):
            function.stray, function.broken = function.end if definition else 0, True
            function.end = min(self.next_statement(max(own), len(self.indent(below[0]))), stop)

    def lines_of_its_own(self, function: Piece, definition: ast.FunctionDef | None, below: list[int]) -> list[int]:
        """Return those of the lines below an unfinished function that show themselves to be a part of it."""
        first = below[0]
        paragraph = [first, *takewhile(self.follows, below[1:])]
        is_empty = definition is not None and all(map(is_filler, definition.body))
        sign = r"\s*(return|yield)\b"
        if function.margin and (is_empty or self.follows(first)):
            sign += r"|(?!.*\blambda\b).*\bself\."
        own = [index for index in (below if is_empty else paragraph) if re.match(sign, self.lines[index])]
        if definition and is_empty and uses_a_parameter(definition, [self.lines[index] for index in paragraph]):
            own += paragraph
        if self.follows(first):
            error = self.error_in(Piece(first, paragraph[:2][-1] + 1, self.indent(first)))
            is_out_of_step = error and (error.msg == "unexpected indent" or not definition)
            if is_out_of_step or OPENS_BLOCK.fullmatch(self.lines[self.code_above(first)]):
                own += paragraph
        return own

    def definition_in(self, function: Piece) -> ast.FunctionDef | None:
        """Return the tree of a function, if it is sound or lacks only its body."""
        for ending in ("", f"\n{function.margin} pass"):
            if self.indent(function.start) == function.margin and not self.error_in(function, ending):
                nodes = ast.walk(ast.parse(self.alone(function) + ending))
                return next((node for node in nodes if isinstance(node, ast.FunctionDef)), None)
        return None

    def starts_other(self, index: int, function: Piece) -> bool:
        """Return whether a line starts something that cannot be in a function's body."""
        line = self.lines[index]
        is_beside = DEFINITION.match(line) and len(self.indent(index)) <= len(function.margin)
        return bool(index == self.last or is_beside or NO_BODY.match(line) or self.starts_task(index))

    def code_above(self, index: int) -> int:
        """Return the nearest line of code above a line."""
        return self.code[bisect_left(self.code, index) - 1]

    def follows(self, index: int) -> bool:
        """Return whether no blank line stands between a line of code and the one above it."""
        return all(line.strip() for line in self.lines[self.code_above(index) : index])

    def text(self, piece: Piece) -> str:
        """Return a piece's lines."""
        return "\n".join(self.lines[piece.start : piece.end])

    def alone(self, piece: Piece) -> str:
        """Return a piece as a file of its own, with the same line numbers, and in a class if it is indented."""
        above = ["class _:", f"{piece.margin}pass"][: piece.start] if piece.margin else []
        return "\n" * (piece.start - len(above)) + "\n".join([*above, self.text(piece)])

    def error_in(self, piece: Piece, ending: str = "") -> SyntaxError | None:
        """Return what Python says of a piece by itself."""
        return error_in(self.alone(piece) + ending, self.filename)

    def error_of(self, piece: Piece) -> SyntaxError:
        """Return the error of a broken piece. One that is sound by itself is wrongly indented."""
        error = self.error_in(piece) or IndentationError("unexpected indentation for this place")
        index = (error.lineno or 0) - 1
        if piece.stray or index not in self.code or not piece.start <= index < piece.end:
            error.filename, error.lineno = self.filename, (piece.stray or piece.start) + 1
        return error

    def without(self, pieces: list[Piece], body: str) -> str:
        """Return the file less some pieces. A function keeps its name, and gets `body` with its first line."""
        lines = self.lines[:-1]
        for piece in pieces:
            old = lines[piece.start : piece.end]
            new = [f"{piece.margin}pass"] if piece.margin else []
            if piece.kind == "def":
                new = [piece.margin + old[0].strip()] if PLAIN_DECORATOR.match(old[0]) else []
                new.append(f"{piece.margin}def {piece.name}(*_, **__): {body.format(line=piece.start + 1)}")
            lines[piece.start : piece.end] = new + [""] * (len(old) - len(new))
        return "\n".join(lines)


def uses_a_parameter(function: ast.FunctionDef, lines: list[str]) -> bool:
    """Return whether some lines use a function's parameter, unless they set it or call the function."""
    text = "\n".join(lines)
    return any(
        re.search(rf"\b{name}\b", text) and not re.search(rf"\b{function.name}\(|\b{name} *=[^=]|\bfor {name}\b", text)
        for name in (parameter.arg for parameter in function.args.args)
    )


def is_filler(statement: ast.stmt) -> bool:
    """Return whether a statement only holds the place of a body, as a docstring or a stub's `raise` does."""
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or bool(re.match(r"pass$|raise NotImplementedError", ast.unparse(statement)))


def is_finished(body: list[ast.stmt]) -> bool:
    """Return whether some statements end in the student's `return` or `raise`, whichever way they go."""
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return is_finished(last.body) and is_finished(last.orelse)
    return isinstance(last, ast.Return | ast.Raise) and not is_filler(last)


def error_in(text: str, filename: str) -> SyntaxError | None:
    """Return what Python says of some code, if it cannot compile that."""
    try:
        compile(text, filename, "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    return None
