"""The classes whose objects cross as values: how to take each apart, and how to build it again.

The judge builds these from a worker's words, so nothing here may run code, or make a large thing of a few words.
"""

import re
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import chain
from typing import Any, NamedTuple

LONGEST_RANGE = 10**6
LARGEST_EXPONENT = 10**4
DTYPE = re.compile(r"[A-Za-z]+(8|16|32|64|128)?(\[[\w, /+:]+\])?")


class Kind(NamedTuple):
    """`build` takes the class and the parts. Only what can change in place has a `refill`, from a new one."""

    parts: Callable[[Any], Iterable[Any]]
    build: Callable[[Any, list[Any]], Any] = lambda cls, parts: cls(*parts)
    refill: Callable[[Any, Any], object] | None = None
    fits: Callable[[Any], bool] = lambda value: True  # or else it stays where it is, behind a handle


def fields(names: str) -> Callable[[Any], list[Any]]:
    """Return a function that reads these attributes."""
    return lambda value: [getattr(value, name) for name in names.split()]


def from_items(cls: Any, parts: list[Any]) -> Any:
    return cls(parts)


def flat(mapping: Any) -> Iterable[Any]:
    return chain.from_iterable(mapping.items())


def from_flat(cls: Any, parts: list[Any]) -> Any:
    return cls(dict(zip(parts[::2], parts[1::2], strict=True)))


def with_fold(cls: Any, parts: list[Any]) -> Any:
    return cls(*parts[:-1], fold=parts[-1])


def update(old: Any, new: Any) -> None:
    old.clear()
    (old.update if hasattr(old, "update") else old.extend)(new)


def dtype_of(value: Any) -> str:
    """Return the name of an array's type, or nothing for texts, whose width is in their type."""
    return "" if value.dtype.kind in "US" else str(value.dtype)


def checked(dtype: str) -> str | None:
    if dtype and not DTYPE.fullmatch(dtype):
        raise ValueError(f"an array of {dtype:.40} cannot cross")
    return dtype or None


def array(cls: Any, parts: list[Any]) -> Any:
    dtype, shape, items = parts
    return sys.modules["numpy"].array(list(items), checked(dtype)).reshape(shape)


def index(cls: Any, parts: list[Any]) -> Any:
    dtype, names, items = parts
    if len(names) > 1:
        return sys.modules["pandas"].MultiIndex.from_tuples(items, names=names)
    return sys.modules["pandas"].Index(list(items), dtype=checked(dtype), name=names[0], tupleize_cols=False)


def frame(cls: Any, parts: list[Any]) -> Any:
    rows, names, *columns = parts
    made = {at: series(None, [dtype, None, None, items]) for at, (dtype, items) in enumerate(columns)}
    return cls(made, index=range(len(rows))).set_axis(rows).set_axis(names, axis=1)


def series(cls: Any, parts: list[Any]) -> Any:
    dtype, name, rows, items = parts
    return sys.modules["pandas"].Series(list(items), index=rows, dtype=checked(dtype), name=name)


def start_again(old: Any, new: Any) -> None:
    type(old).__init__(old, new)


MAPPING, CLOCK = Kind(flat, from_flat, update), "hour minute second microsecond tzinfo fold"
KINDS = {
    "builtins.list": Kind(iter, from_items, update),
    "builtins.tuple": Kind(iter, from_items),
    "builtins.set": Kind(iter, from_items, update),
    "builtins.frozenset": Kind(iter, from_items),
    "builtins.dict": MAPPING,
    "builtins.bytes": Kind(lambda value: [value.hex()], lambda cls, parts: cls.fromhex(*parts)),
    "builtins.bytearray": Kind(iter, from_items, update),
    "builtins.complex": Kind(fields("real imag")),
    "builtins.slice": Kind(fields("start stop step")),
    "builtins.range": Kind(fields("start stop step"), fits=lambda value: not value[LONGEST_RANGE:]),
    "builtins.ellipsis": Kind(lambda value: [], lambda cls, parts: ...),
    "builtins.NotImplementedType": Kind(lambda value: [], lambda cls, parts: NotImplemented),
    "collections.Counter": MAPPING,
    "collections.OrderedDict": MAPPING,
    "collections.defaultdict": Kind(
        lambda value: [value.default_factory, *flat(value)],
        lambda cls, parts: cls(parts[0], from_flat(dict, parts[1:])),
        update,
    ),
    "collections.deque": Kind(lambda value: [value.maxlen, *value], lambda cls, rest: cls(rest[1:], rest[0]), update),
    "decimal.Decimal": Kind(lambda value: [str(value)], fits=lambda value: abs(value.adjusted()) < LARGEST_EXPONENT),
    "fractions.Fraction": Kind(fields("numerator denominator"), lambda cls, parts: cls(*map(int, parts))),
    "datetime.date": Kind(fields("year month day")),
    "datetime.time": Kind(fields(CLOCK), with_fold),
    "datetime.datetime": Kind(fields(f"year month day {CLOCK}"), with_fold),
    "datetime.timedelta": Kind(fields("days seconds microseconds")),
    "datetime.timezone": Kind(lambda value: value.__getinitargs__()),
    "zoneinfo.ZoneInfo": Kind(fields("key")),
    **dict.fromkeys(["pathlib.PosixPath", "pathlib.WindowsPath"], Kind(lambda value: [str(value)])),
    "numpy.ndarray": Kind(
        lambda value: [dtype_of(value), value.shape, tuple(value.ravel().tolist())],
        array,
        lambda old, new: old.__setitem__(..., new),
    ),
    "numpy.generic": Kind(lambda one: [dtype_of(one), (), (one.item(),)], lambda cls, parts: array(cls, parts)[()]),
    "pandas.Index": Kind(lambda value: [str(value.dtype), tuple(value.names), tuple(value)], index),
    "pandas.Series": Kind(lambda value: [str(value.dtype), value.name, value.index, tuple(value)], series, start_again),
    "pandas.DataFrame": Kind(
        lambda value: [value.index, value.columns, *((str(each.dtype), tuple(each)) for _, each in value.items())],
        frame,
        start_again,
    ),
    "pandas.Timestamp": Kind(lambda value: [value.isoformat()]),
    "pandas.Timedelta": Kind(fields("value")),
    "pandas.NaTType": Kind(lambda value: [], lambda cls, parts: sys.modules["pandas"].NaT),
    "pandas.NAType": Kind(lambda value: [], lambda cls, parts: sys.modules["pandas"].NA),
}


def kind_name(cls: type) -> str:
    """Return the key in KINDS for a class, or nothing. NumPy's numbers and pandas' indexes go by their base class."""
    home = str(type.__getattribute__(cls, "__module__")).partition(".")[0]
    classes = type.mro(cls) if home in ("numpy", "pandas") else [cls]
    names = (f"{home}.{type.__getattribute__(each, '__name__')}" for each in classes)
    return next((name for name in names if name in KINDS), "")


def built(name: str, parts: list[Any]) -> Any:
    """Return the value of a kind that has these parts."""
    kind, (module, _, cls) = KINDS[name], name.partition(".")
    value = kind.build(getattr(import_module(module), cls, None), parts)
    if not kind.fits(value):
        raise ValueError(f"this {cls} is too large")
    return value
