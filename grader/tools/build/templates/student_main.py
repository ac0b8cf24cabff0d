"""`python -m grader play`: animate your own code. To check your work, run check.py."""

import sys
from importlib import import_module

EXAMPLE = "python -m grader play --help (to check your work, run check.py)"

if __name__ == "__main__":
    start = import_module("grader.start")
    trouble = start.trouble_with("check.py")
    if trouble and start.has_other_python():
        sys.exit(start.run_in_venv(["-m", "grader"]))
    if sys.version_info < start.NEEDED_PYTHON:
        print(trouble)
        sys.exit(2)

    from grader.engine.front.cli import run_command
    from grader.engine.front.stored import stored_key
    from grader.engine.player.command import add_play

    sys.exit(run_command(lambda commands: add_play(commands, lambda _: stored_key().course), EXAMPLE, None))
