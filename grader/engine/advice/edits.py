"""The small edits that are tried on a student's code: one sign, name or number, or one statement."""

import ast
import builtins
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from ..model.fault import Fault
from .names import unknown_name
from .reading import IN_PLACE, Function, bindings, called_name, head_of, inside, lines_in, parsed, statements_in

# The kinds of edit, each with its question. They are tried in this order: from the likeliest to be
# the mistake itself, to those that may only make up for one elsewhere.
COMMON = {
    "unknown": "Is each name in it the one that you mean?",
    "comparison": "Is its comparison the right one? Think of the case where the two sides are equal.",
    "empty": "Does its test fit an empty list and an empty tuple alike?",
    "nothing": "Is each fixed value in it right?",
    "condition": "Does its condition test what you mean?",
    "elif": "Should it be tested only when the test above it is false?",
    "one_too_many": "Is a position, a count or a bound in it off by one?",
    "operator": "Is each operator in it the right one?",
    "constant": "Is each fixed value in it right?",
    "method": "Does it use the right function or method?",
    "result": "What becomes of the value that it works out?",
}
QUESTIONS = COMMON | {
    "count": COMMON["condition"],
    "copy": "Does the loop change the very list that it goes over? Then it skips items.",
    "name": COMMON["unknown"],
    "order": "Are its values in the right order?",
    "indent": "Should it be inside the loop or the branch above it, or come after that?",
    "by_one": COMMON["one_too_many"],
    "variable": "Should each fixed value in it be the same for every call?",
    "item": "Does it take a whole list where it needs one item or a length, or the other way round?",
    "call": "Does each call in it have round brackets?",
    "needless": "What does it do there, and is that wanted?",
}
# Each word or sign is tried in place of the others in its group.
MIXED_UP = {
    "comparison": "< <=, > >=",
    "nothing": "None 0 False [] ()",
    "condition": "< > == !=, <= >= == !=, < >=, > <=, and or, is ==",
    "operator": "+ - *, * / **, / // %, ^ **, = +=, += -= *=, *= /= //=",
    "constant": "True False",
    "method": "min max, any all, int float round, sin cos, floor ceil, append extend, pop remove, "
    "lower upper, keys values items, break continue",
}
GROUPS = [(kind, group.split()) for kind in MIXED_UP for group in MIXED_UP[kind].split(",")]
WORD = re.compile(rb"\d+\.\d+|\w+|(?<![\w)\]])(?:\[\]|\(\))|[<>=!]=?|(?:\*\*|//|[-+*/%^])=?")
ATTRIBUTE = re.compile(r"(\w*)\.(?=([^\W\d]\w*)\b(?!\())")


class Edit(NamedTuple):
    """A function with one change in it."""

    kind: str
    file: str
    line: int  # the one to point at
    data: bytes  # the function alone, on its own lines and in its class; or else a whole program
    start: int
    end: int
    new: str
    meant: str = ""  # the name that it puts in, if that looks like the unknown one

    @property
    def code(self) -> str:
        """The changed text."""
        return self.data[: self.start].decode() + self.new + self.data[self.end :].decode()


def edits_of(texts: dict[str, str], ran: dict[str, list[int]], kinds: Collection[str], is_program: bool) -> list[Edit]:
    """Return the edits of the lines that ran in some files, in the order of `kinds`."""
    edits: list[Edit] = []
    for file in [file for file in texts if file in ran]:
        tree, lines = parsed(texts[file]), set(ran[file])
        functions = [node for node in statements_in(tree, ast.FunctionDef) if lines & {*lines_in(node)}]
        for scope in [*functions, tree] if is_program else functions:
            edits += dict.fromkeys(Editor(file, texts[file], scope, is_program).edits(lines))
    return [edit for kind in kinds for edit in edits if edit.kind == kind]


