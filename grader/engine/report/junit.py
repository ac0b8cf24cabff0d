"""The report as JUnit XML, which GitLab and most CI systems show."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..model.report import Report
from .harmless import harmless_line
from .outcome_words import feedback_for


def to_junit(report: Report) -> str:
    """Return a suite for each task and a case for each check. Nothing is a skip: what has not passed has failed."""
    root = Element("testsuites", name=f"{harmless_line(report.course.title)}: {report.score}/{report.max_score}")
    for task in report.tasks:
        suite = SubElement(root, "testsuite", name=task.id)
        add_points(suite, task.score, task.max_score)
        for check in task.checks:
            case = SubElement(suite, "testcase", classname=task.id, name=check.title)
            add_points(case, check.score, check.max_score)
            if place := check.outcome.place:
                case.attrib.update(file=harmless_line(place.file), line=str(place.line))
            if check.status != "passed":
                tag = "error" if check.status in ("error", "timeout") else "failure"
                SubElement(case, tag, type=check.status, message=check.title).text = feedback_for(check)
    for group in (root, *root):
        for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            group.set(name, str(len(group.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def add_points(element: Element, score: float, max_score: float) -> None:
    """Give an element its points, as properties."""
    properties = SubElement(element, "properties")
    SubElement(properties, "property", name="score", value=str(score))
    SubElement(properties, "property", name="max_score", value=str(max_score))
