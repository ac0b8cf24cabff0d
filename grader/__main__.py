"""The `grader` command."""

import sys

from .cli import run_command
from .staff.commands import add_commands


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status."""
    return run_command(add_commands, "grader grade submission/", arguments)


if __name__ == "__main__":
    sys.exit(main())
