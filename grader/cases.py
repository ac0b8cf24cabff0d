"""The kinds of answer that a case can expect, beyond a value that is returned.

Each kind is one class. It says what the worker must watch for, finds its answer in the reply, judges that, and words
the difference. To add a kind, write its class here, and export it in __init__.py.
"""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar

from .calls import Call, Keywords, Thing, show
from .engine.model.fault import Fault
from .engine.model.printed import first_difference, first_not_shown
from .engine.model.reply import Reply

Shown = Callable[[Any], str]  # writes a value for a message
PROMPTS = "A prompt that is given to input() does not count as printed. All that is given to print() does."


@dataclass(frozen=True, repr=False)
class Effect:
    """Something that a call does. The same class holds what is expected, and what was seen."""

    value: Any
    name: ClassVar[str]  # as authors write it, and reports store it
    watches: ClassVar[str] = ""  # what the worker is to send back: "screen", "files", "arguments" or "input"
    is_fault: ClassVar[bool] = False  # the call may end in a fault, which `excuses` knows
    is_compared: ClassVar[bool] = False  # by the task's own `same`, if it has one

    def seen(self, call: Call, reply: Reply) -> Any:
        """Return what a call did in this respect."""
        raise NotImplementedError

    def excuses(self, fault: Fault) -> bool:
        """Return whether a fault is what this expects, and so no error."""
        return False

    def accepts(self, got: Any) -> bool:
        """Return whether what was seen is right."""
        return bool(got == self)

    def lines(self, got: Any, call: Call, shown: Shown) -> list[str]:
        """Word the difference. With no lines, the two values are set side by side."""
        return []

    @property
    def wanted(self) -> str:
        """What was expected, in words, if that is worth saying beside a crash."""
        return ""

    def __repr__(self) -> str:
        return f"{self.name}({show(self.value)})"


@dataclass(frozen=True, repr=False)
class Raises(Effect):
    """The call raises this, or a subclass, with a message that holds some text. A student's class is given by name."""

    message: str = ""
    name, is_fault = "raises", True

    def __post_init__(self) -> None:
        if isinstance(self.value, type) and issubclass(self.value, BaseException):
            object.__setattr__(self, "value", self.value.__name__)
        if not (isinstance(self.value, str) and isinstance(self.message, str)):
            raise TypeError('raises() takes a class, and then any text, as in raises(ValueError, "too small")')

    def excuses(self, fault: Fault) -> bool:
        """A stub or a recursion does not count as the RuntimeError that it derives from."""
        return self.value in fault.bases and (fault.kind == "raised" or fault.type == self.value)

    def seen(self, call: Call, reply: Reply) -> Any:
        if not reply.fault:
            return reply.value
        return self if self.message in reply.fault.message else replace(self, message=reply.fault.message)

    def lines(self, got: Any, call: Call, shown: Shown) -> list[str]:
        gave = f"raised    {got.value}({shown(got.message)})" if isinstance(got, Raises) else f"gave      {shown(got)}"
        return [gave, f"expected  {self.wanted}"]

    @property
    def wanted(self) -> str:
        return f"it to raise {self.value}" + (f", with {self.message!r} in its message" if self.message else "")


