"""The feedback page that staff hand back."""

from ...engine.model.report import Report
from ...engine.report.page import Rule, to_html


def feedback_page(report: Report) -> str:
    """Return a report's page, with any handout's rule for each task that is not passed."""
    wanted = [task.task for task in report.tasks if task.status != "passed"]
    if not wanted or not report.course.assignment.handout.is_dir():
        return to_html(report)
    from .excerpts import excerpts  # it takes a while, and full marks need none of it

    return to_html(report, {id: Rule(html) for id, html in excerpts(wanted).items()})
