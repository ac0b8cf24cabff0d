"""The `grader` command."""

import atexit
import gc
import os
import sys

TYPE_CHECKING = False  # importing typing would be the slowest step before Ctrl+C is dealt with
if TYPE_CHECKING:
    from .engine.front.cli import Commands


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status."""
    # A grading makes little garbage, and looking for it, above all at exit, would take much of its time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    try:
        from .engine.front.cli import run_command

        return run_command(add_commands, "grader grade submission/", arguments)
    except KeyboardInterrupt:  # before there was anything to say it with
        print("grader: interrupted", file=sys.stderr)
        return 130


def add_commands(commands: "Commands") -> None:
    """Import the commands, at a time when Ctrl+C is already dealt with, and add them."""
    from .tools.front.commands import add_commands

    add_commands(commands)


if __name__ == "__main__":
    # `python -m` looks in the working folder first, and that may be a submission with a json.py of its own.
    here, kit = os.path.realpath("."), os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
    sys.path[:] = [folder for folder in sys.path if here == kit or os.path.realpath(folder) != here]
    status = main()
    # After a Ctrl+C inside an exec of text, as in building a dataclass, `python -m` ends by the signal and not with our
    # status, though we caught it. Another exec makes Python forget it.
    exec("")
    sys.exit(status)