@dataclass(frozen=True, repr=False)
class Prints(Effect):
    """The call prints this, but for spaces at the ends of lines. A program's last line breaks do not count either."""

    _: KW_ONLY
    ignore_case: bool = False
    ignore_spaces: bool = False
    tolerance: float | None = None
    name, watches, is_compared = "prints", "screen", True

    def __post_init__(self) -> None:
        if not isinstance(self.value, str):
            raise TypeError("prints() takes text")

    def seen(self, call: Call, reply: Reply) -> Any:
        printed = reply.printed
        if call.target.kind == "program":  # after the end of input, one line break may just end the prompt's line
            if reply.asked_again:
                printed = ("\n" if self.value.startswith("\n") else "") + printed.removeprefix("\n")
            printed = printed.rstrip() + self.value[len(self.value.rstrip()) :]
        return replace(self, value=printed)

    def accepts(self, got: Any) -> bool:
        return self.first_wrong_line(got.value) is None

    def first_wrong_line(self, printed: str) -> int | None:
        """Return the index of the first line that differs in a way that counts."""
        texts = [printed, self.value]
        if self.ignore_case:
            texts = [text.casefold() for text in texts]
        if self.ignore_spaces:  # but one between two digits makes them two numbers
            texts = [re.sub(r"(?<!\d) | (?!\d)", "", re.sub(r"[^\S\n]+", " ", text)).rstrip() for text in texts]
        return first_difference(texts[0], texts[1], self.tolerance)

    def lines(self, got: Any, call: Call, shown: Shown) -> list[str]:
        remark = [PROMPTS] if call.typed is not None and call.target.kind != "program" else []
        if not got.value or (call.target.kind == "program" and got.value.isspace()):
            return ["It printed nothing.", f"expected  {shown(self.value.split(chr(10))[0])}", *remark]
        if got.value.rstrip() == self.value.rstrip():
            ends = line_breaks(got.value), line_breaks(self.value)
            return [f"It printed the right text, ending in {ends[0]}, where {ends[1]} must end it.", *remark]
        return differing_line("what it prints", self.first_wrong_line(got.value), got, self, shown) + remark


@dataclass(frozen=True, repr=False)
class Shows(Effect):
    """These pieces are printed in this order, as whole words, whatever else is. What was seen is one piece."""

    name, watches = "shows", "screen"

    def seen(self, call: Call, reply: Reply) -> Any:
        return Shows((reply.screen,))

    def accepts(self, got: Any) -> bool:
        return got == self or first_not_shown(got.value[0], self.value) is None

    def lines(self, got: Any, call: Call, shown: Shown) -> list[str]:
        index = first_not_shown(got.value[0], self.value) or 0
        place = f" after {shown(self.value[index - 1])}" if index else ""
        return [f"expected  it to print {shown(self.value[index])}{place}, and it did not"]


@dataclass(frozen=True, repr=False)
class Changes(Effect):
    """The call's first argument, or a method's object, ends as this. It is compared as a returned value is."""

    name, watches = "changes", "arguments"

    def __post_init__(self) -> None:
        if isinstance(self.value, Thing) and not self.value._shape.fields:
            raise TypeError(f"{self.value._shape.name} names no fields, so changes() cannot see into it. Use after()")

    def seen(self, call: Call, reply: Reply) -> Any:
        now = arguments_then_and_now(call, reply)[0][1]
        return Changes(None if isinstance(now, Thing) and not now._shape.fields else now)


@dataclass(frozen=True, repr=False)
class Writes(Effect):
    """A file ends with this text in it, whichever line ends it has."""

    file: str
    name, watches, is_compared = "writes", "files", True

    def seen(self, call: Call, reply: Reply) -> Any:
        text = {**call.files, **(reply.files or {})}.get(self.file)
        return Writes(text and re.sub(r"\r+\n?", "\n", text), self.file)

    def accepts(self, got: Any) -> bool:
        return got == self or (None not in (got.value, self.value) and first_difference(got.value, self.value) is None)

    def lines(self, got: Any, call: Call, shown: Shown) -> list[str]:
        if None in (got.value, self.value):
            return [f"expected  it to {'remove' if self.value is None else 'write'} {shown(self.file)}, and it did not"]
        if got.value.rstrip() == self.value.rstrip():
            ends = line_breaks(got.value), line_breaks(self.value)
            return [f"{shown(self.file)} ends in {ends[0]}, where {ends[1]} must end it."]
        return differing_line(shown(self.file), first_difference(got.value, self.value), got, self, shown)


