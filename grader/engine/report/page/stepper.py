"""A trace as a table, beside the student's code. stepper.js goes through its rows one at a time."""

from html import escape

from ...advice.clues import Step
from ...model.outcome import Outcome
from ...model.report import Report
from ..harmless import harmless_line
from ..listing import lines_of, source_named

WAYS = {"true": "The condition is true.", "false": "The condition is false.", "ended": "There are no more items."}
FRAME = """<h3>Your code, step by step on {which}</h3>
<div class="trace">
<div class="beside">
<div>{listings}</div>
<div class="stepper" role="group" aria-label="Step through your code">
<div class="controls"><button type="button" value="-1">Back</button>
<input type="range" min="0" max="{last}" value="0" aria-label="Step"><button type="button" value="1">Next</button></div>
<div class="step" tabindex="0"><div aria-live="polite"></div><dl></dl></div>
</div>
</div>
<label class="all"><input type="checkbox"> Show all the steps as a table</label>
<table class="steps"><caption>What each line did</caption>
<thead><tr><th scope="col">Line</th><th scope="col">Code</th><th scope="col">What happened</th></tr></thead>
<tbody>
{rows}
</tbody></table>
</div>"""


def stepper(outcome: Outcome, listings: str, report: Report) -> str:
    """Return some listings, and the steps that a call took through them."""
    clues, first = outcome.clues, "that call" if outcome.call else "that test"
    which = "the smaller call" if clues.smaller else first
    rows = [row(step, report, is_cut=clues.stopped and step is clues.trace[-1]) for step in clues.trace]
    return FRAME.format(which=which, listings=listings, last=len(rows) - 1, rows="\n".join(rows))


def row(step: Step, report: Report, is_cut: bool) -> str:
    """Return one step."""
    source = source_named(step.file, report)
    text = "".join(lines_of(source)[step.line - 1 : step.line]).strip() if source else ""
    variables = [
        f'<code class="change"><b>{safe(name)}</b> = <span>{safe(value)}</span></code>'
        for name, value in step.changed.items()
    ]
    before = [f"{safe(step.called)} starts."] if step.called else []
    after = [
        WAYS.get(step.way),
        step.returned and f"It returns <code>{safe(step.returned)}</code>",
        step.raised and f"It raises {safe(step.raised)}.",
        is_cut and "It goes on, but the steps that are shown end here.",
    ]
    place = f'data-file="{safe(step.file)}" data-line="{step.line}"'
    if step.folded:
        place, text, before = "", "", [f"{step.folded:,} steps are left out here. After them:"]
    words = [*(f"<p>{each}</p>" for each in before), *variables, *(f"<p>{each}</p>" for each in after if each)]
    fresh = " data-fresh" if step.called or step.folded else ""
    cells = f'<th scope="row">{"…" if step.folded else step.line}</th><td><code>{safe(text)}</code></td>'
    return f'<tr {place} data-depth="{step.depth}"{fresh}>{cells}<td>{"".join(words)}</td></tr>'


def safe(text: str) -> str:
    """Return a student's text as markup."""
    return escape(harmless_line(text, 200))
