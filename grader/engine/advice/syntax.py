"""Say in plain words why Python cannot read some code.

A sentence is given only if its premise has been seen: the edit that it asks for lets Python read on, the brackets have
been counted, or Python itself has named the cause. The code is compiled here, and never run.
"""

import keyword
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from ..intake.notebooks import PIECE
from ..model.fault import Fault
from ..worker.importing.pinning import BrokenFile, Piece

LONGEST_FILE, LONGEST_LINE = 50_000, 200  # characters; past those, Python's own words must do
PARTNERS = {"(": ")", "[": "]", "{": "}"}
KEYWORD = "|".join(keyword.kwlist)
SINGLE_EQUALS = re.compile(r"(?<![=!<>+*/%:-])=(?![=<>!])")
VALUE = rf"(?!(?:{KEYWORD})\b)"
# A pattern for Python's message, and the sentence. The first that fits is taken.
BY_MESSAGE = {
    r"inconsistent use of tabs": "This line and those above it mix tabs and spaces. Indent them all with spaces.",
    r"character '[“”‘’]": "This line has curly quotes. Python needs straight ones: \" or '.",
    r"invalid (non-printable )?character": (
        "This line holds a character that is no part of Python, as pasted text often does. Type the line again."
    ),
    r"unterminated triple": "Three quotes open a text here, and no three close it.",
    r"unterminated (f-)?string": (
        "A quote opens a text on this line, and none closes it. A text ends with the kind of quote that starts it."
    ),
    r"^f-string": "Something is wrong between the curly brackets of this f-string. Each { needs a value, and then a }.",
    r"unmatched '": "That bracket closes nothing. Is it one too many, or is its partner missing?",
    r"does not match opening": "The bracket that was opened last must be closed first, by its own kind.",
}
# The same, for when no small edit mends the line.
LAST_RESORTS = {
    r"cannot assign to|cannot contain assignment|illegal expression for aug": (
        "What stands to the left of = gets the value, so it must be a variable, as in total = a + b."
    ),
    r"'(return|yield)' outside": "This line can stand only inside a function, indented below its def.",
    r"'(break|continue)' (outside|not properly)": "This line can stand only inside a loop, indented below its head.",
    r"expected 'except'": "A try needs an except below its lines, indented just as far as the try.",
    r"expected 'else' after": "An if inside a line needs an else too, as in: a if test else b.",
    r"forgot a comma": "Is a comma missing after an item on this line?",
    r"invalid decimal literal": "A name cannot start with a digit.",
    r"leading zeros": "A whole number cannot start with 0. Leave the 0 out, or put the digits in quotes.",
    r"positional argument follows": "In a call, the values that have no name come before those such as key=len.",
    r"default.* follows": "In a def, the parameters that have a default come last.",
    r"unicode error": "In a text, a backslash starts a code. For a backslash itself, write two.",
    r"line continuation": "Outside quotes, a backslash can only end a line. To divide, write /.",
}
# A pattern for the line with its texts blanked, what to put in its place, and the sentence. Only what
# follows an empty group is replaced. {0} is what it matched.
EDITS = [
    (r"\b(?:else\s+if|elseif|elsif)\b", "elif", "Python writes '{0}' as elif."),
    (r";?$", ":", "This line needs a colon (:) at its end."),
    (r"\belse\b(?=\s*[^\s:])", "elif", "An else takes no condition. Write elif, or leave the condition out."),
    (r"\{.*?()=", ":", "In a dict, a colon stands between a key and its value."),
    (r"=<|< =", "<=", "Python writes '{0}' as <=."),
    (r"=>|> =", ">=", "Python writes '{0}' as >=."),
    (r"<>|=!|! =|!==|=/=|\bnot ?==?", "!=", "Python writes '{0}' as !=."),
    (r"===|= =", "==", "Python writes '{0}' as ==."),
    (r"[+*/-] =", "+=", "There can be no space inside '{0}'."),
    (r"&&", " and ", "Python writes && as and."),
    (r"\|\|", " or ", "Python writes || as or."),
    (r"!(?!=)", " not ", "Python writes ! as not."),
    (r"(?:\+\+|--)$", "+= 1", "Python has no {0}. Write += 1 or -= 1."),
    (r"(?<=\bprint) .*", "()", "print needs round brackets around what it prints, as in print(x)."),
    (r"^\s*()>>> ?", "", ">>> is the prompt of Python's shell, and does not belong in a file."),
    (r"^\s*()(?://|/\*).*", "pass", "A comment starts with # in Python."),
    (r"^\s*def \w+()(?=\s*:)", "()", "A def needs round brackets after its name, even with nothing in them."),
    (r"^\s*def \w+\s*()\(.*\)", "()", "Between the brackets of a def stand only names, with commas between them."),
    (r"^\s*()(?=\w+\(.*\):$)", "def ", "If this line starts a function, it needs def in front."),
    (rf"^\s*(){VALUE}[a-zA-Z]+( [a-zA-Z,]+){{2,}}[.:]?$", "pass", "If this line is a note, put # in front of it."),
    (r"^\s*for \w+()(?: *=| of\b| )", " in ", "A for loop is written: for item in items:"),
    (
        rf"^\s*(?:def )?{VALUE}[a-zA-Z_]\w*()[ -](?=\w+ *[=(])",
        "_",
        "A name is one word, with no space or - in it and no type in front.",
    ),
    (rf"\b(?:{KEYWORD})\b(?=\s*[=,.)])", "name", "'{0}' is one of Python's own words, so it cannot be a name."),
    (r"(?<!:):$", "", "This line starts no block, so it takes no colon at its end."),
    (
        rf"\b{VALUE}\w+()\s+(?={VALUE}[\w\"'])|[)\]\"']()\s*(?={VALUE}\w)|\b{VALUE}\w+()(?=[\"'])|\b\d+()(?=[a-zA-Z])",
        "+",
        "Two values stand side by side after '{before}'. Is a comma or a sign such as + or * missing there, or quotes?",
    ),
    (
        r"(?:[-+*/%<>=.,]+|\b(?:and|or|not|in|if|elif|while|for)\b)()",
        " name ",
        "Something is missing after '{before}'.",
    ),
]


