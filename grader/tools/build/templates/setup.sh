#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. The system's Python is left as it is.
set -euo pipefail
cd /autograder/source

# Python and its packages lie outside /autograder, which is shut to student code.
home=/autograder-python
wanted=$(cat python-version) # the course's `python`, or nothing

if ! python3 -c 'import ensurepip' 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv
fi
if [[ -z $wanted || $(python3 --version) == "Python $wanted."* ]]; then
  python3 -m venv $home/venv
else
  # uv takes that version from the image if it is there, and downloads it if not.
  python3 -m venv $home/uv
  $home/uv/bin/pip install uv
  UV_PYTHON_INSTALL_DIR=$home/versions $home/uv/bin/uv venv --no-project --python "$wanted" $home/venv
  $home/venv/bin/python -m ensurepip
fi
$home/venv/bin/python -m pip install -r requirements.txt

# The image fails to build, before any student meets it, unless the solution passes every check in it.
$home/venv/bin/python -m grader.tools.build.autograder