def renamings(fault: Fault | None, is_program: bool) -> list[Edit]:
    """Return the edits that put another name wherever an unknown one stands, look-alikes first."""
    if not (fault and (unknown := unknown_name(fault))):
        return []
    file, line = fault.frames[-1][:2]
    function = Function.at(fault.source, line)
    if not (function.name or is_program):
        return []
    editor = Editor(file, fault.source, function.node, is_program)
    known = {name.lower(): name for name in [*vars(builtins), *bindings(function.file), *editor.names]}
    alike = [known[name] for name in get_close_matches(unknown.lower(), known, cutoff=0.75)]
    edits = []
    for name in [name for name in dict.fromkeys([*alike, *editor.names]) if name != unknown]:
        code = re.sub(rf"(?<![\w.]){unknown}\b", name, editor.data.decode())
        edit = editor.edit("unknown", 0, len(editor.data), code)
        edits.append(edit._replace(line=line, meant=name if name in alike else ""))
    return edits


class Editor:
    """Lists the edits of one function, or of the lines of a program that are in no function."""

    def __init__(self, file: str, text: str, scope: ast.AST, is_program: bool) -> None:
        self.file, self.scope = file, scope
        edited = alone(text, scope.lineno) if isinstance(scope, ast.FunctionDef) and not is_program else text
        self.data = edited.encode()  # a node's columns count bytes
        self.starts = [0, 0, *accumulate(map(len, self.data.splitlines(keepends=True)))]
        self.names = list(bindings(scope))
        attributes = defaultdict(list)  # that the file reads of each name, such as x and y
        for holder, attribute in dict.fromkeys(ATTRIBUTE.findall(text)):
            attributes[holder].append(attribute)
        self.groups = GROUPS + [("name", group) for group in [self.names, *attributes.values()]]

    def span(self, node: Any) -> tuple[int, int]:
        """Return where a node starts and ends."""
        return self.starts[node.lineno] + node.col_offset, self.starts[node.end_lineno] + node.end_col_offset

    def text(self, node: ast.AST) -> str:
        """Return a node as it is written."""
        return self.data[slice(*self.span(node))].decode()

    def edit(self, kind: str, start: int, end: int, new: str) -> Edit:
        """Return the edit that puts some text in place of a span."""
        return Edit(kind, self.file, bisect(self.starts, start) - 1, self.data, start, end, new)

    def edits(self, ran: set[int]) -> Iterator[Edit]:
        """Yield the edits of the statements on some lines."""
        statements = list(inside(self.scope, ast.stmt))
        for statement in statements:
            head = head_of(statement)
            lines = {statement.lineno}.union(*map(lines_in, head))
            if isinstance(statement, ast.FunctionDef | ast.ClassDef) or ran.isdisjoint(lines):
                continue
            last = head[-1] if head else statement
            for word in WORD.finditer(self.data, self.span(statement)[0], self.span(last)[1]):
                for kind, new in self.other_words(word[0].decode()):
                    yield self.edit(kind, *word.span(), new)
            for node in [statement, *(node for part in head for node in ast.walk(part))]:
                for kind, old, new in self.other_forms(node):
                    yield self.edit(kind, *self.span(old), new)
        for holder in [self.scope, *statements]:
            for block in (getattr(holder, "body", []), getattr(holder, "orelse", [])):
                yield from (edit for edit in self.moves(block) if {block[0].lineno, edit.line} & ran)

    def other_words(self, word: str) -> Iterator[tuple[str, str]]:
        """Yield what may have been meant by one sign, name or number."""
        if re.fullmatch(r"[\d.]{1,15}", word):
            number = float(word) if "." in word else int(word)
            others = dict.fromkeys([number + 1, number - 1, 0, 1, -number])
            yield from (("constant", str(other)) for other in others if other != number)
            yield from (("variable", name) for name in self.names)
            return
        for kind, group in self.groups:
            if word in group:
                yield from ((kind, other) for other in group if other != word)
        if word == "not":
            yield "condition", ""

    def other_forms(self, node: ast.AST) -> Iterator[tuple[str, ast.AST, str]]:
        """Yield the changes of more than one word: each kind, the node to replace, and the new text."""
        text = self.text
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [ast.Tuple([]) | ast.List([])]):
                yield "empty", node, f"len({text(left)}) {'==' if isinstance(sign, ast.Eq) else '!='} 0"
            case ast.Compare(left, [ast.Lt() | ast.GtE() as sign], [right]):  # as `< 2` is `<= 1`
                yield "count", node, f"{text(left)} {'==' if isinstance(sign, ast.Lt) else '!='} {text(right)} - 1"
            case ast.Compare(_, [ast.In()]) | ast.Call(ast.Name("isinstance")):
                yield "condition", node, f"not {text(node)}"
            case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(1)):
                yield "one_too_many", node, f"({text(left)})"
            case ast.BinOp(_, ast.Add(), added) | ast.AugAssign(_, ast.Add(), added):
                yield from (("item", added, form.format(text(added))) for form in ("[{}]", "({},)"))
            case ast.Assign(_, value) if called_name(value) in IN_PLACE:
                yield "result", node, text(value)
            case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
                yield "operator", node, f"{text(left)} = {text(right)}"
            case ast.Expr(ast.Call(ast.Name("print"), [value]) | value) if called_name(value) not in IN_PLACE:
                yield "result", node, f"return {text(value)}"
                for name in dict.fromkeys(part.id for part in inside(node, ast.Name)):
                    yield "result", node, f"{name} = {text(value)}"
            case ast.If(orelse=[ast.If() as other]) if text(other).startswith("elif"):
                yield "elif", other, text(other).removeprefix("el")
            case ast.For(iter=ast.Name(name) as items):
                yield "copy", items, f"list({name})"
            case ast.Subscript(_, ast.Slice(lower, upper)):
                yield from self.by_one([lower, upper])
            case ast.Subscript(value, index):
                yield from self.by_one([index])
                yield "item", node, text(value)
                yield "call", node, f"{text(value)}({text(index)})"
            case ast.Call(ast.Name("range"), [bound]) if called_name(bound) == "len":
                yield "by_one", bound, f"{text(bound)} - 1"  # one more only makes up for another mistake
            case ast.Call(_, arguments) if called_name(node) in ("range", "pop", "insert"):
                yield from self.by_one(arguments)
            case ast.Attribute():
                yield "call", node, f"{text(node)}()"
            case ast.Name(name, ast.Load()) if name in self.names:
                yield from (("item", node, form.format(name)) for form in ("{}[0]", "{}[1]", "len({})"))
        if isinstance(node, ast.BinOp):
            yield "order", node, f"({ast.unparse(ast.BinOp(node.right, node.op, node.left))})"
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.Break | ast.Continue):
            yield "needless", node, "pass"

    def by_one(self, positions: list[Any]) -> Iterator[tuple[str, ast.AST, str]]:
        """Yield each position or count as one more, and as one less."""
        for node in positions:
            if node and not isinstance(node, ast.Constant):
                yield from (("by_one", node, f"{self.text(node)} {sign} 1") for sign in "+-")

    def moves(self, block: list[ast.stmt]) -> Iterator[Edit]:
        """Yield the edits that move a statement into the loop or branch before it, or out of one."""
        for before, statement in pairwise(block):
            if isinstance(before, ast.For | ast.While | ast.If):
                yield self.moved(statement, (before.orelse or before.body)[-1].col_offset)
        for outer in block:
            last = outer
            while isinstance(last, ast.For | ast.While | ast.If):
                last = (last.orelse or last.body)[-1]
                yield self.moved(last, outer.col_offset)

    def moved(self, statement: ast.stmt, column: int) -> Edit:
        """Return the edit that gives a statement another indentation."""
        start, end = self.starts[statement.lineno], self.span(statement)[1]
        lines = self.data[start:end].decode().split("\n")
        margin = lines[0][: statement.col_offset]
        text = "\n".join((margin[:1] or " ") * column + line.removeprefix(margin) for line in lines)
        if column < statement.col_offset:  # its block may have nothing else in it
            text = f"{margin}pass\n{text}"
        return self.edit("indent", start, end, text)


def alone(text: str, line: int) -> str:
    """Return a file with nothing in it but the outermost function around a line, and its class."""
    file = parsed(text)
    function = next(node for node in statements_in(file, ast.FunctionDef) if line in lines_in(node))
    classes = [node.name for node in statements_in(file, ast.ClassDef) if function in node.body]
    head = f"class {classes[0] if classes else 'Outer'}:" if function.col_offset else ""
    above = (function.decorator_list[0] if function.decorator_list else function).lineno - 1
    return head + "\n" * above + "\n".join(text.split("\n")[above : function.end_lineno])
