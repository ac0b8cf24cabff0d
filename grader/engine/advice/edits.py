"""The small edits that are tried on a student's code: one operator, name, constant or index, or one statement moved.

They are listed from the likeliest to be the mistake itself, to those that may only make up for one elsewhere.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from .reading import IN_PLACE, called_name, holds, inside

SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=", ast.In: "in"}
SIGNS |= {ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"}
COMPARISONS = (["<", "<=", ">", ">=", "==", "!="], ["in", "not in"], ["is", "=="], ["is not", "!="], ["is", "is not"])
OPERATORS = {ast.Add: "- *", ast.Sub: "+", ast.Mult: "/ + **", ast.Div: "// * %", ast.FloorDiv: "/ %"}
OPERATORS |= {ast.Mod: "// /", ast.Pow: "*", ast.BitXor: "**"}
TWINS = (
    "min max, any all, int float round, sin cos, floor ceil, append extend, pop remove, lower upper, keys values items"
)
ATTRIBUTE = re.compile(r"(\w*)\.(?=([^\W\d]\w*)\b(?!\())")
# An edit's rank: below 0 are the commonest slips; 0 puts like for like, 1 moves or renames, 2 adds, 3 takes away.
Change = tuple[int, str, Any, str]  # its rank, its kind, the node that it replaces, and the new text


class Edit(NamedTuple):
    """Some text in place of a span of a file."""

    rank: int
    kind: str  # a key of clues.QUESTIONS
    line: int  # the one to point at
    start: int
    end: int
    text: str

    def applied(self, data: bytes) -> bytes:
        """Return the file with this edit made."""
        return data[: self.start] + self.text.encode() + data[self.end :]


class Editor:
    """Lists the edits of one function, or of the lines of a program that are in no function."""

    def __init__(self, scope: ast.FunctionDef | ast.Module, data: bytes) -> None:
        self.scope, self.data = scope, data
        self.starts = [0, 0, *accumulate(map(len, data.splitlines(keepends=True)))]  # of each line, counted from 1
        variables = [node.id for node in inside(scope, ast.Name) if isinstance(node.ctx, ast.Store)]
        self.names = list(dict.fromkeys([*(node.arg for node in inside(scope, ast.arg)), *variables]))

    @cached_property
    def attributes(self) -> list[set[str]]:
        """The attributes that the file reads of each name, such as x and y of `position`. Called ones are not."""
        named = defaultdict(set)
        for holder, attribute in ATTRIBUTE.findall(self.data.decode(errors="replace")):
            named[holder].add(attribute)
        return list(named.values())

    def span(self, node: Any) -> tuple[int, int]:
        """Return where a node starts and ends in the file."""
        return self.starts[node.lineno] + node.col_offset, self.starts[node.end_lineno] + node.end_col_offset

    def text(self, node: ast.AST) -> str:
        """Return a node as it is written, in brackets unless it binds tightly."""
        text = self.data[slice(*self.span(node))].decode(errors="replace")
        return text if isinstance(node, ast.stmt | ast.Name | ast.Attribute | ast.Call | ast.Subscript) else f"({text})"

    def edits(self, ran: set[int]) -> Iterator[Edit]:
        """Yield the edits of the statements on some lines."""
        for statement in inside(self.scope, ast.stmt):
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                continue
            parts = [part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]
            if statement.lineno in ran or any(holds(part, line) for part in parts for line in ran):
                changes = [*self.of_statement(statement), *(each for part in parts for each in self.within(part))]
                for rank, kind, node, text in changes:
                    yield Edit(rank, kind, node.lineno, *self.span(node), text)
        for holder in [self.scope, *inside(self.scope, ast.stmt)]:
            for block in (getattr(holder, "body", []), getattr(holder, "orelse", [])):
                yield from (edit for edit in self.moves(block) if block[0].lineno in ran or edit.line in ran)

    def renamed(self, old: str, new: str, line: int) -> Iterator[Edit]:
        """Yield the one edit that puts a name in place of another, wherever that stands."""
        spans = sorted(self.span(node) for node in inside(self.scope, ast.Name) if node.id == old)
        if spans and new != old:
            between = [self.data[end:start].decode(errors="replace") for (_, end), (start, _) in pairwise(spans)]
            yield Edit(0, "name", line, spans[0][0], spans[-1][1], new.join(["", *between, ""]))

    def within(self, node: ast.AST) -> Iterator[Change]:
        """Yield the changes of an expression and of all its parts."""
        if isinstance(node, ast.expr):
            yield from self.of_operator(node)
            yield from self.of_value(node)
        parts = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Call):
            yield from self.of_call(node)
            parts[:1] = ast.iter_child_nodes(node.func) if isinstance(node.func, ast.Name | ast.Attribute) else []
        for part in parts:
            yield from self.within(part)

    def of_statement(self, node: ast.stmt) -> Iterator[Change]:
        """Yield the changes of a statement as a whole."""
        match node:
            case ast.AugAssign(target, operator, value):
                for sign in [*OPERATORS.get(type(operator), "").split(), ""]:
                    yield 0, "operator", node, f"{self.text(target)} {sign}= {self.text(value)}"
                yield from ((2, "item", value, form.format(self.text(value))) for form in ("[{}]", "({},)"))
                yield 2, "constant", value, "1"
            case ast.Assign([target], value) if called_name(value) in IN_PLACE:
                yield 0, "result", node, self.text(value)
            case ast.Assign([target], value):
                yield 1, "operator", node, f"{self.text(target)} += {self.text(value)}"
            case ast.Expr(ast.Compare(target, [ast.Eq()], [value])):
                yield 0, "operator", node, f"{self.text(target)} = {self.text(value)}"
            case ast.Expr(ast.Call(ast.Name("print"), [value])):
                yield 1, "result", node, f"return {self.text(value)}"
            case ast.Expr(value) if not isinstance(value, ast.Constant):
                yield 1, "result", node, f"return {self.text(value)}"
                for name in dict.fromkeys(part.id for part in inside(node, ast.Name) if part.id in self.names):
                    yield 1, "result", node, f"{name} = {self.text(value)}"
            case ast.Return(None):
                yield from ((1, "return", node, f"return {value}") for value in [*self.names, "True", "False", "0"])
            case ast.Return(ast.Name() | ast.Call() as value):
                yield from self.by_one(value, rank=3)
            case ast.Break() | ast.Continue():
                yield 0, "leaving", node, "continue" if isinstance(node, ast.Break) else "break"
            case ast.For(iter=ast.Name(name) as items):
                yield 1, "copy", items, f"list({name})"
            case ast.If(test) | ast.While(test):
                yield 1, "condition", test, f"(not {self.text(test)})"
                for other in [other for other in node.orelse[:1] if self.text(other).startswith("elif ")]:
                    yield -1, "elif", other, self.text(other).removeprefix("el")
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.Break | ast.Continue):
            yield 3, "needless", node, "pass"

    def of_operator(self, node: ast.expr) -> Iterator[Change]:
        """Yield an expression with another operator, or with its operands changed about."""
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as equality], [ast.Tuple([]) | ast.List([])]):
                yield -2, "empty", node, f"(len({self.text(left)}) {SIGNS[type(equality)]} 0)"
            case ast.Compare(left, operators, others):
                signs, texts = [SIGNS[type(each)] for each in operators], list(map(self.text, others))
                for index, sign in enumerate(signs):
                    for new in (new for group in COMPARISONS if sign in group for new in group if new != sign):
                        chain = zip([*signs[:index], new, *signs[index + 1 :]], texts, strict=True)
                        rank, kind = (-2, "comparison") if sign.strip("=") == new.strip("=") else (-1, "condition")
                        yield rank, kind, node, f"({self.text(left)} {' '.join(map(' '.join, chain))})"
                if signs in (["<"], [">="]):  # as `< 2` is `<= 1`
                    yield 1, "condition", node, f"({self.text(left)} {'==' if signs == ['<'] else '!='} {texts[0]} - 1)"
            case ast.BinOp(left, operator, right):
                first, second = self.text(left), self.text(right)
                for sign in OPERATORS.get(type(operator), "").split():
                    yield 0, "operator", node, f"({first} {sign} {second})"
                yield 1, "order", node, ast.unparse(ast.BinOp(right, operator, left)).join("()")
                is_one = (
                    isinstance(right, ast.Constant) and right.value == 1 and isinstance(operator, ast.Add | ast.Sub)
                )
                yield (-1, "by_one", node, first) if is_one else (3, "operator", node, first)
                if isinstance(operator, ast.Add) and isinstance(right, ast.Name | ast.Subscript):
                    yield from ((2, "item", right, form.format(second)) for form in ("[{}]", "({},)"))
            case ast.BoolOp(operator, values):
                joined = " or " if isinstance(operator, ast.And) else " and "
                yield 0, "condition", node, f"({joined.join(map(self.text, values))})"
            case ast.UnaryOp(operator, operand):
                yield 0, "condition" if isinstance(operator, ast.Not) else "operator", node, self.text(operand)
            case ast.Subscript(value, index):
                if isinstance(index, ast.Slice):
                    yield from (each for end in filter(None, [index.lower, index.upper]) for each in self.by_one(end))
                else:
                    yield from self.by_one(index)
                    yield 2, "item", node, self.text(value)
                    yield 2, "call", node, f"{self.text(value)}({self.text(index)})"

    def of_value(self, node: ast.expr) -> Iterator[Change]:
        """Yield other values in place of a constant, a name or an attribute."""
        match node:
            case ast.Constant(bool(value)):
                yield 0, "constant", node, str(not value)
            case ast.Constant(int(value) | float(value)) if abs(value) < 10**15:
                numbers = dict.fromkeys([value + 1, value - 1, 0, 1, -value])
                yield from ((0, "constant", node, f"({number})") for number in numbers if number != value)
                yield from ((2, "constant", node, name) for name in self.names)
            case ast.Constant(None) | ast.Tuple([]) | ast.List([]):
                yield from ((-2, "constant", node, text) for text in ("0", "[]", "()", "False"))
            case ast.Name(name):
                is_read = isinstance(node.ctx, ast.Load)
                yield from ((1 if is_read else 2, "name", node, other) for other in self.names if other != name)
                if is_read and name in self.names:
                    yield from ((2, "item", node, form.format(name)) for form in ("{}[0]", "{}[1]", "len({})"))
            case ast.Attribute(value, name):
                others = sorted({other for group in self.attributes if name in group for other in group} - {name})
                yield from ((1, "method", node, f"{self.text(value)}.{other}") for other in others)
                yield 2, "call", node, f"{self.text(node)}()"
            case ast.Tuple([first, second]) | ast.List([first, second]):
                brackets = "()" if isinstance(node, ast.Tuple) else "[]"
                yield 1, "order", node, f"{self.text(second)}, {self.text(first)}".join(brackets)

    def of_call(self, node: ast.Call) -> Iterator[Change]:
        """Yield a call with a function of the same family, or with its arguments changed."""
        name, function = called_name(node), self.text(node.func)
        for twin in (twin for twins in TWINS.split(",") if name in twins.split() for twin in twins.split()):
            if twin != name:
                yield 0, "method", node.func, function.removesuffix(name) + twin
        if name in ("range", "pop", "insert"):
            yield from (each for argument in node.args for each in self.by_one(argument))
        if len(node.args) == 2 and not node.keywords:
            yield 1, "order", node, f"{function}({self.text(node.args[1])}, {self.text(node.args[0])})"
        if len(node.args) == 1 and isinstance(node.func, ast.Name):
            yield 3, "method", node, self.text(node.args[0])

    def by_one(self, node: ast.expr, rank: int = 2) -> Iterator[Change]:
        """Yield a position or a count as one more, and as one less."""
        if not isinstance(node, ast.Constant):
            yield from ((rank, "by_one", node, f"({self.text(node)} {sign} 1)") for sign in "+-")

    def moves(self, block: list[ast.stmt]) -> Iterator[Edit]:
        """Yield the edits that move a statement of a block into the loop or branch before it, or out of one."""
        for before, statement in pairwise(block):
            if isinstance(before, ast.For | ast.While | ast.If):
                yield self.moved(statement, (before.orelse or before.body)[-1].col_offset, before)
        for outer in block:
            last = outer
            while isinstance(last, ast.For | ast.While | ast.If):
                last = (last.orelse or last.body)[-1]
                yield self.moved(last, outer.col_offset, last)

    def moved(self, statement: ast.stmt, column: int, beside: ast.stmt) -> Edit:
        """Return the edit that gives a statement another indentation."""
        start, end = self.starts[statement.lineno], self.span(statement)[1]
        lines = self.data[start:end].decode().split("\n")
        margin = lines[0][: statement.col_offset]
        new_margin = margin[:1] * column or " " * column
        text = "\n".join(new_margin + line.removeprefix(margin) for line in lines)
        if column < statement.col_offset:  # its block may have nothing else in it
            text = f"{margin}pass\n{text}"
        return Edit(1, "indent", statement.lineno, start, end, text)
