"""The official run's key: generated cases answered by the reference, known mistakes, and code to lend."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial

from ...answers import Answers
from ...calls import Call
from ...engine.advice.hints import HintTable, Symptoms
from ...engine.grading.key import Key, RunCheck
from ...engine.grading.loans import Loan
from ...engine.intake.source import Candidate
from ...engine.model.course import Course
from ...engine.model.errors import UsageError
from ...engine.model.note import Note
from ...engine.model.reply import Reply
from ...engine.model.settings import Limits
from ...engine.model.submission import Source, Submission
from ...engine.report.outcome_words import message_of
from ...engine.running.launcher import Launcher
from ...engine.running.student_code import StudentCode
from ...rubric import Case, Check, Part, Task
from .generate import generated_cases, generator_error
from .reference import NoAnswer, Reference, Tried, answered
from .solution import solution_source, solution_with
from .vetting import vet_cases

PROBES = 4  # generated calls a check, beside its written ones, that tell mistakes apart


class AnswerKey(Key):
    """Works everything out when it is first wanted, and keeps it for the next submission."""

    def __init__(self, course: Course, launcher: Launcher, public: bool = False) -> None:
        super().__init__(course, public=public)
        self.launcher = launcher
        self.own_course = replace(course, limits=at_least_the_usual(course.limits), rescue=False, show_generated=True)
        self.solution = Reference(solution_with(course), self.own_course, launcher)
        self.written: dict[Check, Tried] = {}
        self.cases: dict[Check, list[Case]] = {}
        self.proven: set[Check] = set()
        self.tested: dict[Task, Tried] = {}
        self.nearby: dict[Task, list[Case]] = {}
        self.smaller_cases: dict[Call, list[Case]] = {}
        self.last_loan: tuple[StudentCode, StudentCode] | None = None  # a student's code, without it and with it

    def trusted(self, submission: Submission) -> StudentCode:
        """Return code of our own, which a course's tighter limits do not bind."""
        return StudentCode(submission, self.own_course, self.launcher)

    def prepare(self, checks: list[Check]) -> None:
        for check in checks:
            if check not in self.written:
                self.answer_written(check)
            if check not in self.cases:
                count = 0 if self.public else check.generated
                self.cases[check] = self.answer_generated(check, self.course.seed, count)

    def prove(self, checks: list[Check], run_check: RunCheck) -> None:
        self.prepare(checks)
        for check in [check for check in checks if check not in self.proven]:
            if failure := run_check(check, Answers(check, self.solution, partial(self.generated, check))):
                message = " ".join(message_of(replace(failure.outcome, printed="")).split())
                raise UsageError(f"{check.place}: the solution fails {check.id}, so no score is given. {message}")
            self.proven.add(check)
        for task in dict.fromkeys(check.task for check in checks):
            if unused := self.solution.unused(task):
                raise UsageError(
                    f"{task.place}: {task.id} must be done with {unused[0]}, which no case makes the solution use."
                )

    def generated(self, check: Check) -> list[Case]:
        return self.cases.get(check, [])

    def answer_written(self, check: Check) -> None:
        """Give the solution's answers to those of a check's cases that have none, and note how many lines it reads."""
        vet_cases(check)
        tried = self.solution.attempt(check.task, check.cases, [])
        try:
            cases = [answered(case, reply, check.task, []) for case, reply in tried]
        except NoAnswer as problem:
            raise UsageError(f"{check.place}: this check has the case {problem}") from None
        if len(cases) == len(check.cases):  # or else the worker has ended, as the proof will say
            check.cases[:] = cases
        self.written[check] = self.keep(check.cases, tried)

    def answer_generated(self, check: Check, seed: int | str, count: int) -> list[Case]:
        """Return some of a generator's cases, with the solution's answers."""
        written = self.written[check] or [(case, Reply()) for case in check.cases]
        tried = self.solution.attempt(check.task, generated_cases(check, seed, count), written)
        try:
            cases = [answered(case, reply, check.task, written) for case, reply in tried]
        except NoAnswer as problem:
            raise generator_error(check, f"makes {problem}") from None
        self.keep(cases, tried)
        return cases

    def keep(self, cases: list[Case], tried: Tried) -> Tried:
        """Remember the solution's replies, so that its proof need not ask again. Return them beside the cases."""
        replies = [reply for _, reply in tried]
        if len(replies) != len(cases):
            return []
        self.solution.known[id(cases)] = cases, replies, self.solution.said
        return list(zip(cases, replies, strict=True))

    def reference(self) -> StudentCode:
        return self.solution

    def smaller(self, check: Check, case: Case) -> list[Case]:
        from .smaller import smaller_cases

        if self.public or not self.course.show_generated:
            return []
        if case.call not in self.smaller_cases:
            others = [other.call for each in check.task.checks for other in [*each.cases, *self.generated(each)]]
            self.smaller_cases[case.call] = smaller_cases(check, case, others, self.written[check], self.solution)
        return self.smaller_cases[case.call]

    def hint_table(self, task: Task) -> HintTable:
        from .mistakes import known_mistakes

        if task.id not in self.hint_tables:
            checks = [check for check in task.checks if check.cases and not check.by_laws]
            self.prepare(checks)
            extra = [self.answer_generated(check, "hints", min(PROBES, check.generated)) for check in checks]
            hint_table = HintTable([check.cases + cases for check, cases in zip(checks, extra, strict=True)], [])
            wrong = self.trusted(self.solution.submission)
            for mistake in known_mistakes(task):
                with suppress(LookupError):  # it no longer fits the solution; the audit says so
                    wrong.swap(solution_with(self.course, {task.part.name: mistake.source()}))
                    answers = [[] if each.fault else [each.value] for each in hint_table.examine(wrong, task)]
                    if len(answers) == sum(map(len, hint_table.probes)):
                        hint_table.mistakes.append(Symptoms(mistake.name, mistake.hint, answers, mistake.raises))
            self.hint_tables[task.id] = hint_table
        return self.hint_tables[task.id]

    def doubts(self, code: StudentCode, passed: list[Task]) -> list[Note]:
        exposed = [task for task in passed if not any(self.generated(check) for check in task.checks)]
        if self.public or not exposed:
            return []
        from .answer_tables import first_parting, holds_the_answers, nearby_cases, odd_literals

        notes = []
        for task in exposed:
            odd = odd_literals(code.submission, task)
            if odd and holds_the_answers(code.submission, task, [case for case, _ in self.known_calls(task)]):
                if task not in self.nearby:
                    self.nearby[task] = nearby_cases(task, self.known_calls(task), self.solution)
                if call := first_parting(code, task, self.nearby[task]):
                    notes.append(Note("answer_table", task=task.id, call=f"{call!r:.200}"))
        return notes

    def known_calls(self, task: Task) -> Tried:
        """Return the calls of a task whose answers students can read: in its tables, and in its plain tests."""
        if task not in self.tested and any(check.test for check in task.checks):
            from .tested_calls import tested_calls

            self.tested[task] = tested_calls(task, self.solution)
        written = [pair for check in task.checks if not check.by_laws for pair in self.written[check]]
        return written + self.tested.get(task, [])

    def lend(self, code: StudentCode, task: Task, loan: Loan) -> StudentCode:
        modules = code.submission.modules | {name: self.whole_file(name, code.submission) for name in loan.files}
        allowed = frozenset({*self.course.uses[task], *loan.tasks})
        lent = {}
        for module in {used.part.name for used in loan.tasks} - loan.files:
            targets = [used.target for used in loan.tasks if used.part.name == module]
            lent[module] = (lendable(self.course.part(module), allowed), targets)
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
        theirs = Candidate(module, submission.modules[module].data).classes if module in submission.modules else set()
        text += "".join(f"\n{name} = {ours[name.lower()]}" for name in sorted(theirs) if name.lower() in ours)
        return Source(f"<reference {module}>", text.encode())


def at_least_the_usual(limits: Limits) -> Limits:
    """Return the larger of a course's and the default, limit by limit."""
    return Limits(**{name: max(value, getattr(Limits(), name)) for name, value in vars(limits).items()})


@cache
def lendable(part: Part, allowed: frozenset[Task]) -> str:
    """Return a module of the solution with only these tasks in it, so that a task is never lent itself."""
    from .source import with_stubs

    kept_back = [task for task in part.tasks if task not in allowed or task.target.kind == "program"]
    constants = [task for task in kept_back if task.target.kind == "value"]  # a lent function may need them
    stubs = {task: task.id for task in kept_back if task not in constants}
    return with_stubs(solution_source(part.assignment, part.name), stubs)
