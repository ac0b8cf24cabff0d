"""The assignment. Each part has three files: checks/test_PART.py, solution/lab3/PART.py and handout/PART.md."""

from grader import Assignment

ASSIGNMENT = Assignment("Words and accounts", package="lab3", parts=["words", "bank"])
