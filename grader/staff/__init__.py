"""What students never get: the answer key, the audit, class grading and the builds."""
