"""The classes whose objects cross as values: how to take each apart, and how to build it again.

The judge builds these from a worker's words, so nothing here may run code, or make a large thing of a few words.
"""

import re
from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import chain
from operator import attrgetter
from sys import modules
from typing import Any, NamedTuple

from . import UNPATCHED

__builtins__ = UNPATCHED
LONGEST_RANGE = 10**6
LARGEST_EXPONENT = 10**4
MOST_BITS = 400_000
DTYPE = re.compile(r"[A-Za-z]+(8|16|32|64|128)?(\[[\w, /+:]+\])?")


def update(old: Any, new: Any) -> None:
    old.clear()
    (old.update if hasattr(old, "update") else old.extend)(new)


class Kind(NamedTuple):
    """`build` takes the class and the parts. Only what can change in place has a `refill`, from a new one."""

    parts: Callable[[Any], Iterable[Any]]
    build: Callable[[Any, list[Any]], Any] = lambda cls, parts: cls(*parts)
    refill: Callable[[Any, Any], object] | None = None
    fits: Callable[[Any], bool] = lambda value: True  # or else it stays where it is, behind a handle


def fields(names: str) -> Callable[[Any], Any]:
    """Return a function that reads two or more attributes."""
    return attrgetter(*names.split())


def only(module: str, name: str) -> Kind:
    """Return the kind of a class that has just one object."""
    return Kind(lambda value: [], lambda cls, parts: getattr(import_module(module), name))


def flat(mapping: Any) -> Iterable[Any]:
    return chain.from_iterable(mapping.items())


def paired(parts: list[Any]) -> dict[Any, Any]:
    return dict(zip(parts[::2], parts[1::2], strict=True))


def with_fold(cls: Any, parts: list[Any]) -> Any:
    return cls(*parts[:-1], fold=parts[-1])


def checked(dtype: str) -> str | None:
    if dtype and not DTYPE.fullmatch(dtype):
        raise ValueError(f"an array of {dtype:.40} cannot cross")
    return dtype or None


def array_parts(value: Any) -> list[Any]:
    """Return the type, the shape and the items. Texts go without a type, since it holds a width."""
    dtype = "" if value.dtype.kind in "US" else str(value.dtype)
    return [dtype, value.shape, tuple(value.ravel().tolist())]


def array(cls: Any, parts: list[Any]) -> Any:
    dtype, shape, items = parts
    return modules["numpy"].array(list(items), checked(dtype)).reshape(shape)


def column(value: Any) -> tuple[str, tuple[Any, ...]]:
    return str(value.dtype), tuple(value)


def index(cls: Any, parts: list[Any]) -> Any:
    dtype, items, *names = parts
    if len(names) > 1:
        return modules["pandas"].MultiIndex.from_tuples(items, names=names)
    return cls(list(items), dtype=checked(dtype), name=names[0], tupleize_cols=False)


def series(dtype: str, items: Any, name: Any = None, rows: Any = None) -> Any:
    return modules["pandas"].Series(list(items), rows, checked(dtype), name)


def frame(cls: Any, parts: list[Any]) -> Any:
    rows, names, *columns = parts
    numbered = cls({at: series(*each) for at, each in enumerate(columns)}, index=range(len(rows)))
    return numbered.set_axis(rows).set_axis(names, axis=1)


ITEMS = Kind(iter, lambda cls, parts: cls(parts))
MAPPING = Kind(flat, lambda cls, parts: cls(paired(parts)), update)
TEXT = Kind(lambda value: [str(value)])
CLOCK = "hour minute second microsecond tzinfo fold"
KINDS = {
    **{f"builtins.{name}": ITEMS for name in ("tuple", "frozenset")},
    **{f"builtins.{name}": ITEMS._replace(refill=update) for name in ("list", "set", "bytearray")},
    **dict.fromkeys(["builtins.dict", "collections.Counter", "collections.OrderedDict"], MAPPING),
    "builtins.int": Kind(
        lambda value: [hex(value)],
        lambda cls, parts: int(parts[0], 16),
        fits=lambda value: value.bit_length() < MOST_BITS,
    ),
    "builtins.bytes": Kind(lambda value: [value.hex()], lambda cls, parts: cls.fromhex(*parts)),
    "builtins.complex": Kind(fields("real imag")),
    "builtins.slice": Kind(fields("start stop step")),
    "builtins.range": Kind(fields("start stop step"), fits=lambda value: not value[LONGEST_RANGE:]),
    "builtins.ellipsis": only("builtins", "Ellipsis"),
    "builtins.NotImplementedType": only("builtins", "NotImplemented"),
    "collections.defaultdict": Kind(
        lambda value: [value.default_factory, *flat(value)],
        lambda cls, parts: cls(parts[0], paired(parts[1:])),
        update,
    ),
    "collections.deque": Kind(lambda value: [value.maxlen, *value], lambda cls, rest: cls(rest[1:], rest[0]), update),
    "decimal.Decimal": TEXT._replace(fits=lambda value: abs(value.adjusted()) < LARGEST_EXPONENT),
    "fractions.Fraction": Kind(fields("numerator denominator"), lambda cls, parts: cls(*map(int, parts))),
    "datetime.date": Kind(fields("year month day")),
    "datetime.time": Kind(fields(CLOCK), with_fold),
    "datetime.datetime": Kind(fields(f"year month day {CLOCK}"), with_fold),
    "datetime.timedelta": Kind(fields("days seconds microseconds")),
    "datetime.timezone": Kind(lambda value: value.__getinitargs__()),
    **dict.fromkeys(["zoneinfo.ZoneInfo", "pathlib.PosixPath", "pathlib.WindowsPath"], TEXT),
    "numpy.ndarray": Kind(array_parts, array, lambda old, new: old.__setitem__(..., new)),
    "numpy.generic": Kind(array_parts, lambda cls, parts: array(cls, parts)[()]),
    "pandas.Index": Kind(lambda value: [*column(value), *value.names], index),
    "pandas.Series": Kind(
        lambda value: [*column(value), value.name, value.index],
        lambda cls, parts: series(*parts),
        lambda old, new: old.__init__(new),
    ),
    "pandas.DataFrame": Kind(
        lambda value: [value.index, value.columns, *(column(each) for _, each in value.items())],
        frame,
        lambda old, new: old.__init__(new),
    ),
    "pandas.Timestamp": TEXT,
    "pandas.Timedelta": Kind(lambda value: [value.value]),
    "pandas.NaTType": only("pandas", "NaT"),
    "pandas.NAType": only("pandas", "NA"),
}


def kind_name(cls: type) -> str:
    """Return the key in KINDS for a class, or nothing. A package's class may go by a base class."""
    home = str(type.__getattribute__(cls, "__module__")).partition(".")[0]
    for each in type.mro(cls) if home in ("numpy", "pandas") else [cls]:
        if (name := f"{home}.{type.__getattribute__(each, '__name__')}") in KINDS:
            return name
    return ""


def parts_of(value: Any) -> list[Any]:
    """Return the parts of a value of one of the KINDS."""
    return list(KINDS[kind_name(type(value))].parts(value))


def built(name: str, parts: list[Any]) -> Any:
    """Return the value of a kind that has these parts."""
    kind, (module, _, cls) = KINDS[name], name.partition(".")
    home = modules.get(module) or import_module(module)
    value = kind.build(getattr(home, cls, None), parts)
    if not kind.fits(value):
        raise ValueError(f"this {cls} is too large")
    return value
