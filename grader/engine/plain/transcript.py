"""Write down what a test does with the student's code, as lines that can be pasted into Python."""

import ast
import linecache
import re
import reprlib
from collections import Counter, deque
from contextlib import suppress
from functools import cache
from traceback import walk_stack
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from ..worker.handles import UNPATCHED
from ..worker.handles.stand_ins import SPECIAL, is_stand_in, local

__builtins__ = UNPATCHED
MOST_SHOWN = 18  # lines
MOST_KEPT = 200
SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**", "matmul": "@"}
SIGNS |= {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "and": "&", "or": "|", "xor": "^"}
FORMS = {f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in SIGNS.items()}
FORMS |= {f"__r{name}__": f"{{1}} {sign} {{0}}" for name, sign in SIGNS.items()}
FORMS |= {
    f"__{name}__": f"{name}({{0}})"
    for name in ["len", "iter", "next", "str", "repr", "hash", "bool", "abs", "int", "float"]
}
FORMS |= {"__call__": "{0}({1})", "__getitem__": "{0}[{1}]", "__contains__": "{1} in {0}", "__neg__": "-{0}"}
NAME = re.compile(r"\bmy_\w+")  # of an object
Definition = tuple[str, str]  # a class's name or nothing, and a name in it


class Step(NamedTuple):
    """A line, and what it gave."""

    line: str
    value: Any = None


class Transcript(reprlib.Repr):
    """The steps of one test, and the student's definitions that they have used."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxdict = self.maxdeque = self.maxfrozenset = 60
        self.maxstring = self.maxlong = self.maxother = 1000
        self.steps: deque[Step] = deque(maxlen=MOST_KEPT)
        self.labels: dict[int, str] = {}  # by id: an expression for each stand-in
        self.origins: dict[int, Definition] = {}  # and the definition that it came of
        self.counts: Counter[str] = Counter()
        self.used: dict[Definition, None] = {}
        self.seen: list[Definition] = []  # what has only been looked up in a module, too
        self.typed: list[str] = []
        self.compared: list[Any] = []  # the sides of each `assert a == b` that has failed
        self.is_open = True

    def start(self) -> None:
        """Forget what the test's file did when it was imported, but for making objects."""
        self.steps = deque((step for step in self.steps if step.line.startswith("my_")), MOST_KEPT)
        self.used.clear()
        self.seen.clear()

    def repr1(self, x: Any, level: int) -> str:
        if is_stand_in(x):
            return self.labels.get(id(x)) or f"<{local(x if isinstance(x, type) else type(x), '__name__')}>"
        if type(x) is dict and len(x) <= self.maxdict and level > 0:  # reprlib would sort it
            pairs = [f"{self.repr1(key, level - 1)}: {self.repr1(each, level - 1)}" for key, each in x.items()]
            return f"{{{', '.join(pairs)}}}"
        if type(x) is float or type(x) is bool:
            return repr(x)
        if type(x) is FunctionType and x.__name__ == "<lambda>":
            return text_of_lambda(x.__code__)
        return getattr(x, "__name__", "") or super().repr1(x, level)

    def begin(self, function: str, operands: tuple[Any, ...]) -> tuple[str, Definition | None]:
        """Return a step as Python, before it can change its arguments, and the definition that it enters."""
        if function == "import":
            return f"import {operands[0]}", None
        if function == "getattr" and local(type(operands[0]), "__name__") == "module":
            self.seen.append(("", operands[1]))
            return operands[1], ("", operands[1])
        if function in ("getattr", "setattr"):
            holder, name, *value = operands
            line = " = ".join([f"{self.repr(holder)}.{name}", *map(self.repr, value)])
            return line, definition_of(holder, name) or self.origins.get(id(holder))
        if function not in ("call", "operate") or (operands[2] == "__repr__" and is_for_a_message()):
            return "", None
        holder, name = (operands[0], "__call__") if function == "call" else operands[1:3]
        arguments = [*map(self.repr, operands[-2]), *(f"{key}={self.repr(each)}" for key, each in operands[-1])]
        line = FORMS.get(name, f"{{0}}.{name}({{1}})").format(self.repr(holder), ", ".join(arguments))
        origin = definition_of(holder, "__init__" if function == "call" else name) or self.origins.get(id(holder))
        if origin:
            self.used[origin] = self.used.pop(origin, None)
        return line, origin

    def end(self, function: str, line: str, origin: Definition | None, value: Any) -> None:
        """Keep a step. To look up a function or a method is none, and only names it."""
        if function == "getattr" and origin and origin[0] and not callable(value):
            self.used[origin] = self.used.pop(origin, None)
        if is_stand_in(value) and function != "import":
            if origin:
                self.origins[id(value)] = origin
            if function == "getattr":
                if callable(value) or id(value) not in self.labels:
                    self.labels[id(value)] = line
                return
            if id(value) not in self.labels and not isinstance(value, type):
                name = f"my_{local(type(value), '__name__').lower()}"
                self.counts[name] += 1
                self.labels[id(value)] = name if self.counts[name] == 1 else f"{name}_{self.counts[name]}"
                line = f"{self.labels[id(value)]} = {line}"
        is_incidental = line.startswith(("<", "iter(")) or line.endswith(("__name__", "__dict__", "__mro__"))
        if line and self.is_open and not is_incidental:
            self.steps.append(Step(line, value))

    def lines(self, gave: tuple[Any, ...] = ()) -> tuple[str, ...]:
        """Return the last line that `gave` some value, or else the very last, after those that may bear on it."""
        steps = list(self.steps)
        ends = [index + 1 for index, step in enumerate(steps) if any(step.value is each for each in gave)]
        lines = [step.line for step in steps[: ends[-1] if ends else None]]
        is_short = len(lines) <= MOST_SHOWN // 3
        names = {name for line in lines if " = " not in line for name in NAME.findall(line) if is_short}
        kept: list[str] = []
        for line in reversed(lines):
            if not kept or names & set(NAME.findall(line)) or (is_short and not NAME.search(line)):
                names.update(NAME.findall(line))
                kept.append(steady(line))
        if len(kept) > MOST_SHOWN:
            kept[MOST_SHOWN // 2 : 1 - MOST_SHOWN // 2] = ["# and more such lines"]
        return tuple(reversed(kept))


def definition_of(holder: Any, name: str) -> Definition | None:
    """Return the class of the student's that has an attribute, with the attribute's name."""
    classes = type.mro(holder if isinstance(holder, type) else type(holder))
    own = [cls for cls in classes if is_stand_in(cls) and not local(cls, "__real__")]
    homes = [cls for cls in own if name in local(cls, "__dict__")] or (own if name == "__init__" else [])
    is_member = name in SPECIAL or not name.startswith("__")
    return (local(homes[0], "__name__"), name) if homes and is_member else None


@cache
def text_of_lambda(code: CodeType) -> str:
    """Return a lambda of a test's as it is written, if it is the only one that starts on its line."""
    with suppress(SyntaxError):
        nodes = ast.walk(ast.parse("".join(linecache.getlines(code.co_filename))))
        found = [node for node in nodes if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno]
        if len(found) == 1:
            return ast.unparse(found[0])
    return "<lambda>"


def is_for_a_message() -> bool:
    """Return whether pytest or unittest is wording a failure."""
    return any(frame.f_code.co_name in ("saferepr", "safe_repr", "pformat") for frame, _ in walk_stack(None))


def steady(text: str) -> str:
    """Return a text less the addresses of objects, which differ from run to run."""
    return re.sub(r" at 0x[\da-fA-F]+| id='\d+'", "", text)
