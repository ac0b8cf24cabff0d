"""One side of the conversation between a plain test and student code. The two take turns to send a line of JSON.

A message has a `verb` (do, return or raise) and a `body`. Numbers, texts, bools and None cross as they are. Anything
else is a list that starts with its form:

    ["builtins.list", 7, …parts]   a value of one of the KINDS; one that can change has a number, and 0 means none
    ["object", 8, class, …]        any other object. It stays where it is, and the other side gets a stand-in
    ["class", 9, name, …]          and so for a class
    ["named", module, name]        something that both sides have, such as `int`
    ["known", 7]                   whatever has crossed under that number

While both sides hold a list, say, each message tells of changes to it. So it acts as one list.
"""

import builtins
import sys
import types
from json import dumps, loads
from operator import is_
from typing import Any

from . import UNPATCHED
from .files import Files
from .kinds import KINDS, built, kind_name
from .stand_ins import crosses, local, mirror

__builtins__ = UNPATCHED
ATOMS = {str, float, bool, type(None)}
SMALL = 2**64  # a larger int crosses in hexadecimal, since Python limits its decimal digits
MOST_DIGITS = 10**5
MOST_HANDLES = 50_000
# An object of a class that inherits from one of these is one here too, with its content as it first was.
CONTENT: tuple[Any, ...] = (str, bytes, int, float, tuple, list, dict, set, frozenset)
REAL = {each.__name__: each for home in (types, builtins) for each in vars(home).values() if type(each) is type}


