"""The official run's key: the solution's answers, generated cases, hints, and code to lend."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial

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
from ...engine.running.wire import why_it_cannot_cross
from ...rubric import Case, Check, Task
from .answer_tables import WrittenAnswers
from .generate import generate, generator_error
from .mistakes import known_mistakes
from .reference import NoAnswer, Reference, Tried
from .solution import solution_source, solution_with
from .source import lendable

PROBES = 4  # generated calls a check, beside its written ones, that tell mistakes apart


class AnswerKey(Key):
    """Works everything out when it is first wanted, and keeps it for the next submission."""

    def __init__(self, course: Course, launcher: Launcher, public: bool = False) -> None:
        super().__init__(course, public=public)
        # A course's tighter limits do not bind code of our own.
        limits = {name: max(value, getattr(Limits, name)) for name, value in vars(course.limits).items()}
        own_course = replace(course, limits=Limits(**limits), rescue=False, show_generated=True)
        self.solution = Reference(solution_with(course), own_course, launcher)
        self.written: dict[Check, Tried] = {}
        self.cases: dict[Check, list[Case]] = {}
        self.proven: set[Check] = set()
        self.written_answers: dict[Task, WrittenAnswers] = {}
        self.smaller_cases: dict[Call, list[Case]] = {}
        self.last_loan: tuple[StudentCode, StudentCode] | None = None  # without it, and with it

    def without_proof(self) -> "AnswerKey":
        """Take the checks as proven, for a caller that grades the solution itself."""
        self.proven = {check for task in self.course.uses for check in task.checks}
        return self

    def trusted(self, submission: Submission) -> StudentCode:
        """Return code of our own, which runs as the solution does."""
        return StudentCode(submission, self.solution.course, self.solution.launcher)

    def prepare(self, checks: list[Check]) -> None:
        for check in checks:
            if check not in self.cases:
                self.written[check] = self.answer_written(check)
                count = 0 if self.public else check.generated
                self.cases[check] = self.answer_generated(check, self.course.seed, count)

    def prove(self, checks: list[Check], run_check: RunCheck) -> None:
        self.prepare(checks)
        for check in [check for check in checks if check not in self.proven]:
            answers = Answers(check, self.solution, partial(self.generated, check))
            if failure := run_check(check, answers):
                why = " ".join(message_of(replace(failure.outcome, printed="")).split())
                raise UsageError(f"{check.place}: the solution fails {check.id}, so no score is given. {why}")
            self.proven.add(check)
        for task in dict.fromkeys(check.task for check in checks):
            for word in self.solution.unused(task):
                why = f"{task.id} must be done with {word}, which no case makes the solution use."
                raise UsageError(f"{task.place}: {why}")

    def generated(self, check: Check) -> list[Case]:
        return self.cases.get(check, [])

    def answer_written(self, check: Check) -> Tried:
        """Give the solution's answers to those of a check's cases that have none."""
        for number, case in enumerate(check.cases, 1):
            if problem := why_it_cannot_cross(case.call.arguments) or why_it_cannot_cross(case.expected):
                raise UsageError(f"{check.place}: case {number} of this check: {problem}.")
        try:
            tried = self.solution.solve(check.task, check.cases, [])
        except NoAnswer as problem:
            raise UsageError(f"{check.place}: this check has the case {problem}") from None
        if len(tried) < len(check.cases):  # the worker has ended, as the proof will say
            return [(case, Reply()) for case in check.cases]
        check.cases[:] = [case for case, _ in tried]
        return tried

    def answer_generated(self, check: Check, seed: int | str, count: int) -> list[Case]:
        """Return some of a generator's cases, with the solution's answers."""
        cases = generate(check, seed, count)
        try:
            return [case for case, _ in self.solution.solve(check.task, cases, self.written[check])]
        except NoAnswer as problem:
            raise generator_error(check, f"makes {problem}") from None

    def reference(self) -> StudentCode:
        return self.solution

    def smaller(self, check: Check, case: Case) -> list[Case]:
        from .smaller import SECONDS, smaller_calls  # right work needs none of it

        if self.public or not self.course.show_generated:
            return []
        if case.call not in self.smaller_cases:
            others = [other for each in check.task.checks for other in each.cases + self.generated(each)]
            calls = smaller_calls(check, case.call, [other.call for other in others])
            tried = self.solution.solve_some(check.task, calls, self.written[check], SECONDS)
            self.smaller_cases[case.call] = [each for each, reply in tried if not reply.fault]
        return self.smaller_cases[case.call]

    def hint_table(self, task: Task) -> HintTable:
        if task.id in self.hint_tables:
            return self.hint_tables[task.id]
        checks = [check for check in task.checks if check.cases and not check.by_laws]
        self.prepare(checks)
        table = HintTable([], [])
        for check in checks:
            probes = self.answer_generated(check, "hints", min(PROBES, check.generated))
            table.probes.append(check.cases + probes)
        wrong = self.trusted(self.solution.submission)
        for mistake in known_mistakes(task):
            with suppress(LookupError):  # it no longer fits the solution; the audit says so
                wrong.swap(solution_with(self.course, {task.part.name: mistake.source()}))
                answers = [[] if each.fault else [each.value] for each in table.examine(wrong, task)]
                if len(answers) == sum(map(len, table.probes)):
                    table.mistakes.append(Symptoms(mistake.name, mistake.hint, answers, mistake.raises))
        return self.hint_tables.setdefault(task.id, table)

    def doubts(self, code: StudentCode, passed: list[Task]) -> list[Note]:
        notes = []
        for task in passed:
            if not self.public and not any(map(self.generated, task.checks)):
                if task not in self.written_answers:
                    self.written_answers[task] = WrittenAnswers(task, self.written, self.solution)
                if call := self.written_answers[task].sign_of_a_table(code):
                    notes.append(Note("answer_table", task=task.id, call=f"{call!r:.200}"))
        return notes

    def lend(self, code: StudentCode, task: Task, loan: Loan) -> StudentCode:
        theirs = code.submission.modules
        modules = theirs | {name: self.whole_file(name, theirs.get(name)) for name in loan.files}
        replaced = {name: theirs[name].name if name in theirs else "" for name in loan.files}
        allowed = frozenset({*self.course.uses[task], *loan.tasks})
        lent = {}
        for module in {used.part.name for used in loan.tasks} - loan.files:
            targets = [used.target for used in loan.tasks if used.part.name == module]
            lent[module] = (lendable(self.course.part(module), allowed), targets)
        if self.last_loan and self.last_loan[0] is code:  # several tasks often need the same
            last = self.last_loan[1]
            if last.running() and (last.submission.modules, last.lent) == (modules, lent):
                return last
        submission, rescues = replace(code.submission, modules=modules), deepcopy(code.rescues)
        borrower = StudentCode(submission, code.course, code.launcher, lent, replaced, rescues)
        self.last_loan = code, borrower
        return borrower

    def whole_file(self, module: str, theirs: Source | None) -> Source:
        """Return a file of the solution, whose classes also answer to the student's letter case."""
        text = solution_source(self.course.assignment, module)
        ours = {name.lower(): name for name, shape in self.course.shapes.items() if shape.module == module}
        their_classes = sorted(Candidate(module, theirs.data).classes) if theirs else []
        for name in their_classes:
            if name.lower() in ours:
                text += f"\n{name} = {ours[name.lower()]}"
        return Source(f"<reference {module}>", text.encode())
