"""What `grader build` makes."""