class Side:
    """Turns values into messages and back. The judge numbers what it sends from 1 up, and the worker from -1 down."""

    def __init__(self, step: int, folder: str) -> None:
        self.step, self.last, self.files = step, 0, Files(folder)
        self.objects: dict[int, Any] = {}  # by number
        self.numbers: dict[int, int] = {}  # by id
        self.shared: dict[int, list[Any]] = {}  # the parts of each value that can change, as both sides know them
        self.kinds: dict[int, tuple[type, str]] = {}  # by the id of a class
        self.reading = 0  # messages, since to put a stand-in into a set is to ask for its hash
        self.dropped: list[int] = []
        self.is_tangled = False  # a value has been met twice

    def ask(self, function: str, *operands: Any) -> Any:
        """Have the other side call one of its functions, and return or raise what that does."""
        raise NotImplementedError

    def operate(self, owner: type, instance: Any, name: str, arguments: tuple[Any, ...], named: Any) -> Any:
        """Apply one of a stand-in's special methods."""
        return self.ask("operate", owner, instance, name, arguments, named)

    def find(self, module: str, name: str) -> Any:
        """Return what the other side has named, or None if it may not name that."""
        raise NotImplementedError

    def name_of(self, value: Any) -> tuple[str, str] | None:
        """Return the module and the name under which the other side can find a value for itself, if it can."""
        raise NotImplementedError

    def write(self, verb: str, body: Any, **more: Any) -> str:
        """Return a message."""
        changed = [] if self.reading else [self.whole(self.objects[each], each) for each in self.changed()]
        message = {"verb": verb, "changed": changed, "body": self.encode(body), "files": self.files.changes()}
        # A value that only this table holds can change no more, so neither side need look at it again.
        dropped = [] if self.reading else [each for each in self.shared if sys.getrefcount(self.objects[each]) <= 2]
        self.forget(dropped)
        return dumps(message | more | {"dropped": dropped}, separators=(",", ":"))

    def read(self, text: str) -> dict[str, Any]:
        """Return a message with its body as a value, once the changes that it tells of are made."""
        message: dict[str, Any] = loads(text)
        self.files.take(message["files"])
        self.reading += 1
        try:
            message["changed"] = [self.refill(name, number, parts) for name, number, *parts in message["changed"]]
            message["body"] = self.decode(message["body"])
        finally:
            self.reading -= 1
        self.dropped += message["dropped"]
        if not self.reading:
            self.forget(self.dropped)
        return message

    def changed(self) -> list[int]:
        """Return the numbers of the shared values whose parts are not what they were."""
        numbers = []
        for number, before in self.shared.items():
            now = self.objects[number]
            now = now if type(now) is list else self.parts(now)
            if len(now) != len(before) or not all(map(is_, now, before)):
                numbers.append(number)
        return numbers

    def forget(self, numbers: list[int]) -> None:
        """Stop sharing some values."""
        for number in numbers:
            if self.shared.pop(number, None) is not None:
                del self.numbers[id(self.objects.pop(number))]
        self.dropped = []

    def keep(self, value: Any, number: int = 0) -> int:
        """Put something under the other side's number, or else under a new one."""
        if number and (type(number) is not int or number * self.step > 0 or number in self.objects):
            raise ValueError("that number is taken")
        if not number:
            number = self.last = self.last + self.step
        self.objects[number], self.numbers[id(value)] = value, number
        return number

    def kind_of(self, cls: type) -> str:
        """Return the key in KINDS for a class, or nothing."""
        if id(cls) not in self.kinds:
            self.kinds[id(cls)] = cls, kind_name(cls)
        return self.kinds[id(cls)][1]

    def parts(self, value: Any) -> list[Any]:
        """Return the parts of a value of one of the KINDS."""
        return list(KINDS[self.kind_of(type(value))].parts(value))

    def encode(self, value: Any) -> Any:
        """Return anything as JSON."""
        cls = type(value)
        if cls is int:
            return value if -SMALL < value < SMALL else ["int", hex(value)]
        if type(cls) is type and cls in ATOMS:
            return value
        if id(value) in self.numbers:
            return ["known", self.numbers[id(value)]]
        kind = KINDS.get(self.kind_of(cls))
        if kind and kind.fits(value):
            return self.whole(value, self.keep(value) if kind.refill else 0)
        if name := self.name_of(value):
            return ["named", *name]
        if issubclass(cls, type):
            return self.described(value)
        wire = ["object", self.keep(value), self.described(cls)]
        if issubclass(cls, BaseException):
            arguments = value.__reduce__()[1] if cls.__module__ == "builtins" else value.args  # with a file's name
            return [*wire, self.encode(arguments), self.encode(value.__cause__)]
        return wire + [self.encode(content(value)) for base in CONTENT if issubclass(cls, base)]

    def whole(self, value: Any, number: int) -> list[Any]:
        """Return a value of one of the KINDS as JSON, with all of its parts."""
        parts = self.parts(value)
        if number:
            self.shared[number] = parts
        if type(value) in (set, frozenset) and all(type(part) is str for part in parts):
            parts = sorted(parts)  # since their order differs from one judge to the next
        encoded = [part if type(part) is str else self.encode(part) for part in parts]
        return [self.kind_of(type(value)), number, *encoded]

    def described(self, cls: type) -> list[Any]:
        """Return a class as JSON, with what its mirror needs."""
        if id(cls) in self.numbers:
            return ["known", self.numbers[id(cls)]]
        number, bases = self.keep(cls), [self.described(base) for base in cls.__bases__]
        members = {name: each is not None for name, each in vars(cls).items() if type(name) is str and crosses(name)}
        return ["class", number, cls.__name__, str(cls.__module__), bases, members]

    def decode(self, wire: Any) -> Any:
        """Return what some JSON stands for. If it stands for nothing, this may raise any Exception."""
        if type(wire) is not list:
            if type(wire) is dict:
                raise ValueError("that is no value")
            return wire
        form, first, *rest = wire
        if form == "known":
            self.is_tangled |= first in self.shared
            return self.known(first)
        if form == "int":
            return int(first if len(first) < MOST_DIGITS else "", 16)
        if form == "named":
            return self.find(first, *rest)
        if form == "class":
            return self.mirrored(wire)
        if form == "object":
            return self.stand_in(first, self.mirrored(rest[0]), rest[1:])
        if first and form in ("builtins.list", "builtins.dict"):  # it may hold itself
            self.keep(self.built(form, []), first)
            self.shared[first] = []
            return self.refill(form, first, rest)
        value = self.built(form, rest)
        if first and KINDS[form].refill:
            self.shared[self.keep(value, first)] = self.parts(value)
        return value

    def built(self, form: str, parts: list[Any]) -> Any:
        """Return a new value of one of the KINDS."""
        return built(form, [part if type(part) is str else self.decode(part) for part in parts])

    def refill(self, form: str, number: int, parts: list[Any]) -> Any:
        """Give a shared value other parts, and return it."""
        old, refill = self.objects[number], KINDS[form].refill
        if number not in self.shared or form != self.kind_of(type(old)) or not refill:
            raise ValueError("that is not shared")
        refill(old, self.built(form, parts))
        self.shared[number] = self.parts(old)
        return old

    def known(self, number: int) -> Any:
        """Return what has crossed under a number. Where both sides have a class, that is this side's own."""
        value = self.objects[number]
        if number * self.step < 0 and issubclass(type(value), type):
            return local(value, "__same__") or value
        return value

    def mirrored(self, wire: list[Any]) -> Any:
        """Return the mirror of a class that the other side describes, or has described. It may be our own class."""
        if wire[0] == "known":
            return self.objects[wire[1]]
        _, number, name, module, described, members = wire
        bases = [self.mirrored(base) for base in described]
        if not all(self.numbers[id(base)] * self.step < 0 for base in bases):
            raise ValueError("a class can inherit only from those of its own side")
        same = self.find(module, name) if module.partition(".")[0] in sys.stdlib_module_names else None
        same = same if isinstance(same, type) else None
        if same and (same in CONTENT or issubclass(same, BaseException)):
            bases.append(same)
        made = mirror(self, name, bases, members, same or (REAL.get(name) if module == "builtins" else None))
        type.__setattr__(made, "__same__", same)
        self.keep(made, number)
        return made

    def stand_in(self, number: int, cls: Any, parts: list[Any]) -> Any:
        """Return what stands for an object of the other side. An exception of Python's own is simply made anew."""
        same, held = local(cls, "__same__"), [self.decode(part) for part in parts[:1]]
        value: Any
        if issubclass(cls, BaseException):
            base = next(each for each in type.mro(cls) if type(each) is type and each.__module__ == "builtins")
            value = same(*held[0]) if same is base else base.__new__(same or cls, *held[0])
        else:
            base = next((base for base in CONTENT if issubclass(cls, base)), object)
            expected = [] if base is object else [base]
            if [type(each) for each in held] != expected:
                raise ValueError("that is not its content")
            value = base.__new__(cls, *held)
            if base in (list, dict, set):
                base.__init__(value, *held)
        self.keep(value, number)
        if issubclass(cls, BaseException) and parts[1]:
            value.__cause__ = self.decode(parts[1])
        return value


def content(value: Any) -> Any:
    """Return the plain value that an object holds by inheriting from one of the classes in CONTENT, if it does."""
    base = next((base for base in CONTENT if issubclass(type(value), base)), None)
    if base in (str, bytes, int, float):
        return base.__getnewargs__(value)[0]
    return base and base(dict.items(value) if base is dict else base.__iter__(value))
