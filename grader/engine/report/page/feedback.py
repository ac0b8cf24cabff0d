"""The report as one web page that needs no other file. It is made at home too, so it uses no template library.

Text reaches the page only through `escape`, `code` or `prose`.
"""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from hashlib import sha256
from html import escape
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ...model.report import CheckReport, Report, TaskReport
from ..answer_words import compared
from ..harmless import harmless_line
from ..listing import Listing, listings_for, trace_of
from ..notes import attention_of
from ..outcome_words import advice_on, message_for, smaller_lines
from ..summary import WORDS, caveat_of, first_step, other_notes, repeated_error, subject_of, total_of, why_blocked
from .stepper import stepper

HERE = Path(__file__).parent
GRADE_PLACE = "<!-- the student's name and final grade -->"  # `grader class` fills it in
SIGNS = {"passed": "✓", "todo": "○", "blocked": "–"}  # anything else is a cross
BREAKABLE = re.compile(r"(?<=[^\W_][._/])(?=\w)")  # where a long name may go on to the next line
BETWEEN_NAMES = re.compile(r"(?<=[.(])(?=[^\W\d])")  # and where a line of code may
LONGEST_LINE = 200  # characters of the student's code
MARKS = {"error": "it failed on line {}", "stub": "your code goes in place of line {}"}
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
FRAME = """<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
</head>
<body>
<main>
{body}
</main>{script}
</body>
</html>
"""


class Rule(NamedTuple):
    """What the handout says of one task."""

    html: str  # its rule and example, written by staff
    link: str = ""  # to it in the handout, where that lies beside the page


def to_html(report: Report, rules: Mapping[str, Rule] | None = None, home: str = "") -> str:
    """Return the feedback page. `rules` are by task id, and `home` is markup for the top of a student's own copy."""
    title, (left_out, total) = escape(harmless_line(report.course.title)), total_of(report)
    body = [f"<h1>{title}</h1>", GRADE_PLACE, f'<p class="score">{total}</p>']
    body += [f'<p class="note flagged"><strong>Note:</strong> {prose(note)}</p>' for note in attention_of(report)]
    if step := first_step(report, "below"):
        link = code(step.subject) if step.by_note else f'<a href="#{escape(step.task.id)}">{code(step.subject)}</a>'
        body.append(f'<p class="first-step">Start with {link}: {prose(step.advice)}</p>')
    for note in filter(None, [left_out, *other_notes(report), caveat_of(report)]):
        body.append(f'<p class="note">{prose(note)}</p>')
    body += [home, table(report)]
    for task in report.tasks:
        if task.status != "passed":
            body.append(section(task, report, (rules or {}).get(task.id)))
    title += f": {report.score}/{report.max_score}"
    script, policy = stepping() if any(map(trace_of, report.tasks)) else ("", POLICY)
    return FRAME.format(title=title, style=styles(), body="\n".join(body), script=script, policy=policy)


@cache
def stepping() -> tuple[str, str]:
    """Return the page's one script, and the policy that allows no other."""
    script = (HERE / "stepper.js").read_text("utf-8")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    return f"\n<script>{script}</script>", f"{POLICY}; script-src 'sha256-{digest}'"


@cache
def styles() -> str:
    """Return the page's CSS."""
    return "".join((HERE / name).read_text("utf-8") for name in ("../page_base.css", "feedback.css"))


def code(name: str) -> str:
    """Return a task's or a file's name, which breaks only between its words."""
    return f"<code>{BREAKABLE.sub('<wbr>', escape(name))}</code>"


def status_of(status: str) -> str:
    """Return a status as a sign and a word, so that it does not rest on colour."""
    sign = f'<span aria-hidden="true">{SIGNS.get(status, "✗")}</span>'
    return f'<span class="status {status}">{sign} {WORDS.get(status, status)}</span>'


def table(report: Report) -> str:
    """Return a row for each task, under its part. One that is not passed links to its section."""
    rows = [
        '<table class="tasks"><thead><tr><th scope="col">Task</th>',
        '<th scope="col" class="number">Points</th><th scope="col">Result</th></tr></thead>',
    ]
    for part, tasks in groupby(report.tasks, lambda task: task.part):
        rows.append(f'<tbody><tr><th scope="rowgroup" colspan="3">{escape(part)}</th></tr>')
        for task in tasks:
            name = code(task.id) if task.status == "passed" else f'<a href="#{escape(task.id)}">{code(task.id)}</a>'
            if task.status == "blocked":
                name += f'<br><span class="faint">{escape(why_blocked(task))}</span>'
            points = f'<td class="number">{task.score}/{task.max_score}</td>'
            rows.append(f'<tr><th scope="row">{name}</th>{points}<td>{status_of(task.status)}</td></tr>')
        rows.append("</tbody>")
    return "\n".join([*rows, "</table>"])


