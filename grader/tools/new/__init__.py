"""grader new: start an assignment."""
