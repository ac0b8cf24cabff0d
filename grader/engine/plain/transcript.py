"""Write down what a test does with the student's code, as lines that can be pasted into Python."""

import ast
import linecache
import re
import reprlib
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from traceback import walk_stack
from types import CodeType, FunctionType
from typing import Any

from ..worker.handles import UNPATCHED
from ..worker.handles.stand_ins import SPECIAL, is_stand_in, local

__builtins__ = UNPATCHED
MOST_SHOWN = 18  # lines
MOST_KEPT = 200
SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**"}
SIGNS |= {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
SIGNS |= {"matmul": "@", "and": "&", "or": "|", "xor": "^"}
FUNCTIONS = ("len", "iter", "next", "str", "repr", "hash", "bool", "abs", "int", "float")
FORMS = {"__call__": "{0}({1})", "__getitem__": "{0}[{1}]", "__contains__": "{1} in {0}", "__neg__": "-{0}"}
FORMS |= {f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in SIGNS.items()}
FORMS |= {f"__r{name}__": f"{{1}} {sign} {{0}}" for name, sign in SIGNS.items()}
FORMS |= {f"__{name}__": f"{name}({{0}})" for name in FUNCTIONS}
NAME = re.compile(r"\bmy_\w+")  # of an object
Definition = tuple[str, str]  # a class's name or nothing, and a name in it


@dataclass
class Step:
    """One request: as Python, with the student's definition that it enters, and what it gave."""

    function: str
    line: str = ""
    origin: Definition | None = None
    value: Any = None


class Transcript(reprlib.Repr):
    """The steps of one test, and the student's definitions that they have used."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxdict = self.maxdeque = self.maxfrozenset = 60
        self.maxstring = self.maxlong = self.maxother = 1000
        self.steps: deque[Step] = deque(maxlen=MOST_KEPT)
        self.labels: dict[int, str] = {}  # by id: an expression for each stand-in
        self.origins: dict[int, Definition | None] = {}  # and the definition that it came of
        self.counts: Counter[str] = Counter()
        self.used: dict[Definition, None] = {}  # in the order of their last use
        self.seen: list[Definition] = []  # what has only been looked up in a module, too
        self.typed: list[str] = []
        self.examples: list[str] = []  # of a doctest, as far as it has come
        self.compared: list[Any] = []  # the sides of the last `assert a == b` that has failed

    def start(self) -> None:
        """Forget what the test's file did when it was imported, but for making objects."""
        self.steps = deque((step for step in self.steps if step.line.startswith("my_")), MOST_KEPT)
        self.used.clear()
        self.seen.clear()

    def repr1(self, x: Any, level: int) -> str:
        if is_stand_in(x):
            return self.labels.get(id(x)) or f"<{local(class_of(x), '__name__')}>"
        if type(x) is dict and len(x) <= self.maxdict and level > 0:  # reprlib would sort it
            pairs = [f"{self.repr1(key, level - 1)}: {self.repr1(each, level - 1)}" for key, each in x.items()]
            return f"{{{', '.join(pairs)}}}"
        if type(x) is FunctionType and x.__name__ == "<lambda>":
            return text_of_lambda(x.__code__)
        return getattr(x, "__name__", "") or super().repr1(x, level)

    def begin(self, function: str, operands: tuple[Any, ...], is_shown: bool) -> Step:
        """Write down a request, before it can change its arguments."""
        step, (holder, *rest) = Step(function), operands
        if function == "import":
            step.line = f"import {holder}"
        elif function == "getattr" and local(type(holder), "__name__") == "module":
            step.line, step.origin = rest[0], ("", rest[0])
            self.seen.append(step.origin)
        elif function in ("getattr", "setattr"):
            step.line = " = ".join([f"{self.repr(holder)}.{rest[0]}", *map(self.repr, rest[1:])])
            step.origin = definition_of(holder, rest[0]) or self.origins.get(id(holder))
        elif function == "operate" and not (rest[0] == "__repr__" and is_for_a_message()):
            name, given, named = rest[:3]
            arguments = [*map(self.repr, given), *(f"{key}={self.repr(each)}" for key, each in named)]
            step.line = FORMS.get(name, f"{{0}}.{name}({{1}})").format(self.repr(holder), ", ".join(arguments))
            name = "__init__" if holder is class_of(holder) else name
            step.origin = definition_of(holder, name) or self.origins.get(id(holder))
            if step.origin:  # before any that its callbacks use
                self.used[step.origin] = self.used.pop(step.origin, None)
        is_incidental = step.line.startswith(("<", "iter(")) or step.line.endswith(("__name__", "__dict__", "__mro__"))
        if step.line and is_shown and not is_incidental:
            self.steps.append(step)
        return step

    def end(self, step: Step, value: Any) -> None:
        """Add what a step gave. To look up a function or an object is no step, and only names it."""
        step.value, is_lookup = value, step.function == "getattr"
        if is_lookup and step.origin and step.origin[0] and not callable(value):
            self.used[step.origin] = self.used.pop(step.origin, None)
        if not is_stand_in(value):
            return
        self.origins[id(value)] = step.origin or self.origins.get(id(value))
        if is_lookup:
            if callable(value) or id(value) not in self.labels:
                self.labels[id(value)] = step.line
            if self.steps and self.steps[-1] is step:
                self.steps.pop()
        elif step.line and id(value) not in self.labels and not isinstance(value, type):
            name = f"my_{local(type(value), '__name__').lower()}"
            self.counts[name] += 1
            self.labels[id(value)] = name if self.counts[name] == 1 else f"{name}_{self.counts[name]}"
            step.line = f"{self.labels[id(value)]} = {step.line}"


def lines_to_paste(steps: list[Step]) -> list[str]:
    """Return the line of the last step, after those that may bear on it. Of a few steps, most may."""
    lines = [steady(step.line) for step in steps]
    is_short = len(lines) <= MOST_SHOWN // 3
    names = {name for line in lines if is_short and " = " not in line for name in NAME.findall(line)}
    kept: list[str] = []
    for line in reversed(lines):
        used = set(NAME.findall(line))
        if not kept or names & used or (is_short and not used):
            names |= used
            kept.insert(0, line)
    if len(kept) > MOST_SHOWN:
        kept[MOST_SHOWN // 2 - 1 : -MOST_SHOWN // 2] = ["# and more such lines"]
    return kept


def class_of(value: Any) -> type:
    """Return an object's class, or a class itself."""
    return value if isinstance(value, type) else type(value)


def definition_of(holder: Any, name: str) -> Definition | None:
    """Return the class of the student's that has an attribute, with the attribute's name."""
    own = [cls for cls in type.mro(class_of(holder)) if is_stand_in(cls) and not local(cls, "__real__")]
    homes = [cls for cls in own if name in local(cls, "__dict__")] or (own if name == "__init__" else [])
    is_member = name in SPECIAL or not name.startswith("__")
    return (local(homes[0], "__name__"), name) if homes and is_member else None


@cache
def text_of_lambda(code: CodeType) -> str:
    """Return a lambda of a test's as it is written, if it is the only one that starts on its line."""
    with suppress(SyntaxError, ValueError):
        nodes = ast.walk(ast.parse("".join(linecache.getlines(code.co_filename))))
        [found] = [node for node in nodes if type(node) is ast.Lambda and node.lineno == code.co_firstlineno]
        return ast.unparse(found)
    return "<lambda>"


def is_for_a_message() -> bool:
    """Return whether pytest or unittest is wording a failure."""
    callers = {frame.f_code.co_name for frame, _ in walk_stack(None)}
    return not callers.isdisjoint(["saferepr", "safe_repr", "pformat"])


def steady(text: str) -> str:
    """Return a text less the addresses of objects, which differ from run to run."""
    return re.sub(r" at 0x[\da-fA-F]+| id='\d+'", "", text)
