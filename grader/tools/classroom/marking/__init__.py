"""`grader mark`: the pages for staff with fields in them, which save to the marker's own file."""
