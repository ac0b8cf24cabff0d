#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. The system's Python is left as it is.
set -euo pipefail

if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv
fi
python3 -m venv /autograder/venv
/autograder/venv/bin/pip install 'pytest>=8.4,<10' 'pytest-timeout>=2.4,<3' 'tomli>=2'

# The image fails to build, before any student meets it, unless the solution passes every check in it.
cd /autograder/source
/autograder/venv/bin/python -m grader.tools.build.autograder
