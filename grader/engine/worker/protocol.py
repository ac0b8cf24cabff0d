"""What the judge and a worker say to each other. The judge uses `marshal`, and reads only lines of JSON.

The judge sends a Setup, and hears whether the worker is confined. No student code has run by then, so that can be
trusted. After that it sends Requests, and hears a Response to each.
A Wire is a value in the form that values.py describes.
"""

from typing import Any, Literal, TypedDict

from .importing.records import Place, Raised, Rescued, RescuePlan, Target

Wire = Any
# judge: stop at the first call that raises. all: go on. watch: also note what is called. debug: call in pdb.
Mode = Literal["judge", "all", "watch", "debug"]


class CallWire(TypedDict, total=False):
    """One call."""

    target: Target
    arguments: Wire
    typed: list[str]  # the lines that it can read
    argv: list[str]
    files: dict[str, str]
    watches: dict[str, list[str]]  # what to send back: the "screen", some "files", or whether it waits for "input"
    despite: str  # for a call inside after(): an exception that does not end the case
    look_first: bool  # the judge cannot know the arguments' fields, so read those before the call too


class Request(TypedDict, total=False):
    """One thing to do: `load` a module, `swap` the sources or the plan, say if a task `is_stub`, or make `calls`."""

    action: str  # a key of Runner.actions
    module: str
    target: Target
    calls: list[CallWire]
    forbid: list[str]  # what `target` must not use
    require: list[str]  # and what it must
    forgets: bool  # afterwards, drop the modules if they could remember anything of these calls
    mode: Mode
    said: str  # for `talk`: a message of a plain test, as handles/crossing.py describes
    is_first: bool  # of a test's messages
    is_last: bool  # if that is known
    sources: dict[str, tuple[str, str]]
    rescue: RescuePlan
    plan: Any  # for `observe`: a Plan of tracing.py
    alarm: float  # seconds until a worker that cannot be signalled should write its stack and end


class Attempt(TypedDict, total=False):
    """What one call or import gave."""

    value: Wire
    before: Wire  # its arguments, if it was asked to look first
    after: Wire  # its arguments, if it changed them
    earlier: Wire  # the value of the call before, as it was and as it is now, if it changed that
    raised: Raised
    printed: str
    screen: str
    files: dict[str, str | None]
    lines_read: int
    asked_again: bool
    forbidden: tuple[str, Place]  # a name, and where it was used


class Response(TypedDict, total=False):
    """Student code can forge any of this, so the judge takes none of it on trust."""

    attempts: list[Attempt]
    called: list[tuple[str, str]]  # in the mode `watch`: the file and name of each function that ran
    rescued: list[Rescued]  # since the last response
    used: list[str]  # those of the words that the task forbids or requires
    forgot: bool  # the modules must be loaded again
    untidy: bool  # a thread or a process was left running
