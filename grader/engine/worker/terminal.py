"""The keyboard and the screen of one call, for the cases that give it input or ask what it prints."""

import builtins
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from .describe import EndOfInput, OutOfInput
from .values import CHARACTERS_A_PART, MOST_PARTS

MOST_PRINTED = 2 * MOST_PARTS * CHARACTERS_A_PART  # characters


@contextmanager
def typing_in(lines: list[str]) -> Iterator[None]:
    """Give input() and sys.stdin these lines. A prompt is not printed."""
    keyboard = io.StringIO("".join(f"{line}\n" for line in lines))
    told = False  # that there are no more

    def typed(prompt: object = "") -> str:
        nonlocal told
        if line := keyboard.readline():
            return line.removesuffix("\n")
        if told:
            raise OutOfInput
        told = True
        raise EndOfInput

    before = builtins.input, sys.stdin
    builtins.input, sys.stdin = typed, keyboard
    try:
        yield
    finally:
        builtins.input, sys.stdin = before


@contextmanager
def keeping_printed(kept: io.StringIO) -> Iterator[None]:
    """Copy what is written to standard output. The stream stays the same, since a module may have imported it."""
    stream: Any = sys.stdout
    write, errors = stream.write, sys.stderr

    def copying(text: str) -> Any:
        if kept.tell() < MOST_PRINTED:
            kept.write(text[:MOST_PRINTED])
        return write(text)

    if errors is stream:  # as in a worker; what goes there does not count
        vars(sys)["stderr"] = SimpleNamespace(write=write, flush=stream.flush)
    stream.write = copying
    try:
        yield
    finally:
        vars(stream).pop("write", None)
        sys.stderr = errors
