"""Decide whose failure it is: the task's own, or that of another task or a file which it needs."""

from ...answers import Failure
from ...rubric import Task
from ..model.fault import Fault, Frame
from ..model.outcome import Outcome, Unloadable, Waits
from ..running.student_code import StudentCode
from .standing import Standings


class Blame:
    """Reads the failures of one submission against the standings of its other tasks."""

    def __init__(self, code: StudentCode, chosen: list[Task]) -> None:
        self.code, self.course, self.chosen = code, code.course, chosen
        self.standings: Standings = {}
        self.told: dict[str, Task] = {}  # a module that cannot be imported: the task that says so

    def obstacle(self, task: Task) -> Outcome | None:
        """Return why none of a task's checks can run: its file, or a constructor that its cases need."""
        if task.target.kind == "program" and task.part.name in self.code.submission.modules:
            stub = self.code.is_stub(task)
            return Outcome.of(stub) if stub else None
        if fault := self.code.load(task.part):
            return self.unloadable(task, fault)
        awaited = self.unbuildable(task)
        if awaited and (stub := self.code.is_stub(task)):
            return Outcome.of(stub)
        return self.waits_for(awaited[0]) if awaited else None

    def outcome(self, task: Task, failure: Failure, code: StudentCode) -> Outcome:
        """Return a failure's outcome. A stub is this task's to do, or else another's that it waits for."""
        fault = failure.fault
        if fault and fault.kind == "stub" and (stub := code.is_stub(task)):
            return Outcome.of(stub)
        cause = self.reached(task, fault) if fault else None
        if fault and fault.rescued and not cause:
            cause = self.failed_import(task, fault)
        return self.waits_for(cause) if cause else failure.outcome

    def reached(self, task: Task, fault: Fault) -> Task | None:
        """Return the other task that is behind a fault, if the fault is only that it is unwritten or cannot be run."""
        for other in self.broken(task):
            if fault.status == "todo" and fault.name == other.name != task.name:  # this task's cases call that one
                return other
            if fault.kind == "avoided" and fault.name == other.id:
                return other
            if (fault.kind == "stub" or fault.rescued) and self.is_among(other, fault.functions[-1:]):
                if self.is_among(task, fault.functions[-1:]):  # two classes of one file have a method of this name
                    continue
                return other
        return None

    def unloadable(self, task: Task, fault: Fault) -> Outcome:
        """Report a file that cannot be imported once, on its first task, unless another file is to blame."""
        module = task.part.name
        if fault.status == "todo":
            return Outcome.of(fault)
        if (cause := self.reached(task, fault)) and cause.part is not task.part:
            return self.waits_for(cause)
        if used := self.failed_import(task, fault):
            return self.waits_for(used, f"{used.part.name}.py")
        if self.told.setdefault(module, task) is not task:
            return self.waits_for(self.told[module], f"{module}.py")
        if module not in self.code.submission.modules:
            return Outcome.of(fault)
        calls_a_task = any(self.is_among(each, fault.functions) for each in task.part.tasks)
        loose = fault.kind != "syntax" and any(map(is_loose, fault.frames))
        by_trial = calls_a_task or loose or fault.costly or fault.kind in ("input", "exit")
        return Outcome(fault.status, Unloadable(module, fault, by_trial))

    def failed_import(self, task: Task, fault: Fault) -> Task | None:
        """Return a failing task of another file, if a fault is only that this file could not import that one."""
        elsewhere = [used for used in self.broken(task) if used.part is not task.part]
        return next((used for used in elsewhere if self.comes_from(fault, used)), None)

    def comes_from(self, fault: Fault, used: Task) -> bool:
        """Return whether an import failed only because another task's file is missing, broken, or lacks its class."""
        module, theirs = used.part.name, self.code.unloadable.get(used.part.name)
        if fault.kind == "avoided":
            return fault.name == module
        if fault.kind in ("import", "package") and fault.name.rpartition(".")[2] == module:
            kinds = [each.kind for each in self.standings[used].faults]
            lacks_class = used.target.kind == "constructor" and "missing" in kinds
            return theirs is not None or lacks_class
        if not (theirs and theirs.frames):
            return False
        is_same_error = (theirs.kind, theirs.exception) == (fault.kind, fault.exception)
        return is_same_error and theirs.frames[-1:] == fault.frames[-1:]

    def waits_for(self, cause: Task, file: str = "") -> Outcome:
        """Return the outcome of waiting for a task, or for its file. It repeats a cause that the report would lack."""
        standing = self.standings[cause]
        if cause.part.name in self.code.unloadable:
            file = f"{cause.part.name}.py"
        because = None if cause in self.chosen else standing.outcomes[standing.failing[0]]
        return Outcome("blocked", Waits(file or cause.id, because))

    def related(self, task: Task) -> list[Task]:
        """Return the tasks that one may call: those that it lists, and any other of its own part."""
        near = dict.fromkeys([*self.course.uses[task], *task.part.tasks])
        return [other for other in near if other is not task and other.target.kind != "program"]

    def broken(self, task: Task) -> list[Task]:
        """Return the failing tasks that one may call. A task that has been refunded in full is no longer failing."""
        return [other for other in self.related(task) if other in self.standings and self.standings[other].failing]

    def unbuildable(self, task: Task) -> list[Task]:
        """Return the constructors that a task's cases need, and that fail their first check."""
        needed = {name for check in task.checks for name in check.shapes}
        constructors = [used for used in self.broken(task) if used.target.kind == "constructor"]
        constructors = [used for used in constructors if used.target.cls in needed]
        return [used for used in constructors if used.checks[0] in self.standings[used].failing]

    def called_by(self, task: Task) -> list[Task]:
        """Return the tasks, failing or not yet run, that a task's failed calls go through or find missing."""
        standing, broken = self.standings[task], self.broken(task)
        others = [other for other in self.related(task) if other in broken or other not in self.standings]
        if not (others and (standing.calls or standing.watch)) or self.code.in_process:
            return []
        called = [function for fault in standing.faults for function in fault.functions]
        if not standing.costly:
            called += self.code.watch(task, standing.calls) if standing.calls else []
            called += standing.watch() if standing.watch else []
        absent = {fault.name for fault in standing.faults if fault.type == "AttributeError"}
        constants = [other for other in others if other.target.kind == "value" and self.mentions(other, task)]
        methods = [other for other in others if other.target.kind != "constructor"]
        return [other for other in methods if other.name in absent or self.is_among(other, called)] + constants

    def mentions(self, constant: Task, task: Task) -> bool:
        """Return whether a task's file uses a constant, beyond defining it."""
        source = self.code.submission.modules.get(task.part.name)
        return task.target.kind != "value" and source is not None and source.data.count(constant.name.encode()) > 1

    def is_among(self, task: Task, functions: list[list[str]]) -> bool:
        """Return whether a task's function is among some [file, function]."""
        source = self.code.submission.modules.get(task.part.name)
        return source is not None and [source.name, task.name] in functions


def is_loose(frame: Frame) -> bool:
    """Return whether a line is outside every function, and neither imports nor defines anything."""
    return frame.function == "<module>" and not frame.code.startswith(("import ", "from ", "def ", "class ", "@"))
