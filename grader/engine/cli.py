"""What every command shares: help with an example, one-line errors, and the exit statuses."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from .console import accept_any_text
from .errors import GraderFault, UsageError

if TYPE_CHECKING:
    Commands = argparse._SubParsersAction["Parser"]


class Parser(argparse.ArgumentParser):
    """Says what is wrong with a call in one line."""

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
    parser = Parser(prog="grader", description="Grades a programming assignment.", epilog=f"example: {example}")
    add_commands(parser.add_subparsers(metavar="COMMAND", required=True))
    try:
        options = parser.parse_args(arguments)
        status: int = options.run(options)
        sys.stdout.flush()
        return status
    except UsageError as error:
        return complain(str(error), 2)
    except KeyboardInterrupt:
        return complain("interrupted", 130)
    except BrokenPipeError:  # such as `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 3
    except Exception as error:
        if not isinstance(error, GraderFault):
            sys.excepthook(type(error), error, error.__traceback__)
        return complain(f"the grader itself failed, so no score is given: {error}", 3)


def complain(message: str, status: int) -> int:
    """Say why a command ended, and return its exit status."""
    from .report.harmless import harmless_line

    print(f"grader: {harmless_line(message)}", file=sys.stderr)
    return status


def save(path: Path, content: str | bytes) -> None:
    """Write a file that the user asked for."""
    from .intake.files import write_whole

    try:
        write_whole(path, content)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
