"""The assignment. Each part has three files: checks/test_PART.py, solution/mylab/PART.py and handout/PART.md."""

from grader import Assignment

ASSIGNMENT = Assignment("Words and accounts", package="mylab", parts=["words", "bank"])
