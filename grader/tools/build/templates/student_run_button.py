"""Given: leave this file as it is, and write nothing in it.

When you press Run on a file in this folder, Python looks for imports here, and not in the folder above.
This file then stands in for the folder, so that your files can still import each other by their full names.
"""

import os
import sys

if sys.version_info.minor < 10:
    sys.exit("This Python is too old: you need 3.10 or later. Run check.py, which says what to do.")

__path__ = [os.path.dirname(os.path.abspath(__file__))]
