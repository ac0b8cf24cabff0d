"""$does: press Run, or type `python $script`. Leave this file as it is."""

import os
import runpy
import sys

if __name__ == "__main__":
    start = os.path.join(os.path.dirname(os.path.abspath(__file__)), "grader", "start.py")
    if not os.path.isfile(start):
        print("The folder 'grader' is not beside this file. Unzip the whole download (Extract All), and run it there.")
        sys.exit(2)
    sys.exit(runpy.run_path(start)["run"]("$script"))