@dataclass(frozen=True, repr=False)
class Exits(Effect):
    """It ends with this status. To come to the end is 0, and a crash is no exit."""

    name, is_fault = "exits", True

    def __post_init__(self) -> None:
        if type(self.value) is not int or not 0 <= self.value < 256:
            raise TypeError("exits() takes a status from 0 to 255")

    def excuses(self, fault: Fault) -> bool:
        return fault.kind == "exit"

    def seen(self, call: Call, reply: Reply) -> Any:
        return Exits(int(reply.fault.number) % 256 if reply.fault else 0)

    def lines(self, got: Any, call: Call, shown: Shown) -> list[str]:
        return [f"It ended with the exit status {got.value}.", f"expected  {self.wanted}"]

    @property
    def wanted(self) -> str:
        return f"it to end with the exit status {self.value}, as sys.exit({self.value}) does"


@dataclass(frozen=True, repr=False)
class AsksAgain(Effect):
    """It waits for another line once the typed ones are used up. It is stopped there."""

    value: Any = True
    name, watches, is_fault = "asks_again", "input", True

    def excuses(self, fault: Fault) -> bool:
        return fault.kind == "more_input"

    def seen(self, call: Call, reply: Reply) -> Any:
        return AsksAgain(reply.asked_again)

    def lines(self, got: Any, call: Call, shown: Shown) -> list[str]:
        return ["It came to its end.", f"expected  {self.wanted}"]

    @property
    def wanted(self) -> str:
        return "it to ask for another line"


class Several(tuple[Any, ...]):
    """The answers of a case that has more than one. Each must hold."""


def each_answer(expected: Any) -> tuple[Any, ...]:
    """Return a case's answers, be they one or several."""
    return expected if type(expected) is Several else (expected,)


def as_one(answers: list[Any]) -> Any:
    """Return one answer as it is, and any other number as Several."""
    return answers[0] if len(answers) == 1 else Several(answers)


def shows(*pieces: str) -> Shows:
    """These are printed in this order, as whole words, whatever else is."""
    if not pieces or not all(isinstance(piece, str) and piece.strip() for piece in pieces):
        raise TypeError('shows() takes pieces of text, as in shows("25%", "Bye")')
    return Shows(pieces)


def writes(file: str, text: str) -> Writes:
    """That file ends with this text in it."""
    if not (isinstance(file, str) and isinstance(text, str)):
        raise TypeError("writes() takes a file's name, and its text")
    return Writes(text.replace("\r\n", "\n"), file.removeprefix("./"))


raises, prints, changes, exits, asks_again = Raises, Prints, Changes, Exits, AsksAgain


def arguments_then_and_now(call: Call, reply: Reply) -> list[tuple[Any, Any]]:
    """Return each argument as it was before the call, and as it is after."""
    given = list(call.arguments)
    before = reply.before if type(reply.before) is list and len(reply.before) == len(given) else given
    after = before if reply.after is None else reply.after
    if type(after) is not list or len(after) != len(before):
        after = [after] * len(before)
    pairs = list(zip(before, after, strict=True))
    if pairs and all(type(each) is Keywords for each in pairs[-1]) and pairs[-1][0]:
        named, now = pairs.pop()
        pairs += [(value, now.get(name)) for name, value in named.items()]
    return pairs


def differing_line(of: str, index: int | None, got: Effect, expected: Effect, shown: Shown) -> list[str]:
    """Return the first wrong line of a text, beside the right one."""
    index = index or 0
    rests = (each.value.split("\n")[index:] for each in (got, expected))
    theirs, ours = (shown(lines[0]) if any(lines) else "no more lines" for lines in rests)
    return [f"Line {index + 1} of {of} is the first that differs.", f"gave      {theirs}", f"expected  {ours}"]


def line_breaks(text: str) -> str:
    """Say how many line breaks end a text."""
    count = text[len(text.rstrip()) :].count("\n")
    return {0: "no line break", 1: "one line break"}.get(count, f"{count} line breaks")
