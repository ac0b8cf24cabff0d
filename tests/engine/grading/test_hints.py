"""A known mistake gets its question however it is written, and any other wrong answer gets none."""

import pytest
import shop
from commands import failing

# A body that is not the known mistake's own, and words of the hint that it should get.
KNOWN = [
    ("Item.cost", "total = self.count\ntotal += self.price\nreturn total", "Is the count added"),
    ("Item.cost", "return float(self.price)", "How many pieces"),
    ("Item.label", "return ' '.join(map(str, [self.count, self.name, 'at', self.price]))", "two decimals"),
    ("items.discounted", "return percent * 0.01 * amount", "what is left"),
    ("Order.is_within", "return not self.total() >= budget", "just enough"),
    ("Order.total", "return self.item.price * self.item.count", "Who pays the postage"),
]
UNKNOWN = [
    ("Item.cost", "return self.price * self.count * 2"),
    ("Item.cost", "return self.price * self.weight"),
    ("Item.cost", "return self.price if self.count == 3 else self.price * self.count"),  # a known one's first answer
    ("Order.total", "return self.item.price"),  # two known mistakes at once
    ("Order.is_within", "return self.total() <= 2 * budget"),
]


def hints_in(report):
    """Return the hint of each task that has one."""
    return {task: check["hint"] for task, check in failing(report).items() if check["hint"]}


def reports_on(mistakes, folder, public):
    paths = [shop.submission(folder / str(number), {task: body}) for number, (task, body, *_) in enumerate(mistakes)]
    return shop.graded_together(paths, public=public)


@pytest.mark.parametrize("public", [False, True])
def test_a_mistake_written_in_another_way_gets_its_hint_and_no_other_task_gets_one(tmp_path, public):
    for (task, _, words), report in zip(KNOWN, reports_on(KNOWN, tmp_path, public), strict=True):
        assert list(hints_in(report)) == [task]
        assert words in hints_in(report)[task]


@pytest.mark.parametrize("public", [False, True])
def test_any_other_wrong_answer_gets_no_hint(tmp_path, public):
    for (task, body), report in zip(UNKNOWN, reports_on(UNKNOWN, tmp_path, public), strict=True):
        assert task in failing(report), body
        assert hints_in(report) == {}, body


def test_a_hint_is_printed_unless_the_course_turns_hints_off(tmp_path):
    path = shop.submission(tmp_path / "work", {"Item.cost": "return self.price"})
    assert "Hint: How many pieces are paid for?" in shop.grader("grade", path).stdout
    report = shop.graded(path, config="show_hints = false")
    assert (report["score"], hints_in(report)) == (94, {})
