"""Let a plain test and student code share one process, for a debugger. Each sees its own modules and terminal."""

import builtins
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from .importing import Importer
from .link import Link


def share_the_process(link: Link, importer: Importer) -> None:
    """Have a link change the process over to the student's side for each request, and answer callbacks directly."""
    code: Any = link.code
    runner = code.runner
    folder = runner.folder.top

    @contextmanager
    def apart() -> Iterator[None]:
        nonlocal folder
        if link.depth:  # a callback stays on the student's side, and within the deadline of the call around it
            with patch.object(code, "timed", False):
                yield
            runner.terminal.plug_in()
            return
        ours = sys.stdin, sys.stdout, sys.stderr, dict(vars(builtins)), os.getcwd()
        importer.swap()
        os.chdir(folder)
        try:
            yield
        finally:
            folder = os.getcwd()
            sys.stdin, sys.stdout, sys.stderr = ours[:3]
            vars(builtins).update(ours[3])
            os.chdir(ours[4])
            importer.swap()

    def converse(said: str) -> str:
        verb, body = link.call_back(link.believe(said)[1])
        return link.write(verb, (body, None))

    link.apart, runner.converse = apart, converse
