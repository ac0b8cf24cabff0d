"""The ways in: the command line, the pytest plugin, and the students' check.py."""
