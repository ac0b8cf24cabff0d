"""Run `python -m grader` in a fork of a Python that has imported pytest and the kit, which is most of a short run.

The tests call `run_warm`. Run as a script, this file is that Python: it has graded nothing, so each fork starts clean.
"""

import atexit
import gc
import json
import os
import runpy
import select
import signal
import subprocess
import sys
import time
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

PRELOADED = [
    "pytest",
    "pytest_timeout",
    "tomli",
    "grader.tools.front.commands",
    "grader.tools.key.answer_key",
    "grader.engine.grading.session",
    "grader.engine.report.text",
    "grader.tools.classroom.run",
    "bs4.dammit",
    "jinja2",
]


def start_up_variables(env):
    """Return the variables that Python reads as it starts, and so cannot be changed in a fork."""
    return {name: value for name, value in env.items() if name.startswith(("PYTHON", "LC_", "LANG", "LD_", "TZ"))}


@cache
def server(*variables):
    """Start a warm Python under these start-up variables. It ends with the tests."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    process = subprocess.Popen([sys.executable, __file__], env=dict(variables), **pipes)
    atexit.register(process.communicate)
    return process


def run_warm(arguments, cwd, env, timeout):
    """Do what subprocess.run would for `python -m grader`, with the output as text. One thread may call this."""
    process = server(*sorted(start_up_variables(env).items()))
    with TemporaryDirectory() as folder:
        outputs = [os.path.join(folder, name) for name in ("stdout", "stderr")]
        request = [arguments, os.path.abspath(cwd), {name: str(value) for name, value in env.items()}, outputs]
        process.stdin.write(f"{json.dumps(request)}\n".encode())
        child = int(process.stdout.readline())
        try:
            if not select.select([process.stdout], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(arguments, timeout)
        except BaseException:
            os.kill(child, signal.SIGKILL)
            raise
        finally:
            status = int(process.stdout.readline())
        texts = [Path(output).read_text(encoding="utf-8", errors="replace") for output in outputs]
    return subprocess.CompletedProcess(arguments, status, *texts)


def serve():
    """Fork for each request. The child returns it; the parent reports the child's id, and then its exit status."""
    for line in sys.stdin:
        child = os.fork()
        if child == 0:
            return json.loads(line)
        print(child, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    sys.exit()


def become_grader(arguments, cwd, env, outputs):
    """Carry on as `python -m grader` would have started."""
    for number, path in enumerate([os.devnull, *outputs]):
        with open(path, "wb" if number else "rb") as stream:
            os.dup2(stream.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    sys.path[0], sys.argv[1:] = cwd, arguments
    runpy.run_module("grader", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    for name in PRELOADED:
        import_module(name)
    gc.freeze()
    become_grader(*serve())
