from grader import Part

PART = Part("quiz", "A program")
PART.tests("tests/quiz_test.py")
