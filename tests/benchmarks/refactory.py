"""Grade real beginners' work, and hold the verdicts against the labels of the people who collected it.

    python tests/benchmarks/refactory.py DATA --out DIR

DATA is the unpacked Refactory data set (Hu, Ahmed, Mechtaev, Leong and Roychoudhury, ASE 2019;
github.com/githubhuyang/refactory), which holds question_1 to question_5. Each becomes an assignment with the
instructor's own tests and solution, and no known mistake or generator, and is graded by `grader class`.
DIR keeps the assignments and results, with disagreements.txt and sample.txt to read.
"""

import argparse
import ast
import csv
import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

KIT = Path(__file__).resolve().parents[2]
# The fifth exercise forbids these in its text, and the labels of the fourth follow the same rule.
FORBIDDEN = {"question_4": ["sort", "sorted"], "question_5": ["sort", "sorted"]}
SAMPLE = 50
CHECK = '''

@{name}.check(1, [
{cases}
])
def test_{name}(answers: Answers) -> None:
    """The instructor's tests."""
    answers.must_match()
'''


@dataclass
class Attempt:
    """One submission, its label and its report."""

    path: Path
    report: dict

    @property
    def labelled_right(self):
        return self.path.parent.name == "correct"

    @property
    def full_marks(self):
        return self.report["score"] == self.report["max_score"]

    @property
    def failed(self):
        return [check for task in self.report["tasks"] for check in task["checks"] if check["status"] != "passed"]

    @property
    def helped(self):
        return any(check["hint"] or check["advice"] for check in self.failed)

    def __str__(self):
        lines = [f"===== {self.path.name}", self.path.read_text(encoding="utf-8").strip(), *self.report["attention"]]
        for check in self.failed:
            lines += [f"--- {check['id']}", check["message"]]
            if check["hint"]:
                lines.append(f"Hint: {check['hint']}")
        return "\n".join(lines) + "\n\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def preamble(question):
    """Return the code that the course ran before each submission."""
    path = question / "code" / "global.py"
    return path.read_text(encoding="utf-8").strip() + "\n" if path.exists() else ""


def write_assignment(question, folder):
    """Write an exercise as an assignment: a task for each function that the tests call."""
    cases = {}
    for test in sorted(question.glob("ans/input_*")):
        call, answer = (path.read_text().strip() for path in (test, test.with_name(test.name.replace("in", "out", 1))))
        cases.setdefault(ast.parse(call, mode="eval").body.func.id, []).append(f"    ({call}, {answer}),")
    checks = f'from grader import Answers, Part\n{preamble(question)}\nPART = Part("work", "Work")\n'
    for index, name in enumerate(cases):
        uses = [f"work.{earlier}" for earlier in list(cases)[:index]]
        options = f"uses={uses}, may_change=True, exact_types=True, forbid={FORBIDDEN.get(question.name, [])}"
        checks += f'{name} = PART.task("work.{name}", {options})\n'
    checks += "".join(CHECK.format(name=name, cases="\n".join(lines)) for name, lines in cases.items())
    write(folder / "checks/test_work.py", checks)
    stated = f'ASSIGNMENT = Assignment("{question.name}", package="lab", parts=["work"])'
    write(folder / "checks/__init__.py", f"from grader import Assignment\n\n{stated}\n")
    reference = next(question.glob("code/reference/*.py")).read_text(encoding="utf-8")
    write(folder / "solution/lab/work.py", preamble(question) + reference)


def grade(question, folder, every):
    """Grade an exercise's submissions as a class, and return them."""
    write_assignment(question, folder / "assignment")
    paths = [path for label in ("correct", "wrong") for path in sorted(question.glob(f"code/{label}/*.py"))[::every]]
    for path in paths:
        write(folder / "class" / path.stem / "work.py", preamble(question) + path.read_text(encoding="utf-8"))
    command = ["class", folder / "class", "--assignment", folder / "assignment", "--out", folder / "results"]
    done = subprocess.run([sys.executable, "-m", "grader", *command], cwd=KIT, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stdout + done.stderr)
    reports = {path: folder / "results/students" / path.stem / "report.json" for path in paths}
    if missing := [path.name for path, report in reports.items() if not report.exists()]:
        sys.exit(f"The grader gave no score to {', '.join(missing)}")
    return [Attempt(path, json.loads(report.read_text(encoding="utf-8"))) for path, report in reports.items()]


def groups_for_half(folder, wrong):
    """Return how few groups of groups.csv take in half of the wrong attempts, choosing the largest each time."""
    groups = {}
    with (folder / "results/groups.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            groups.setdefault(row["group"], set()).add(row["id"])
    left, count = {attempt.path.stem for attempt in wrong}, 0
    while len(left) > len(wrong) / 2:
        largest = max(groups.values(), key=lambda members: len(members & left), default=set())
        if not largest & left:
            return "none do"
        left, count = left - largest, count + 1
    return count


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a folder that is not there yet")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="grade only each Nth submission")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="chooses the sample to read")
    options = parser.parse_args()
    questions = sorted(options.data.resolve().glob("question_*"))
    if not questions or options.out.exists():
        parser.error("DATA must hold question_1 and the others, and DIR must be new")
    attempts = []
    print("| Exercise | Submissions | Agree | Wrong | With a hint or advice | Groups that hold half of the wrong |")
    print("|---|--:|--:|--:|--:|--:|")
    for question in questions:
        folder = options.out.resolve() / question.name
        graded = grade(question, folder, options.every)
        wrong = [attempt for attempt in graded if not attempt.labelled_right]
        agree = sum(attempt.full_marks == attempt.labelled_right for attempt in graded)
        helped = sum(attempt.helped for attempt in wrong)
        row = [question.name, len(graded), agree, len(wrong), helped, groups_for_half(folder, wrong)]
        print(f"| {' | '.join(map(str, row))} |", flush=True)
        attempts += graded

    differing = [attempt for attempt in attempts if attempt.full_marks != attempt.labelled_right]
    wrong = [attempt for attempt in attempts if not attempt.labelled_right]
    helped = [attempt for attempt in wrong if attempt.helped]
    sample = random.Random(options.seed).sample(helped, min(SAMPLE, len(helped)))
    write(options.out / "disagreements.txt", "".join(map(str, differing)))
    write(options.out / "sample.txt", "".join(map(str, sample)))
    agreement, help_rate = 1 - len(differing) / len(attempts), len(helped) / len(wrong)
    print(f"\nAgreement: {agreement:.2%} of {len(attempts)}; the goal is 99.5%.")
    print(f"Disagreements, by label: {dict(Counter(attempt.path.parent.name for attempt in differing))}")
    print(f"A hint or advice: {help_rate:.1%} of {len(wrong)} wrong submissions; the goal is half.")
    return 0 if agreement >= 0.995 and help_rate >= 0.5 else 1


if __name__ == "__main__":
    sys.exit(main())
