"""The ways a command can fail, and the exit status of each."""


class UsageError(Exception):
    """A wrong call, config or path. Its text is one line that names the cause. Exit status 2."""


class GraderFault(Exception):
    """The grader itself failed, so no score is given. Exit status 3."""


class Refused(Exception):
    """A file or a submission that cannot be read, or is past a limit. Its one argument is the Note that says why."""
