"""Pin each syntax error of a file to one function or one statement, and write the file without those.

A file that does not parse has no tree, so this goes by its indentation. It is cut into pieces: the statements at its
top level and directly inside its classes. Python itself says whether each piece is sound.
"""

import ast
import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

DEFINITION = re.compile(r"\s*(?:async\s+)?(def|class)\s+(\w+)")
METHOD = re.compile(r"\s*def\s+\w+\W*self\b")
GOES_ON = re.compile(r"\s*(else|elif|except|finally)\b")
PLAIN_DECORATOR = re.compile(r"\s*@(property|staticmethod|classmethod)\s*$")
OPENS_BLOCK = re.compile(r"[^#]*:\s*(#.*)?")
NO_BODY = re.compile(r"\s*@|if __name__\b")  # a line that is no part of the function above it
MOST_ENDS = 500  # that are tried for one piece; a string may hold that many lines which look like statements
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
    stray: int = 0  # of a function: the first line of its body that is indented too little, if that is its one fault


class BrokenFile:
    """The lines of a file that does not compile."""

    def __init__(self, text: str, filename: str, task_names: list[str]) -> None:
        self.lines, self.filename, self.task_names = text.split("\n"), filename, task_names
        self.code = [index for index, line in enumerate(self.lines) if line.strip() and line.strip()[0] != "#"]
        self.place = {index: place for place, index in enumerate(self.code)}

    def broken_pieces(self, as_far_as: int = 0) -> list[Piece]:
        """Return the pieces that do not compile, as far as a line if one is given, or none if they are too many."""
        pieces: list[Piece] = []
        members, broken = "", 0  # the indentation inside the class that is open, if one is
        start = self.code[0] if self.code else len(self.lines)
        while start < min(as_far_as or len(self.lines), len(self.lines)) and broken <= MOST_BROKEN:
            piece = self.piece_at(start, members)
            if piece.kind == "def":
                self.take_stray_lines(piece, members)
            pieces.append(piece)
            if not piece.margin and (piece.kind or not piece.broken):  # a stray line does not close a class
                members = self.members_after(piece) if piece.kind == "class" and not piece.broken else ""
            broken += piece.broken
            start = piece.end
        return [piece for piece in pieces if piece.broken] if broken <= MOST_BROKEN else []

    def piece_at(self, start: int, members: str) -> Piece:
        """Return the piece that starts on a line. Of a sound class at the top level, that is its heading alone."""
        head = next((index for index in self.code_from(start) if not self.lines[index].lstrip().startswith("@")), start)
        kind, name = self.defined_by(self.lines[head])
        if not kind:
            head = start
        in_class = self.indent(start) or self.indent(head) or self.is_method(head)
        piece = Piece(start, 0, members if in_class else "", kind, name)
        later = [*self.code_from(head)[1:], len(self.lines)]
        depth = min(len(self.indent(start)), len(piece.margin))
        ends = [index for index in later if self.is_end(index, depth)]
        next_task = next(index for index in later if index == len(self.lines) or self.starts_task(index, members))
        if kind == "class" and not in_class and self.can_end(piece, later[:20], ending="\n pass"):
            return piece
        if self.indent(start) == piece.margin:
            # A function may be sound, and the one after it be indented too far.
            if self.can_end(piece, ends[:MOST_ENDS]) or (kind == "def" and self.can_end(piece, [next_task])):
                return piece
        elif not self.indent(start) and self.can_end(alone := Piece(start, 0, "", kind, name), ends[:1]):
            return alone  # a function that takes `self`, below its class
        next_statement = next(index for index in later if self.starts_statement(index, len(piece.margin)))
        piece.end = ends[0] if kind == "class" else min(next_statement, next_task)
        closes_class = bool(members) and not piece.margin  # with methods still to come
        piece.broken = self.indent(start) != piece.margin or closes_class or bool(self.error_in(piece))
        return piece

    def defined_by(self, line: str) -> tuple[str, str]:
        """Return def or class, and the name, if a line starts such a definition."""
        definition = DEFINITION.match(line)
        if not definition:
            return "", ""
        kind, name = definition.groups()
        if not line[definition.end() :].lstrip().startswith("("):  # a lost bracket runs the name into a parameter's
            name = max((task for task in self.task_names if name.startswith(task)), key=len, default=name)
        return kind, name

    def can_end(self, piece: Piece, ends: list[int], ending: str = "") -> bool:
        """End a piece at the first of some lines at which it is sound. Return whether there is such a line."""
        for end in ends:
            piece.end = end
            if not self.error_in(piece, ending):
                return True
        return False

    def code_from(self, start: int) -> list[int]:
        """Return the lines that are neither blank nor comments, from one of them on."""
        return self.code[self.place[start] :]

    def indent(self, index: int) -> str:
        """Return the spaces and tabs that start a line."""
        line = self.lines[index]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def is_end(self, index: int, depth: int) -> bool:
        """Return whether a statement that is indented so far may end before a line."""
        return index == len(self.lines) or (len(self.indent(index)) <= depth and not GOES_ON.match(self.lines[index]))

    def starts_statement(self, index: int, depth: int) -> bool:
        """Return whether a statement that is indented so far ends before a line, even if it is broken."""
        return self.is_end(index, depth) and (index == len(self.lines) or self.lines[index].lstrip()[0] not in ")]}")

    def is_method(self, index: int) -> bool:
        """Return whether a line starts a function whose first parameter is `self`, there or on the next line."""
        return bool(METHOD.match(" ".join(self.lines[index : index + 2])))

    def starts_task(self, index: int, members: str) -> bool:
        """Return whether a line starts a method or a task, however it is indented."""
        line = self.lines[index]
        if definition := DEFINITION.match(line):
            return bool(members and self.is_method(index)) or definition[2] in self.task_names
        return bool(members) and line.startswith(f"{members}@")

    def members_after(self, heading: Piece) -> str:
        """Return the indentation inside a class: that of most of its methods, or else of its first line."""
        if heading.end == len(self.lines):
            return ""
        indents: Counter[str] = Counter()
        for index in self.code_from(heading.end):
            if self.lines[index].startswith("class "):
                break
            if self.is_method(index) and self.indent(index):
                indents[self.indent(index)] += 1
        return indents.most_common(1)[0][0] if indents else self.indent(heading.end)

    def take_stray_lines(self, function: Piece, members: str) -> None:
        """Extend a function over the lines below it that are plainly its own, though they are indented too little."""
        definition = self.definition_in(function)
        if function.end == len(self.lines) or (definition and is_finished(definition.body)):
            return
        rest = self.code_from(function.end)
        below = list(takewhile(lambda index: not self.starts_other(index, function, members), rest))
        if own := below and self.lines_of_its_own(function, definition, below):
            depth = len(self.indent(function.end))
            ends = [index for index in below if index > max(own) and self.starts_statement(index, depth)]
            function.stray, function.broken = function.end if definition else 0, True
            function.end = [*ends, *rest[len(below) :], len(self.lines)][0]

    def lines_of_its_own(self, function: Piece, definition: ast.FunctionDef | None, below: list[int]) -> list[int]:
        """Return those of the lines below an unfinished function that show themselves to be a part of it."""
        paragraph = [below[0], *takewhile(self.follows, below[1:])]
        is_empty = bool(definition and all(map(is_filler, definition.body)))
        signs = [r"^\s*(return|yield)\b"]
        if function.margin and (is_empty or self.follows(below[0])):
            signs.append(r"^(?!.*\blambda\b).*\bself\.")
        own = [index for index in (below if is_empty else paragraph) if re.search("|".join(signs), self.lines[index])]
        text = "\n".join(self.lines[index] for index in paragraph)
        parameters = [each.arg for each in definition.args.args] if definition and is_empty else []
        for name in parameters:
            is_trial = re.search(rf"\b{function.name}\(|\b{name} *=[^=]|\bfor {name}\b", text)
            own += paragraph if re.search(rf"\b{name}\b", text) and not is_trial else []
        if self.follows(below[0]):
            two_lines = self.error_in(Piece(below[0], paragraph[:2][-1] + 1, self.indent(below[0])))
            is_out_of_step = two_lines is not None and (two_lines.msg == "unexpected indent" or not definition)
            lacks_body = OPENS_BLOCK.fullmatch(self.lines[self.code[self.place[below[0]] - 1]])
            own += paragraph if is_out_of_step or lacks_body else []
        return own

    def definition_in(self, function: Piece) -> ast.FunctionDef | None:
        """Return the tree of a function, if it is sound or lacks only its body."""
        for ending in ("", f"\n{function.margin} pass"):
            if self.indent(function.start) == function.margin and not self.error_in(function, ending):
                tree = ast.parse(("if 1:\n" if function.margin else "") + self.text(function) + ending)
                return next((node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)), None)
        return None

    def starts_other(self, index: int, function: Piece, members: str) -> bool:
        """Return whether a line starts something that cannot be in a function's body."""
        is_beside = DEFINITION.match(self.lines[index]) and len(self.indent(index)) <= len(function.margin)
        return bool(is_beside or NO_BODY.match(self.lines[index])) or self.starts_task(index, members)

    def follows(self, index: int) -> bool:
        """Return whether no blank line stands between a line of code and the one before it."""
        return all(line.strip() for line in self.lines[self.code[self.place[index] - 1] : index])

    def text(self, piece: Piece) -> str:
        """Return a piece's lines."""
        return "\n".join(self.lines[piece.start : piece.end])

    def error_in(self, piece: Piece, ending: str = "", numbered: bool = False) -> SyntaxError | None:
        """Return what Python says of a piece by itself. If `numbered`, its lines are counted as in the file."""
        above = ["class _:", f"{piece.margin}pass"][: piece.start] if piece.margin else []
        blank = [""] * (piece.start - len(above)) if numbered else []
        return error_in("\n".join([*blank, *above, self.text(piece) + ending]), self.filename)

    def error_of(self, piece: Piece) -> SyntaxError:
        """Return the error of a broken piece. One that is sound by itself is wrongly indented for where it stands."""
        error = self.error_in(piece, numbered=True) or IndentationError("unexpected indentation for this place")
        if piece.stray:
            error.filename, error.lineno = self.filename, piece.stray + 1
        elif (error.lineno or 0) - 1 not in self.place or not piece.start < (error.lineno or 0) <= piece.end:
            error.filename, error.lineno = self.filename, piece.start + 1  # it lies past the piece's last line of code
        return error

    def without(self, pieces: list[Piece], body: str) -> str:
        """Return the file less some pieces. A function keeps its name, and gets `body` with its piece's number."""
        lines = list(self.lines)
        for number, piece in enumerate(pieces):
            old = lines[piece.start : piece.end]
            new = [f"{piece.margin}pass"] if piece.margin else []
            if piece.kind == "def":
                new = [piece.margin + old[0].strip()] if PLAIN_DECORATOR.match(old[0]) else []
                new.append(f"{piece.margin}def {piece.name}(*_, **__): {body.format(number)}")
            lines[piece.start : piece.end] = new + [""] * (len(old) - len(new))
        return "\n".join(lines)


def is_filler(statement: ast.stmt) -> bool:
    """Return whether a statement only holds the place of a body, as a docstring or a stub's `raise` does."""
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or bool(re.match(r"pass$|raise NotImplementedError", ast.unparse(statement)))


def is_finished(body: list[ast.stmt]) -> bool:
    """Return whether some statements end in a `return` or a `raise` of the student's, whichever way they go."""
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
