import unittest

from gradescope_utils.autograder_utils.decorators import number, visibility, weight
from zoo import largest


class Secret(unittest.TestCase):
    @weight(3)
    @number("1.1")
    @visibility("after_published")
    def test_negative(self):
        """Negative numbers"""
        self.assertEqual(largest([-7771, -7772]), -7771)
