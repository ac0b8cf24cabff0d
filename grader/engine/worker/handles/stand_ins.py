"""Stand-ins for the other process's objects. Each class there has a Mirror here, and its objects are of that class.

So `type`, `isinstance`, `except` and every operator work as Python has them. A stand-in keeps nothing under any name.
"""

from collections.abc import Callable
from types import MethodType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .crossing import Side

ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
BINARY = {f"__{side}{name}__" for name in ARITHMETIC.split() for side in ("", "r", "i")}
BINARY |= {f"__{name}__" for name in ("eq", "ne", "lt", "le", "gt", "ge", "contains")}
OTHERS = """call init repr str format bytes hash bool len iter next reversed getitem setitem delitem enter exit get
    neg pos abs invert int float complex index round trunc floor ceil fspath await"""
SPECIAL = BINARY | {f"__{name}__" for name in OTHERS.split()}
# What Python itself must find on a class or an exception of this process.
LOCAL = {"__subclasses__", "__prepare__", "__traceback__", "__cause__", "__context__", "__suppress_context__"}
LOCAL |= {"__notes__", "add_note", "with_traceback", "__copy__", "__deepcopy__"}


def local(holder: Any, name: str) -> Any:
    """Return an attribute of a class, without asking the other process."""
    return type.__getattribute__(holder, name)


def side_of(value: Any) -> "Side":
    """Return what a stand-in, or a mirror, asks through."""
    side: Side = local(value if type(value) is Mirror else type(value), "__side__")
    return side


def is_stand_in(value: Any) -> bool:
    """Return whether a value stands for an object or a class of the other process."""
    return type(value) is Mirror or type(type(value)) is Mirror


def forward(function: str) -> Callable[..., Any]:
    """Return a method that has the other process call a function on its object."""
    return lambda self, *operands: side_of(self).ask(function, self, *operands)


def get_attribute(self: Any, name: str) -> Any:
    """Return an attribute of a stand-in or a mirror."""
    is_class = type(self) is Mirror
    if name == "__class__":  # so that a generator is one to `inspect`, too
        return type if is_class else local(type(self), "__real__") or type(self)
    if name in LOCAL:
        return local(self, name) if is_class else object.__getattribute__(self, name)
    return side_of(self).ask("getattr", self, name)


def set_attribute(self: Any, name: str, value: Any) -> None:
    """Set an attribute of a stand-in."""
    if name in LOCAL:
        object.__setattr__(self, name, value)
    else:
        side_of(self).ask("setattr", self, name, value)


class Mirror(type):
    """Stands for a class of the other process."""

    def __new__(cls, name: str, bases: tuple[type, ...], names: dict[str, Any]) -> Any:
        """Have a class that inherits from a mirror made where its base is. Its methods still run here."""
        cell = names.pop("__classcell__", None)
        made = side_of(next(filter(is_stand_in, bases))).ask("subclass", name, bases, names)
        if cell:
            cell.cell_contents = made
        return made

    def __call__(cls, /, *arguments: Any, **named: Any) -> Any:
        return side_of(cls).ask("call", cls, arguments, tuple(named.items()))

    def __eq__(cls, other: object) -> bool:
        return cls is other or (other is not None and local(cls, "__real__") is other)

    def __bool__(cls) -> bool:
        return True

    __hash__ = type.__hash__
    __getattribute__, __setattr__, __delattr__ = get_attribute, forward("setattr"), forward("delattr")
    __repr__, __dir__ = forward("repr"), forward("dir")
    __iter__, __len__, __getitem__ = forward("iter"), forward("len"), forward("getitem")  # for an Enum


class Member:
    """A name in a mirror. It is how Python finds an operator, and how `super()` finds a method."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner, self.name = owner, name

    def __get__(self, instance: Any, cls: type | None = None) -> Any:
        if instance is None:
            return self
        if self.name in SPECIAL:
            return MethodType(self, instance)
        return side_of(instance).ask("member", self.owner, instance, self.name)

    def __call__(self, instance: Any, /, *arguments: Any, **named: Any) -> Any:
        return side_of(instance).operate(self.owner, instance, self.name, arguments, tuple(named.items()))


def mirror(side: "Side", name: str, bases: list[type], members: dict[str, bool], real: type | None) -> type:
    """Return a mirror. A member that is False is None in its class, as the `__hash__` of a list is."""
    names: dict[str, Any] = {each: Member() if is_set else None for each, is_set in members.items() if crosses(each)}
    names |= {"__side__": side, "__real__": real, "__module__": "stand_ins"}
    names |= {"__getattribute__": get_attribute, "__setattr__": set_attribute, "__delattr__": forward("delattr")}
    names |= {"__dir__": forward("dir"), "__copy__": forward("copy")}
    names["__deepcopy__"] = lambda self, memo: side.ask("deepcopy", self)
    return type.__new__(Mirror, name, tuple(bases), names)


def crosses(name: str) -> bool:
    """Return whether a class's member is put in its mirror."""
    return name in SPECIAL or not (name.startswith("__") or name in LOCAL)


def member(owner: type, instance: Any, name: str) -> Any:
    """Return what a class has under a name, as one of its objects sees it."""
    found = next(vars(cls)[name] for cls in owner.__mro__ if name in vars(cls))
    return type(found).__get__(found, instance, type(instance)) if hasattr(type(found), "__get__") else found
