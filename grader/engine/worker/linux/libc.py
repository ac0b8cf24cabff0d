"""The C library, for the calls of Linux that Python has no function for."""

import ctypes

libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    """Call a function of the C library with every number at its full width."""
    return int(getattr(libc, function)(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)))
