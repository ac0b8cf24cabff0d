"""`python -m grader play`: animate your own code. To check your work, run `pytest`."""

import sys

from grader.engine.cli import run_command
from grader.engine.key import stored_key
from grader.engine.player.command import add_play

EXAMPLE = "python -m grader play . --scene box --out box.html (to check your work, run pytest)"

if __name__ == "__main__":
    sys.exit(run_command(lambda commands: add_play(commands, lambda _: stored_key().course), EXAMPLE, None))
