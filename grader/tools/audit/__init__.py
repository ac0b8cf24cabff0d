"""`grader audit`: test the checks themselves. docs/audit.md says what each row of its table proves."""
