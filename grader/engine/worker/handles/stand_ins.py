"""Stand-ins for the other process's objects. Each class there has a Mirror here, and its objects are of that class.

So `type`, `isinstance`, `except` and every operator work as Python has them.
"""

from abc import ABC
from collections.abc import Callable
from types import MethodType
from typing import Any

ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
BINARY = {f"__{side}{name}__" for name in ARITHMETIC.split() for side in ("", "r", "i")}
BINARY |= {f"__{name}__" for name in ("eq", "ne", "lt", "le", "gt", "ge", "contains")}
OTHERS = """call init repr str format bytes hash bool len iter next reversed getitem setitem delitem
    enter exit get neg pos abs invert int float complex index round trunc floor ceil fspath await"""
SPECIAL = BINARY | {f"__{name}__" for name in OTHERS.split()}
# What Python itself must find on a class or an exception of this process.
LOCAL = {"__subclasses__", "__prepare__", "__copy__", "__deepcopy__", "add_note", "with_traceback"}
LOCAL |= {"__traceback__", "__cause__", "__context__", "__suppress_context__", "__notes__"}
local = type.__getattribute__  # reads an attribute of a mirror, without asking the other process


def is_stand_in(value: Any) -> bool:
    """Return whether a value stands for an object or a class of the other process."""
    return type(value) is Mirror or type(type(value)) is Mirror


def ask(function: str, stand_in: Any, *operands: Any) -> Any:
    """Have the other process call one of its functions on what a stand-in stands for."""
    side = local(stand_in if type(stand_in) is Mirror else type(stand_in), "__side__")
    return side.ask(function, stand_in, *operands)


def forward(function: str) -> Callable[..., Any]:
    """Return a method that only asks."""
    return lambda *operands: ask(function, *operands)


def get_attribute(self: Any, name: str) -> Any:
    """Return an attribute of a stand-in or a mirror."""
    is_class = type(self) is Mirror
    if name == "__class__":  # so that a generator is one to `inspect`, too
        return type if is_class else local(type(self), "__real__") or type(self)
    if name in LOCAL:
        return local(self, name) if is_class else object.__getattribute__(self, name)
    return ask("getattr", self, name)


def set_attribute(self: Any, name: str, value: Any) -> None:
    if name in LOCAL:
        object.__setattr__(self, name, value)
    else:
        ask("setattr", self, name, value)


METHODS = {
    "__getattribute__": get_attribute,
    "__setattr__": set_attribute,
    "__deepcopy__": lambda self, memo: ask("deepcopy", self),
    **{f"__{name}__": forward(name) for name in ("delattr", "dir", "copy")},
}


class Mirror(type):
    """Stands for a class of the other process."""

    def __new__(cls, name: str, bases: tuple[type, ...], names: dict[str, Any]) -> Any:
        """Have a class that inherits from a mirror made where its base is. Its methods still run here."""
        cell = names.pop("__classcell__", None)
        made = ask("subclass", next(filter(is_stand_in, bases)), name, bases, names)
        if cell:
            cell.cell_contents = made
        return made

    def __call__(cls, /, *arguments: Any, **named: Any) -> Any:
        return ask("operate", cls, "__call__", arguments, tuple(named.items()))

    def __eq__(cls, other: object) -> bool:
        return cls is other or (other is not None and local(cls, "__real__") is other)

    def __bool__(cls) -> bool:
        return True

    __hash__, __getattribute__ = type.__hash__, get_attribute
    __setattr__, __delattr__ = forward("setattr"), forward("delattr")
    __repr__, __dir__ = forward("repr"), forward("dir")
    __iter__, __len__, __getitem__ = forward("iter"), forward("len"), forward("getitem")  # of an Enum


class Abstract(ABC):  # noqa: B024
    """Makes `issubclass(mirror, ABC)` true where it should be, since Python asks each subclass of ABC."""

    @classmethod
    def __subclasshook__(cls, other: type) -> bool:
        return any(type(base) is Mirror and local(base, "__name__") == "ABC" for base in type.mro(other))


class Member:
    """A name in a mirror. It is how Python finds an operator, and how `super()` finds a method."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner, self.name = owner, name

    def __get__(self, instance: Any, cls: type | None = None) -> Any:
        if instance is None:
            return self
        if self.name in SPECIAL:
            return MethodType(self, instance)
        return ask("member", instance, self.name, self.owner)

    def __call__(self, instance: Any, /, *arguments: Any, **named: Any) -> Any:
        return ask("operate", instance, self.name, arguments, tuple(named.items()), self.owner)


def crosses(name: object) -> bool:
    """Return whether a class's member is put in its mirror."""
    return type(name) is str and (name in SPECIAL or not (name.startswith("__") or name in LOCAL))


def member(instance: Any, name: str, owner: type | None = None) -> Any:
    """Return what an object's class, or a base of that, has under a name, as the object sees it."""
    classes = (type(instance) if owner is None else owner).__mro__
    found = next(vars(cls)[name] for cls in classes if name in vars(cls))
    bind = getattr(type(found), "__get__", None)
    return bind(found, instance, type(instance)) if bind else found
