"""Grade real beginners' work, and hold the verdicts against the labels of the people who collected it.

    python tests/benchmarks/refactory.py DATA --out DIR

DATA is the unpacked Refactory data set (Hu, Ahmed, Mechtaev, Leong and Roychoudhury, ASE 2019;
github.com/githubhuyang/refactory), which holds question_1 to question_5. Each becomes an assignment with the
instructor's own tests and solution, and no known mistake or generator, and is graded by `grader class`.
DIR keeps the assignments and results, with disagreements.txt, and sample.txt: the feedback on 60 wrong attempts, for a
reader to label as naming the cause, giving a true clue, giving only the failing call, or misleading.
"""

import argparse
import ast
import csv
import json
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

KIT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(KIT))

from grader.engine.front.judge import with_session  # noqa: E402
from grader.engine.intake.submission import read_submission  # noqa: E402
from grader.engine.running.launcher import Launcher, Worker  # noqa: E402
from grader.tools.key.answer_key import AnswerKey  # noqa: E402
from grader.tools.settings.config import load_course  # noqa: E402

# The fifth exercise forbids these in its text, and the labels of the fourth follow the same rule.
FORBIDDEN = {"question_4": ["sort", "sorted"], "question_5": ["sort", "sorted"]}
SAMPLE = 60
TIMED = 150  # wrong attempts, each graded with the clues and without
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
    text: str  # as it was graded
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
    def wrong_answers(self):
        return [check for check in self.failed if check["status"] == "failed" and check["case"]]

    def __str__(self):
        code = [f"{number:3} {line}" for number, line in enumerate(self.text.splitlines(), 1) if line.strip()]
        lines = [f"===== {self.path.name}", *code, *self.report["attention"]]
        for check in self.failed:
            hint = check["hint"] and f"Hint: {check['hint']}"
            lines += filter(None, [f"--- {check['id']}", check["message"], hint, check["clues"]])
            lines += ["On the page, step by step:", *map(step_in_words, check["trace"])] if check["trace"] else []
        return "\n".join(lines) + "\n\n"


def step_in_words(step):
    said = [f"{key}: {step[key]}" for key in ("folded", "way", "returned", "raised") if key in step]
    return f"  line {step['line']}  " + "; ".join([*map(" = ".join, step["changed"].items()), *said])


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
    texts = {path: preamble(question) + path.read_text(encoding="utf-8") for path in paths}
    for path in paths:
        write(folder / "class" / path.stem / "work.py", texts[path])
    command = ["class", folder / "class", "--assignment", folder / "assignment", "--out", folder / "results"]
    done = subprocess.run([sys.executable, "-m", "grader", *command], cwd=KIT, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stdout + done.stderr)
    reports = {path: folder / "results/students" / path.stem / "report.json" for path in paths}
    if missing := [path.name for path, report in reports.items() if not report.exists()]:
        sys.exit(f"The grader gave no score to {', '.join(missing)}")
    return [Attempt(path, texts[path], json.loads(report.read_bytes())) for path, report in reports.items()]


def seconds_for_clues(folder, attempts):
    """Return the CPU time that the clues add to each failing task of some attempts, in the judge and its workers."""
    course, workers, added = load_course(assignment=folder / "assignment"), [], []
    stop = Worker.stop

    def stop_and_count(worker):
        if worker.status is None:
            workers.append(int(Path(f"/proc/{worker.pid}/schedstat").read_text().split()[0]) / 1e9)
        return stop(worker)

    def seconds(session, attempt, with_clues):
        session.key.gives_clues, began = with_clues, time.process_time() + sum(workers)
        session.grade(read_submission(folder / "class" / attempt.path.stem, course))
        return time.process_time() + sum(workers) - began

    def time_each(session):
        seconds(session, attempts[0], False)
        for attempt in attempts:
            traced = sum(bool(check["trace"]) for check in attempt.failed)
            added.extend([(seconds(session, attempt, True) - seconds(session, attempt, False)) / traced] * traced)

    with Launcher() as launcher, patch.object(Worker, "stop", stop_and_count):
        with_session(AnswerKey(course, launcher), launcher, time_each)
    return added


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
    attempts, seconds = [], []
    print("| Exercise | Submissions | Agree | Wrong | Wrong answers | With a pointer | Groups for half of the wrong |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for question in questions:
        folder = options.out.resolve() / question.name
        graded = grade(question, folder, options.every)
        wrong = [attempt for attempt in graded if not attempt.labelled_right]
        agree = sum(attempt.full_marks == attempt.labelled_right for attempt in graded)
        answers = [check for attempt in wrong for check in attempt.wrong_answers]
        pointed = sum(bool(check["suspect"]) for check in answers)
        row = [question.name, len(graded), agree, len(wrong), len(answers), pointed, groups_for_half(folder, wrong)]
        print(f"| {' | '.join(map(str, row))} |", flush=True)
        traced = [attempt for attempt in wrong if any(check["trace"] for check in attempt.failed)]
        seconds += seconds_for_clues(folder, traced[: TIMED // len(questions)]) if traced else []
        attempts += graded

    differing = [attempt for attempt in attempts if attempt.full_marks != attempt.labelled_right]
    wrong = [attempt for attempt in attempts if not attempt.labelled_right]
    sample = random.Random(options.seed).sample(wrong, min(SAMPLE, len(wrong)))
    write(options.out / "disagreements.txt", "".join(map(str, differing)))
    write(options.out / "sample.txt", "".join(map(str, sample)))
    agreement, median = 1 - len(differing) / len(attempts), statistics.median(seconds)
    answers = [check for attempt in wrong for check in attempt.wrong_answers]
    pointers, traces = (statistics.mean(bool(check[key]) for check in answers) for key in ("suspect", "trace"))
    print(f"\nAgreement: {agreement:.2%} of {len(attempts)}; the goal is 99.5%.")
    print(f"Disagreements, by label: {dict(Counter(attempt.path.parent.name for attempt in differing))}")
    print(f"Of {len(answers)} wrong answers, {pointers:.1%} have a pointer and {traces:.1%} a trace.")
    print("The goals are 35% and 90%.")
    print(f"The clues add {median * 1000:.0f} ms of CPU to a failing task, at the median; the goal is 150.")
    return 0 if agreement >= 0.995 and pointers >= 0.35 and traces >= 0.9 and median <= 0.15 else 1


if __name__ == "__main__":
    sys.exit(main())
