from grader import Part

PART = Part("zoo", "Functions and classes")
PART.task("zoo.largest", forbid=["max"])
PART.tests("tests/zoo_test.py")
PART.tests("hidden_test.py", points=2)
PART.doctests("zoo.countdown", points=1.5)
