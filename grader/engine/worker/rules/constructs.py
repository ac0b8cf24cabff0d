"""The keywords and operators that `forbid` and `require` can name, and how each is found in a syntax tree."""

import ast
from collections.abc import Iterator

OPERATORS = {
    "Add": "+",
    "Sub": "-",
    "Mult": "*",
    "Div": "/",
    "FloorDiv": "//",
    "Mod": "%",
    "Pow": "**",
    "MatMult": "@",
    "LShift": "<<",
    "RShift": ">>",
    "BitAnd": "&",
    "BitOr": "|",
    "BitXor": "^",
}
# By the name of a node's class: the words that it is written with.
WORDS = {name: [sign] for name, sign in OPERATORS.items()} | {
    "Eq": ["=="],
    "NotEq": ["!="],
    "Lt": ["<"],
    "LtE": ["<="],
    "Gt": [">"],
    "GtE": [">="],
    "NamedExpr": [":="],
    "Invert": ["~"],
    "USub": ["-"],
    "IsNot": ["is", "not", "is not"],
    "NotIn": ["in", "not", "not in"],
    **{name: [name.lower()] for name in ("And", "Or", "Not", "Is", "In", "If", "For", "While", "Break", "Continue")},
    **{name: [name.lower()] for name in ("Try", "Raise", "Assert", "With", "Match", "Pass", "Return", "Yield")},
    **{name: [name.lower()] for name in ("Import", "Global", "Nonlocal", "Lambda", "Await")},
    "AsyncFor": ["for"],
    "AsyncWith": ["with"],
    "YieldFrom": ["yield"],
    "ImportFrom": ["import"],
    "Delete": ["del"],
    "FunctionDef": ["def"],
    "AsyncFunctionDef": ["def"],
    "ClassDef": ["class"],
    "IfExp": ["if", "else"],
    "TryStar": ["try"],
    "ExceptHandler": ["except"],
    **{name: ["comprehension"] for name in ("ListComp", "SetComp", "DictComp", "GeneratorExp")},
}
CONSTRUCTS = {word for words in WORDS.values() for word in words} | {f"{sign}=" for sign in OPERATORS.values()}
CONSTRUCTS |= {"elif", "finally", "recursion"}
Definition = ast.FunctionDef | ast.AsyncFunctionDef


def constructs_of(node: ast.AST, in_comprehensions: bool) -> list[str]:
    """Return the keywords and operators of one node. A comprehension's own `for` and `if` count only if asked for."""
    words = list(WORDS.get(type(node).__name__, []))
    match node:
        case ast.UnaryOp(operand=ast.Constant()) | ast.BinOp(ast.Constant(str()), ast.Mod()):
            return []  # -1 and "%d" % n are no arithmetic
        case ast.BinOp(op=operator) | ast.BoolOp(op=operator) | ast.UnaryOp(op=operator):
            return WORDS.get(type(operator).__name__, [])
        case ast.AugAssign(op=operator):
            return [OPERATORS[type(operator).__name__] + ending for ending in ("", "=")]
        case ast.Compare(ops=operators):
            return [word for operator in operators for word in WORDS[type(operator).__name__]]
        case ast.If(orelse=[ast.If() as inner]) if inner.col_offset == node.col_offset:
            return ["if", "elif"]
    generators = getattr(node, "generators", []) if in_comprehensions else []
    clauses = {"for": generators, "if": any(generator.ifs for generator in generators)}
    clauses |= {"else": getattr(node, "orelse", None), "finally": getattr(node, "finalbody", None)}
    return words + [word for word, is_there in clauses.items() if is_there]


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Yield what has a line in a function or a module, less annotations and the insides of the functions in it."""
    waiting = [scope]
    while waiting:
        for field, value in ast.iter_fields(waiting.pop()):
            if field in ("annotation", "returns"):
                continue
            for child in value if isinstance(value, list) else [value]:
                if hasattr(child, "lineno"):
                    yield child
                if isinstance(child, ast.AST) and not isinstance(child, Definition):
                    waiting.append(child)