class Slip(NamedTuple):
    """What is wrong, if that can be told. Lines are counted from 1."""

    sentence: str = ""
    lines: range = range(0)  # of the whole function or statement
    faulty: range = range(0)


def slip_of(fault: Fault) -> Slip:
    """Return what is wrong where a syntax error points."""
    if fault.frames and len(fault.source) <= LONGEST_FILE:
        with warnings.catch_warnings(), suppress(RecursionError, MemoryError, ValueError):
            warnings.simplefilter("ignore")
            return slip_at(fault.source, fault.frames[-1].line)
    return Slip()


@lru_cache(maxsize=32)
def slip_at(source: str, line: int) -> Slip:
    """Return what is wrong in the function or the statement that holds a line."""
    file = BrokenFile(source, "<student>", [])
    piece = next((each for each in file.broken_pieces(line) if each.start < line <= each.end), None)
    if not piece:
        return Slip()
    lines = range(piece.start + 1, max(index for index in file.code if index < piece.end) + 2)
    if not piece.stray:
        reading = Reading(file, piece)
        sentence = next(reading.sentences(), "") if reading.index + 1 == line else ""
        return Slip(sentence, lines, range(line, line + 1))
    faulty = range(piece.stray + 1, lines.stop)
    if len(faulty) == 1:
        return Slip(f"Line {faulty[0]} belongs to {piece.name}: indent this line further than its def.", lines, faulty)
    which = f"Lines {faulty[0]} to {faulty[-1]}"
    return Slip(f"{which} belong to {piece.name}: indent these lines further than its def.", lines, faulty)


