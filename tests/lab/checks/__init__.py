"""The small assignment on which the engine is tested."""

from grader import Assignment

ASSIGNMENT = Assignment("Lab: a shop", package="shop", parts=["items", "orders"])
