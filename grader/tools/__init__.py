"""What only instructors run: the answer key, the audit, class grading and the builds."""
