"""Turn NAME.in, with any NAME.out, into a check of a program."""

import re
from itertools import chain
from pathlib import Path

from ...cases import Exits, Prints
from ...engine.model.errors import UsageError
from ...engine.model.reply import Reply
from ...engine.report.fault_words import fault_sentence
from ...rubric import Case, Task
from ..key.answer_key import AnswerKey
from ..key.solution import solution_source, solution_with, text_in

CHECK = """

@program.check(1, [{case}])
def test_{name}(answers: Answers) -> None:
    {title!r}
    answers.must_match()
"""
# NAME.out may hold the prompts, as `python fuel.py < NAME.in` gives them, and the typed lines, as a terminal does.
RECORDER = """import builtins
def recorded(prompt="", read=builtins.input):
    print(prompt, end="")
    line = read()
    print(end=line + "\\n" if {echoes} else "")
    return line
exec({source!r}, {{"__name__": "__main__", "input": recorded}})
"""


class Runs:
    """The solution of one program: as it is, and as it looks when its prompts are recorded too."""

    def __init__(self, program: Task, key: AnswerKey) -> None:
        self.program, self.key = program, key
        source = solution_source(program.part.assignment, program.part.name)
        self.versions = [source, *(RECORDER.format(source=source, echoes=echoes) for echoes in (False, True))]
        self.names: list[str] = []

    def reply(self, source: str, lines: list[str]) -> Reply:
        """Return what a version of the program does with some typed lines."""
        part = self.program.part
        code = self.key.trusted(solution_with(self.key.course, {part.name: source}))
        return code.answer(self.program, [Case(self.program(*lines), Prints(""))], code.clock(part))[0]

    def check_of(self, path: Path) -> str:
        """Return the text of a run's check. Raise UsageError, with the cure, if the solution would not pass it."""
        lines, out = text_in(path).splitlines(), path.with_suffix(".out")
        reply = self.reply(self.versions[0], lines)
        if reply.fault and not Exits(0).excuses(reply.fault):
            raise UsageError(f"The solution fails it: {fault_sentence(reply.fault)} Mend the one that is wrong.")
        answers = []
        if out.is_file():
            expected = Prints(text_in(out).rstrip())
            replies = chain([reply], (self.reply(version, lines) for version in self.versions[1:]))
            if not any(expected.accepts(Prints(each.printed.rstrip())) for each in replies):
                line = (expected.first_wrong_line(reply.printed.rstrip()) or 0) + 1
                cure = f"Mend the one that is wrong, or delete {out.name} to take what the solution prints."
                raise UsageError(f"Line {line} of {out.name} is not what the solution prints. {cure}")
            status = Exits(0).seen(self.program(), reply).value
            answers = [f"prints({reply.printed!r})", *([f"exits({status})"] if status else [])]
        call = f"program({', '.join(map(repr, lines))})"
        self.names.append(re.sub(r"\W", "_", path.stem))
        name = self.names[-1] + "_" * (self.names.count(self.names[-1]) - 1)
        case = f"({', '.join([call, *answers])})" if answers else call
        return CHECK.format(case=case, name=name, title=f"The run {path.stem}")
