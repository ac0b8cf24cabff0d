"""Runs student code in a process of its own. Standard library only, and it knows nothing about balls.

In the judge's process: `launcher` starts workers, and `watchdog` times them.
In the worker's: `serve` is the way in, `confine` locks it down, `runner` answers requests,
`package` imports the submission, `values` turns objects into JSON, and `faults` describes what went wrong.
"""
