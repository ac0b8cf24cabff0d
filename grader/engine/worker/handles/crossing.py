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
from itertools import count
from json import dumps, loads
from operator import is_
from typing import Any

from . import UNPATCHED
from .files import Files
from .kinds import KINDS, built, kind_name, parts_of
from .stand_ins import METHODS, Member, Mirror, crosses, local

__builtins__ = UNPATCHED
FOLDER = "/the folder of the test"  # in a message, in place of either side's own
ATOMS = {str, float, bool, type(None)}
SMALL = 2**64  # a larger int crosses in hexadecimal, since Python limits its decimal digits
# An object that inherits from one of these is one here too, with its content as it first was.
CONTENT = (str, bytes, int, float, tuple, list, dict, set, frozenset)
EVERYTHING = (vars(types) | vars(builtins)).values()
REAL = {each.__name__: each for each in EVERYTHING if type(each) is type}  # Python's own classes


class Side:
    """Turns values into messages and back. The judge numbers what it sends from 1 up, and the worker from -1 down."""

    def __init__(self, sign: int, folder: str) -> None:
        self.sign, self.unused, self.files = sign, count(sign, sign), Files(folder)
        self.folder = dumps(folder)[1:-1]  # as JSON has it
        self.objects: dict[int, Any] = {}  # by number
        self.numbers: dict[int, int] = {}  # by id
        self.shared: dict[int, list[Any]] = {}  # the last known parts of each value that can change
        self.reading = 0  # messages, since to put a stand-in into a set is to ask for its hash
        self.dropped: list[int] = []  # to be forgotten, once those are read

    def find(self, module: str, name: str) -> Any:
        """Return what the other side has named, or None if it may not name that."""
        raise NotImplementedError

    def name_of(self, value: Any) -> tuple[str, str] | None:
        """Return the module and the name under which the other side can find a value, if it can."""
        raise NotImplementedError

    def write(self, verb: str, body: Any, **more: Any) -> str:
        """Return a message. One that is written while another is being read tells of no changes."""
        watched = [] if self.reading else list(self.shared)
        changed = [self.whole(self.objects[each], each) for each in watched if self.has_changed(each)]
        wire = self.encode(body)
        self.files.release([changed, wire])
        # A value that only this table holds can change no more, so neither side need look at it again.
        dropped = [each for each in watched if sys.getrefcount(self.objects[each]) <= 2]
        self.forget(dropped)
        news = {"changed": changed, "dropped": dropped, "files": self.files.changes()}
        return dumps({"verb": verb, "body": wire, **news, **more}, separators=(",", ":")).replace(self.folder, FOLDER)

    def read(self, text: str) -> dict[str, Any]:
        """Return a message with its body as a value, once the changes that it tells of are made."""
        message: dict[str, Any] = loads(text.replace(FOLDER, self.folder))
        self.files.take(message["files"])
        self.reading += 1
        try:
            message["changed"] = [self.refill(*each) for each in message["changed"]]
            message["body"] = self.decode(message["body"])
        finally:
            self.reading -= 1
        self.dropped += message["dropped"]
        if not self.reading:
            self.forget(self.dropped)
            self.dropped = []
        return message

    def has_changed(self, number: int) -> bool:
        value = self.objects[number]
        return not are_the_same(value if type(value) is list else parts_of(value), self.shared[number])

    def forget(self, numbers: list[int]) -> None:
        """Stop sharing some values."""
        for number in self.shared.keys() & numbers:
            del self.shared[number], self.numbers[id(self.objects.pop(number))]

    def keep(self, value: Any, number: int = 0) -> int:
        """Put something under the other side's number, or else under a new one."""
        if number and (type(number) is not int or number * self.sign > 0 or number in self.objects):
            raise ValueError("that number is taken")
        number = number or next(self.unused)
        self.objects[number], self.numbers[id(value)] = value, number
        return number

    def encode(self, value: Any) -> Any:
        """Return anything as JSON."""
        cls = type(value)
        if cls is int:
            return value if abs(value) < SMALL else self.whole(value, 0)
        if type(cls) is type and cls in ATOMS:
            return value
        if cls is tuple:  # as every message has several
            return ["builtins.tuple", 0, *map(self.encode, value)]
        if id(value) in self.numbers:
            return ["known", self.numbers[id(value)]]
        kind = KINDS.get(kind_name(cls))
        if kind and kind.fits(value):
            return self.whole(value, self.keep(value) if kind.refill else 0)
        if name := self.name_of(value):
            return ["named", *name]
        if issubclass(cls, type):
            return self.described(value)
        wire = ["object", self.keep(value), self.described(cls)]
        if not issubclass(cls, BaseException):
            return [*wire, self.encode(content(value))]
        is_standard = cls.__module__ == "builtins"  # then it may have more than `args`, as OSError has
        arguments = value.__reduce__()[1] if is_standard else value.args
        return [*wire, self.encode(arguments), self.encode(value.__cause__)]

    def whole(self, value: Any, number: int) -> list[Any]:
        """Return a value of one of the KINDS as JSON, with all of its parts."""
        parts = parts_of(value)
        if number:
            self.shared[number] = parts
        if type(value) in (set, frozenset) and all(type(part) is str for part in parts):
            parts = sorted(parts)  # since their order differs from one judge to the next
        encoded = [part if type(part) is str else self.encode(part) for part in parts]
        return [kind_name(type(value)), number, *encoded]

    def described(self, cls: type) -> list[Any]:
        """Return a class as JSON. A member that is False is None in the class, as a list's `__hash__` is."""
        if id(cls) in self.numbers:
            return ["known", self.numbers[id(cls)]]
        number, bases = self.keep(cls), [self.described(base) for base in cls.__bases__]
        members = {name: each is not None for name, each in vars(cls).items() if crosses(name)}
        return ["class", number, cls.__name__, str(cls.__module__), bases, members]

    def decode(self, wire: Any) -> Any:
        """Return what some JSON stands for. If it stands for nothing, this may raise any Exception."""
        if type(wire) not in (list, dict):
            return wire
        match wire:
            case ["builtins.tuple", _, *parts]:
                return tuple(map(self.decode, parts))
            case ["known", number]:
                return self.known(number)
            case ["named", module, name]:
                return self.find(module, name)
            case ["class", *_]:
                return self.mirrored(wire)
            case ["object", number, cls, *parts]:
                return self.stand_in(number, self.mirrored(cls), *parts)
            case ["builtins.list" | "builtins.dict" as form, number, *parts] if number:
                self.shared[self.keep(built(form, []), number)] = []  # first, since it may hold itself
                return self.refill(form, number, *parts)
            case [form, number, *parts]:
                value = self.built(form, parts)
                if number and KINDS[form].refill:
                    self.shared[self.keep(value, number)] = parts_of(value)
                return value
        raise ValueError("that is no value")

    def built(self, form: str, parts: list[Any]) -> Any:
        """Return a new value of one of the KINDS."""
        return built(form, [part if type(part) is str else self.decode(part) for part in parts])

    def refill(self, form: str, number: int, *parts: Any) -> Any:
        """Give a shared value other parts, and return it."""
        old, refill = self.objects[number], KINDS[form].refill
        if number not in self.shared or form != kind_name(type(old)) or not refill:
            raise ValueError("that is not shared")
        refill(old, self.built(form, list(parts)))
        self.shared[number] = parts_of(old)
        return old

    def known(self, number: int) -> Any:
        """Return what has crossed under a number. Where both sides have a class, that is our own."""
        value = self.objects[number]
        return (type(value) is Mirror and local(value, "__same__")) or value

    def mirrored(self, wire: list[Any]) -> Any:
        """Return the mirror of a class that the other side describes, or has described."""
        if wire[0] == "known":
            return self.objects[wire[1]]  # which may be a class of our own
        _, number, name, module, described, members = wire
        bases = [self.mirrored(base) for base in described]
        if not all(type(base) is Mirror for base in bases):
            raise ValueError("a class can inherit only from those of its own side")
        same = self.find(module, name) if is_standard(module) else None
        same = same if isinstance(same, type) else None
        if same and (same in CONTENT or issubclass(same, BaseException)):
            bases.append(same)
        real = same or (REAL.get(name) if module == "builtins" else None)  # is its objects' __class__
        names = {each: Member() if members[each] else None for each in filter(crosses, members)}
        own = {"__side__": self, "__same__": same, "__real__": real, "__module__": "stand_ins"}
        made = type.__new__(Mirror, name, tuple(bases), names | METHODS | own)
        self.keep(made, number)
        return made

    def stand_in(self, number: int, cls: Any, held: Any, cause: Any = None) -> Any:
        """Return what stands for an object of the other side. An exception of Python's own is made anew."""
        same, held, base = local(cls, "__same__"), self.decode(held), base_of(cls)
        if issubclass(cls, BaseException):
            base = next(each for each in type.mro(cls) if local(each, "__module__") == "builtins")
            value = same(*held) if same is base else base.__new__(same or cls, *held)
        elif not base:
            value = object.__new__(cls)
        elif type(held) is not base:
            raise ValueError("that is not its content")
        else:
            value = base.__new__(cls, held)
            if isinstance(held, list | dict | set):
                base.__init__(value, held)
        self.keep(value, number)
        if cause:
            value.__cause__ = self.decode(cause)
        return value