class Reading:
    """One broken function or statement, and the line at which Python gives up on it."""

    def __init__(self, file: BrokenFile, piece: Piece) -> None:
        self.file, self.piece, self.error = file, piece, file.error_of(piece)
        self.index = (self.error.lineno or 1) - 1
        self.line = file.lines[self.index]
        self.blanked = PIECE.sub(blank, file.text(piece)).split("\n")

    def sentences(self) -> Iterator[str]:
        """Yield each sentence whose premise holds, the surest first."""
        yield from (words for pattern, words in BY_MESSAGE.items() if re.search(pattern, self.error.msg))
        yield from self.on_brackets()
        yield from self.on_indentation()
        edits = list(self.edits()) if len(self.line) <= LONGEST_LINE else []
        for wholly in (True, False):
            yield from (words for line, words in edits if self.is_mended_by(line, wholly))
        yield from (words for pattern, words in LAST_RESORTS.items() if re.search(pattern, self.error.msg))
        if (word := re.match(r"\s*(else|elif|except)\b[^:]*:", self.line)) and self.error.offset == word.start(1) + 1:
            head = "try" if word[1] == "except" else "if"
            yield f"This {word[1]} belongs to no {head}. It must come straight after the indented lines of one."
        if self.error.msg == "invalid syntax" and (read := self.line[: (self.error.offset or 1) - 1].strip()):
            yield f"Python can read this line only as far as '{read[-30:]}'. Look at what comes next."

    def is_mended_by(self, line: str, wholly: bool = True) -> bool:
        """Return whether Python reads the piece with another text for the line, or else at least gets past that."""
        self.file.lines[self.index] = line
        error = self.file.error_in(self.piece)
        self.file.lines[self.index] = self.line
        return error is None or (not wholly and (error.lineno or 0) > self.index + 1)

    def on_brackets(self) -> Iterator[str]:
        """Say which bracket is never closed, if there is one as far as the line."""
        opened: list[tuple[str, int]] = []
        for number, line in enumerate(self.blanked, self.piece.start + 1):
            for sign in re.findall(r"[][(){}]", line):
                opened = [*opened, (sign, number)] if sign in PARTNERS else opened[:-1]
        for sign, number in opened:
            if number <= self.index + 1:
                yield f"A {sign} on line {number} is never closed. It needs a {PARTNERS[sign]}."

    def on_indentation(self) -> Iterator[str]:
        """Say how the line should be indented, if that is what is wrong."""
        file, own = self.file, self.file.indent(self.index)
        if head := re.match(r"expected an indented block.* on line (\d+)", self.error.msg):
            yield f"Line {head[1]} ends with a colon, so indent the lines that belong to it. If none does, write pass."
        elif self.index == self.piece.start and own != self.piece.margin:
            where = "as far as the methods of its class" if self.piece.margin else "at the left margin"
            yield f"Where this line stands, it must start {where}."
        above = [index for index in file.code if self.piece.start <= index < self.index]
        for indent, index in reversed({file.indent(index): index for index in above}.items()):
            if indent != own and self.is_mended_by(indent + self.line.lstrip(), wholly=False):
                yield f"This line's indentation does not fit. Should it line up with line {index + 1}?"
        if isinstance(self.error, IndentationError):
            yield "This line's indentation does not fit. The lines of one block must all start equally far in."

    def edits(self) -> Iterator[tuple[str, str]]:
        """Yield the line with each small edit, and the sentence for that."""
        code = self.blanked[self.index - self.piece.start].rstrip()
        for word in re.finditer(rf"\b{VALUE}[A-Za-z]+\b", code):
            for meant in get_close_matches(word[0].lower(), keyword.kwlist, 1, 0.8):
                line = self.line[: word.start()] + meant + self.line[word.end() :]
                yield line, f"Python does not know '{word[0]}' here. Did you mean {meant}?"
        if test := re.search(r"\b(if|elif|while|return|assert) (?!=).*", code):
            compared = self.line[: test.start()] + SINGLE_EQUALS.sub("==", test[0])
            for ending in ("", ":") if SINGLE_EQUALS.search(test[0]) else ():
                yield compared + ending, "One = gives a variable a value. To compare two values, write ==."
        for pattern, new, words in EDITS:
            for found in re.finditer(pattern, code):
                start = found.start(found.lastindex or 0)
                before = self.line[:start].strip()[-30:]
                yield self.line[:start] + new + self.line[found.end() :], words.format(found[0], before=before)


def blank(piece: re.Match[str]) -> str:
    """Return a comment as spaces, and a text as its quotes with spaces between, so that only code is left."""
    if piece[0][0] not in "\"'#":
        return piece[0]
    spaces = re.sub(r"[^\n]", " ", piece[0])
    return spaces if piece[0][0] == "#" or len(spaces) < 2 else f'"{spaces[1:-1]}"'