def section(task: TaskReport, report: Report, rule: Rule | None) -> str:
    """Return all that is needed to mend a task: its first failure, the student's code, the rule, and its other checks.

    Nothing starts closed, since browsers do not print what is.
    """
    worst, subject, repeated = task.worst, subject_of(task), repeated_error(task, report)
    opening = [f'<h2>{code(task.id)} <span class="faint number">{task.score}/{task.max_score}</span></h2>']
    if subject != task.id:
        opening.append(f"<p>This task could not be tried. The trouble is with {code(subject)} as a whole.</p>")
    if worst.hint:
        opening.append(f'<p class="hint"><strong>Hint:</strong> {prose(worst.hint)}</p>')
    tried = task.status not in ("todo", "blocked") and subject == task.id
    if repeated:
        opening += [check_line(worst), in_lines(repeated)]
    else:
        opening.append(check_in_full(worst, task) if tried else message(worst))
    parts = [f'<section id="{escape(task.id)}">', on_one_sheet(opening), "" if repeated else clues_of(worst)]
    listings = "\n".join(map(quotation, listings_for(task, report)))
    if trace_of(task):
        parts.append(stepper(worst.outcome, listings, report))
    elif listings:
        parts.append(on_one_sheet(["<h3>Your code</h3>", listings]))
    if rule:
        link = f' <a class="more" href="{escape(rule.link)}">Open it in the handout</a>' if rule.link else ""
        parts.append(f'<h3>What the handout asks{link}</h3>\n<div class="rule">{rule.html}</div>')
    others = [check for check in task.checks if check is not worst]
    if others and (tried or any(check.status != task.status for check in others)) and subject == task.id:
        parts.append("<h3>Its other checks</h3>")
        parts += [check_line(check) if repeats(check, worst) else check_in_full(check, task) for check in others]
    return "\n".join([*parts, "</section>"])


def clues_of(check: CheckReport) -> str:
    """Return the line to look at, the smaller call, and what its run shows."""
    if not (clues := check.outcome.clues):
        return ""
    parts = []
    if pointer := clues.pointer:
        place = f"<strong>Look at line {pointer.line}</strong> of {code(harmless_line(pointer.file))}"
        parts += [f"<p>{place}: <code>{escape(harmless_line(pointer.code))}</code></p>", f"<p>{pointer.question}</p>"]
    if clues.smaller:
        heading, *lines = smaller_lines(clues.smaller)
        parts += [f"<p>{heading}</p>", in_lines("\n".join(lines))]
    parts += [f"<p>{escape(harmless_line(fact))}</p>" for fact in clues.facts]
    return f'<div class="clue whole">{"".join(parts)}</div>' if parts else ""


def on_one_sheet(parts: list[str]) -> str:
    """Return markup that is not split across printed pages. Firefox has no other way to keep a heading attached."""
    return "\n".join(['<div class="whole">', *parts, "</div>"])


def repeats(check: CheckReport, first: CheckReport) -> bool:
    """Return whether a check has nothing to add to the first failure: it passes, or ends in the very same error."""
    fault = check.outcome.fault
    if check.status == "passed":
        return check.score == check.max_score
    is_same = replace(check.outcome, clues=None) == replace(first.outcome, clues=None)
    return is_same or (fault is not None and fault == first.outcome.fault)


def message(check: CheckReport) -> str:
    """Return a check's message. Backticks mark code in its advice; anywhere else they may be the student's own."""
    advice = advice_on(check.outcome)
    return in_lines(message_for(check)).replace(escape(advice), prose(advice))


def in_lines(text: str) -> str:
    """Return text with a block for each line, so that one which wraps is not taken for two. A call stands out."""
    tagged = [("kbd" if line.startswith(">>> ") else "span", line) for line in text.splitlines()]
    lines = "".join(f"<{tag}>{escape(line)}\n</{tag}>" for tag, line in tagged)
    return f'<pre class="message">{lines}</pre>'


def prose(sentence: str) -> str:
    """Return a sentence as markup, with what it has between backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(sentence))


def check_line(check: CheckReport) -> str:
    """Return a check's status, title and points."""
    points = f'<span class="faint number">{check.score}/{check.max_score}</span>'
    return f'<p class="check">{status_of(check.status)} {escape(check.title)} {points}</p>'


def check_in_full(check: CheckReport, task: TaskReport) -> str:
    """Return a check's line, its message and any drawing."""
    draw, answers, call = task.task.drawing, compared(check.outcome), check.outcome.call
    figure = draw(call, *answers) if draw and answers and call else ""
    return f'<div class="failure">{check_line(check)}\n{message(check)}{figure}</div>'


def quotation(listing: Listing) -> str:
    """Return some of the student's lines, with their numbers. Those that led to the error are marked."""
    lines = listing.lines()
    margin = min((len(text) - len(text.lstrip()) for _, text in lines if text.strip()), default=0)
    rows = []
    for number, text in lines:
        tag = "mark" if number in listing.marked else "span"
        shown = harmless_line(text[margin:].rstrip(), LONGEST_LINE)
        indent = min(len(shown) - len(shown.lstrip()), 24)  # a line that wraps goes on under its own start
        markup = BETWEEN_NAMES.sub("<wbr>", escape(shown))
        suspect = ' class="suspect"' if number == listing.suspect else ""
        rows.append(f'<{tag} data-line="{number}"{suspect} style="--indent:{indent + 2}ch">{markup}\n</{tag}>')
    caption = code(harmless_line(listing.source.name, LONGEST_LINE))
    if listing.marked:
        caption += ": " + MARKS[listing.why].format(" and ".join(map(str, sorted(listing.marked))))
    if lines and len(lines) <= listing.last - listing.first:
        caption += f" (lines {lines[0][0]} to {lines[-1][0]} of a longer function)"
    named = f'class="listing {listing.why}" data-file="{escape(harmless_line(listing.source.name, LONGEST_LINE))}"'
    return f'<div {named}><p class="faint">{caption}</p><pre>{"".join(rows)}</pre></div>'