def base_of(cls: type) -> Any:
    """Return which of the classes in CONTENT a class inherits from, if any."""
    return next((base for base in CONTENT if issubclass(cls, base)), None)


def content(value: Any) -> Any:
    """Return the plain value that an object holds by inheriting from a class in CONTENT, if it does."""
    base = base_of(type(value))
    if base in (str, bytes, int, float):
        return base.__getnewargs__(value)[0]
    return base and base(dict.items(value) if base is dict else base.__iter__(value))


def are_the_same(these: Any, those: Any) -> bool:
    """Return whether two collections hold the very same objects. An `==` could call student code."""
    return len(these) == len(those) and all(map(is_, these, those))


def is_standard(module: str) -> bool:
    """Return whether a module is one of the standard library's."""
    return module.partition(".")[0] in sys.stdlib_module_names


def is_common(cls: type) -> bool:
    """Return whether the judge may take a class for its own: one of plain values, or a standard exception."""
    home, name = str(cls.__module__), cls.__name__
    if not is_standard(home) or home.startswith("unittest"):
        return False
    is_genuine = REAL.get(name) is cls or vars(sys.modules.get(home, sys)).get(name) is cls
    is_plain = is_genuine and (cls in (object, *ATOMS) or f"{home}.{name}" in KINDS)
    return is_plain or (is_genuine and issubclass(cls, BaseException))
