"""What every command shares: help with an example, one-line errors, and the exit statuses."""

import argparse
import errno
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ..model.errors import GraderFault, UsageError
from ..report.console import accept_any_text
from ..running.deadline import press_ctrl_c

if TYPE_CHECKING:
    Commands = argparse._SubParsersAction["Parser"]

# What a machine may run out of. That is no bug, so it gets one line and no traceback.
SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE)


class Once(argparse.Action):
    """Stores an option's value, and refuses another, which would take its place unseen. Lists of values add up."""

    def __call__(
        self, parser: argparse.ArgumentParser, options: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        assert isinstance(parser, Parser)
        if self.dest in parser.given and (earlier := getattr(options, self.dest)) != value:
            if not isinstance(value, list):
                parser.error(f"{flag} is given twice, as '{earlier}' and as '{value}'. Give it once")
            value = earlier + value
        parser.given.add(self.dest)
        setattr(options, self.dest, value)


class Parser(argparse.ArgumentParser):
    """Reads one call, drops no part of it, and says what is wrong with it in one line."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.given: set[str] = set()
        self.register("action", None, Once)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def add_command(
    commands: "Commands", name: str, does: str, example: str, run: Callable[[argparse.Namespace], int] | None
) -> Parser:
    """Add a command, with an example in its help."""
    parser = commands.add_parser(
        name,
        help=does,
        description=does,
        epilog=f"example:\n  {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(run=run)
    return parser


def run_command(add_commands: Callable[["Commands"], None], example: str, arguments: list[str] | None) -> int:
    """Run the command that the arguments name, and return its exit status."""
    accept_any_text()
    try:
        with CtrlC():
            parser = Parser(prog="grader", description="Grades a programming assignment.", epilog=f"example: {example}")
            add_commands(parser.add_subparsers(metavar="COMMAND", required=True))
            options = parser.parse_args(arguments)
            status: int = options.run(options)
            sys.stdout.flush()
            return status
    except KeyboardInterrupt:
        return complain("interrupted", 130)
    except UsageError as error:
        return complain(str(error), 2)
    except BrokenPipeError:  # such as `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 3
    except Exception as error:
        if not isinstance(error, GraderFault) and getattr(error, "errno", None) not in SHORTAGES:
            sys.excepthook(type(error), error, error.__traceback__)
        return complain(f"the grader itself failed, so no score is given: {error}", 3)


class CtrlC:
    """Makes Ctrl+C end a block with KeyboardInterrupt, even where Python or pytest makes another error of it."""

    def __enter__(self) -> None:
        self.pressed, self.hook = False, sys.unraisablehook
        self.in_charge = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if self.in_charge:
            with suppress(ValueError):  # only the main thread hears signals
                signal.signal(signal.SIGINT, self.hear)
        sys.unraisablehook = self.pass_on

    def hear(self, number: int, frame: object) -> None:
        """Note the key, and interrupt as Python does."""
        self.pressed = True
        raise KeyboardInterrupt

    def pass_on(self, lost: "sys.UnraisableHookArgs") -> None:
        """Interrupt again in a moment if this interruption came during a clean-up, where Python can only print it."""
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, press_ctrl_c).start()
        elif not self.pressed:
            self.hook(lost)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        sys.unraisablehook = self.hook
        if self.in_charge:
            with suppress(ValueError):
                signal.signal(signal.SIGINT, signal.default_int_handler)
        if self.pressed and isinstance(error, Exception):
            raise KeyboardInterrupt


def complain(message: str, status: int) -> int:
    """Say why a command ended, and return its exit status."""
    from ..report.harmless import harmless_line

    print(f"grader: {harmless_line(message)}", file=sys.stderr)
    return status


def save(path: Path, content: str | bytes) -> None:
    """Write a file that the user asked for."""
    from ..intake.files import write_whole

    try:
        write_whole(path, content)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
