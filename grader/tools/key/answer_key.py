"""The official run's key: generated cases answered by the reference, known mistakes, and code to lend."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache

from ...calls import Call, is_effect
from ...engine.grading.hints import HintTable, Symptoms
from ...engine.grading.key import Key
from ...engine.grading.loans import Loan
from ...engine.intake.submission import Source, Submission
from ...engine.model.course import Course
from ...engine.model.limits import Limits
from ...engine.report.fault_words import fault_sentence
from ...engine.running.launcher import Launcher
from ...engine.running.student_code import StudentCode
from ...engine.running.watchdog import Clock
from ...engine.running.wire import why_it_cannot_cross
from ...rubric import Case, Check, Part, Task
from .generate import generate, generator_error
from .solution import solution_source, solution_with

PROBES = 4  # generated calls a check, beside its written ones, that tell mistakes apart


class AnswerKey(Key):
    """Works everything out when it is first wanted, and keeps it for the next submission."""

    def __init__(self, course: Course, launcher: Launcher, public: bool = False) -> None:
        super().__init__(course, public=public)
        self.launcher = launcher
        self.own_course = replace(course, limits=Limits(), rescue=False)
        self.solution = self.trusted(solution_with(course))
        self.cases: dict[Check, list[Case]] = {}
        self.last_loan: tuple[StudentCode, StudentCode] | None = None  # a student's code, without it and with it

    def trusted(self, submission: Submission) -> StudentCode:
        """Return code of our own, to be run under the default limits whatever the course's are."""
        return StudentCode(submission, self.own_course, self.launcher)

    def prepare(self, checks: list[Check]) -> None:
        for check in checks:
            if not self.public and check not in self.cases:
                self.cases[check] = self.answered(check, generate(check, self.course.seed, check.generated))

    def generated(self, check: Check) -> list[Case]:
        return self.cases.get(check, [])

    def answered(self, check: Check, calls: list[Call]) -> list[Case]:
        """Return some calls with the reference's answers."""
        task, cases = check.task, []
        replies = self.solution.call(task.part.name, calls, Clock(60), "all", task) if calls else []
        for call, reply in zip(calls, replies, strict=False):
            if reply.fault and reply.fault.kind == "lost":  # a later call ended the worker
                continue
            # A generated case asks about what the written ones do: a value, an exception, printing or a change.
            kinds = [case.expected for case in check.cases if case.call.task == call.task]
            kinds = [each for each in kinds if is_effect(each, "raises") == bool(reply.fault)] or [None]
            answers = [reply.answering(Case(call, kind), task) for kind in kinds]
            right = next((answer for answer in answers if not answer.fault), answers[0])
            if right.fault:
                raise generator_error(check, f"makes {call}, which the solution fails: {fault_sentence(right.fault)}")
            if problem := why_it_cannot_cross(right.value):
                raise generator_error(check, f"makes {call}, to which the solution's answer is no use: {problem}.")
            cases.append(Case(call, right.value))
        return cases

    def reference(self) -> StudentCode:
        return self.solution

    def hint_table(self, task: Task) -> HintTable:
        from .mistakes import known_mistakes

        if task.id not in self.hint_tables:
            checks = [check for check in task.checks if not check.by_laws]
            extra = [self.answered(check, generate(check, "hints", min(PROBES, check.generated))) for check in checks]
            hint_table = HintTable([check.cases + cases for check, cases in zip(checks, extra, strict=True)], [])
            wrong = self.trusted(self.solution.submission)
            for mistake in known_mistakes(task):
                with suppress(LookupError):  # it no longer fits the solution; the audit says so
                    wrong.swap(solution_with(self.course, {task.part.name: mistake.source()}))
                    answers = [[] if each.fault else [each.value] for each in hint_table.examine(wrong, task)]
                    if len(answers) == sum(map(len, hint_table.probes)):
                        hint_table.mistakes.append(Symptoms(mistake.name, mistake.hint, answers, mistake.raises))
            self.hint_tables[task.id] = hint_table
        found: HintTable = self.hint_tables[task.id]
        return found

    def lend(self, code: StudentCode, task: Task, loan: Loan) -> StudentCode:
        modules = code.submission.modules | {name: self.whole_file(name, code.submission) for name in loan.files}
        allowed = frozenset({*self.course.uses[task], *loan.tasks})
        lent = {}
        for module in {used.part.name for used in loan.tasks} - loan.files:
            ids = [used.id for used in loan.tasks if used.part.name == module]
            lent[module] = (lendable(self.course.part(module), allowed), ids)
        replaced = {name: source.name for name, source in code.submission.modules.items() if name in loan.files}
        replaced |= dict.fromkeys(loan.files - replaced.keys(), "")
        if self.last_loan and self.last_loan[0] is code:  # several tasks often need the same, and can share a worker
            last = self.last_loan[1]
            if last.running() and (last.submission.modules, last.lent) == (modules, lent):
                return last
        borrower = replace(code.submission, modules=modules)
        self.last_loan = code, StudentCode(borrower, code.course, self.launcher, lent, replaced, deepcopy(code.rescues))
        return self.last_loan[1]

    def whole_file(self, module: str, submission: Submission) -> Source:
        """Return a file of the solution, to lend. Its classes also answer to the student's letter case."""
        text = solution_source(self.course.assignment, module)
        ours = {name.lower(): name for name, shape in self.course.shapes.items() if shape.module == module}
        theirs = submission.modules[module].classes if module in submission.modules else set()
        text += "".join(f"\n{name} = {ours[name.lower()]}" for name in sorted(theirs) if name.lower() in ours)
        return Source(f"<reference {module}>", text.encode())


@cache
def lendable(part: Part, allowed: frozenset[Task]) -> str:
    """Return a module of the solution with only these tasks in it, so that a task is never lent itself."""
    from .source import with_stubs

    return with_stubs(
        solution_source(part.assignment, part.name), {task: task.id for task in part.tasks if task not in allowed}
    )
