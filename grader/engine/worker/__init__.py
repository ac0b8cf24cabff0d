"""Runs student code in a process of its own. `protocol` is all that passes between the two processes.

In the judge's: `student_code` makes calls, `launcher` starts workers, `watchdog` times them, and `faults` says why
one gave no answer. In the worker's, with the standard library alone: `serve` is the way in, `confine` locks it down,
`runner` answers requests, `package` imports the submission, `lending` puts other functions into it, `values` turns
objects into JSON, and `describe` does so for exceptions.
"""
