"""The feedback page."""

from .feedback import GRADE_PLACE, Rule, to_html

__all__ = ["GRADE_PLACE", "Rule", "to_html"]
