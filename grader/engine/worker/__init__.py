"""Runs student code in a process of its own. `protocol` is all that passes between the two processes.

Some files here run in the judge and some in the worker, which has the standard library alone.
docs/architecture.md says which is which.
"""
