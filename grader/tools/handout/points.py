"""Points, as a handout and a starter state them."""

from ...engine.model.course import Course
from ...rubric import total

POINTS = r"(\d+(?:\.\d+)?) (?:bonus )?points?"


def part_points(course: Course, name: str) -> float:
    """Return what a part is worth, less its bonus tasks."""
    return total([course.points_of(task) for task in course.part(name).tasks if not task.bonus])


def in_words(points: float, bonus: bool = False) -> str:
    """Return such words as '1 point', '2.5 points' or '3 bonus points'."""
    return counted(total([points]), "bonus point" if bonus else "point")


def counted(number: float, noun: str) -> str:
    """Return a number of things."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"
