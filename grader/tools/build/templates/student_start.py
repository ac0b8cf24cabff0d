"""Start check.py or hand_in.py, or say which command would make this computer able to.

Any Python 3 must be able to read this file, so it has no f-strings, and its newer annotations are in quotes.
"""
# ruff: noqa: E402, UP032

import os
import sys

HOME = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
# A file of the student's called random.py, say, must not be taken for Python's own.
sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != HOME]

import importlib
import importlib.util
import io
import json
import re
import shlex
import shutil
import subprocess
import sysconfig

NEEDED_PYTHON, NEEDED_PYTEST = (3, 10), (8, 4)
WINDOWS = os.name == "nt"
VENV = os.path.join(HOME, ".venv")
VENV_PYTHON = os.path.join(VENV, "Scripts", "python.exe") if WINDOWS else os.path.join(VENV, "bin", "python")


def run(script: str) -> int:
    """Do a script's job in this Python or the one in .venv, or say why neither will do. Return the exit status."""
    trouble = trouble_with(script)
    if trouble and has_other_python():
        return run_in_venv([os.path.join(HOME, script)])
    if trouble:
        if isinstance(sys.stdout, io.TextIOWrapper):
            trouble = trouble.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)
        print(trouble)
        return 2
    sys.path.insert(0, HOME)
    importlib.import_module("grader")
    sys.path.remove(HOME)
    return int(importlib.import_module("grader.engine.front.home").main(script, sys.argv[1:]))


def trouble_with(script: str) -> str:
    """Return what keeps this Python from running the checks, with its cure, or else nothing."""
    with open(os.path.join(HOME, "grader", "needs.json"), encoding="utf-8") as file:
        needs = json.load(file)
    if sys.version_info < NEEDED_PYTHON:
        return old_python_advice(script, needs["python"])
    packages = ["pytest", "pytest_timeout"] + needs["imports"]
    missing = [name.replace("_", "-") for name in packages if not importlib.util.find_spec(name)]
    if missing:
        problem = "The checks need {}, which this Python does not have.".format(" and ".join(missing))
    else:
        version = importlib.import_module("pytest").__version__
        if tuple(map(int, re.findall(r"\d+", version)[:2])) >= NEEDED_PYTEST:
            return ""
        problem = "The checks need pytest 8.4 or later, and this Python has {}.".format(version)
    cure = as_typed(install_commands(needs["install"]))
    return "{}\nPaste this into {}, and press Enter:\n\n{}\n\nThen run {} again.".format(
        problem, terminal(), cure, script
    )


def old_python_advice(script: str, version: str) -> str:
    """Say how to run a script with a newer Python, or else how to get one."""
    problem = "This is Python {}.{}, and the checks need 3.10 or later.".format(*sys.version_info)
    path = os.path.join(HOME, script)
    if newer_python():
        cure = as_typed([newer_python() + [path]])
        return "{}\nThis computer has a newer one. Choose it in your editor, or paste this into {}:\n\n{}".format(
            problem, terminal(), cure
        )
    lines = [problem, "Install Python {} from https://www.python.org/downloads/".format(version)]
    installers = {
        "winget": "winget install Python.Python.{}",
        "brew": "brew install python@{}",
        "conda": "conda install python={}",
        "pyenv": "pyenv install {}",
    }
    for program in sorted(installers, reverse=True):
        if shutil.which(program):
            lines.append("or paste this into {}:\n\n    {}\n".format(terminal(), installers[program].format(version)))
            break
    python = ["py", "-" + version] if WINDOWS else ["python" + version]
    return "\n".join(lines + ["Then choose it in your editor, or type:\n", as_typed([python + [path]])])


def newer_python() -> "list[str]":
    """Return the command that starts a Python of this computer's that is new enough, if one is found."""
    for minor in range(20, NEEDED_PYTHON[1] - 1, -1):
        command = ["py", "-3.{}".format(minor)] if WINDOWS else ["python3.{}".format(minor)]
        quiet = subprocess.DEVNULL
        if shutil.which(command[0]) and subprocess.call(command + ["--version"], stdout=quiet, stderr=quiet) == 0:
            return command
    return []


def install_commands(packages: "list[str]") -> "list[list[str]]":
    """Return the commands that install some packages: in .venv, where pip is absent or would refuse."""
    python = re.sub(r"(?i)pythonw\.exe$", "python.exe", sys.executable)  # IDLE's has no console
    marker = os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")
    refuses = sys.prefix == sys.base_prefix and os.path.exists(marker)
    commands = []
    if refuses or not importlib.util.find_spec("pip"):
        if not importlib.util.find_spec("ensurepip") and shutil.which("apt"):
            commands.append(["sudo", "apt", "install", "python3-venv"])
        commands.append([python, "-m", "venv", VENV])
        python = VENV_PYTHON
    return commands + [[python, "-m", "pip", "install", "--upgrade"] + packages]


def as_typed(commands: "list[list[str]]") -> str:
    """Return commands as a terminal takes them. Windows has two kinds, which differ over a path in quotes."""
    if not WINDOWS:
        return "    " + " && ".join(" ".join(map(shlex.quote, command)) for command in commands)
    lines = [
        " ".join(each if re.match(r"[\w:\\.-]+$", each) else '"' + each + '"' for each in line) for line in commands
    ]
    text = "\n".join("    " + line for line in lines)
    if any(line.startswith('"') for line in lines):
        in_powershell = "\n".join("    & " + line for line in lines)
        return "  In PowerShell (VS Code's terminal is one):\n{}\n  In Command Prompt:\n{}".format(in_powershell, text)
    return text


def terminal() -> str:
    """Say where commands are typed, for someone who has never done it."""
    if WINDOWS:
        return "a terminal (press the Windows key, and type PowerShell)"
    return "a terminal (press Cmd+Space, and type Terminal)" if sys.platform == "darwin" else "a terminal"


def has_other_python() -> bool:
    """Return whether there is a .venv, and this Python is not the one in it."""
    return os.path.isfile(VENV_PYTHON) and not os.path.samefile(sys.prefix, VENV)


def run_in_venv(arguments: "list[str]") -> int:
    """Run the Python of .venv with this run's options too, and return its exit status."""
    command = [VENV_PYTHON] + arguments + sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        child = subprocess.Popen(command)
    else:  # IDLE's window shows only what this process prints
        variables = dict(os.environ, PYTHONIOENCODING="utf-8")
        streams = subprocess.DEVNULL, subprocess.PIPE, subprocess.STDOUT
        child = subprocess.Popen(command, stdin=streams[0], stdout=streams[1], stderr=streams[2], env=variables)
        for line in child.communicate()[0].decode("utf-8", "replace").splitlines():
            print(line)  # one at a time, or IDLE hides them behind a button
    while child.returncode is None:
        try:
            child.wait()
        except KeyboardInterrupt:  # it hears Ctrl+C too
            continue
    return child.returncode
